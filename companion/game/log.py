"""The entries of a game's log, and which of them stand. The log is the game: everything else is derived from it.

Entries are numbered from 0. A repair names the entry that it is about, so its meaning never depends on the deduction.
"""

from msgspec import Struct

from companion.game.moves import Move, Player, Record
from companion.game.rules import Rules


class Begin(Record, frozen=True, tag="begin"):
    rules: Rules
    names: tuple[str, ...]


class Alternative(Struct, frozen=True, omit_defaults=True):
    """One thing that an utterance may have meant."""

    moves: tuple[Move, ...]
    cost: float = 0.0  # minus the log of its odds against the likeliest


class Heard(Record, frozen=True, tag="heard"):
    alternatives: tuple[Alternative, ...]  # likeliest first
    at: float = 0.0  # seconds
    speakers: tuple[float, ...] = ()  # the cost of each player's having said it, if anything is known


class Amend(Record, frozen=True, tag="amend"):
    """What really happened at a heard entry, with any moves that went unheard just before it."""

    entry: int
    moves: tuple[Move, ...]
    drops: tuple[int, ...] = ()  # later entries that only followed from the mistake


class Undo(Record, frozen=True, tag="undo"):
    """Takes back this entry, and the echoes and doubts that came after it."""

    entry: int


class Redo(Record, frozen=True, tag="redo"):
    entry: int


class Recast(Record, frozen=True, tag="recast"):
    """The game was played under these rules all along."""

    rules: Rules


class Join(Record, frozen=True, tag="join"):
    name: str
    after: Player | None = None  # None: last
    waiting: bool = False  # for the next game


class Dry(Record, frozen=True, tag="dry"):
    """This player is not drinking, or is again."""

    player: Player
    dry: bool = True
    kept: bool = False  # it was not said in play, so undo passes over it


class Alias(Record, frozen=True, tag="alias"):
    """Another name for a player: "Daddy" is Tom."""

    player: Player
    word: str
    kept: bool = False


class Pause(Record, frozen=True, tag="pause"):
    paused: bool = True


class Standing(Struct, frozen=True):
    name: str
    sets: int
    sips: int


class Result(Record, frozen=True, tag="result"):
    """The outcome as it was announced, or, if not `over`, as it stood when the game was opened again."""

    over: bool
    winners: tuple[str, ...]
    players: tuple[Standing, ...]


Entry = Heard | Amend | Undo | Redo | Recast | Join | Dry | Alias | Pause | Result


def certain(*moves: Move, at: float = 0.0) -> Heard:
    return Heard((Alternative(moves),), at)


def can_be_undone(entry: Entry) -> bool:
    return not (entry.kept if isinstance(entry, Dry | Alias) else isinstance(entry, Pause | Result))


class Log:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.standing: dict[int, Entry] = {}  # in order, without undos, redos and what has been undone
        self.undone: dict[int, dict[int, Entry]] = {}  # what each undo took, the latest last

    def append(self, entry: Entry) -> None:
        """Raises LookupError for a repair of an entry that is not there."""
        match entry:
            case Undo(first) | Amend(first) if first not in self.standing:
                raise LookupError(first)
            case Undo(first):
                taken = [number for number, each in self.standing.items() if number >= first and can_be_undone(each)]
                self.undone[first] = {number: self.standing.pop(number) for number in taken}
            case Redo(first):
                self.standing = dict(sorted((self.standing | self.undone.pop(first)).items()))
            case _:
                self.standing[len(self.entries)] = entry
        self.entries.append(entry)
