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
# A word processor types these in place of TOML's quotes and spaces. Within straight quotes, they are left alone.
STRAIGHTENED = {"\u201c": '"', "\u201d": '"', "\u2018": "'", "\u2019": "'", "\u00a0": " "}
STRING_OR_CHARACTER = re.compile(r""""[^"\n]*"|'[^'\n]*'|.""")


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
        raise Problem(f"{path} is not text, nor audio that I know. Save it as .txt, .wav, .flac, .ogg, .mp3 or .m4a.")
    return StringIO(text, newline=None).read()


def read_lines(stream: BinaryIO) -> Iterator[str]:
    """Yields lines as they arrive. A line longer than MAX_TEXT_BYTES is cut, so that it cannot fill the memory."""
    read, data = getattr(stream, "read1", stream.read), b""
    while (more := read(CHUNK)) or data:
        data += more or b""
        # In UTF-16, a zero byte may follow the newline.
        if not more or len(data) >= MAX_TEXT_BYTES or data.rstrip(b"\0").endswith(b"\n"):
            yield from lines_of(decode(data))
            data = b""


def lines_of(text: str) -> list[str]:
    return [line.removesuffix("\n") for line in StringIO(text, newline=None)]


def read_toml(path: Path) -> dict[str, Any]:
    """Reads a TOML file. Its top-level keys come back in lower case and joined by hyphens."""
    text = STRING_OR_CHARACTER.sub(lambda found: STRAIGHTENED.get(found[0], found[0]), read_text(path))
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cure = 'Each line should look like key = "value", with true or false in lower case.'
        raise Problem(f"{path}: {error}. {cure}") from error
    return {slug(key): value for key, value in table.items()}
