"""Distinguishes a request that was made in explicit words from one that the classifier only inferred."""

from collections.abc import Sequence
from functools import cache

from companion.config_files import read_config
from companion.parsing.words import Word, texts_of


@cache
def _wordings() -> dict[str, list[str]]:
    table = read_config("plain-words.toml", dict[str, list[str]])
    return {intent: [f" {' '.join(texts_of(each))} " for each in wordings] for intent, wordings in table.items()}


def plainly_asks(words: Sequence[Word], intent: str) -> bool:
    """Whether a clause has one of the intent's wordings, with no hedge such as "not" or "if" before the wording."""
    clauses = "".join(f" {word.text}{' |' * bool(word.pause)}" for word in words).split("|")
    leading_up = (
        f"{clause.partition(wording)[0]} "
        for clause in (f"{each} " for each in clauses)
        for wording in _wordings().get(intent, ())
        if wording in clause
    )
    return any(not any(hedge in before for hedge in _wordings()["hedges"]) for before in leading_up)
