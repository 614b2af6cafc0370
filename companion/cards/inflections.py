"""Looks words up in LemmInflect's tables, which stay as text.

The library's own functions would first parse every row, which takes 50 MB and holds up the game for half a second.
"""

import gzip
from collections.abc import Iterator
from functools import cache, lru_cache

from companion.paths import installed


@lru_cache(maxsize=4096)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """Returns a word's plain forms for each part of speech that it can be, such as {"NOUN": ("goose",)} for "geese"."""
    return {part.upper(): tuple(forms.split("/")) for part, forms in _rows("lemma", word)}


def plurals(noun: str) -> tuple[str, ...]:
    """Returns a noun's plurals, with the most usual first."""
    found = [forms[0] for part, *forms in _rows("infl", noun) if part in ("noun", "NNS") and any(forms)]
    return tuple(found[-1].split("/")) if found else ()


def _rows(table: str, word: str) -> Iterator[list[str]]:
    """Yields the other fields of each row about the word. A later row overrides an earlier one."""
    text, key, end = _text(table), f"\n{word.lower()},", 0
    while word.isprintable() and "," not in word and (start := text.find(key, end)) >= 0:
        end = text.index("\n", start + 1)
        yield text[start + len(key) : end].split(",")


@cache
def _text(table: str) -> str:
    folder = installed("lemminflect") / "resources"
    rows = gzip.decompress((folder / f"{table}_lu.csv.gz").read_bytes()).decode()
    return f"\n{rows}\n{(folder / f'{table}_overrides.csv').read_text(encoding='utf-8')}\n"
