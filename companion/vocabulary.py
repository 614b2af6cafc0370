"""The English for ranks, numbers and lists."""

from collections.abc import Iterable

from companion.game.moves import RANKS

NUMBERS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
]
NUMBERS += [f"twenty {unit}" for unit in NUMBERS[1:7]]

SINGULAR = dict(zip(RANKS, ["ace", *NUMBERS[2:11], "jack", "queen", "king"], strict=True))
PLURAL = {rank: "sixes" if word == "six" else f"{word}s" for rank, word in SINGULAR.items()}
NICKNAMES = {"deuce": "2", "trey": "3", "knave": "J"}


def number(count: int) -> str:
    return "none" if not count else NUMBERS[count] if 0 < count <= 20 else str(count)


def counted(count: int, noun: str) -> str:
    """ "no books", "one book", "two books"."""
    return f"{number(count) if count else 'no'} {noun}{'' if count == 1 else 's'}"


def with_article(word: str) -> str:
    return f"{'an' if word[0] in 'aeiou' else 'a'} {word}"


def listed(items: Iterable[str], joiner: str = "and") -> str:
    *most, last = list(items) or [""]
    return f"{', '.join(most)} {joiner} {last}" if most else last


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
