"""Follows a game of Go Fish by keeping a few readings of it alive, so that what follows mends what was lost."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from msgspec.structs import replace

from companion.game import asking, correcting, costs, laying, moves
from companion.game.costs import Outcomes
from companion.game.log import Heard
from companion.game.moves import Ask, Book, Correction, Give, GoFish, Lucky, Move, Seat
from companion.game.position import Position
from companion.game.rules import Rules
from companion.game.table import Hit, Laid, Missed, Ruling, Table

WIDTH = 24  # readings kept
MARGIN = 13.0  # how far one may trail the best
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
    moves.Tally: correcting.tally,
    moves.Owner: correcting.owner,
    moves.Giver: correcting.giver,
    moves.Treat: correcting.treat,
    moves.Leave: correcting.leave,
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
        start = [(cost, replace(position, events=(), slipped=False)) for cost, position in self.beam]
        candidates: Beam = []
        for reading in heard.readings:
            beam = [(cost + reading.cost, position) for cost, position in start]
            for move in reading.moves:
                beam = _follow(beam, move) if type(move) in EFFECTS else beam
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
        for assumed, before in _stories(position, move, limit - so_far):
            for cost, after in EFFECTS[type(move)](before, move):
                if (total := so_far + assumed + cost) <= limit:
                    limit = min(limit, total + MARGIN)
                    after.slipped |= assumed + cost >= costs.SLIP and not isinstance(move, Correction)
                    after.gaps += cost >= costs.SLIP
                    after.balance()
                    laying.lay_last_sets(after)
                    found.append((total, after))
        limit = min(limit, so_far + costs.SPURIOUS + MARGIN)
    return _prune(found or beam)


def _stories(position: Position, move: Move, budget: float) -> Outcomes:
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
    seats = range(len(now.players))
    counts = [sum(laid.player == seat for laid in now.sets) for seat in seats]
    level: tuple[Seat, ...] = tuple(seat for seat in seats if counts[seat] == max(counts)) if now.over else ()
    winners = level if now.sets else ()
    if rules.tie == "last-set" and winners:
        winners = (next(laid.player for laid in reversed(now.sets) if laid.player in level),)
    if now.over and rules.closing_sips:
        for seat in seats:
            now.charge([] if now.players[seat].left else [seat], max(counts) - counts[seat])
    return Table(
        turn=now.turn,
        sips=tuple(player.sips for player in now.players),
        finished_drinks=tuple(player.finished_drinks for player in now.players),
        sets=tuple(Laid(laid.player, laid.rank) for laid in now.sets),
        unassigned_sips=sum(debt.sips for debt in now.debts),
        hands=tuple(player.hand for player in now.players),
        pond=now.pond,
        ask=None if now.over else now.ask,
        fishing=now.draw.ask if now.draw and now.draw.possible and not now.draw.caught else None,
        missed=now.draw is not None,
        refills=refills,
        out=frozenset(seat for seat in seats if now.is_out(seat)),
        left=frozenset(seat for seat in seats if now.players[seat].left),
        ranks=tuple(rank for rank in rules.ranks if now.in_play(rank) > 0),
        over=now.over,
        winners=winners,
        tie_broken=len(level) > len(winners) > 0,
        wanted=now.wanted,
        gaps=now.gaps,
        events=now.events,
    )
