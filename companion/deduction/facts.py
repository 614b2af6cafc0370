"""What a tap, a correction or an answer to the referee does to a hypothesis: just what it says, and nothing more.

Every hypothesis obeys a fact, and those that already agreed with it gain. A function that yields nothing has found that
the fact cannot be played as things stand.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.deduction import asks, card_count, likelihood, sets
from companion.deduction.hand import Hand
from companion.deduction.hypothesis import Hypothesis, Outcomes
from companion.deduction.likelihood import Habit
from companion.deduction.odds import hand_is_empty
from companion.deduction.turns import out_of_turn
from companion.deduction.unheard import guess_in_the_way, never_laid
from companion.game import moves
from companion.game.moves import Ask, Book, Player, SetCorrection, Tally
from companion.game.position import Certainty
from companion.game.set_corrections import corrected, rank_claimed
from companion.game.table import Ruling, reseated, seated

# Play


def _without_wrong_guesses(before: Hypothesis, move: Ask | Book) -> Hypothesis:
    """A guessed set that leaves no cards for a fact was wrong."""
    while (index := guess_in_the_way(before, move)) is not None:
        (before,) = never_laid(before, index)
    return before.copy()


def ask(before: Hypothesis, move: Ask) -> Outcomes:
    now = _without_wrong_guesses(before, move)
    if move.asker is not None and not (now.over or move.asker in now.left):
        card_count.pass_the_turn_on(now)
        if now.ask or now.turn != move.asker:
            now.weigh(likelihood.FACT_IS_UNEXPECTED)
            now.assumptions += 1
        yield asks.open_ask(now, move)


def book(before: Hypothesis, move: Book) -> Outcomes:
    if move.player is None:
        return
    before = before.copy()
    before.learn(move.rank)
    if (index := _already_scored(before, move)) is not None:
        now = before.copy()
        sets.call_as(now, index, move.player, move.rank or now.sets[index].rank)
        now.mark_called(index, Certainty.FACT)
        yield now
        return
    now = _without_wrong_guesses(before, move)
    if not now.can_lay(move.rank):
        now.happen(Ruling("rank_down", rank=move.rank))
        now.weigh(likelihood.FACT_IS_UNEXPECTED)
        yield now
        return
    fished_for = now.draw and now.draw.possible and now.draw.ask.rank == move.rank
    if caught := next(sets.caught(now, move), None) if fished_for else None:
        now = caught
    else:
        sets.lay_called(now, move.player, move.rank)
    now.mark_called(-1, Certainty.FACT)
    yield now


def _already_scored(now: Hypothesis, move: Book) -> int | None:
    """Returns the index of a set that the move only confirms, or only gives a rank to."""
    same: list[int] = []
    unnamed: list[int] = []
    for index, laid in enumerate(now.sets):
        if laid.player != move.player:
            continue
        incomplete = laid.rank is None if move.rank else not laid.called
        if move.rank is not None and laid.rank == move.rank and (laid.guessed or not move.another):
            same.append(index)
        elif index >= now.first_new_set and incomplete and not now.is_gone(move.rank):
            unnamed.append(index)
    return max(same or unnamed, default=None)


def turn(before: Hypothesis, move: moves.Turn) -> Outcomes:
    now, player = before.copy(), move.player
    card_count.pass_the_turn_on(now)
    if player != (now.ask.asker if now.ask else now.turn):
        (now,) = out_of_turn(now, player)
        card_count.balance_hands(now)
    now.turn, now.wanted, now.skipping = player, None, now.skipping - {player}
    refilled = now.copy()
    card_count.refill_hands(refilled)
    if not now.pond.most or refilled.is_out(player):  # With no pond to draw from, whoever has the turn has a card.
        now.resize_hand(player, now.hands[player].size.at_least(1))
    yield now


def skip(before: Hypothesis, move: moves.Skip) -> Outcomes:
    now = replace(before, skipping=before.skipping | {move.player})
    if now.ask and now.ask.asker == move.player:
        now.turn, now.ask = move.player, None
    yield now


def out(before: Hypothesis, move: moves.Out) -> Outcomes:
    if move.player is not None:
        now, hand = before.copy(), before.hands[move.player]
        now.weigh(hand_is_empty(now, move.player) + likelihood.MISCOUNTED)
        now.assumptions += hand.size.fewest > 0
        now.set_hand(move.player, hand.emptied())
        card_count.balance_hands(now)
        yield now


# The players and their drinks


def giver(before: Hypothesis, move: moves.Giver) -> Outcomes:
    yield replace(before, wanted=None, tab=before.tab.own_up(move.player))


def treat(before: Hypothesis, move: moves.Treat) -> Outcomes:
    shark = before.wanted == "shark"
    yield replace(before, wanted=None, tab=before.tab.finish_drink(move.player)) if shark else before.copy()


def tab(before: Hypothesis, move: moves.Water | moves.Limit | moves.AddSips) -> Outcomes:
    yield replace(before, tab=before.tab.after(move))


def price(before: Hypothesis, move: moves.Price) -> Outcomes:
    yield replace(before, rules=before.rules.pricing(move.of, move.sips))


def reseat(before: Hypothesis, move: moves.Reseat) -> Outcomes:
    now = before.copy()
    card_count.pass_the_turn_on(now)  # The turn stays with whoever had it in the old order.
    yield replace(now, seating=reseated(move.order, now.seating))


def stop(before: Hypothesis, _: moves.Stop) -> Outcomes:
    yield replace(before, stopped=True, ask=None)


def leave(before: Hypothesis, move: moves.Leave) -> Outcomes:
    player, hand = move.player, before.hands[move.player]
    now = replace(before, left=before.left | {player}, pond=before.pond.plus(hand.size), before_answer=None)
    now.set_hand(player, hand.emptied())
    if now.over or (now.ask and player in (now.ask.asker, now.ask.target)):
        now.ask = None
    if now.draw and now.draw.ask.asker == player:
        now.draw = None
    now.claims = {rank: claim for rank, claim in now.claims.items() if claim.asker != player}
    yield now


def sit(before: Hypothesis, move: moves.Sit) -> Outcomes:
    now = replace(before, seating=seated(move.player, move.after, before.seating), left=before.left - {move.player})
    if move.player == len(now.hands):
        now.hands, now.tab = (*now.hands, Hand.empty(now.rules.ranks)), now.tab.with_newcomers()
    card_count.take_from_pond(now, move.player, now.opening_hand)
    yield now


# The sets


def last_set_owner(before: Hypothesis, move: moves.Owner) -> Outcomes:
    """Only a game that was upgraded from format 1 has an owner with no rank. Each hypothesis moves its own last set."""
    now = before.copy()
    if now.sets and now.sets[-1].player != move.player:
        now.lay(move.player, now.pick_up(len(now.sets) - 1).rank)
        now.weigh(likelihood.SET_NEEDS_CORRECTING)
    yield now


def with_sets_corrected(before: Hypothesis, corrections: Sequence[SetCorrection]) -> Hypothesis:
    """The corrections all describe one table, so they are obeyed together and their order does not matter."""
    old = dict(enumerate(laid.shown for laid in before.sets))
    now = replace(before, just_corrected=True)
    for move in corrections:
        now.learn(None if isinstance(move, moves.Deny) else rank_claimed(move))
    before, new = now.copy(), corrected(old, corrections, now.rules)
    now.rearrange_sets(new)
    wrong = sum(place not in new or new[place][:2] != laid[:2] for place, laid in old.items())
    now.weigh(likelihood.SET_NEEDS_CORRECTING**wrong)
    if len(now.sets) == len(before.sets) and _may_empty_a_hand(before, now):
        now.hands = before.hands  # A set that only changes owner must not put anyone out, or send them to the pond.
    for index, place in enumerate(sorted(new)[: len(now.sets)]):
        if new[place] is not old.get(place):
            now.revise_set(index, certainty=Certainty.FACT)
    for move in corrections:
        if isinstance(move, Tally):
            _confirm_count(now, move.player, gained=now.scores[move.player] - before.scores[move.player])
    for last in [move for move in corrections if isinstance(move, moves.LastSet)][-1:]:
        now.put_last(last.player)
    card_count.balance_hands(now)
    return now


def _may_empty_a_hand(before: Hypothesis, after: Hypothesis) -> bool:
    gains = (new - old for old, new in zip(before.scores, after.scores, strict=True))
    return any(
        gain > 0 and hand.size.fewest <= gain * before.rules.set_size
        for gain, hand in zip(gains, before.hands, strict=True)
    )


def _confirm_count(now: Hypothesis, player: Player, gained: int) -> None:
    # Two missing sets are enough to show that this hypothesis lost track, so any more cost nothing.
    for _ in range(min(gained, 2)):
        if now.answered:
            uncalled = min(1.0, likelihood.SET_WAS_UNFORESEEN + now.hands[player].drawn_sets)
            now.weigh_habit(Habit.UNCALLED_SET, uncalled, likelihood.SET_WAS_MISSED)
        else:  # Opening pairs are counted instead of called, so they say nothing about the table's habits.
            now.weigh(likelihood.SET_WAS_MISSED)
    now.update_hand(player, drawn_sets=0.0)
    now.sets = tuple(laid._replace(certainty=Certainty.FACT) if laid.player == player else laid for laid in now.sets)
