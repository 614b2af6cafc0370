"""Tells a request that was made in so many words from one that was only guessed at."""

from functools import cache
from typing import Literal

from companion.config_files import read_config
from companion.parsing.words import texts_of

Grave = Literal["undo", "leave", "drink-again"]  # the requests that are hard to take back


@cache
def _wordings() -> dict[Grave, list[str]]:
    return read_config("plain-words.toml", dict[Grave, list[str]])


def plainly_asks(text: str, request: Grave) -> bool:
    said = f" {' '.join(texts_of(text))} "
    return any(f" {' '.join(texts_of(wording))} " in said for wording in _wordings()[request])
