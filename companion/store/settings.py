"""Reads the user's settings, presets and decks, and remembers the chosen devices and how names are said."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import tomli_w
from msgspec import Struct
from msgspec.structs import replace

from companion.errors import Problem, refusal
from companion.options.keys import check_format, shaped
from companion.options.rulebook import Rulebook
from companion.options.settings import FORMAT, Settings
from companion.store.atomic import write_whole
from companion.store.text import read_toml

TOML = "*.[tT][oO][mM][lL]"
MEMORY_FORMAT = 2  # Format 1 had no pronunciations.


def load_settings(home: Path) -> Settings:
    path = home / "settings.toml"
    if not path.is_file():
        return Settings()
    table = read_toml(path)
    check_format(table, FORMAT, path)
    return shaped(table, Settings, path)


def load_rulebook(home: Path) -> Rulebook:
    """Return a rulebook with both the shipped presets and decks, and the user's own."""
    return Rulebook((home / "presets").glob(TOML), read_toml, (home / "decks").glob(TOML))


def keep_deck(home: Path, name: str, keys: dict[str, Any]) -> Path:
    path = home / "decks" / f"{name}.toml"
    try:
        write_whole(path, tomli_w.dumps(keys).encode())
    except OSError as error:
        raise Problem(f"Cannot save the deck: {refusal(error, path.parent)}") from error
    return path


class Memory(Struct, frozen=True):
    format: int = MEMORY_FORMAT
    mic: str | None = None
    speaker: str | None = None
    pronounced: dict[str, str] = {}


def recall(home: Path) -> Memory:
    try:
        return msgspec.json.decode((home / "remembered.json").read_bytes(), type=Memory)
    except (OSError, msgspec.DecodeError):
        return Memory()  # Losing the remembered devices is no reason to stop a game.


def remember(home: Path, memory: Memory) -> None:
    if memory.format > MEMORY_FORMAT or memory == recall(home):
        return
    with suppress(OSError):  # A disk that cannot be written to is reported later, when the game is saved.
        write_whole(home / "remembered.json", msgspec.json.encode(replace(memory, format=MEMORY_FORMAT)))


def remember_pronounced(home: Path, pronounced: dict[str, str]) -> None:
    remember(home, replace(recall(home), pronounced=pronounced))
