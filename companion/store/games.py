"""Saved games: one append-only file of JSON lines for each, headed by its format version."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex

import msgspec
from filelock import FileLock, Timeout

from companion.errors import Problem
from companion.game.game import Game
from companion.game.log import Begin, Entry, Result

FORMAT = 1
MAX_LOG_BYTES = 50_000_000  # a long game is about 30 kB


class Version(msgspec.Struct):
    format: int


class Header(Version):
    started: datetime
    game: Begin


_ENTRY: msgspec.json.Decoder[Entry] = msgspec.json.Decoder(Entry)


@dataclass(frozen=True)
class SavedGame:
    path: Path
    header: Header
    entries: tuple[Entry, ...]
    length: int  # bytes that are whole

    @property
    def result(self) -> Result | None:
        """The outcome as it was announced, whatever a better referee would make of the game today."""
        last = next((entry for entry in reversed(self.entries) if isinstance(entry, Result)), None)
        return last if last and last.over else None

    def replay(self) -> Game:
        try:
            game = Game(self.header.game, self.entries)
            if not {*game.dry, *game.aliases.values(), game.table.turn, *game.table.winners} <= set(
                range(len(game.names))
            ):
                raise IndexError
        except (LookupError, ValueError, ZeroDivisionError) as error:
            raise _damaged(self.path, "its moves do not fit its players") from error
        return game


def load(path: Path) -> SavedGame | None:
    """None if the game was torn off before it had begun."""
    try:
        if path.stat().st_size > MAX_LOG_BYTES:
            raise _damaged(path, "it is far too large")
        data = path.read_bytes()
    except OSError as error:
        raise Problem(f"Cannot read a saved game: {path} ({error.strerror}). Check its permissions.") from error
    # A line counts once its newline is on disk, and is announced only then; anything after the last is torn.
    *lines, torn = data.split(b"\n")
    if not lines:
        return None
    number = 1
    try:
        if msgspec.json.decode(lines[0], type=Version).format > FORMAT:
            raise Problem(f"A saved game is from a newer gofish: {path}. It was left as it is. Upgrade to open it.")
        header, entries = msgspec.json.decode(lines[0], type=Header), []
        for number, line in enumerate(lines[1:], start=2):  # noqa: B007 (names the line that fails)
            entries.append(_ENTRY.decode(line))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise _damaged(path, f"line {number} cannot be read") from error
    return SavedGame(path, header, tuple(entries), len(data) - len(torn))


def _damaged(path: Path, how: str) -> Problem:
    return Problem(f"A saved game is damaged: {path} ({how}). It was left as it is. Mend it or move it away.")


class GameFile:
    """Appends to one game, which no other referee may hold. What the disk refuses is offered again later."""

    def __init__(self, path: Path, warn: Callable[[str], None], unsaved: bytes = b"", length: int = 0) -> None:
        self._path, self._warn, self._unsaved, self._length = path, warn, unsaved, length
        self.lock = FileLock(path.with_suffix(".lock"), blocking=False, thread_local=False)

    def append(self, entry: Entry) -> None:
        self._unsaved += msgspec.json.encode(entry) + b"\n"
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if not self.lock.is_locked:
                self.lock.acquire()
            self._path.touch()
            with self._path.open("r+b") as file:
                file.truncate(self._length)  # drops a torn line
                file.seek(self._length)
                file.write(self._unsaved)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            self._warn(
                f"Cannot save the game: {error.strerror}, in {self._path.parent}. "
                "Play goes on; free some space, or set GOFISH_HOME to another folder."
            )
        else:
            self._length, self._unsaved = self._length + len(self._unsaved), b""

    def close(self) -> None:
        self.lock.release()


class Archive:
    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self._folder, self._warn = folder, warn

    def games(self) -> Iterator[SavedGame]:
        """Newest first. One that cannot be read is reported and passed over."""
        paths: list[Path] = []
        with suppress(OSError):
            paths = sorted(self._folder.glob("*.jsonl"), reverse=True)
        for path in paths:
            try:
                if saved := load(path):
                    yield saved
            except Problem as problem:
                self._warn(str(problem))

    def create(self, begin: Begin) -> GameFile:
        """The file appears with the first move, so a game that is never played leaves nothing."""
        started = datetime.now().astimezone()
        name = f"{started.astimezone(UTC):%Y%m%dT%H%M%S%f}-{token_hex(2)}.jsonl"
        header = msgspec.json.encode(Header(FORMAT, started, begin)) + b"\n"
        return GameFile(self._folder / name, self._warn, header)

    def reopen(self, path: Path) -> tuple[Game, GameFile] | None:
        """None while another referee has the game."""
        file = GameFile(path, self._warn)
        try:
            file.lock.acquire()
        except Timeout:
            return None
        except OSError:
            pass  # a read-only disk, where nobody can write; the first move will say so
        try:
            # Read under the lock: the other referee may have gone on since the game was listed.
            if saved := load(path):
                file._length = saved.length
                return saved.replay(), file
        except Problem as problem:
            self._warn(str(problem))
        file.close()
        return None
