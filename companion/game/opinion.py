"""From several readings of a game to one table, and how sure of it the referee is."""

from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import islice, zip_longest
from math import exp
from operator import lt, mul

from companion.game.habits import Habit
from companion.game.moves import Player
from companion.game.odds import shares
from companion.game.position import Position
from companion.game.table import Belief, Laid, Table, Wanted
from companion.game.turns import next_askers

SURE = 0.97  # that the game is over, and of all its scores
UNSURE = 0.7  # of whose a set is
FLOOR = 0.4  # the chance of more sets that makes a score "at least"
ASSUMED = 0.03  # the least doubt of a set that nobody has vouched for
# How bad each is, against showing a set too few
OVERCOUNT, WRONG_TURN, TAKING_BACK, GUESSING = 1.5, 2.0, 1.8, 0.2
CANDIDATES = 4
SECOND_GUESS = 0.1
NEGLIGIBLE = 0.01


def _chances(readings: Sequence[Position]) -> list[float]:
    least = min(now.cost for now in readings)
    return shares([exp(least - now.cost) for now in readings])


def _deferring(readings: Sequence[Position], acted: bool) -> list[float]:
    """Until play says otherwise, a clear move is taken at its word, and a doubtful one is not."""
    weights = (1 if bool(now.story.moves) == acted else SECOND_GUESS for now in readings)
    return shares(list(map(mul, _chances(readings), weights)))


def shown_first(readings: list[Position], before: Position, acted: bool) -> list[Position]:
    """The one to show is the least likely to be wrong, and takes back as little as it can of what was shown."""
    chances, scores, told = _deferring(readings, acted), [now.scores for now in readings], before.scores
    states: dict[tuple[Player, bool], float] = defaultdict(float)
    for now, chance in zip(readings, chances, strict=True):
        states[now.turn, now.ask is None] += chance

    def risk(at: int) -> float:
        wrong_turn = 1 - states[readings[at].turn, readings[at].ask is None]
        wrong_scores = sum(
            chance * (OVERCOUNT if ours > theirs else ours < theirs)
            for others, chance in zip(scores, chances, strict=True)
            for ours, theirs in zip(scores[at], others, strict=True)
        )
        guessing = GUESSING * (readings[at].gaps > before.gaps)
        return WRONG_TURN * wrong_turn + wrong_scores + TAKING_BACK * sum(map(lt, scores[at], told)) + guessing

    first = min(sorted(range(len(readings)), key=lambda at: -chances[at])[:CANDIDATES], key=risk)
    return [readings[first], *readings[:first], *readings[first + 1 :]]


def forgetting(
    readings: Sequence[Position], kept: Sequence[Position], before: Sequence[float], counted: Container[Player]
) -> tuple[float, ...]:
    """Adds to each player's doubt the chance of the readings that gave them another score, and are being dropped."""
    shown, alive = kept[0].scores, set(map(id, kept))
    doubts = [doubt for doubt, _ in zip_longest(before, shown, fillvalue=0.0)]
    for now, chance in zip(readings, _chances(readings), strict=True):
        for player, score in enumerate(() if id(now) in alive else now.scores):
            doubts[player] += (1 - doubts[player]) * chance * (score != shown[player])
    return tuple(0.0 if player in counted else doubt for player, doubt in enumerate(doubts))


def _played_out(position: Position) -> bool:
    now = position.copy()
    now.settle()  # a refill may dry the pond
    return now.over or all(map(now.is_out, now.seating))


def _belief(readings: Sequence[Position], forgotten: Sequence[float]) -> tuple[Player, Belief]:
    shown, scores = readings[0], readings[0].scores
    if not shown.gaps and _played_out(shown):  # a whole game that needs nothing assumed has answered its rivals
        forgotten = ()
        readings = [now for now in readings if not now.gaps]
    turns: dict[Player, float] = defaultdict(float)
    more, fewer, ending = [0.0] * len(scores), [0.0] * len(scores), 0.0
    for reading, chance in zip(readings, _deferring(readings, bool(shown.story.moves)), strict=True):
        for now in [reading] if reading.ask or chance < NEGLIGIBLE else next_askers(reading):
            share = chance * exp(reading.cost - now.cost)
            if _played_out(now):
                ending += share
            else:
                turns[now.turn] += share
        for player, score in enumerate(reading.scores):
            complete = len(reading.sets) >= reading.rules.total_sets
            unknown = 0.0 if complete else 1 - exp(-reading.uncalled(player))
            more[player] += chance * (1 if score > scores[player] else unknown)
            fewer[player] += chance * (score < scores[player])
    assumed = {laid.player for laid in shown.sets if laid.assumed}
    doubts = tuple(
        min(1.0, more[player] + fewer[player] + dropped + ASSUMED * (player in assumed))
        for player, dropped in zip_longest(range(len(scores)), forgotten, fillvalue=0)
    )
    turn = shown.turn if shown.ask or not turns else max(turns, key=turns.__getitem__)
    floors = frozenset(player for player, chance in enumerate(more) if chance >= FLOOR)
    sure_of_turn = turns[turn] / sum(turns.values()) if turns.get(turn) else 1.0
    sets_left = shown.rules.total_sets - len(shown.sets) - sum(map(shown.uncalled, range(len(scores))))
    return turn, Belief(
        sure_of_turn, ending, sets_left, doubts, floors, shown.gaps > 0, shown.habits.rates[Habit.UNCALLED_SET] < 0.5
    )


def _wanted(readings: Sequence[Position]) -> Wanted | None:
    shown = readings[0]
    if shown.wanted or not (shown.fresh_sets and shown.sets[-1].called) or shown.disputed:
        return shown.wanted
    agreeing = sum(
        chance
        for now, chance in zip(readings, _chances(readings), strict=True)
        if now.sets and now.sets[-1].player == shown.sets[-1].player
    )
    return "owner" if agreeing < UNSURE else None


def table(readings: Sequence[Position], forgotten: Sequence[float]) -> Table:
    now, rules = readings[0].copy(), readings[0].rules
    turn, belief = _belief(readings, forgotten)
    refills = () if now.over else now.settle()
    over = now.stopped or (now.over and belief.ending >= SURE and max(belief.doubts) < 1 - SURE)
    players, counts = range(len(now.hands)), now.scores
    level: tuple[Player, ...] = tuple(player for player in players if counts[player] == max(counts)) if over else ()
    winners = level if now.sets else ()
    if rules.tie == "last-set" and winners:
        winners = (next(laid.player for laid in reversed(now.sets) if laid.player in level),)
    closing = over and rules.closing_sips
    behind = tuple(max(counts) - counts[player] if closing and not now.hands[player].left else 0 for player in players)
    return Table(
        turn=turn,
        seating=now.seating,
        sips=tuple(map(sum, zip(now.tab.sips, behind, strict=True))),
        closing_sips=behind,
        finished_drinks=now.tab.finished_drinks,
        sets=tuple(Laid(laid.player, laid.rank) for laid in now.sets),
        unassigned_sips=sum(debt.sips for debt in now.tab.debts),
        hands=tuple(hand.size for hand in now.hands),
        pond=now.pond,
        ask=None if now.over else now.ask,
        fishing=now.draw.ask if now.draw and now.draw.possible and not now.draw.caught else None,
        missed=now.draw is not None,
        refills=refills if turn == now.turn else (),
        out=frozenset(player for player in players if now.is_out(player) and player != turn),
        left=frozenset(player for player in players if now.hands[player].left),
        ranks=tuple(rank for rank in rules.ranks if now.in_play(rank) > 0),
        over=over,
        winners=winners,
        tie_broken=len(level) > len(winners) > 0,
        wanted=_wanted(readings),
        belief=Belief(ending=1.0, sets_left=0, doubts=(0.0,) * len(counts)) if over else belief,
        events=now.events,
    )


def speakers(readings: Sequence[Position], steps: int, by_voice: bool) -> list[dict[Player, float]]:
    """The chance that each player said each of the last few steps, latest first.

    Without `by_voice`, a step's own voice is no evidence, so that one that was learned wrongly cannot confirm itself.
    """
    found: list[dict[Player | None, float]] = []
    for now, chance in zip(readings, _chances(readings), strict=True):
        for back, story in enumerate(islice(now.story.backwards(), steps)):
            if back == len(found):
                found.append(defaultdict(float))
            found[back][story.speaker] += chance if by_voice else chance / story.voice
    return [
        {player: chance / sum(step.values()) for player, chance in step.items() if player is not None} for step in found
    ]
