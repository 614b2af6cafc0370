"""Reads text files as people really save them."""

import re
import tomllib
from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from typing import Any, BinaryIO

import chardet

from companion.errors import Problem
from companion.options.keys import slug

MAX_TEXT_BYTES = 10_000_000
CHUNK = 1 << 16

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
