"""Follows a game of Go Fish by keeping several hypotheses alive, so that later play can mend what was misheard.

Overheard talk is evidence, which search.py weighs. A fact is obeyed by every hypothesis, as facts.py says.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import exp
from typing import Self

from msgspec.structs import replace

from companion.deduction import facts, opinion, search, sets
from companion.deduction.card_count import balance, prepare_for_ask
from companion.deduction.hypothesis import Hypothesis, Story
from companion.deduction.search import Beam, by_cost
from companion.deduction.unheard import Effect
from companion.game import moves
from companion.game.deck import Rank
from companion.game.moves import Book, Correction, Move, Player, SetCorrection, Tally, Turn, names_its_sets
from companion.game.rules import Rules
from companion.game.steps import Step
from companion.game.table import Table

PLAUSIBLE = 2.0  # A repair may be about a move in any hypothesis that trails the shown one by at most this many nats.
AS_FACTS: dict[type[Move], Effect] = search.EFFECTS | {
    moves.Ask: facts.ask,
    Book: facts.book,
    Turn: facts.turn,
    moves.Out: facts.out,
}
CardPlay = moves.Ask | moves.Give | moves.GoFish | moves.Lucky | Book
MovesTheTurn = CardPlay | Turn | moves.Skip | moves.Out | moves.PondEmpty | moves.Leave
MovesCards = CardPlay | moves.PondEmpty | moves.Leave | moves.Sit


@dataclass(frozen=True)
class Deduction:
    beam: Beam  # The hypothesis that is shown to the table comes first.
    forgotten: tuple[float, ...] = ()  # Each is the chance that a dropped hypothesis had that player's score right.
    told_turn: Player | None = None  # The latest fact left the turn here, and no play has been overheard since.
    settled_closing_sips: Mapping[Player, int] = field(default_factory=dict)

    @classmethod
    def dealt(cls, rules: Rules, players: int) -> Self:
        return cls([Hypothesis.dealt(rules, players)])

    def after(self, step: Step) -> "Deduction":
        heard, ended = step.heard, self.table.ended
        voices = tuple(exp(-cost) for cost in heard.speakers) if len(heard.speakers) == step.players else ()
        # Once the result has been announced, it has no rivals, and only a correction can change it.
        start = [
            replace(now, voices=voices, events=(), observations=(), story=Story((), now.story))
            for now in (self.beam[:1] if ended else self.beam)
        ]
        told = tuple(move for move in step.moves if isinstance(move, Correction) or not ended)
        if step.fact or ended:
            found = _obey(start, told)
            kept = _behind(found[0], search.likeliest(found))
            turn: Player | None = self._turn_after(told, kept[0])
        else:
            found = search.explain(start, heard.alternatives)
            kept = search.likeliest(_keeping_called_sets(found, told))
            kept = _behind(opinion.safest_to_show(kept, self.beam[0], is_a_move=bool(told)), kept)
            opinion.score_what_is_borne_out(kept)
            turn = None if kept[0].story.moves else self.told_turn
        counted = {move.player for move in told if isinstance(move, Tally)}
        forgotten = opinion.forgotten(found, kept, () if ended else self.forgotten, counted)
        least = min(map(by_cost, kept))
        for now in kept:
            now.cost, now.habits = now.cost - least, now.habits.after(now.observations)
        return Deduction(kept, forgotten, turn, self._closing_sips_after(told))

    def _closing_sips_after(self, told: Sequence[Move]) -> Mapping[Player, int]:
        """Whoever stops or starts drinking after the end keeps the closing sips that they were told."""
        if not self.table.over:
            return {}
        changed = (move.player for move in told if isinstance(move, moves.Water))
        return {**self.settled_closing_sips, **{player: self.table.closing_sips[player] for player in changed}}

    def _turn_after(self, told: Sequence[Move], shown: Hypothesis) -> Player:
        if not any(isinstance(move, MovesTheTurn) for move in told):
            return self.table.turn
        now = shown.copy()
        prepare_for_ask(now)
        return now.ask.asker if now.ask else now.turn

    @cached_property
    def table(self) -> Table:
        return opinion.table(self.beam, self.forgotten, self.told_turn, self.settled_closing_sips)

    def accounts(self) -> Iterator[Iterator[tuple[Move, ...]]]:
        for now in self.beam:
            if now.cost <= self.beam[0].cost + PLAUSIBLE:
                yield (story.moves for story in now.story.backwards())

    def speakers(self, steps: int, by_voice: bool) -> list[dict[Player, float]]:
        return opinion.speakers(self.beam, steps, by_voice)


def _behind(shown: Hypothesis, beam: Beam) -> Beam:
    return [shown, *(now for now in beam if now is not shown)]


def _keeping_called_sets(found: Beam, heard: Sequence[Move]) -> Beam:
    """A set that was called aloud is on the table. Later play may give it another owner, but never takes it back."""
    if not any(isinstance(move, Book) for move in heard):
        return found
    found = [now for now in found if any(isinstance(move, Book) for move in now.story.moves)] or found
    called = sum(laid.called for laid in found[0].sets)
    return [now for now in found if sum(laid.called for laid in now.sets) >= called]


def _obey(beam: Beam, told: Sequence[Move]) -> Beam:
    """Every hypothesis takes the facts. The one that was shown stays first, so that nothing else on show changes."""
    for move in (move for move in told if not names_its_sets(move)):
        obeyed = [now for before in beam for now in _play_fact(before, move)]
        beam = _merged_behind_the_first(obeyed or search.follow(beam, move, may_be_chatter=False) or beam)
    if corrections := list(filter(names_its_sets, told)):
        beam = _merged_behind_the_first([facts.with_sets_corrected(before, corrections) for before in beam])
        beam = _after_corrections(beam, corrections)
    for now in beam:
        now.before_answer = None  # Talk may not take back an answer that is a fact, or that a fact has followed.
    return beam


def _play_fact(before: Hypothesis, move: Move) -> Beam:
    answers_nothing = isinstance(move, moves.Give | moves.GoFish) and not before.ask
    if answers_nothing or type(move) not in AS_FACTS:
        return []
    found = sorted(AS_FACTS[type(move)](before, move), key=by_cost)
    for now in found:
        now.take_as(move)
        if isinstance(move, MovesCards):  # Any other fact must leave the pond as it is.
            balance(now)
        if isinstance(move, CardPlay):
            sets.lay_last_sets(now)
    return found


def _after_corrections(beam: Beam, corrections: Sequence[SetCorrection]) -> Beam:
    def sets_of(now: Hypothesis, but: Container[Player] = ()) -> list[tuple[Player, Rank | None]]:
        return [(laid.player, laid.rank) for laid in now.sets if laid.player not in but]

    shown, counted = beam[0], {move.player for move in corrections if isinstance(move, Tally)}
    if counted:  # A count may favour another hypothesis, which is shown if it changes nothing else that is on show.
        alike = (now for now in beam if (sets_of(now, counted), now.ask) == (sets_of(shown, counted), shown.ask))
        shown = min(alike, key=by_cost)
    if all(isinstance(move, Tally | moves.LastSet) for move in corrections):
        return _behind(shown, beam)
    # The table picked one set out from those on show, and so has accepted the rest.
    return _behind(shown, [now for now in beam if sets_of(now) == sets_of(shown)])


def _merged_behind_the_first(beam: Beam) -> Beam:
    """Merges as the search does, but the first hypothesis stays first and stands for any that share its key."""
    first, key = beam[0], beam[0].key()
    merged = search.merged(beam)
    first.cost = next(now.cost for now in merged if now.key() == key)
    return [first, *(now for now in merged if now.key() != key)]
