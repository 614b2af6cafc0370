"""Detects swear words and exclamations, so that the referee never takes one for a name or a picture and repeats it."""

import re
from collections.abc import Sequence
from functools import cache

from companion.parsing.grammar import grammar
from companion.parsing.words import Word


@cache
def _oath() -> re.Pattern[str]:
    lists = grammar().lists
    return re.compile(f"(?:{'|'.join([*lists.swearing, *lists.cries])})(?:e?s)?")


def oath_end(words: Sequence[Word], at: int) -> int | None:
    """Return the index after the oath that begins at word `at`, or None.

    Words hyphenated to the oath are part of it.
    """
    end = at + 1
    while end < len(words) and words[end].joint == "-":
        end += 1
    spellings = [word.spelling for word in words[at:end]]
    if end < len(words) and not words[end - 1].pause and _is_compound([*spellings, words[end].spelling]):
        return end + 1
    return end if _is_compound(spellings) or any(map(_oath().fullmatch, spellings)) else None


def has_oath(words: Sequence[Word]) -> bool:
    return any(oath_end(words, at) for at in range(len(words)))


def _is_compound(spellings: Sequence[str]) -> bool:
    """Whether the words make a two-word oath. Recognisers may join or split one, and each half may be innocent."""
    return "".join(spellings).removesuffix("s") in _compounds()


@cache
def _compounds() -> frozenset[str]:
    return frozenset(each.replace(" ", "").removesuffix("s") for each in grammar().lists.two_word_oaths)
