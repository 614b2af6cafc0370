"""The referee's opinion of the table, and what has just happened on it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct

from companion.game.moves import Rank, Seat


class Span(NamedTuple):
    """A number of cards that is only known to lie in a range."""

    fewest: int
    most: int

    @classmethod
    def exactly(cls, count: int) -> "Span":
        return cls(count, count)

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
    asker: Seat
    target: Seat | None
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

    kind: Literal["rank_down", "not_in_deck", "too_many", "look_again", "lost"]
    player: Seat | None = None
    rank: Rank | None = None


class Flipped(Event, frozen=True):
    rank: Rank


class HandsPassed(Event, frozen=True):
    pass


class RoundOver(Event, frozen=True):
    pass


class Laid(NamedTuple):
    player: Seat
    rank: Rank | None


class Refill(NamedTuple):
    player: Seat
    cards: int


# What the game would like to be told.
Wanted = Literal["giver", "asked", "owner", "turn", "shark", "card", "highest", "slowest", "king", "prize"]


class Table(Struct, frozen=True, kw_only=True):
    turn: Seat
    sips: tuple[int, ...]  # kept in every game; the rules say whether they are shown
    finished_drinks: tuple[int, ...]
    sets: tuple[Laid, ...] = ()
    unassigned_sips: int = 0
    hands: tuple[Span, ...] = ()
    pond: Span | None = None
    ask: Asked | None = None  # waiting for its answer
    fishing: Asked | None = None  # missed, and may yet prove a lucky catch
    missed: bool = False  # the latest answer was "go fish"
    refills: tuple[Refill, ...] = ()  # certain, and due now
    out: frozenset[Seat] = frozenset()
    left: frozenset[Seat] = frozenset()
    ranks: tuple[Rank, ...] = ()  # still in play
    over: bool = False
    winners: tuple[Seat, ...] = ()  # none if it was stopped before anyone scored
    tie_broken: bool = False
    wanted: Wanted | None = None
    gaps: int = 0  # moves that were assumed or could not be
    events: tuple[Event, ...] = ()  # of the latest utterance

    def count(self, seat: Seat) -> int:
        return sum(laid.player == seat for laid in self.sets)


def next_seat(seat: Seat, players: int, skipping: Iterable[Seat]) -> Seat:
    """The first seat to the left that is not skipped; `seat` itself if there is none."""
    skipped = set(skipping)
    circle = ((seat + step) % players for step in range(1, players))
    return next((other for other in circle if other not in skipped), seat)
