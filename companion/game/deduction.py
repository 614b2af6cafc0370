"""Follows a game of Go Fish by keeping a few readings of it alive, so that what follows mends what was lost."""

from bisect import insort
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from heapq import heappop, heappush
from itertools import count
from math import exp, inf, log, log1p
from typing import Any, Self

from msgspec.structs import replace

from companion.game import answering, asking, correcting, facts, laying, moves, opinion, turns
from companion.game.deck import Rank
from companion.game.habits import Habit
from companion.game.log import Alternative
from companion.game.moves import (
    Book,
    Correction,
    Give,
    GoFish,
    LastSet,
    Move,
    Player,
    SetCorrection,
    Tally,
    Turn,
    names_its_sets,
)
from companion.game.position import Outcomes, Position, Story
from companion.game.rules import Rules
from companion.game.set_corrections import recounted
from companion.game.steps import Step
from companion.game.table import Table
from companion.game.unheard import UNHEARD, Assumption, assumptions

WIDTH = 12  # readings kept
MARGIN = 7.5  # how far one may trail the best
PLAUSIBLE = 2.0
LEAST_FOR_A_RANK = 1.5  # that picking it can cost, while hands are still full
MOST_TRIED = 80  # ways to make one move, which bounds the time at a large table
MOST_UNHEARD = 2  # moves running
# The most that a move can cost and still have been expected: an answer, and anything with a rank in it.
USUAL_ANSWER, USUAL_CALL = 2.0, 4.5
DOUBTED = 0.7  # or one that was probably chatter, which play has to bear out
PARTICULAR = 0.05  # of chatter that passes for a move, with a count or a set in it
Beam = list[Position]
Effects = dict[type[Move], Callable[[Position, Any], Outcomes]]

EFFECTS: Effects = {
    moves.Ask: asking.ask,
    moves.Give: answering.give,
    moves.GoFish: answering.go_fish,
    moves.Lucky: answering.lucky,
    moves.Challenge: answering.challenge,
    moves.Book: laying.book,
    moves.TurnTalk: turns.turn_talk,
    moves.Out: correcting.out,
    moves.PondEmpty: correcting.pond_empty,
    moves.Owner: correcting.last_set_owner,
    moves.Giver: correcting.giver,
    moves.Treat: correcting.treat,
    moves.Leave: correcting.leave,
    moves.Sit: correcting.sit,
    moves.Water: correcting.water,
    moves.Stop: correcting.stop,
}
AS_FACTS: Effects = EFFECTS | {
    moves.Ask: facts.ask,
    moves.Give: facts.give,
    moves.GoFish: facts.go_fish,
    moves.Book: facts.book,
    moves.Turn: facts.turn,
    moves.Out: facts.out,
}
CARD_PLAY = moves.Ask | Give | GoFish | moves.Lucky | Book
MOVES_THE_TURN = CARD_PLAY | Turn | moves.Out | moves.PondEmpty | moves.Leave


@dataclass(frozen=True)
class Deduction:
    beam: Beam  # the reading that is shown comes first
    forgotten: tuple[float, ...] = ()  # for each player, the chance that a dropped reading had their score right
    turn: Player | None = None  # as the latest fact left it, until more play is overheard
    settled_closing_sips: Mapping[Player, int] = field(default_factory=dict)

    @classmethod
    def dealt(cls, rules: Rules, players: int) -> Self:
        return cls([Position.dealt(rules, players)])

    def after(self, step: Step) -> "Deduction":
        heard, over = step.heard, self.table.ended
        voices = tuple(exp(-cost) for cost in heard.speakers) if len(heard.speakers) == step.players else ()
        start = [
            replace(now, voices=voices, events=(), signs=(), story=Story((), now.story))
            for now in (self.beam[:1] if over else self.beam)  # what was announced stands
        ]
        told = tuple(move for move in step.moves if isinstance(move, Correction) or not over)
        if step.fact or over:
            readings = _obey(start, told)
            kept = readings[:1] + [now for now in _likeliest(readings) if now is not readings[0]]
            turn: Player | None = self._turn_after(told, kept[0])
        else:
            readings = _merged(_read(start, heard.alternatives))
            kept = opinion.shown_first(_likeliest(_keeping_calls(readings, told)), self.beam[0], acted=bool(told))
            opinion.score_what_is_borne_out(kept)
            turn = None if kept[0].story.moves else self.turn
        counted = {move.player for move in told if isinstance(move, Tally)}
        forgotten = opinion.forgetting(readings, kept, () if over else self.forgotten, counted)
        least = min(now.cost for now in kept)
        for now in kept:
            now.cost, now.habits = now.cost - least, now.habits.after(now.signs)
        return Deduction(kept, forgotten, turn, self._closing_sips_after(told))

    def _closing_sips_after(self, told: Sequence[Move]) -> Mapping[Player, int]:
        """Whoever stops or starts drinking after the end keeps the closing sips that they were told."""
        if not self.table.over:
            return {}
        changed = (move.player for move in told if isinstance(move, moves.Water))
        return {**self.settled_closing_sips, **{player: self.table.closing_sips[player] for player in changed}}

    def _turn_after(self, told: Sequence[Move], shown: Position) -> Player:
        if not any(isinstance(move, MOVES_THE_TURN) for move in told):
            return self.table.turn
        now = shown.copy()
        now.settle()
        return now.ask.asker if now.ask else now.turn

    @property
    def stories(self) -> list[Story]:
        """Those of the reading that is shown, and of any that are nearly as good."""
        return [now.story for now in self.beam if now.cost <= self.beam[0].cost + PLAUSIBLE]

    @cached_property
    def table(self) -> Table:
        return opinion.table(self.beam, self.forgotten, self.turn, self.settled_closing_sips)


def _obey(beam: Beam, told: Sequence[Move]) -> Beam:
    """Every reading takes the facts as they stand. The one that was shown stays first, so that nothing else changes."""
    for move in (move for move in told if not names_its_sets(move)):
        obeyed = [now for position in beam for now in _as_it_stands(position, move)]
        if isinstance(move, Turn):  # it also suggests what went unheard, which later play may bear out
            obeyed += _follow(beam, moves.TurnTalk(move.player), doubting=False)
        beam = _merged_behind_the_first(obeyed or _follow(beam, move, doubting=False) or beam)
    if corrections := list(filter(names_its_sets, told)):
        beam = _merged_behind_the_first([recounted(position, corrections) for position in beam])
        beam = _after_corrections(beam, corrections)
    for now in beam:
        now.unanswered = None  # talk may not take back an answer that is a fact, or that a fact has followed
    return beam


def _after_corrections(beam: Beam, corrections: Sequence[SetCorrection]) -> Beam:
    def sets(now: Position, but: Container[Player] = ()) -> list[tuple[Player, Rank | None]]:
        return [(laid.player, laid.rank) for laid in now.sets if laid.player not in but]

    shown, counted = beam[0], {move.player for move in corrections if isinstance(move, Tally)}
    if counted:  # A count may show how the sets came about, as long as nobody else's change, nor the open ask.
        alike = (now for now in beam if (sets(now, counted), now.ask) == (sets(shown, counted), shown.ask))
        shown = min(alike, key=_cost)
    beam = [shown, *(now for now in beam if now is not shown)]
    if all(isinstance(move, Tally | LastSet) for move in corrections):
        return beam
    # A set was picked out from those on show, so the rest must stay as they were shown.
    return [now for now in beam if sets(now) == sets(shown)]


def _cost(position: Position) -> float:
    return position.cost


def _as_it_stands(position: Position, move: Move) -> Beam:
    effect = AS_FACTS.get(type(move))
    found = sorted(effect(position, move), key=_cost) if effect else []
    for now in found:
        now.take_as(move)
        if isinstance(move, CARD_PLAY):
            now.balance()
            laying.lay_last_sets(now)
        elif not isinstance(move, Turn | moves.Out | moves.Water):
            now.balance()
    return found


def _read(start: Beam, alternatives: Sequence[Alternative]) -> Beam:
    found: Beam = []
    doubted = not alternatives[0].moves
    fit = inf  # what the likeliest move cost
    for meant, cost in ((each.moves, each.cost) for each in alternatives if each.moves):
        beam = [replace(now, cost=now.cost + cost, gaps=now.gaps + doubted) for now in start]
        for move in meant:
            # A voice says nothing of a second move, which is usually someone's answer.
            beam = [replace(now, voices=()) for now in _merged(_follow(beam, move) or beam)]
        usual = DOUBTED if doubted else USUAL_ANSWER if isinstance(meant[0], Give | GoFish) else USUAL_CALL
        fit = min(fit, usual - log(_anyone(start[0])), min(now.cost for now in beam) - cost)
        found += beam
    # The words were weighed against chatter as if the move were to be expected, so chatter pays as much as that.
    for chatter in (each for each in alternatives if not each.moves):
        found += [replace(now, cost=now.cost + chatter.cost + (fit if found else 0)) for now in start]
    return found


def _anyone(position: Position) -> float:
    """The chance of the voice, if it need not be a player's."""
    return position.any_voice + 1 - max(position.voices, default=1)


def _follow(beam: Beam, move: Move, doubting: bool = True) -> Beam:
    """Every way to make the move, with or without assumptions, cheapest first until no more could be kept.

    When `doubting`, it may also have been chatter.
    """
    if type(move) not in EFFECTS:
        return []
    found: Beam = []
    costs: list[float] = []
    waiting: list[tuple[float, int, int, Position | Assumption]] = []
    order = count()
    toll = LEAST_FOR_A_RANK if isinstance(move, moves.Ask) and beam[0].pond.most else 0

    def keep(now: Position) -> None:
        found.append(now)
        insort(costs, now.cost)

    for position in beam:
        heappush(waiting, (position.cost, next(order), 0, position))
        if doubting and not isinstance(move, Correction):
            keep(_as_chatter(position, move))
    while waiting and len(found) < MOST_TRIED:
        least, _, assumed, next_up = heappop(waiting)
        if costs and least + toll > min(costs[0] + MARGIN, costs[WIDTH] if len(costs) > WIDTH else inf):
            break
        if isinstance(next_up, Assumption):
            for now in next_up.outcomes():
                heappush(waiting, (now.cost, next(order), MOST_UNHEARD if next_up.last else assumed, now))
            continue
        for now in EFFECTS[type(move)](next_up, move):
            if type(move) in UNHEARD:
                now.did_not(UNHEARD[type(move)])
            now.take_as(move)
            keep(now)
        for assumption in assumptions(next_up, move) if assumed < MOST_UNHEARD else ():
            heappush(waiting, (least + assumption.least, next(order), assumed + 1, assumption))
    kept = [now for now in sorted(found, key=_cost)[: 2 * WIDTH] if now.cost <= costs[0] + MARGIN]
    for now in kept:
        now.balance()
        laying.lay_last_sets(now)
    return kept


def _as_chatter(position: Position, move: Move) -> Position:
    now, players, ranks = replace(position, gaps=position.gaps + 1), len(position.hands), len(position.rules.ranks)
    match move:
        case Give(count=None) | GoFish():
            habit, chance = Habit.STRAY_ANSWER, 1 / 2
        case Give():
            habit, chance = Habit.STRAY_ANSWER, PARTICULAR
        case moves.TurnTalk():
            habit, chance, now.gaps = Habit.STRAY_TURN_TALK, 1 / players, position.gaps
        case moves.Ask(player):
            habit, chance = Habit.STRAY_ASK, 1 / ranks / (1 if player is None else players)
        case Book(player, rank):
            habit, chance = Habit.STRAY_ASK, PARTICULAR / (ranks if rank else 1) / (1 if player is None else players)
        case _:
            habit, chance = Habit.STRAY_ASK, 1
    now.weigh_habit(habit, chance * _anyone(now), 0)
    return now


def _merged(positions: Iterable[Position]) -> Beam:
    """Likeliest first. Of those that count as one reading, the likeliest takes the chances of the rest."""
    merged: dict[Hashable, Position] = {}
    for now in sorted(positions, key=_cost):
        first = merged.setdefault(now.key(), now)
        if first is not now:
            first.cost -= log1p(exp(first.cost - now.cost))
    return sorted(merged.values(), key=_cost)


def _merged_behind_the_first(positions: Beam) -> Beam:
    """The same, but the first stays first, and stands for those that count as one reading with it."""
    first, key = positions[0], positions[0].key()
    merged = _merged(positions)
    first.cost = next(now.cost for now in merged if now.key() == key)
    return [first, *(now for now in merged if now.key() != key)]


def _keeping_calls(readings: Beam, heard: Sequence[Move]) -> Beam:
    """A set that was called aloud is on the table: it may be moved, but is never taken back."""
    if not any(isinstance(move, Book) for move in heard):
        return readings
    readings = [now for now in readings if any(isinstance(move, Book) for move in now.story.moves)] or readings
    called = sum(laid.called for laid in readings[0].sets)
    return [now for now in readings if sum(laid.called for laid in now.sets) >= called]


def _likeliest(readings: Beam) -> Beam:
    ranked = sorted(readings, key=_cost)
    return [now for now in ranked[:WIDTH] if now.cost <= ranked[0].cost + MARGIN]
