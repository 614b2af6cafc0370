"""Reads the files that ship in config/."""

from typing import TypeVar

import msgspec

from companion.errors import Problem
from companion.paths import CONFIG

Shape = TypeVar("Shape")


def read_config(name: str, shape: type[Shape]) -> Shape:
    try:
        return msgspec.toml.decode((CONFIG / name).read_text(encoding="utf-8-sig"), type=shape)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise broken(name, error) from error


def broken(name: str, cause: object) -> Problem:
    return Problem(f"{CONFIG / name}: {cause}. Mend it, or install gofish again.")
