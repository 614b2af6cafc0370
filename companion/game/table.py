"""The referee's opinion of the table, and what has just happened on it."""

from collections.abc import Container, Sequence
from math import inf
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from companion.game.deck import Deck, Rank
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
    """The table should be told that what it just said cannot be right."""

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
    guessed: bool = False  # Nobody called it, and the cards do not force it.
    dated: bool = True  # Its place in the order of the sets is known, so it can break a tie.


class Refill(NamedTuple):
    player: Player
    cards: int


# The game can be waiting to be told one of these things. Its presenter decides whether to ask.
Wanted = Literal[
    "giver", "asked", "owner", "laid", "rank", "last_set", "turn", "shark",
    "card", "highest", "slowest", "king", "prize",
]  # fmt: skip


class Belief(NamedTuple):
    """How sure the referee is of the table. The defaults are those of a game in which nothing has to be deduced."""

    turn: float = 1.0  # This is the chance that the turn is right.
    ending: float = 0.0  # This is the chance that no cards are left to play.
    sets_left: float = inf  # About this many sets are still to be made.
    doubts: tuple[float, ...] = ()  # Each is the chance that a player's score is wrong.
    may_have_more: frozenset[Player] = frozenset()  # The scores of these players are given as "at least".
    guessed: bool = False  # Some move had to be assumed.
    calls_its_sets: bool = True


class Table(Struct, frozen=True, kw_only=True):
    turn: Player
    seating: tuple[Player, ...]  # The players are listed in order of play.
    sips: tuple[int, ...]  # Every game keeps these, and the rules say whether they are shown.
    finished_drinks: tuple[int, ...]
    sets: tuple[Laid, ...] = ()
    suspected: tuple[Laid, ...] = ()  # These guesses are not scored, because this table calls its sets.
    closing_sips: tuple[int, ...] = ()  # This part of `sips` fell due at the end of the game.
    unassigned_sips: int = 0
    hands: tuple[Span, ...] = ()
    pond: Span | None = None  # It is None if the pond is not counted.
    ask: Asked | None = None  # This ask is waiting for its answer.
    fishing: Asked | None = None  # This ask missed, and its draw may yet prove a lucky catch.
    missed: bool = False  # The latest answer was "go fish".
    refills: tuple[Refill, ...] = ()  # These players must certainly draw before the next ask.
    out: frozenset[Player] = frozenset()
    left: frozenset[Player] = frozenset()
    ranks: tuple[Rank, ...] = ()  # These ranks are still in play.
    learnt_deck: Deck | None = None  # An open deck has these cards so far.
    over: bool = False  # The game has ended, and its winners are known.
    winners: tuple[Player, ...] = ()  # There are none if the game was stopped before anyone scored.
    leaders: tuple[Player, ...] = ()  # These players have the most sets. It is empty until play has ended.
    unpriced_set: Laid | None = None  # This set may cost more sips once its rank is known.
    to_beat: Rank | None = None  # This card was flipped for a round that has yet to be reported.
    prize: int = 0  # The winner has this many drinks still to give out.
    wanted: Wanted | None = None
    belief: Belief = Belief()
    events: tuple[Event, ...] = ()  # These came of the latest utterance.

    def with_players_of(self, other: "Table") -> "Table":
        """Adds or drops tallies, so that this table can be compared with one that has gained or lost a player."""

        def fitted(tally: tuple[int, ...]) -> tuple[int, ...]:
            return (tally + (0,) * len(other.sips))[: len(other.sips)]

        return replace(self, sips=fitted(self.sips), finished_drinks=fitted(self.finished_drinks))

    @property
    def present(self) -> list[Player]:
        return [player for player in self.seating if player not in self.left]

    @property
    def ended(self) -> bool:
        """Play is over and the scores are sure, though a tie may be waiting to be broken."""
        return self.over or bool(self.leaders)

    @property
    def tie_broken(self) -> bool:
        return len(self.leaders) > len(self.winners) > 0

    def sets_of(self, player: Player) -> list[Laid]:
        return [laid for laid in self.sets if laid.player == player]

    def count(self, player: Player) -> int:
        return len(self.sets_of(player))


def left_of(player: Player, seating: Sequence[Player], skipping: Container[Player] = ()) -> Player:
    """Returns the first player to the left who is not skipped, or `player` if there is none."""
    seat = seating.index(player)
    return next((other for other in (*seating[seat + 1 :], *seating[:seat]) if other not in skipping), player)


def seated(player: Player, after: Player | None, seating: tuple[Player, ...]) -> tuple[Player, ...]:
    """Unless they are given a place, a newcomer sits last, and someone who comes back has their old seat."""
    if after is None or after == player:
        return seating if player in seating else (*seating, player)
    others = [other for other in seating if other != player]
    others.insert(others.index(after) + 1, player)
    return tuple(others)


def reseated(order: Sequence[Player], seating: tuple[Player, ...]) -> tuple[Player, ...]:
    """Anyone who is missing from the new order keeps a seat, after the rest."""
    return tuple(dict.fromkeys([*order, *seating]))
