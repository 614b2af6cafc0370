"""Text to words: spelled out, without hesitations or stutters, with the punctuation kept as pauses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from companion.language.phrasebook import phrasebook
from companion.language.sounds import plain, sound
from companion.language.vocabulary import NUMBERS, PLURAL

_TOKEN = re.compile(r"\d+[:.]\d+|[^\W_]+(?:['\u2019`][^\W_]+)*|[.!?;\u2026]|[,:\u2013\u2014]| - ")
_APOSTROPHE = re.compile("['\u2019`]")
_CARDS = rf"(?:{'|'.join(PLURAL.values())}|\d+'?s)\b"
_AS_MEANT = [
    (re.compile(pattern, re.IGNORECASE), meant)
    for pattern, meant in [
        (r"\b(uh.?huh|mm.?hmm)\b", "yes"),
        (r"\b([a-z]{1,2})-(?=\1)", ""),  # k-k-kings
        (rf"\btoo?(?= (of (them|em)\b|{_CARDS}))", "two"),
        (rf"(?:^|(?<=\ball )|(?<=\bmy ))for(?= {_CARDS})", "four"),
    ]
]


class Word(NamedTuple):
    text: str  # plain
    sound: str
    written: str
    pause: str = ""  # after it: "", "," or the mark that ends the sentence


def words(text: str) -> list[Word]:
    book, found = phrasebook(), list[Word]()
    for pattern, meant in _AS_MEANT:
        text = pattern.sub(meant, text)
    for token in _TOKEN.findall(text):
        bare = plain(_APOSTROPHE.sub("", token))
        if token[0].isalnum() and bare not in book.hesitations:
            found += (Word(part, sound(part), token) for part in _spelled_out(bare))
        elif found and found[-1].pause in ("", ","):
            found[-1] = found[-1]._replace(pause=token if token in ".!?" else ",")
    return list(_without_stutters(found))


def sounds_of(text: str) -> tuple[str, ...]:
    return tuple(word.sound for word in words(text))


def _spelled_out(word: str) -> list[str]:
    if word.endswith("s") and word[:-1].isdigit() and word[:-1] in PLURAL:
        return [PLURAL[word[:-1]]]
    if re.fullmatch("[0-9]{1,2}", word) and int(word) < len(NUMBERS):
        return NUMBERS[int(word)].split()
    return phrasebook().spelled_out.get(word, word).split()


def _without_stutters(found: list[Word]) -> Iterator[Word]:
    texts, at = [word.text for word in found], 0
    while at < len(found):
        size = next((n for n in (1, 2, 3) if texts[at : at + n] == texts[at + n : at + 2 * n]), 0)
        if size and found[at + size - 1].pause in ("", ","):
            at += size
        else:
            yield found[at]
            at += 1
