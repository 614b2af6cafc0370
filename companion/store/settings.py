"""Reads the user's settings.toml and presets, and remembers the chosen microphone and speaker."""

from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from companion.errors import Problem
from companion.options.keys import shaped
from companion.options.rulebook import Rulebook
from companion.options.settings import FORMAT, Settings
from companion.store.atomic import write_whole
from companion.store.text import read_toml


def load_settings(home: Path) -> Settings:
    path = home / "settings.toml"
    if not path.is_file():
        return Settings()
    table = read_toml(path)
    if isinstance(version := table.get("format"), int) and version > FORMAT:
        raise Problem(f'{path}: "format" is {version}, from a newer gofish. Upgrade to use it.')
    return shaped(table, Settings, path)


def load_rulebook(home: Path) -> Rulebook:
    """Return a rulebook with both the shipped presets and the user's own."""
    return Rulebook((home / "presets").glob("*.[tT][oO][mM][lL]"), read_toml)


class Memory(Struct, frozen=True):
    format: int = FORMAT
    mic: str | None = None
    speaker: str | None = None


def recall(home: Path) -> Memory:
    try:
        return msgspec.json.decode((home / "remembered.json").read_bytes(), type=Memory)
    except (OSError, msgspec.DecodeError):
        return Memory()  # Losing the remembered devices is no reason to stop a game.


def remember(home: Path, memory: Memory) -> None:
    if memory.format > FORMAT or memory == recall(home):
        return
    with suppress(OSError):  # A disk that cannot be written to is reported later, when the game is saved.
        write_whole(home / "remembered.json", msgspec.json.encode(memory))
