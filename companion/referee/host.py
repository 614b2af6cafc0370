"""All that the referee needs of the program that runs it. It has no sound, clock, thread or disk of its own."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from companion.errors import Complain
from companion.game.game import Game
from companion.game.log import Begin, Entry
from companion.options.rulebook import Rulebook
from companion.options.settings import Settings

Cue = Literal["tick", "splash", "rise", "fanfare"]


class Note(NamedTuple):
    """A line for a screen that prints one thing after another."""

    type: Literal["heard", "move", "said", "notice"]
    text: str


class Playback:
    """The referee's voice. This one is mute, and a host that has a speaker overrides it."""

    @property
    def busy(self) -> bool:
        return False

    def say(self, text: str) -> None: ...

    def cue(self, name: Cue) -> None: ...

    def hush(self) -> None: ...

    def adjust(self, *, speed: float = 1.0, volume: float = 1.0) -> None:
        """Multiplies the speed or the volume."""


class GameFile(Protocol):
    deleted: bool

    def append(self, entry: Entry, /) -> None: ...

    def retry(self, now: float) -> None:
        """Tries again to save anything that storage has refused."""

    def close(self) -> None: ...


class Archive(Protocol):
    def create(self, begin: Begin) -> GameFile: ...

    def newest_first(self) -> Iterator[tuple[str, Game]]:
        """Yields each saved game with the name that reopens it."""

    def reopen(self, name: str) -> tuple[Game, GameFile] | None:
        """Returns None if another referee has the game."""

    def last_winners(self) -> tuple[str, ...]: ...

    def last_played(self) -> tuple[str, Game] | None:
        """Returns the newest game in the history, with its name. The game in play is not yet in the history."""

    def past(self) -> list[str]:
        """Returns the name of every saved game but the one in play, even if it is damaged or was never begun."""

    def delete(self, name: str) -> None:
        """Raises a problem if it cannot."""


class Night(Protocol):
    """The names of those who are not drinking tonight."""

    date: date
    not_drinking: frozenset[str]

    def add(self, names: Iterable[str]) -> None: ...

    def remove(self, names: Iterable[str]) -> None: ...

    def refresh(self) -> None:
        """Takes in what other referees have heard, and starts a new list if the night has ended."""


@dataclass(frozen=True)
class Host:
    night: Night
    rulebook: Rulebook = field(default_factory=Rulebook)
    settings: Settings = field(default_factory=Settings)
    playback: Playback = field(default_factory=Playback)
    report: Callable[[Note], None] = lambda note: None
    archive: Archive | None = None  # Without one, no game is saved.
    complain: Complain | None = None  # Without this, a fault in the referee is raised, as a test would want.
    pronounced: Mapping[str, str] = field(default_factory=dict)  # Each name has a spelling that is said the right way.
    keep_pronounced: Callable[[dict[str, str]], None] = lambda pronounced: None
    keep_deck: Callable[[str, dict[str, Any]], Path] = lambda name, keys: Path(name)  # It may raise a problem.
    can_hear: Callable[[], bool] = lambda: True  # If it cannot, nobody is asked to say their name.
