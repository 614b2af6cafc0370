"""Everything that a player can say which changes the table. `None` means "not said"."""

from msgspec import Struct

Seat = int
Rank = str
RANKS: tuple[Rank, ...] = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
COURT = frozenset("AJQK")


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="type"):
    """A value that can be saved. Its tag and its field names are part of the saved-game format."""


class Ask(Record, frozen=True, tag="ask"):
    player: Seat | None = None
    rank: Rank | None = None


class Give(Record, frozen=True, tag="give"):
    count: int | None = None
    player: Seat | None = None


class GoFish(Record, frozen=True, tag="go_fish"):
    pass


class Lucky(Record, frozen=True, tag="lucky"):
    rank: Rank | None = None


class Book(Record, frozen=True, tag="book"):
    """A set is laid: a book or a pair."""

    player: Seat | None = None
    rank: Rank | None = None
    another: bool = False


class Out(Record, frozen=True, tag="out"):
    player: Seat | None = None


class PondEmpty(Record, frozen=True, tag="pond_empty"):
    pass


class Turn(Record, frozen=True, tag="turn"):
    player: Seat


class Tally(Record, frozen=True, tag="tally"):
    """This player has this many sets in all."""

    player: Seat
    count: int


class Owner(Record, frozen=True, tag="owner"):
    """The last set was this player's."""

    player: Seat


class Giver(Record, frozen=True, tag="giver"):
    """This player made the last hand-over whose giver is unknown."""

    player: Seat


class Treat(Record, frozen=True, tag="treat"):
    """Drinks that someone has won the right to give out: the shark's, or the Fish Pond winner's."""

    player: Seat
    count: int | None = None


class Leave(Record, frozen=True, tag="leave"):
    player: Seat


class Stop(Record, frozen=True, tag="stop"):
    pass


class Card(Record, frozen=True, tag="card"):
    """Fish Pond: the card turned up."""

    rank: Rank


class Failed(Record, frozen=True, tag="failed"):
    player: Seat | None = None  # None, here and below: nobody


class Slowest(Record, frozen=True, tag="slowest"):
    player: Seat | None = None


class Highest(Record, frozen=True, tag="highest"):
    player: Seat | None = None
    rank: Rank | None = None


class King(Record, frozen=True, tag="king"):
    shown: bool


PondMove = Card | Failed | Slowest | Highest | King
Correction = Out | PondEmpty | Turn | Tally | Owner | Giver | Treat | Leave | Stop
Move = Ask | Give | GoFish | Lucky | Book | Correction | PondMove
