"""Checks the keys and names that users write, and suggests the nearest valid one."""

import difflib
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from companion.errors import Problem

Shape = TypeVar("Shape", bound=msgspec.Struct)


def slug(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name.strip().lower())


def nearest(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that suggests the choice nearest to a wrong word, or else lists all the choices."""
    choices = list(choices)
    close = difflib.get_close_matches(word, choices, n=1, cutoff=0.5)
    return f'Did you mean "{close[0]}"?' if close else f"Choose from: {', '.join(choices)}."


def check_format(table: Mapping[str, Any], newest: int, source: object) -> None:
    if isinstance(version := table.get("format"), int) and version > newest:
        raise Problem(f'{source}: "format" is {version}, from a newer gofish. Upgrade to use it.')


def shaped(table: Mapping[str, Any], shape: type[Shape], source: object) -> Shape:
    """Convert a TOML table to a struct, or raise a Problem with the source, the key and the nearest valid choice."""
    fields = {field.encode_name: field for field in msgspec.structs.fields(shape)}
    values = {}
    for key, value in table.items():
        if key not in fields:
            raise Problem(f'{source}: there is no key "{key}". {nearest(key, fields)}')
        kind = inspect.type_info(fields[key].type)
        if isinstance(kind, inspect.LiteralType) and isinstance(value, str):
            value = slug(value)
        try:
            values[fields[key].name] = msgspec.convert(value, fields[key].type, strict=False)
        except msgspec.ValidationError as error:
            literal = isinstance(kind, inspect.LiteralType)
            cure = nearest(str(value), map(str, kind.values)) if literal else f"{error}."  # type: ignore[attr-defined]
            raise Problem(f'{source}: "{key}" cannot be {value!r}. {cure}') from error
    return shape(**values)
