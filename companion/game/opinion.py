"""From several readings of a game to one table, and how sure of it the referee is."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from math import exp
from operator import lt, mul

from companion.game.deck import Rank
from companion.game.habits import Habit
from companion.game.moves import Player
from companion.game.odds import shares
from companion.game.position import Certainty, Position
from companion.game.sips import Tab
from companion.game.table import Belief, Laid, Table, Wanted
from companion.game.turns import next_askers

SURE = 0.97  # that the game is over, and of all its scores
BORNE_OUT = 0.99  # of a suspected set, before it is scored unasked
UNSURE = 0.7  # of whose a set is
FLOOR = 0.4  # the chance of more sets that makes a score "at least"
ASSUMED = 0.03  # the least doubt of a set that nobody has vouched for
LAST_CARD = 0.1  # the chance that the card which dries the pond makes a set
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


def score_what_is_borne_out(readings: Sequence[Position]) -> None:
    """A suspected set is scored, though still as a guess, once play leaves hardly any reading without it."""
    if all(laid.certainty is not Certainty.SUSPECTED for now in readings for laid in now.sets):
        return
    support: dict[tuple[Player, Rank | None, int], float] = defaultdict(float)
    numbered = [list(_numbered(now)) for now in readings]
    for sets, chance in zip(numbered, _chances(readings), strict=True):
        for laid in sets:
            support[laid] += chance
    for now, sets in zip(readings, numbered, strict=True):
        for index, laid in enumerate(sets):
            if now.sets[index].certainty is Certainty.SUSPECTED and (now.over or support[laid] >= BORNE_OUT):
                now.revise_set(index, certainty=Certainty.GUESSED)


def _numbered(now: Position) -> Iterator[tuple[Player, Rank | None, int]]:
    """Each set, and how many like it its owner already had."""
    seen: Counter[tuple[Player, Rank | None]] = Counter()
    for laid in now.sets:
        yield laid.player, laid.rank, seen[laid.player, laid.rank]
        seen[laid.player, laid.rank] += 1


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


def _belief(readings: Sequence[Position], forgotten: Sequence[float], scores: list[int]) -> tuple[Player, Belief]:
    shown = readings[0]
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
    unvouched = {laid.player: ASSUMED for laid in shown.sets if laid.guessed}
    cut_short = shown.over and not shown.stopped and len(shown.sets) < shown.rules.total_sets
    if (
        cut_short and shown.answered and not shown.disputed
    ):  # the last card may have made a set that is yet to be called
        unvouched[shown.answered.asker] = LAST_CARD
    doubts = tuple(
        min(1.0, more[player] + fewer[player] + dropped + unvouched.get(player, 0))
        for player, dropped in zip_longest(range(len(scores)), forgotten, fillvalue=0)
    )
    turn = shown.ask.asker if shown.ask else max(turns, key=turns.__getitem__, default=shown.turn)
    floors = frozenset(player for player, chance in enumerate(more) if chance >= FLOOR)
    sure_of_turn = turns[turn] / sum(turns.values()) if turns.get(turn) else 1.0
    sets_left = shown.rules.total_sets - len(shown.sets) - sum(map(shown.uncalled, range(len(scores))))
    return turn, Belief(
        sure_of_turn, ending, sets_left, doubts, floors, shown.gaps > 0, shown.habits.rates[Habit.UNCALLED_SET] < 0.5
    )


def _owner_is_in_doubt(readings: Sequence[Position]) -> bool:
    shown = readings[0]
    if not (shown.fresh_sets and shown.sets[-1].called) or shown.sets[-1].certainty is Certainty.FACT or shown.disputed:
        return False
    agreeing = sum(
        chance
        for now, chance in zip(readings, _chances(readings), strict=True)
        if [laid.player for laid in now.sets if laid.called][-1:] == [shown.sets[-1].player]
    )
    return agreeing < UNSURE


def _untaxed(now: Position) -> Laid | None:
    """A set that has just been called, or counted at the deal, without the rank that its price depends on."""
    if now.rules.set_sips == now.rules.court_set_sips or not now.rules.deck.court:
        return None
    fresh = now.sets[len(now.sets) - now.fresh_sets :]
    return next((laid.shown for laid in fresh if laid.rank is None and (laid.called or not now.answered)), None)


def _winners(now: Position, level: tuple[Player, ...]) -> tuple[Player, ...] | None:
    """None if the tie-break needs to know who made the last set, and that was not heard."""
    if not now.sets or now.rules.tie == "shared":
        return level if now.sets else ()
    may_be_last: set[Player] = set()
    for laid in reversed([laid for laid in now.sets if laid.player in level]):
        may_be_last.add(laid.player)
        if laid.dated:
            break
    return tuple(may_be_last) if len(may_be_last) == 1 else level if now.tie_stands else None


def _closing_sips(now: Position, settled: Mapping[Player, int]) -> Tab:
    tab, best = now.tab, max(now.scores)
    for player, hand in enumerate(now.hands):
        due = now.rules.closing_sips and player not in tab.on_water and not hand.left
        tab = tab.backdate([player], settled.get(player, best - now.scores[player] if due else 0))
    return tab


def table(
    readings: Sequence[Position],
    forgotten: Sequence[float],
    told_turn: Player | None,
    settled_closing_sips: Mapping[Player, int],
) -> Table:
    now, rules = readings[0].copy(), readings[0].rules
    # The hands and the pond are those of the reading. The scores leave out its suspected sets.
    scored, suspected = now.copy(), list[Laid]()
    for index in reversed(range(len(now.sets))):
        if now.sets[index].certainty is Certainty.SUSPECTED:
            suspected.append(scored.pick_up(index).shown)
    players, counts = range(len(now.hands)), scored.scores
    turn, belief = _belief(readings, forgotten, counts)
    if told_turn is not None:
        turn, belief = told_turn, belief._replace(turn=1.0)
    refills = () if now.over else now.settle()
    ended = now.stopped or (now.over and belief.ending >= SURE and max(belief.doubts) < 1 - SURE)
    level = tuple(player for player in now.seating if counts[player] == max(counts)) if ended else ()
    winners = _winners(scored, level) if ended else ()
    over = ended and winners is not None
    tab, untaxed = _closing_sips(scored, settled_closing_sips) if over else scored.tab, _untaxed(scored)
    wanted: dict[Wanted | None, object] = {
        "last_set": ended and not over,
        now.wanted: now.wanted,
        "owner": _owner_is_in_doubt(readings),
        "rank": untaxed and not ended,
        "laid": suspected and not ended,
    }
    down = Counter(laid.rank for laid in now.sets if not laid.guessed)
    return Table(
        turn=turn,
        seating=now.seating,
        sips=tab.sips,
        closing_sips=tab.paid_since(scored.tab),
        finished_drinks=tab.finished_drinks,
        sets=tuple(laid.shown for laid in scored.sets),
        suspected=tuple(suspected),
        unassigned_sips=sum(debt.sips for debt in tab.debts),
        hands=tuple(hand.size for hand in now.hands),
        pond=now.pond,
        ask=None if now.over else now.ask,
        fishing=now.draw.ask if now.draw and now.draw.possible and not now.draw.caught else None,
        missed=now.draw is not None,
        refills=refills if turn == now.turn else (),
        out=frozenset(player for player in players if now.is_out(player) and player != turn),
        left=frozenset(player for player in players if now.hands[player].left),
        ranks=tuple(rank for rank in rules.ranks if down[rank] * rules.set_size < rules.copies),
        over=over,
        winners=tuple(sorted(winners or ())),
        level=level,
        untaxed=untaxed,
        wanted=next((about for about, needed in wanted.items() if needed), None),
        belief=Belief(ending=1.0, sets_left=0, doubts=(0.0,) * len(counts)) if ended else belief,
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
