"""The entries of a game's log. The log is the game: everything else is derived from it."""

from msgspec import Struct
from msgspec.structs import replace

from companion.game.moves import Ask, Book, Card, Give, GoFish, Move, Rank, Record, Seat
from companion.game.rules import Rules


class Begin(Record, frozen=True, tag="begin"):
    rules: Rules
    names: tuple[str, ...]


class Alternative(Struct, frozen=True, omit_defaults=True):
    """One thing that an utterance may have meant."""

    moves: tuple[Move, ...]
    cost: float = 0.0  # minus the log of its odds against the likeliest reading


class Heard(Record, frozen=True, tag="heard"):
    readings: tuple[Alternative, ...]  # likeliest first
    at: float = 0.0  # seconds


class Amend(Record, frozen=True, tag="amend"):
    """Edits the latest move that has what is given here."""

    rank: Rank | None = None
    player: Seat | None = None
    count: int | None = None
    answer: Give | GoFish | None = None

    def edit(self, move: object) -> Move | None:
        """The move as amended; None if this is not about it."""
        match move:
            case Give() | GoFish() if self.answer:
                return self.answer
            case _ if self.answer:
                return None
            case Give() if self.count:
                return replace(move, count=self.count)
            case Ask() if self.rank or self.player is not None:
                return Ask(move.player if self.player is None else self.player, self.rank or move.rank)
            case Book() | Card() if self.rank and self.player is None:
                return replace(move, rank=self.rank)
        return None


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


class Alias(Record, frozen=True, tag="alias"):
    """Another name for a player: "Daddy" is Tom."""

    player: Seat
    word: str


class Standing(Struct, frozen=True):
    name: str
    sets: int
    sips: int


class Result(Record, frozen=True, tag="result"):
    """The outcome as it was announced, or, if not `over`, as it stood when the game was opened again."""

    over: bool
    winners: tuple[str, ...]
    players: tuple[Standing, ...]


Entry = Heard | Amend | Recast | Undo | Redo | Dry | Alias | Result


def certain(*moves: Move, at: float = 0.0) -> Heard:
    return Heard((Alternative(moves),), at)
