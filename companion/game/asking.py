"""What an ask does to a position. It leaves no mark on the hands until it is answered."""

from math import prod

from companion.game.deck import Rank
from companion.game.habits import SLIP, Habit
from companion.game.moves import Ask, Player
from companion.game.odds import Odds
from companion.game.position import Outcomes, Position
from companion.game.table import Asked, Ruling
from companion.game.turns import next_askers

WORTH_A_READING = 0.01  # the chance of a set that nobody called
RELAYED = 0.3  # of asks that are said again, by someone else
CHANGED = 0.005  # of asks, before they are answered


def ask(position: Position, move: Ask) -> Outcomes:
    if position.over:
        return
    if position.ask:
        yield _asked_again(position, position.ask, move)
        return
    for closed in _with_no_more_calls(position):
        for now in next_askers(closed) if move.asker is None else [closed]:
            if not now.over:
                now.did_not(Habit.OUT_OF_TURN)
                yield open_ask(now, move)


def _asked_again(position: Position, earlier: Asked, move: Ask) -> Position:
    now = position.copy()
    same_target = move.player != earlier.asker and (
        None in (move.player, earlier.target) or move.player == earlier.target
    )
    if earlier.rank != move.rank or not same_target:
        # An ask that a repair has left out of turn is likely to be dropped.
        now.weigh(CHANGED if earlier.asker == now.turn else 1)
        now.gaps += 1
        return open_ask(now, move)
    now.did(Habit.REPEATED_ASK)
    now.weigh((1 - RELAYED) * now.voice_of(earlier.asker) + RELAYED * now.any_voice)
    if earlier.target is None and move.player is not None:
        now.weigh(1 / len(now.others(earlier.asker)))
        now.ask = Asked(earlier.asker, move.player, earlier.rank)
    now.happen(now.ask or earlier)
    return now


def open_ask(now: Position, move: Ask) -> Position:
    """The turn passes to an asker who is out of turn only when the ask is answered."""
    asker, target, rank = now.turn if move.asker is None else move.asker, move.player, move.rank
    now.said_by(asker)
    others = now.others(asker)
    if target == asker:
        now.weigh(SLIP / len(now.hands))  # nobody asks themselves
        now.gaps, target = now.gaps + 1, None
    if rank is not None and now.in_play(rank) <= 0:
        # Most likely misheard, so the ask stands for a rank unknown.
        if all(laid.called or not (now.gaps or laid.guessed) for laid in now.sets if laid.rank == rank):
            now.happen(Ruling("rank_down" if rank in now.rules.ranks else "not_in_deck", rank=rank))
        now.weigh(SLIP / len(now.rules.ranks))
        now.gaps, rank = now.gaps + 1, None
    if rank is not None:
        _weigh_choice(now, asker, target, rank)
    now.ask, now.wanted = Asked(asker, others[0] if len(others) == 1 else target, rank), None
    now.happen(now.ask)
    return now


def _weigh_choice(now: Position, asker: Player, target: Player | None, rank: Rank) -> None:
    """A player asks for any rank that they hold, unless they remember that someone has shown one."""
    ready = now.copy()
    ready.settle()
    held = Odds(ready).ranks_held(asker)
    targets = [other for other in now.others(asker) if ready.hands[other].size.most] or now.others(asker)
    shown = [(other, each) for other in targets for each in set(ready.hands[other].holds)]
    remembered = sum(held[each] for _, each in shown)
    # Whoever asks has a card, however unlikely that was: `next_askers` has already charged for it.
    holds = held[rank] / max(SLIP, 1 - prod(1 - chance for chance in held.values())) + SLIP
    at_random = holds / (1 + sum(held.values()) - held[rank])
    if target is not None:
        at_random *= 1 / len(targets) if target in targets else 0.05
    fitting = sum(each == rank and target in (None, other) for other, each in shown)
    by_memory = holds * fitting / max(1, fitting + remembered - fitting * held[rank])
    now.weigh_habit(Habit.REMEMBERING, by_memory + at_random * max(0.0, 1 - remembered) + SLIP / 100, at_random)


def _with_no_more_calls(position: Position) -> Outcomes:
    """The next ask has come, so the last one brought nothing more, or nothing that was called."""
    now, answered, draw = position.copy(), position.answered, position.draw
    if draw:
        now.did_not(Habit.REPEATED_MISS, Habit.FIB)
    if answered is None or now.disputed:
        yield now
        return
    fresh = now.sets[len(now.sets) - now.fresh_sets :]
    for laid in fresh:
        if not laid.called:
            now.did(Habit.UNCALLED_PAIR if now.rules.set_size == 2 else Habit.UNCALLED_SET)
    asker, uncalled = answered.asker, now.habits.rates[Habit.UNCALLED_SET]
    if fresh:
        pass
    elif draw and not draw.caught:
        drawn = sum(chance for rank, chance in draw.sets.items() if rank != answered.rank)
        plain = max(SLIP, 1 - draw.catch - drawn)
        now.weigh_habit(Habit.UNCALLED_SET, plain + drawn, plain)
        now.update(asker, unchecked=now.hands[asker].unchecked + drawn / (plain + drawn * uncalled))
    else:
        complete = min(1 - SLIP, Odds(now).has_set(asker, answered.rank))
        if complete * uncalled > WORTH_A_READING * (1 - complete):
            laid_uncalled, claim = now.copy(), now.claim(answered.rank)
            laid_uncalled.weigh_habit(Habit.UNCALLED_SET, complete, 0)
            laid_uncalled.lay(asker, answered.rank, claim.givers if claim and not draw else frozenset(), now.guess)
            laid_uncalled.gaps += 1
            yield laid_uncalled
        now.weigh(1 - complete)
    yield now
