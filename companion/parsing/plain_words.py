"""Distinguishes a request that was made in explicit words from one that the classifier only inferred."""

from collections.abc import Iterator
from functools import cache
from typing import Literal

from companion.config_files import read_config
from companion.parsing.words import texts_of, words

HardToUndo = Literal["undo", "leave", "drink-again"]


@cache
def _wordings() -> dict[str, list[str]]:
    table = read_config("plain-words.toml", dict[str, list[str]])
    return {request: [f" {' '.join(texts_of(each))} " for each in wordings] for request, wordings in table.items()}


def plainly_asks(text: str, request: HardToUndo) -> bool:
    """Whether a clause has one of the request's wordings, with no hedge such as "not" or "if" before the wording."""
    leading_up = (
        f"{clause.partition(wording)[0]} "
        for clause in _clauses(text)
        for wording in _wordings()[request]
        if wording in clause
    )
    return any(not any(hedge in before for hedge in _wordings()["hedges"]) for before in leading_up)


def _clauses(text: str) -> Iterator[str]:
    clause = " "
    for word in words(text):
        clause += f"{word.text} "
        if word.pause:
            yield clause
            clause = " "
    yield clause
