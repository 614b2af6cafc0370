"""The referee's opinion of the table, and what has just happened on it."""

from collections.abc import Container, Sequence
from math import inf
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from companion.game.deck import Rank
from companion.game.moves import Player


class Span(NamedTuple):
    """A number of cards that is only known to lie in a range."""

    fewest: int
    most: int

    @classmethod
    def exactly(cls, count: int) -> "Span":
        return cls(count, count)

    @property
    def middle(self) -> float:
        return (self.fewest + self.most) / 2

    def plus(self, other: "Span") -> "Span":
        return Span(self.fewest + other.fewest, self.most + other.most)

    def minus(self, other: "Span") -> "Span":
        return Span(max(0, self.fewest - other.most), max(0, self.most - other.fewest))

    def capped(self, limit: int) -> "Span":
        return Span(min(self.fewest, limit), min(self.most, limit))

    def at_least(self, floor: int) -> "Span":
        return Span(max(self.fewest, floor), max(self.most, floor))


NONE = Span(0, 0)


class Event(Struct, frozen=True):
    pass


class Asked(Event, frozen=True):
    asker: Player
    target: Player | None
    rank: Rank | None


class Hit(Event, frozen=True):
    ask: Asked
    count: int | None


class Missed(Event, frozen=True):
    ask: Asked
    drew: bool


class Caught(Event, frozen=True):
    ask: Asked


class Ruling(Event, frozen=True):
    """Something was said that cannot be."""

    kind: Literal["rank_down", "not_in_deck", "too_many", "look_again"]
    player: Player | None = None
    rank: Rank | None = None


class Flipped(Event, frozen=True):
    rank: Rank


class HandsPassed(Event, frozen=True):
    pass


class RoundOver(Event, frozen=True):
    pass


class Laid(NamedTuple):
    player: Player
    rank: Rank | None
    guessed: bool = False  # nobody called it, and the cards do not force it
    dated: bool = True  # it is known when it went down, and not only that it did


class Refill(NamedTuple):
    player: Player
    cards: int


# What the game would like to be told.
Wanted = Literal[
    "giver", "asked", "owner", "laid", "rank", "last_set", "turn", "shark",
    "card", "highest", "slowest", "king", "prize",
]  # fmt: skip


class Belief(NamedTuple):
    """How far the readings of the game bear the table out."""

    turn: float = 1.0  # the chance that it is right
    ending: float = 0.0  # the chance that no cards are left to play
    sets_left: float = inf  # likely still to be made
    doubts: tuple[float, ...] = ()  # the chance that each player's score is wrong
    floors: frozenset[Player] = frozenset()  # those who may well have more
    guessed: bool = False  # something had to be assumed
    calls_its_sets: bool = True


class Table(Struct, frozen=True, kw_only=True):
    turn: Player
    seating: tuple[Player, ...]  # in order of play
    sips: tuple[int, ...]  # kept in every game; the rules say whether they are shown
    finished_drinks: tuple[int, ...]
    sets: tuple[Laid, ...] = ()
    suspected: tuple[Laid, ...] = ()  # guesses that are not scored, because this table calls its sets
    closing_sips: tuple[int, ...] = ()  # the part of `sips` that fell due at the end
    unassigned_sips: int = 0
    hands: tuple[Span, ...] = ()
    pond: Span | None = None
    ask: Asked | None = None  # waiting for its answer
    fishing: Asked | None = None  # missed, and may yet prove a lucky catch
    missed: bool = False  # the latest answer was "go fish"
    refills: tuple[Refill, ...] = ()  # certain, and due now
    out: frozenset[Player] = frozenset()
    left: frozenset[Player] = frozenset()
    ranks: tuple[Rank, ...] = ()  # still in play
    over: bool = False  # and the scores are sure
    winners: tuple[Player, ...] = ()  # none if it was stopped before anyone scored
    level: tuple[Player, ...] = ()  # those with the most sets, once play has ended
    untaxed: Laid | None = None  # a set whose price waits on its rank
    to_beat: Rank | None = None  # in Fish Pond, until the round has been reported
    prize: int = 0  # drinks that its winner has yet to give out
    wanted: Wanted | None = None
    belief: Belief = Belief()
    events: tuple[Event, ...] = ()  # of the latest utterance

    def for_as_many_as(self, other: "Table") -> "Table":
        """With tallies for anyone who has joined since, and none for anyone whose joining was undone."""

        def fitted(tally: tuple[int, ...]) -> tuple[int, ...]:
            return (tally + (0,) * len(other.sips))[: len(other.sips)]

        return replace(self, sips=fitted(self.sips), finished_drinks=fitted(self.finished_drinks))

    @property
    def ended(self) -> bool:
        """Play is over and the scores are sure, though a tie may be waiting to be broken."""
        return self.over or bool(self.level)

    @property
    def tie_broken(self) -> bool:
        return len(self.level) > len(self.winners) > 0

    def sets_of(self, player: Player) -> list[Laid]:
        return [laid for laid in self.sets if laid.player == player]

    def count(self, player: Player) -> int:
        return len(self.sets_of(player))


def left_of(player: Player, seating: Sequence[Player], skipping: Container[Player] = ()) -> Player:
    """The first player to the left who is not skipped; `player` if there is none."""
    seat = seating.index(player)
    return next((other for other in (*seating[seat + 1 :], *seating[:seat]) if other not in skipping), player)


def seated(player: Player, after: Player | None, seating: tuple[Player, ...]) -> tuple[Player, ...]:
    """A newcomer sits last, and someone who comes back where they were, unless they are told where."""
    if after is None or after == player:
        return seating if player in seating else (*seating, player)
    others = [other for other in seating if other != player]
    others.insert(others.index(after) + 1, player)
    return tuple(others)
