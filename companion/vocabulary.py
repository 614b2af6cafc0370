"""Words for ranks, numbers and lists, from config/vocabulary.toml."""

import re
from collections.abc import Iterable

from msgspec import Struct, field

from companion.config_files import read_config
from companion.game.deck import Rank

LARGEST_IN_WORDS = 20


class Vocabulary(Struct, rename="kebab", forbid_unknown_fields=True):
    numbers: list[str]
    tens: list[str]
    none: str
    no: str
    an_before: str
    ranks: dict[Rank, str]
    sets: dict[str, str]
    amounts: dict[str, int]
    nicknames: dict[str, Rank]
    listing: str = field(name="list")


_WORDS = read_config("vocabulary.toml", Vocabulary)
NUMBERS = [*_WORDS.numbers, *(f"{ten} {unit}".strip() for ten in _WORDS.tens for unit in ("", *_WORDS.numbers[1:10]))]
NONE, AMOUNTS, NICKNAMES = _WORDS.none, _WORDS.amounts, _WORDS.nicknames


def singular(rank: Rank) -> str:
    return _WORDS.ranks.get(rank, rank)


def plural(noun: str) -> str:
    """Return the plural of a playing card's rank, a number or one of the game's own nouns, which are all regular."""
    noun = re.sub("ty$", "tie", singular(noun))
    return f"{noun}es" if noun.endswith(("x", "ch")) else f"{noun}s"


def set_word(size: int) -> str:
    return _WORDS.sets[str(size)]


def number(count: int) -> str:
    return NONE if not count else NUMBERS[count] if 0 < count <= LARGEST_IN_WORDS else str(count)


def counted(count: int, noun: str) -> str:
    """Return a count in words with its noun, such as "no books", "one book" or "two books"."""
    return f"{number(count) if count else _WORDS.no} {noun_for(count, noun)}"


def noun_for(count: int, noun: str) -> str:
    return noun if count == 1 else plural(noun)


def with_article(word: str) -> str:
    return f"{'an' if re.match(_WORDS.an_before, word.lower()) else 'a'} {word}"


def listed(items: Iterable[str]) -> str:
    *most, last = list(items) or [""]
    return _WORDS.listing.format(most=", ".join(most), last=last) if most else last


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
