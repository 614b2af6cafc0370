"""The entries of a game's log, and which of them stand. The log is the game: everything else is derived from it.

Entries are numbered from 0. A repair names the entry that it is about, so its meaning never depends on the deduction.
"""

from collections.abc import Callable, Iterable
from functools import reduce

from msgspec import Struct

from companion.game.moves import Move, Player, Record, Term
from companion.game.rules import Rules


class Begin(Record, frozen=True, tag="begin"):
    rules: Rules
    names: tuple[str, ...]


class Alternative(Struct, frozen=True, omit_defaults=True):
    """One thing that an utterance may have meant."""

    moves: tuple[Move, ...]
    cost: float = 0.0  # This is minus the logarithm of its odds against the likeliest meaning, in nats.


class Heard(Record, frozen=True, tag="heard"):
    """Talk that was overheard. It is evidence, which the deduction weighs and may overrule."""

    alternatives: tuple[Alternative, ...]  # The likeliest comes first.
    at: float = 0.0  # This is in seconds since the referee started.
    speakers: tuple[float, ...] = ()  # Each is the cost in nats of that player's having said it, if known.


class Fact(Record, frozen=True, tag="fact"):
    """A tap, a correction, or an answer to the referee's question. It is obeyed, and never doubted."""

    moves: tuple[Move, ...]


class Amend(Record, frozen=True, tag="amend"):
    """What really happened at an earlier entry, with any moves that went unheard just before it. It is a fact too."""

    entry: int
    moves: tuple[Move, ...]
    drops: tuple[int, ...] = ()  # These later entries only followed from the mistake.
    next_ask: tuple[int, Player] | None = None  # The ask in this later entry stays this player's.


class Undo(Record, frozen=True, tag="undo"):
    """Takes back this entry, and any repeats and doubtful lines that came after it."""

    entry: int


class Redo(Record, frozen=True, tag="redo"):
    entry: int


class Recast(Record, frozen=True, tag="recast"):
    """The game was played under these rules all along."""

    rules: Rules


class Join(Record, frozen=True, tag="join"):
    name: str
    after: Player | None = None  # With None, the newcomer sits last.
    waiting: bool = False  # There is no room for them until the next game.


class Dry(Record, frozen=True, tag="dry"):
    """This player is not drinking from here on, or is again. Undo passes over it."""

    player: Player
    dry: bool = True
    sips: int | None = None  # This was their tally when they stopped, and no later repair may raise it.


class Alias(Record, frozen=True, tag="alias"):
    """Another name for a player: "Daddy" is Tom."""

    player: Player
    word: str
    kept: bool = False  # It was not said during play, so undo passes over it.


class Rename(Record, frozen=True, tag="rename"):
    player: Player
    word: str


class Agree(Record, frozen=True, tag="agree"):
    """The table's own deal, prices or limits."""

    terms: tuple[Term, ...]
    kept: bool = False  # They were agreed at set-up, so undo passes over them.


class Pause(Record, frozen=True, tag="pause"):
    paused: bool = True


class Standing(Struct, frozen=True, omit_defaults=True):
    name: str
    sets: int
    sips: int
    finished_drinks: int = 0


class Result(Record, frozen=True, tag="result"):
    """The outcome as it was announced. One that is not `over` withdraws it, after a repair has reopened the game."""

    over: bool
    winners: tuple[str, ...]
    players: tuple[Standing, ...]


Entry = Heard | Fact | Amend | Undo | Redo | Recast | Join | Dry | Alias | Rename | Agree | Pause | Result


def certain(*moves: Move) -> Heard:
    """Makes an entry of talk that has only one possible meaning."""
    return Heard((Alternative(moves),))


def can_be_undone(entry: Entry) -> bool:
    return not (entry.kept if isinstance(entry, Alias | Agree) else isinstance(entry, Dry | Pause | Result))


def names_after(names: tuple[str, ...], entry: Entry) -> tuple[str, ...]:
    match entry:
        case Join(name, waiting=False) if name not in names:
            return (*names, name)
        case Rename(player, word):
            return (*names[:player], word, *names[player + 1 :]) if 0 <= player < len(names) else names
    return names


class Log:
    def __init__(self, begin: Begin, entries: Iterable[Entry] = ()) -> None:
        self._begin = begin
        self.entries: list[Entry] = []
        self.in_force: dict[int, Entry] = {}  # These entries are in force, by their numbers and in order.
        self.undone: dict[int, dict[int, Entry]] = {}  # This holds what each undo took away, for redo.
        for entry in entries:
            self.append(entry)

    @property
    def names(self) -> tuple[str, ...]:
        """The names of all who have been dealt in, in order of arrival."""
        return reduce(names_after, self.in_force.values(), self._begin.names)

    def append(self, entry: Entry) -> None:
        """Raises LookupError for a repair of an entry that is not there."""
        match entry:
            case Undo(first) | Amend(first) if first not in self.in_force:
                raise LookupError(first)
            case Undo(first):
                taken = self._take(first, can_be_undone)
                # What is known of a player leaves the game with them, if their joining has been undone.
                players = len(self.names)
                taken |= self._take(first, lambda each: isinstance(each, Dry | Alias) and each.player >= players)
                self.undone[first] = taken
            case Redo(first):
                self.in_force = dict(sorted((self.in_force | self.undone.pop(first)).items()))
            case _:
                self.in_force[len(self.entries)] = entry
        self.entries.append(entry)

    def _take(self, first: int, wanted: Callable[[Entry], bool]) -> dict[int, Entry]:
        numbers = [number for number, entry in self.in_force.items() if number >= first and wanted(entry)]
        return {number: self.in_force.pop(number) for number in numbers}
