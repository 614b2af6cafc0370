"""What the call of a book or a pair does to a hypothesis: whose set it is, and whether it was already scored."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from companion.deduction import answers, likelihood
from companion.deduction.card_count import refill_hands
from companion.deduction.hypothesis import Hypothesis, Outcomes
from companion.deduction.likelihood import Habit
from companion.deduction.odds import Odds, hand_is_empty
from companion.game.deck import Rank, if_named
from companion.game.moves import Book, Lucky, Player
from companion.game.position import Certainty
from companion.game.table import Laid, Ruling

MOST_MAKERS = 6  # At a large table, only this many players are tried as the maker of a set.
SURE_OF_THE_RANK = 0.8  # A set that is called without its rank is given one that is at least this likely.
Candidate = tuple[Player, Rank | None, float]  # A player has a set of this rank, or of any, with this chance.


def book(before: Hypothesis, move: Book) -> Outcomes:
    before = before.copy()
    before.learn(move.rank)
    yield from _already_scored(before, move)
    if before.is_gone(move.rank):
        now = before.copy()
        now.happen(Ruling("rank_down" if move.rank in now.rules.ranks else "not_in_deck", rank=move.rank))
        now.weigh(likelihood.SET_IS_CALLED_FOR_A_RANK_THAT_IS_GONE * now.any_voice)
        yield now
    elif not before.all_sets_are_down:
        yield from caught(before, move)
        yield from _new_set(before, move)


def _weigh_call(now: Hypothesis, move: Book, owner: Player, not_calling: Habit, chance: float) -> None:
    now.weigh_habit(not_calling, 0, chance)
    now.said_by(owner if move.player is None else None)


# The call is of a set that is already scored


def _already_scored(before: Hypothesis, move: Book) -> Outcomes:
    chances = {index: _chance_of_calling(before, move, index) for index in reversed(range(len(before.sets)))}
    if not any(chances.values()):
        return
    index = max(chances, key=chances.__getitem__)
    now, laid = before.copy(), before.sets[index]
    owner = laid.player if move.player is None else move.player
    _weigh_call(now, move, owner, now.not_calling, chances[index])
    call_as(now, index, owner, move.rank or laid.rank)
    yield now


def call_as(now: Hypothesis, index: int, owner: Player, rank: Rank | None) -> None:
    """Marks a scored set as called. The call may give it a rank, or another owner."""
    laid = now.sets[index]
    if (owner, rank) != laid[:2]:
        sets = dict(enumerate(each.shown for each in now.sets))
        sets[index] = Laid(owner, rank, dated=laid.dated or laid.guessed)
        now.rearrange_sets(sets, now.givers_of(rank))
    now.mark_called(index, max(laid.certainty, Certainty.KNOWN))


def _chance_of_calling(now: Hypothesis, move: Book, index: int) -> float:
    """Returns the chance that the set at this index would be called in these words just now."""
    laid, late = now.sets[index], now.habits.rates[Habit.LATE_CALL]
    is_new, rank_is_gone = index >= now.first_new_set, now.is_gone(move.rank)
    if laid.rank is None and move.rank is not None:
        chance = (is_new and not rank_is_gone) / len(now.rules.ranks)
    else:
        chance = move.rank == laid.rank if move.rank else is_new
    if move.player not in (None, laid.player):
        may_change_hands = is_new and rank_is_gone and laid.certainty is not Certainty.FACT
        chance *= likelihood.SET_IS_CALLED_FOR_ANOTHER * may_change_hands
    if laid.called:  # "Another pair!" cannot be about a pair that was already called, unless no other is possible.
        chance *= likelihood.SET_IS_CALLED_AGAIN * (rank_is_gone or not move.another)
    if is_new:
        return chance * (late if now.ask else 1)
    return chance * late * (1 if rank_is_gone or laid.guessed else likelihood.OLD_SET_IS_CALLED_AGAIN)


# The call is of a new set


def caught(before: Hypothesis, move: Book) -> Outcomes:
    """A set of the rank that was just fished for implies a lucky catch."""
    draw = before.draw
    if draw and not draw.caught and move.rank in (None, draw.ask.rank) and move.player in (None, draw.ask.asker):
        for now in answers.lucky(before, Lucky()):
            now.weigh(likelihood.CATCH_IS_CALLED_AS_A_SET)
            if len(now.sets) == len(before.sets):
                now.weigh(Odds(now).has_set(draw.ask.asker, draw.ask.rank) + likelihood.CATCH_MAKES_AN_UNFORESEEN_SET)
                now.lay(draw.ask.asker, draw.ask.rank)
            if len(now.sets) > len(before.sets):
                now.mark_called(-1)
                yield now


def _new_set(before: Hypothesis, move: Book) -> Outcomes:
    makers = _makers(before, move)
    likeliest = sorted(makers, key=lambda player: -sum(makers[player].values()) * before.voice_of(player))
    for player in likeliest[:MOST_MAKERS]:
        now, chances = before.copy(), makers[player]
        rank, total = max(chances, key=chances.__getitem__), sum(chances.values())
        _weigh_call(now, move, player, Habit.UNCALLED_SET, total)
        now.assumptions += total < likelihood.MISCOUNTED
        lay_called(now, player, if_named(rank) if chances[rank] > SURE_OF_THE_RANK * total else move.rank)
        yield now


def _makers(now: Hypothesis, move: Book) -> dict[Player, dict[Rank | None, float]]:
    """Returns the players who may have this set to call, each with the chance of every rank that it may be."""
    makers: dict[Player, dict[Rank | None, float]] = defaultdict(lambda: defaultdict(float))
    reported = [] if move.player is None else [(move.player, None, likelihood.SET_IS_REPORTED)]
    for player, rank, chance in [*_candidates(now, move.rank), *reported]:
        if move.player == player or (move.player is None and player not in now.left):
            # A set that may be of any rank is that much less likely to be of the one that was called.
            makers[player][move.rank or rank] += chance / (len(now.rules.ranks) if move.rank and not rank else 1)
    return makers


def _candidates(now: Hypothesis, rank: Rank | None) -> Iterator[Candidate]:
    late = now.habits.rates[Habit.LATE_CALL]
    for player, each, chance in chain(_made_by_the_last_answer(now, rank), _in_a_new_hand(now)):
        yield player, each, chance * (late if now.ask else 1.0)
    for player, each, chance in _made_earlier(now, rank):
        yield player, each, chance * late
    for player in now.seating:  # Anyone may have a set if their hand is not as it was counted.
        odds = likelihood.LAST_ASKER_CALLS if now.answered and player == now.answered.asker else 1
        yield player, None, likelihood.MISCOUNTED * odds / len(now.hands)


def _made_by_the_last_answer(now: Hypothesis, rank: Rank | None) -> Iterator[Candidate]:
    draw, answered = now.draw, now.answered
    if now.new_sets or not answered:
        return
    if draw and not draw.caught:
        for each, chance in draw.sets.items():
            if each != answered.rank and rank in (None, each):
                yield answered.asker, each, chance
        if draw.possible and rank != answered.rank and _could_hold_a_set(now, answered.asker, rank):
            yield answered.asker, None, likelihood.CLUMPED
    elif answered.rank is None or rank in (None, answered.rank):
        foreseen = Odds(now).has_set(answered.asker, answered.rank)
        yield answered.asker, answered.rank, foreseen + likelihood.GIVE_MAKES_AN_UNFORESEEN_SET


def _could_hold_a_set(now: Hypothesis, player: Player, rank: Rank | None) -> bool:
    rules, hand = now.rules, now.hands[player]
    known = max(map(hand.known.count, rules.ranks if rank is None else [rank]))
    elsewhere = any(rank in now.hands[other].known for other in now.others(player))
    return hand.most_hidden + known >= rules.set_size and not (elsewhere and rules.set_size == rules.copies)


def _in_a_new_hand(now: Hypothesis) -> Iterator[Candidate]:
    """An opening hand or a refill may hold a set as it is dealt."""
    rules, dealt = now.rules, likelihood.SET_IN_A_NEW_HAND[now.rules.set_size]
    for player, hand in enumerate(now.hands):
        if now.answered is None:
            yield player, None, dealt * (likelihood.FIRST_PLAYER_CALLS if player == now.turn else 1)
        elif rules.refill >= rules.set_size and now.pond.most and not hand.size.fewest:
            yield player, None, dealt * hand_is_empty(now, player)


def _made_earlier(now: Hypothesis, rank: Rank | None) -> Iterator[Candidate]:
    claim, draw = now.claims.get(rank), now.draw
    # A pair is scored as soon as an ask makes it, so only a book can be waiting to be called.
    if claim and now.rules.set_size > 2 and not (draw and draw.ask.rank == rank):
        foreseen = Odds(now).has_set(claim.asker, rank)
        yield claim.asker, rank, (foreseen + likelihood.EARLIER_ASK_MADE_AN_UNFORESEEN_SET) / 2
    for player in now.seating:
        yield player, None, now.uncalled_sets(player) * likelihood.UNCALLED_SET_IS_REMEMBERED


def lay_called(now: Hypothesis, player: Player, rank: Rank | None) -> None:
    if now.hands[player].size.most < now.rules.set_size:  # The set must have come in a refill.
        refill_hands(now)
    claim, drawn = now.claims.get(rank), now.draw is not None and now.draw.ask.asker == player
    now.lay(player, rank, claim.givers if claim and claim.asker == player and not drawn else frozenset())
    now.mark_called(-1)


def lay_last_sets(now: Hypothesis) -> None:
    """When one player must hold every card that is left, those are that player's sets, called or not."""
    missing = now.rules.total_sets - len(now.sets)
    if now.pond.most or now.just_corrected or now.ask or not (0 < missing <= 2 and now.rules.size_is_known):
        return
    holders = now.with_cards(list(now.seating))
    if len(holders) != 1:
        return
    ranks = [rank for rank in now.rules.ranks for _ in range(now.in_play(rank) // now.rules.set_size)]
    certainty = Certainty.GUESSED if now.assumptions else Certainty.KNOWN
    for rank in ranks if len(ranks) == missing else [None] * missing:
        now.lay(holders[0], if_named(rank), now.givers_of(rank), certainty)
