"""Saved games: one append-only file of JSON lines for each, headed by its format version."""

import codecs
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from secrets import token_hex
from typing import Any

import msgspec
from filelock import Timeout

from companion.errors import Complain, Problem, refusal
from companion.game.game import Game
from companion.game.log import Begin, Entry, Result
from companion.store import format_1, format_4, format_6
from companion.store.atomic import private_folder, private_lock, write_whole
from companion.variants import open_game

FORMAT = 7
MAX_LOG_BYTES = 50_000_000  # A long game takes about 30 kB.
RETRY = 5.0  # A disk that has refused a write is tried again after this many seconds.
DECODERS: dict[int, msgspec.json.Decoder[Any]] = {
    1: msgspec.json.Decoder(format_1.OldEntry),
    **dict.fromkeys([2, 3, 4], msgspec.json.Decoder(format_4.OldEntry)),  # Each of these only added moves.
    **dict.fromkeys([5, 6, 7], msgspec.json.Decoder(Entry)),  # These only added entries, moves and rules.
}
STAMP = "%Y%m%dT%H%M%S%f"  # A file's name begins with this, so that the names sort in the order of the games.
MISFITS = (LookupError, ValueError, ZeroDivisionError)  # Moves that cannot be played raise these.


class Version(msgspec.Struct):
    format: int


class Header(Version):
    started: datetime
    game: Begin


@dataclass(frozen=True)
class SavedGame:
    path: Path
    header: Header
    entries: tuple[Any, ...]  # These are in the format that the header names.
    length: int  # This many bytes of the file are whole lines.
    unterminated: bool  # The last whole line lacks its newline.

    @property
    def result(self) -> Result | None:
        """The outcome as it was announced, whatever a better referee would make of the game today."""
        last = next((entry for entry in reversed(self.entries) if isinstance(entry, Result)), None)
        return last if last and last.over else None

    def outline(self) -> Game:
        """Returns the game without deducing its table, which is left until it is asked for."""
        return self._game(self.entries, deduced=False)

    def replay(self) -> Game:
        try:
            return self._game(self.entries, deduced=True)
        except Problem:
            if self.header.format > 4:
                raise
            # Older releases saved an entry before they applied it, so one that crashed them is the last in the file.
            return self._game(self.entries[:-1], deduced=True)

    def _game(self, entries: Sequence[Any], deduced: bool) -> Game:
        begin, version = self.header.game, self.header.format
        try:
            if version <= 4:
                entries = (format_1.upgrade if version == 1 else format_4.upgrade)(begin, entries)
            if version <= 6:
                begin, entries = format_6.upgrade(begin, entries)
            game = open_game(begin, entries)
            if deduced:
                game.result()
        except MISFITS as error:
            raise _damaged(self.path, "its moves do not fit its players") from error
        return game


def load(path: Path) -> SavedGame | None:
    """Returns None if a crash cut the file off before its first line was whole."""
    try:
        if path.stat().st_size > MAX_LOG_BYTES:
            raise _damaged(path, "it is far too large")
        data = path.read_bytes()
    except OSError as error:
        raise Problem(f"Cannot read a saved game: {path} ({error.strerror}). Check its permissions.") from error
    *lines, last = data.removeprefix(codecs.BOM_UTF8).split(b"\n")
    # A crash can tear the last line, which was then never announced. An editor may only have left off its newline.
    whole = _is_json(last)
    numbered = [(number, line) for number, line in enumerate([*lines, last * whole], start=1) if line.strip()]
    if not numbered:
        return None
    number, first = numbered[0]
    try:
        if (version := msgspec.json.decode(first, type=Version).format) > FORMAT:
            raise Problem(f"A saved game is from a newer gofish: {path}. It was left as it is. Upgrade to open it.")
        header, entries = msgspec.json.decode(first, type=Header), []
        for number, line in numbered[1:]:  # noqa: B007 (names the line that fails)
            entries.append(DECODERS[version].decode(line))
    except (msgspec.DecodeError, UnicodeDecodeError, KeyError) as error:
        raise _damaged(path, f"line {number} cannot be read") from error
    return SavedGame(path, header, tuple(entries), len(data) - len(last) * (not whole), whole)


def _is_json(line: bytes) -> bool:
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        return isinstance(msgspec.json.decode(line), dict)
    return False


def _damaged(path: Path, how: str) -> Problem:
    return Problem(f"A saved game is damaged: {path} ({how}). It was left as it is. Mend it or move it away.")


def _encoded(records: Iterable[Header | Entry]) -> bytes:
    return b"".join(msgspec.json.encode(record) + b"\n" for record in records)


class GameFile:
    """Appends to one game, which no other referee may hold. What the disk refuses is offered again later."""

    def __init__(self, path: Path, complain: Complain) -> None:
        self._path, self._complain = path, complain
        self._refused = self.deleted = False
        self._length = 0  # This many bytes on disk are to stay. With none, the file is written afresh.
        self._preamble = self._unsaved = b""  # The preamble is written only with the first new entry.
        self._retry_at = 0.0
        self._old_format: int | None = None  # A copy of a file in an older format is kept when it is rewritten.
        self.lock = private_lock(path.with_suffix(".lock"))

    def carry_on(self, saved: SavedGame, game: Game) -> None:
        if saved.header.format == FORMAT:
            self._length, self._preamble = saved.length, b"\n" * saved.unterminated
        else:
            self._old_format = saved.header.format
            self._preamble = _encoded([Header(FORMAT, saved.header.started, game.begin), *game.log.entries])

    def append(self, record: Header | Entry) -> None:
        self._unsaved, self._preamble = self._unsaved + self._preamble + _encoded([record]), b""
        self._save()

    def retry(self, now: float) -> None:
        if self._unsaved and now >= self._retry_at:
            self._retry_at = now + RETRY
            self._save()

    def close(self) -> None:
        if self._unsaved:
            self._save()
        self.lock.release()

    def delete(self) -> None:
        """Raises OSError if the disk refuses."""
        self.lock.acquire()
        for path in [*self._path.parent.glob(f"{self._path.stem}.format-*"), self._path]:
            path.unlink(missing_ok=True)
        self.deleted = True
        self.lock.release()

    def _save(self) -> None:
        if self.deleted:
            return
        try:
            private_folder(self._path.parent)
            if not self.lock.is_locked:
                self.lock.acquire()
            if self._length:
                self._add_to_file()
            else:
                self._write_afresh()
        except OSError as error:
            self._refused = True
            self._complain("disk", f"Cannot save the game: {refusal(error, self._path.parent)}")
        else:
            if self._refused:
                self._refused = False
                self._complain("disk", None)
            self._length, self._unsaved = self._length + len(self._unsaved), b""

    def _add_to_file(self) -> None:
        with self._path.open("r+b") as file:
            file.truncate(self._length)  # This drops a torn line.
            file.seek(self._length)
            file.write(self._unsaved)
            file.flush()
            os.fsync(file.fileno())

    def _write_afresh(self) -> None:
        if self._old_format:
            write_whole(self._path.with_suffix(f".format-{self._old_format}"), self._path.read_bytes())
        write_whole(self._path, self._unsaved)


class Archive:
    def __init__(self, folder: Path, complain: Complain) -> None:
        self._folder, self._complain = folder, complain
        self._opened: dict[Path, GameFile] = {}

    def warn(self, problem: Problem) -> None:
        self._complain("saved-game", str(problem))

    def _paths(self) -> list[Path]:
        with suppress(OSError):
            return sorted(self._folder.glob("*.jsonl"), reverse=True)
        return []

    def games(self) -> Iterator[SavedGame]:
        """Yields the newest first. A game that cannot be read is reported and passed over."""
        for path in self._paths():
            try:
                if saved := load(path):
                    yield saved
            except Problem as problem:
                self.warn(problem)

    def newest_first(self) -> Iterator[tuple[str, Game]]:
        """Stops at a game that cannot be replayed, since an older one is not the game that the table last played."""
        try:
            for saved in self.games():
                yield saved.path.name, saved.replay()
        except Problem as problem:
            self.warn(problem)

    def last_winners(self) -> tuple[str, ...]:
        return next((saved.result.winners for saved in self.games() if saved.result and saved.result.winners), ())

    def last_played(self) -> tuple[str, Game] | None:
        """Returns the newest game in the history, passing over an unfinished one that this referee has open."""
        try:
            for saved in self.games():
                if (game := saved.outline()).begun and not self._is_in_play(saved):
                    return saved.path.name, game
        except Problem as problem:
            self.warn(problem)
        return None

    def past(self) -> list[str]:
        in_play = [saved.path for saved in self.games() if self._is_in_play(saved)]
        return [path.name for path in self._paths() if path not in in_play]

    def _is_in_play(self, saved: SavedGame) -> bool:
        return not saved.result and saved.path in self._opened and self._opened[saved.path].lock.is_locked

    def delete(self, name: str) -> None:
        path = self._folder / name
        try:
            (self._opened.get(path) or GameFile(path, self._complain)).delete()
        except Timeout as error:
            raise Problem("Another gofish has that game open. Close it there, and try again.") from error
        except OSError as error:
            raise Problem(f"Cannot delete the game: {refusal(error, self._folder)}") from error

    def _open(self, name: str) -> GameFile:
        self._opened[self._folder / name] = file = GameFile(self._folder / name, self._complain)
        return file

    def create(self, begin: Begin) -> GameFile:
        started = datetime.now().astimezone()
        stamp = started.astimezone(UTC)
        for path in self._paths():  # The newest game must sort last, even if the clock has been set back.
            with suppress(ValueError, OverflowError):
                latest = datetime.strptime(path.name.partition("-")[0], STAMP).replace(tzinfo=UTC)
                stamp = max(stamp, latest + timedelta(microseconds=1))
                break
        file = self._open(f"{stamp:{STAMP}}-{token_hex(2)}.jsonl")
        file.append(Header(FORMAT, started, begin))
        return file

    def reopen(self, name: str) -> tuple[Game, GameFile] | None:
        """Returns None while another referee has the game."""
        path, file = self._folder / name, self._open(name)
        try:
            file.lock.acquire()
        except Timeout:
            return None
        except OSError:
            pass  # The disk is read-only, so no other referee can write. The first move will report it.
        try:
            # Read under the lock: the other referee may have gone on since the game was listed.
            if saved := load(path):
                file.carry_on(saved, game := saved.replay())
                return game, file
        except Problem as problem:
            self.warn(problem)
        file.close()
        return None
