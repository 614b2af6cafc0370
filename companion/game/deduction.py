"""Follows a game of Go Fish by keeping a few readings of it alive, so that what follows mends what was lost."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from msgspec.structs import replace

from companion.game import asking, correcting, costs, laying, moves
from companion.game.costs import Outcomes
from companion.game.log import Heard
from companion.game.moves import (
    Ask,
    Book,
    Correction,
    Give,
    GoFish,
    Lucky,
    Move,
    Player,
    SetCorrection,
    Tally,
    names_its_sets,
)
from companion.game.position import Position, Story
from companion.game.rules import Rules
from companion.game.set_corrections import recount
from companion.game.table import Hit, Laid, Missed, Ruling, Table

WIDTH = 24  # readings kept
MARGIN = 13.0  # how far one may trail the best
PLAUSIBLE = 2.0
Beam = list[tuple[float, Position]]

EFFECTS: dict[type[Move], Callable[[Position, Any], Outcomes]] = {
    Ask: asking.ask,
    Give: asking.give,
    GoFish: asking.go_fish,
    Lucky: asking.lucky,
    Book: laying.book,
    moves.Out: correcting.out,
    moves.PondEmpty: correcting.pond_empty,
    moves.Turn: correcting.turn,
    moves.Owner: correcting.last_set_owner,
    moves.Giver: correcting.giver,
    moves.Treat: correcting.treat,
    moves.Leave: correcting.leave,
    moves.Sit: correcting.sit,
    moves.Stop: correcting.stop,
}


@dataclass(frozen=True)
class Deduction:
    beam: Beam  # best first, and the best costs nothing
    strikes: int = 0  # contradictions running
    struck: bool = False  # one of them fell in the current exchange

    @classmethod
    def dealt(cls, rules: Rules, players: int) -> Self:
        return cls([(0.0, Position.dealt(rules, players))])

    def after(self, heard: Heard) -> "Deduction":
        start = [(cost, replace(now, events=(), slipped=False, story=Story((), now.story))) for cost, now in self.beam]
        candidates: Beam = []
        for alternative in heard.alternatives:
            beam = [(cost + alternative.cost, position) for cost, position in start]
            for move in alternative.moves:
                beam = _follow(beam, move) if type(move) in EFFECTS and not names_its_sets(move) else beam
            if corrections := list(filter(names_its_sets, alternative.moves)):
                beam = _recounted(beam, corrections)
            candidates += beam
        beam = _prune(candidates)
        if beam[0][1].stopped:
            beam = beam[:1]  # what was announced stands
        return self._counting_strikes([(cost - beam[0][0], position) for cost, position in beam])

    def _counting_strikes(self, beam: Beam) -> "Deduction":
        best = beam[0][1]
        strikes, struck = self.strikes + (best.slipped and not self.struck), self.struck or best.slipped
        if strikes == 2:
            beam = [(cost, replace(now, wanted="turn", events=(*now.events, Ruling("lost")))) for cost, now in beam]
            for _, position in beam:
                position.forget()
            return Deduction(beam)
        if any(isinstance(event, Hit | Missed) for event in best.events):
            strikes, struck = strikes if struck else 0, False
        return Deduction(beam, strikes, struck)

    @property
    def stories(self) -> list[Story]:
        """Those of the best reading, and of any that are nearly as good."""
        return [position.story for cost, position in self.beam if cost <= PLAUSIBLE]

    @cached_property
    def table(self) -> Table:
        return _table(self.beam[0][1])


def _follow(beam: Beam, move: Move) -> Beam:
    if beam[0][1].stopped and not isinstance(move, Correction):
        return beam
    found: Beam = []
    limit = float("inf")
    for so_far, position in beam:
        if not isinstance(move, Correction):
            found.append((so_far + costs.SPURIOUS, replace(position, slipped=not position.over)))
        for assumed, before in _with_unheard_moves(position, move, limit - so_far):
            for cost, after in EFFECTS[type(move)](before, move):
                if (total := so_far + assumed + cost) <= limit:
                    limit = min(limit, total + MARGIN)
                    after.slipped |= assumed + cost >= costs.SLIP and not isinstance(move, Correction)
                    after.gaps += cost >= costs.SLIP
                    after.take_as(move)
                    after.balance()
                    laying.lay_last_sets(after)
                    found.append((total, after))
        limit = min(limit, so_far + costs.SPURIOUS + MARGIN)
    return _prune(found or beam)


def _recounted(beam: Beam, corrections: Sequence[SetCorrection]) -> Beam:
    found = [(so_far + cost, now) for so_far, position in beam for cost, now in recount(position, corrections)]
    for _, position in found:
        position.balance()
    if not all(isinstance(move, Tally) for move in corrections):
        # A set was picked out from those on show, so the rest must stay as they were shown.
        shown = [laid[:2] for laid in found[0][1].sets]
        found = [(cost, now) for cost, now in found if [laid[:2] for laid in now.sets] == shown]
    return found


def _with_unheard_moves(position: Position, move: Move, budget: float) -> Outcomes:
    """The position as it stands, and as it would after one or two moves that nobody heard."""
    yield 0.0, position
    if isinstance(move, Correction) or budget < costs.UNHEARD:
        return
    for first, once in _unheard(position, move):
        yield costs.UNHEARD + first, once
        if budget >= (cost := costs.UNHEARD + first + costs.UNHEARD_AGAIN):
            for second, twice in _unheard(once, move):
                yield cost + second, twice


def _unheard(position: Position, heard: Move) -> Outcomes:
    for extra, move in _possible_moves(position, heard):
        for cost, after in EFFECTS[type(move)](position, move):
            after.gaps += 1
            after.events = position.events
            after.take_as(move)
            yield extra + cost, after


def _possible_moves(position: Position, heard: Move) -> Iterator[tuple[float, Move]]:
    if position.ask:
        # A hand-over is as likely unheard whether or not its giver had shown the rank.
        yield -costs.UNSHOWN_HIT / 2, Give()
        yield costs.UNHEARD_MISS, GoFish()
        return
    yield -costs.NEW_RANK, Ask(rank=heard.rank if isinstance(heard, Book | Lucky) else None)
    if position.draw and not position.draw.caught:
        yield costs.UNHEARD_CATCH, Lucky()


def _prune(candidates: Beam) -> Beam:
    candidates = sorted(candidates, key=lambda candidate: candidate[0])
    kept: dict[Hashable, tuple[float, Position]] = {}
    for cost, position in candidates:
        if len(kept) == WIDTH or cost > candidates[0][0] + MARGIN:
            break
        kept.setdefault(position.key(), (cost, position))
    return list(kept.values())


def _table(position: Position) -> Table:
    now, rules = position.copy(), position.rules
    refills = () if now.over else now.settle()
    players = range(len(now.hands))
    counts = [sum(laid.player == player for laid in now.sets) for player in players]
    level: tuple[Player, ...] = tuple(player for player in players if counts[player] == max(counts)) if now.over else ()
    winners = level if now.sets else ()
    if rules.tie == "last-set" and winners:
        winners = (next(laid.player for laid in reversed(now.sets) if laid.player in level),)
    closing = now.over and rules.closing_sips
    behind = tuple(max(counts) - counts[player] if closing and not now.hands[player].left else 0 for player in players)
    return Table(
        turn=now.turn,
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
        refills=refills,
        out=frozenset(player for player in players if now.is_out(player)),
        left=frozenset(player for player in players if now.hands[player].left),
        ranks=tuple(rank for rank in rules.ranks if now.in_play(rank) > 0),
        over=now.over,
        winners=winners,
        tie_broken=len(level) > len(winners) > 0,
        wanted=now.wanted,
        gaps=now.gaps,
        events=now.events,
    )
