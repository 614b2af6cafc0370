"""The entries of a game's log. The log is the game: everything else is derived from it."""

from msgspec import Struct

from companion.game.moves import Give, GoFish, Move, Rank, Record, Seat
from companion.game.rules import Rules


class Begin(Record, frozen=True, tag="begin"):
    rules: Rules
    names: tuple[str, ...]


class Reading(Struct, frozen=True, omit_defaults=True):
    """One thing that an utterance may have meant."""

    moves: tuple[Move, ...]
    cost: float = 0.0  # minus the log of its odds against the likeliest reading


class Heard(Record, frozen=True, tag="heard"):
    readings: tuple[Reading, ...]  # likeliest first
    at: float = 0.0  # seconds


class Amend(Record, frozen=True, tag="amend"):
    """Edits the latest move that has what is given here."""

    rank: Rank | None = None
    player: Seat | None = None
    count: int | None = None
    answer: Give | GoFish | None = None


class Recast(Record, frozen=True, tag="recast"):
    """The game was played under these rules all along."""

    rules: Rules


class Undo(Record, frozen=True, tag="undo"):
    pass


class Redo(Record, frozen=True, tag="redo"):
    pass


class Dry(Record, frozen=True, tag="dry"):
    """This player is not drinking, or is again."""

    player: Seat
    dry: bool = True


class Standing(Struct, frozen=True):
    name: str
    sets: int
    sips: int


class Result(Record, frozen=True, tag="result"):
    """The outcome as it was announced. No winners: the game was opened again."""

    winners: tuple[str, ...]
    players: tuple[Standing, ...]


Entry = Heard | Amend | Recast | Undo | Redo | Dry | Result


def certain(*moves: Move, at: float = 0.0) -> Heard:
    return Heard((Reading(moves),), at)
