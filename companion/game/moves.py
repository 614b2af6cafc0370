"""Everything that a player can say which changes the table. `None` means "not said"."""

from typing import TypeGuard

from msgspec import Struct

from companion.game.deck import Rank
from companion.game.rules import Cards, Priced, Sips

Player = int  # Players are numbered in order of arrival. `Table.seating` says where each one sits.
PLAYER_FIELDS = ("player", "asker", "new_player", "after", "other")


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="type"):
    """A value that can be saved. Its tag and its field names are part of the saved-game format."""


class Ask(Record, frozen=True, tag="ask"):
    player: Player | None = None
    rank: Rank | None = None
    asker: Player | None = None  # Nobody says who is asking, but a tap or a repair can settle it.


class Give(Record, frozen=True, tag="give"):
    count: int | None = None
    player: Player | None = None


class GoFish(Record, frozen=True, tag="go_fish"):
    pass


class Lucky(Record, frozen=True, tag="lucky"):
    rank: Rank | None = None


class Book(Record, frozen=True, tag="book"):
    """A set is laid: a book or a pair."""

    player: Player | None = None
    rank: Rank | None = None
    another: bool = False


class TurnTalk(Record, frozen=True, tag="turn_talk"):
    """Someone says whose turn it is in passing: "go on, Leo", or with no player, "my turn"."""

    player: Player | None = None


class Challenge(Record, frozen=True, tag="challenge"):
    """The latest "go fish" is called a fib."""


class Out(Record, frozen=True, tag="out"):
    player: Player | None = None


class PondEmpty(Record, frozen=True, tag="pond_empty"):
    pass


class Turn(Record, frozen=True, tag="turn"):
    player: Player


class Tally(Record, frozen=True, tag="tally"):
    """This player has this many sets in all."""

    player: Player
    count: int


class Owner(Record, frozen=True, tag="owner"):
    """The set of this rank is this player's. With no rank said, it is the last set."""

    player: Player
    rank: Rank | None = None


class Deny(Record, frozen=True, tag="deny"):
    """No set of this rank went down."""

    rank: Rank | None = None


class LastSet(Record, frozen=True, tag="last_set"):
    """One of this player's sets was the last to go down. With no player, the table cannot say whose was."""

    player: Player | None


class SetChange(Record, frozen=True, tag="set_change"):
    """Someone points at a set, which is known by its owner and its rank, and says what it really is."""

    player: Player
    rank: Rank | None
    new_player: Player | None  # None means that the set never went down.
    new_rank: Rank | None


class Giver(Record, frozen=True, tag="giver"):
    """This player made the last hand-over whose giver is unknown."""

    player: Player


class Treat(Record, frozen=True, tag="treat"):
    """A player is picked to drink by someone who has won that right, as a shark or as the winner."""

    player: Player
    count: int | None = None


class Leave(Record, frozen=True, tag="leave"):
    player: Player


class Sit(Record, frozen=True, tag="sit"):
    """Someone is dealt in, new or back again. This is derived from a `Join` entry, and is never saved."""

    player: Player
    after: Player | None = None


class Reseat(Record, frozen=True, tag="reseat"):
    """The players sit in this order from here on. Their cards and scores stay theirs, and so does the turn."""

    order: tuple[Player, ...]


class Skip(Record, frozen=True, tag="skip"):
    """This player misses their turn, or their next one if it is someone else's now."""

    player: Player


class AddSips(Record, frozen=True, tag="add_sips"):
    player: Player
    count: int  # A negative count takes sips away.


class Price(Record, frozen=True, tag="price"):
    """The table's own price, from here on."""

    of: Priced
    sips: Sips


class Limit(Record, frozen=True, tag="limit"):
    """No tally goes above this from here on. With no player it is for everyone, and with no sips it is lifted."""

    player: Player | None = None
    sips: int | None = None


class Deal(Record, frozen=True, tag="deal"):
    """The table deals this many cards each. It is not a step of the game, since it holds from the start."""

    cards: Cards


class Water(Record, frozen=True, tag="water"):
    """A player stops drinking, or starts again. This is derived from a `Dry` entry, and is never saved."""

    player: Player
    dry: bool
    sips: int | None


class Stop(Record, frozen=True, tag="stop"):
    pass


# The moves below are those of fish_pond.py. In each report of a round, a player of None means nobody.


class Card(Record, frozen=True, tag="card"):
    """The leader turns up this card."""

    rank: Rank


class Failed(Record, frozen=True, tag="failed"):
    player: Player | None = None


class Slowest(Record, frozen=True, tag="slowest"):
    player: Player | None = None


class Highest(Record, frozen=True, tag="highest"):
    player: Player | None = None
    rank: Rank | None = None


class King(Record, frozen=True, tag="king"):
    shown: bool


PondMove = Card | Failed | Slowest | Highest | King
SetCorrection = Tally | Owner | Deny | LastSet | SetChange
Play = Ask | Give | GoFish | Lucky | Book | Out | Treat | PondMove  # These are made with the cards.
Repair = SetCorrection | Turn | Giver | Reseat | Skip | AddSips  # These put the referee right.
Term = Deal | Price | Limit  # A table may agree on these for itself.
Correction = Repair | Out | PondEmpty | Treat | Leave | Sit | Water | Price | Limit | Stop  # These are never doubted.
Move = Ask | Give | GoFish | Lucky | Book | TurnTalk | Challenge | Correction | PondMove


def players_in(move: Move) -> list[Player]:
    named = move.order if isinstance(move, Reseat) else (getattr(move, field, None) for field in PLAYER_FIELDS)
    return [player for player in named if player is not None]


def names_its_sets(move: Move) -> TypeGuard[SetCorrection]:
    """Tells whether a move corrects the sets without leaning on "the last set", which depends on when it is said."""
    return isinstance(move, Tally | LastSet | SetChange) or (isinstance(move, Owner | Deny) and move.rank is not None)
