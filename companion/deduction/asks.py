"""What an ask does to a hypothesis. It leaves no mark on the hands until it is answered."""

from math import prod

from companion.deduction import likelihood
from companion.deduction.card_count import prepare_for_ask
from companion.deduction.hypothesis import Hypothesis, Outcomes
from companion.deduction.likelihood import Habit
from companion.deduction.odds import Odds
from companion.deduction.turns import next_askers
from companion.game.deck import Rank
from companion.game.moves import Ask, Player
from companion.game.table import Asked, Ruling

WORTH_A_HYPOTHESIS = 0.01  # A set that nobody called gets a hypothesis of its own only at better odds than these.


def ask(before: Hypothesis, move: Ask) -> Outcomes:
    if before.over:
        return
    if before.ask:
        yield _asked_again(before, before.ask, move)
        return
    for closed in _end_the_last_exchange(before):
        for now in next_askers(closed) if move.asker is None else [closed]:
            if not now.over:
                now.did_not(Habit.OUT_OF_TURN)
                yield open_ask(now, move)


def _asked_again(before: Hypothesis, earlier: Asked, move: Ask) -> Hypothesis:
    """A second ask before any answer either repeats the first or replaces it."""
    now = before.copy()
    same_target = move.player != earlier.asker and (
        None in (move.player, earlier.target) or move.player == earlier.target
    )
    if earlier.rank != move.rank or not same_target:
        # If a repair has left the first ask out of turn, it is no surprise that the table drops it.
        now.weigh(likelihood.ASK_IS_CHANGED if earlier.asker == now.turn else 1)
        now.assumptions += 1
        return open_ask(now, move)
    now.did(Habit.REPEATED_ASK)
    relayed = likelihood.ASK_IS_RELAYED
    now.weigh((1 - relayed) * now.voice_of(earlier.asker) + relayed * now.any_voice)
    if earlier.target is None and move.player is not None:
        now.weigh(1 / len(now.others(earlier.asker)))
        now.ask = Asked(earlier.asker, move.player, earlier.rank)
    now.happen(now.ask or earlier)
    return now


def open_ask(now: Hypothesis, move: Ask) -> Hypothesis:
    """Records the ask and weighs it. A name or a rank that cannot be right is taken as misheard, and so unknown."""
    asker, target, rank = now.turn if move.asker is None else move.asker, move.player, move.rank
    now.said_by(asker)
    if target == asker:
        now.weigh(likelihood.ASKS_THEMSELVES / len(now.hands))
        now.assumptions, target = now.assumptions + 1, None
    if now.is_gone(rank):
        # The table is told that the rank is down only if the referee is sure of that set.
        if all(laid.called or not (now.assumptions or laid.guessed) for laid in now.sets if laid.rank == rank):
            now.happen(Ruling("rank_down" if rank in now.rules.ranks else "not_in_deck", rank=rank))
        now.weigh(likelihood.ASKS_FOR_A_RANK_THAT_IS_GONE / len(now.rules.ranks))
        now.assumptions, rank = now.assumptions + 1, None
    if rank is not None:
        _weigh_choice(now, asker, target, rank)
    others = now.others(asker)
    now.ask, now.wanted = Asked(asker, others[0] if len(others) == 1 else target, rank), None
    now.happen(now.ask)
    return now


def _weigh_choice(now: Hypothesis, asker: Player, target: Player | None, rank: Rank) -> None:
    """A player asks anyone for any rank that they hold, unless they remember that someone else has one of them."""
    ready = now.copy()
    prepare_for_ask(ready)
    ready.learn(rank)
    held = Odds(ready).ranks_held(asker)
    targets = ready.with_cards(now.others(asker)) or now.others(asker)

    # `next_askers` has already weighed the chance that the asker has a card at all, so it is divided out here.
    has_a_card = max(likelihood.MISCOUNTED, 1 - prod(1 - chance for chance in held.values()))
    holds = held[rank] / has_a_card + likelihood.MISCOUNTED
    at_random = holds / (1 + sum(held.values()) - held[rank])
    if rank not in now.rules.ranks:  # An ask for any of the unnamed cards would have been for a new one.
        at_random *= max(1, len(now.rules.ranks) - len(now.rules.deck.cards))
    if target is not None:
        at_random *= 1 / len(targets) if target in targets else likelihood.ASKS_AN_EMPTY_HAND

    known = [(other, each) for other in targets for each in set(ready.hands[other].known)]
    sure_hits = sum(held[each] for _, each in known)  # The asker is expected to have this many asks that must succeed.
    fitting = sum(each == rank and target in (None, other) for other, each in known)
    by_memory = holds * fitting / max(1, fitting + sure_hits - fitting * held[rank])
    with_nothing_to_remember = at_random * max(0.0, 1 - sure_hits)
    now.weigh_habit(Habit.REMEMBERING, by_memory + with_nothing_to_remember + likelihood.ASKS_AGAINST_MEMORY, at_random)


def _end_the_last_exchange(before: Hypothesis) -> Outcomes:
    """A new ask shows that nothing more will be called for the last one. It made no set, or one that went uncalled."""
    now, answered, draw = before.copy(), before.answered, before.draw
    if draw:
        now.did_not(Habit.REPEATED_MISS, Habit.FIB)
    if answered is None or now.just_corrected:
        yield now
        return
    asker, uncalled = answered.asker, now.habits.rates[Habit.UNCALLED_SET]
    if now.new_sets:
        for laid in now.sets[now.first_new_set :]:
            if not laid.called:
                now.did(now.not_calling)
    elif draw and not draw.caught:
        # A drawn set could be of any rank, so the hand keeps a running expectation in place of many hypotheses.
        made_a_set = sum(chance for rank, chance in draw.sets.items() if rank != answered.rank)
        made_nothing = max(likelihood.MISCOUNTED, 1 - draw.catch - made_a_set)
        now.weigh_habit(Habit.UNCALLED_SET, made_nothing + made_a_set, made_nothing)
        expected = made_a_set / (made_nothing + made_a_set * uncalled)
        now.update_hand(asker, drawn_sets=now.hands[asker].drawn_sets + expected)
    else:
        made_a_set = min(1 - likelihood.MISCOUNTED, Odds(now).has_set(asker, answered.rank))
        if made_a_set * uncalled > WORTH_A_HYPOTHESIS * (1 - made_a_set):
            in_silence = now.copy()
            in_silence.weigh_habit(Habit.UNCALLED_SET, made_a_set, 0)
            in_silence.lay(asker, answered.rank, frozenset() if draw else now.givers_of(answered.rank), now.guess)
            in_silence.assumptions += 1
            yield in_silence
        now.weigh(1 - made_a_set)
    yield now
