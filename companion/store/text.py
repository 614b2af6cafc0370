"""Reads text files as people really save them."""

import difflib
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from io import StringIO
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import chardet
import msgspec
from msgspec import inspect

from companion.errors import Problem

MAX_TEXT_BYTES = 10_000_000
CHUNK = 1 << 16
Shape = TypeVar("Shape", bound=msgspec.Struct)

ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_STRAIGHTENED = str.maketrans({"\u201c": '"', "\u201d": '"', "\u2018": "'", "\u2019": "'", "\u00a0": " "})


def decode(data: bytes) -> str:
    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=MAX_TEXT_BYTES)
    return data.decode(found["encoding"] or "utf-8", errors="replace")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise Problem(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(data) > MAX_TEXT_BYTES:
        raise Problem(f"{path} is over {MAX_TEXT_BYTES // 1_000_000} MB, too much for text. Check the path.")
    text = decode(data)
    if "\0" in text:
        raise Problem(f"{path} is not text, nor WAV, FLAC, OGG, MP3 or M4A audio. Save it as one of those.")
    return StringIO(text, newline=None).read()


def read_lines(stream: BinaryIO) -> Iterator[str]:
    """Lines as they arrive. Text that runs on for longer than any file may be is cut, to bound memory."""
    read, data = getattr(stream, "read1", stream.read), b""
    while (more := read(CHUNK)) or data:
        data += more or b""
        if not more or len(data) >= MAX_TEXT_BYTES or data.rstrip(b"\0").endswith(b"\n"):
            yield from lines_of(decode(data))
            data = b""


def lines_of(text: str) -> list[str]:
    return [line.removesuffix("\n") for line in StringIO(text, newline=None)]


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file, with its top-level keys in lower case and joined by hyphens."""
    text = read_text(path)
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        # A word processor curls the quotes and capitalises "true".
        mended = re.sub(r"(?i)=\s*(true|false)\b", lambda found: found[0].lower(), text.translate(_STRAIGHTENED))
        try:
            table = tomllib.loads(mended)
        except tomllib.TOMLDecodeError as error:
            raise Problem(f'{path}: {error}. Each line should look like: key = "value"') from error
    return {slug(key): value for key, value in table.items()}


def slug(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name.strip().lower())


def nearest(word: str, choices: Iterable[str]) -> str:
    """The cure for a word that is not among the choices."""
    choices = list(choices)
    close = difflib.get_close_matches(word, choices, n=1, cutoff=0.5)
    return f'Did you mean "{close[0]}"?' if close else f"Choose from: {', '.join(choices)}."


def shaped(table: Mapping[str, Any], shape: type[Shape], source: object) -> Shape:
    """The table as a struct, or a problem that names the source, the key and the nearest valid choice."""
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
