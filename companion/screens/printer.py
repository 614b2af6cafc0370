"""Line-by-line output, as plain text or as JSON."""

import json
import sys
import unicodedata
from collections.abc import Mapping

_PREFIXES = {"said": "Ref: ", "move": "  ", "heard": "  heard: "}


def harmless(text: str) -> str:
    """Return the text with a space in place of each control character that a terminal would obey."""
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs") or "\u202a" <= c <= "\u202e" else c for c in text)


def print_json(value: Mapping[str, object]) -> None:
    print(json.dumps(value), flush=True)


def print_notice(text: str) -> None:
    print(harmless(text), file=sys.stderr, flush=True)


def print_note(kind: str, text: str, as_json: bool) -> None:
    if kind == "notice":
        print_notice(text)
    if as_json:
        print_json({"type": kind, "text": text})
    elif kind != "notice":
        print(_PREFIXES[kind] + harmless(text), flush=True)
