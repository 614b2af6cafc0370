"""The user's settings.toml, which is never rewritten, and the few things that gofish remembers by itself."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from companion.errors import Problem
from companion.store.atomic import write_whole
from companion.store.text import read_toml, shaped

FORMAT = 1
Seconds = Annotated[float, Meta(ge=0, le=3600)]


class Settings(Struct, frozen=True, rename="kebab"):
    format: int = FORMAT
    players: tuple[str, ...] = ()
    aliases: dict[str, str] = {}
    not_drinking: tuple[str, ...] = ()
    rules: str = "family"
    house_rules: tuple[str, ...] = ()
    engine: Literal["auto", "vosk", "whisper"] = "auto"
    model: str | None = None
    mic: str | None = None
    speaker: str | None = None
    voice: str | None = None
    speed: Annotated[float, Meta(ge=0.5, le=2)] = 1.0
    volume: Annotated[float, Meta(ge=0.1, le=2)] = 1.0
    talk: Literal["score", "less", "normal", "more"] = "normal"
    nudge_after: Seconds = 20
    example_after: Seconds = 45


def load_settings(home: Path) -> Settings:
    path = home / "settings.toml"
    if not path.is_file():
        return Settings()
    table = read_toml(path)
    if isinstance(version := table.get("format"), int) and version > FORMAT:
        raise Problem(f'{path}: "format" is {version}, from a newer gofish. Upgrade to use it.')
    return shaped(table, Settings, path)


class Memory(Struct, frozen=True, omit_defaults=False):
    format: int = FORMAT
    mic: str | None = None
    speaker: str | None = None


def recall(home: Path) -> Memory:
    try:
        return msgspec.json.decode((home / "remembered.json").read_bytes(), type=Memory)
    except (OSError, msgspec.DecodeError):
        return Memory()  # nothing in it is worth stopping a game for


def remember(home: Path, memory: Memory) -> None:
    if memory.format > FORMAT or memory == recall(home):
        return
    with suppress(OSError):  # a disk that refuses this is reported when the game is saved
        write_whole(home / "remembered.json", msgspec.json.encode(memory))
