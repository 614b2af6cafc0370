"""Splits text into normalised words. Hesitations and stutters are dropped, and punctuation is kept as pauses."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from companion.game.deck import RANKS, Rank
from companion.parsing.grammar import grammar
from companion.parsing.sounds import plain
from companion.vocabulary import NUMBERS, plural

_LETTERS = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff])+"  # Letters include their combining accents and Indic vowel signs.
_TOKEN = re.compile(rf"\d+[:.]\d+|{_LETTERS}(?:['\u2019`]{_LETTERS})*|[.!?;\u2026]|[,:\u2013\u2014]| - ")
_APOSTROPHE = re.compile("['\u2019`]")
_CARDS = rf"(?:{'|'.join(map(plural, RANKS))}|\d+'?s)\b"
_TITLE_STOP = re.compile(r"\b(mr|mrs|ms|dr)\.", re.IGNORECASE)


class Word(NamedTuple):
    text: str  # The text is in lower case without accents, and is spelled as the known word that it stands for.
    written: str
    joint: str = " "  # In a name, a space, a hyphen or the full stop of "Mr." joins this word to the one before.
    pause: str = ""  # The pause after the word is "", "," or the mark that ends the sentence.
    continues: bool = False  # It was written as one with the word before, as "not" is in "don't".
    card: Rank | None = None  # The word stands for this card of a table's own deck.

    @property
    def spelling(self) -> str:
        return _spelling(self.written)


@lru_cache(maxsize=4096)
def _spelling(written: str) -> str:
    return plain(_APOSTROPHE.sub("", written))


def words(text: str, names: Collection[str] = (), cards: Collection[str] = ()) -> list[Word]:
    """Split text into words. `names` are kept as they are, even if spelled like a hesitation or a contraction.

    One of the `cards` may end a clause twice over without being a stutter, as in "do you have have?".
    """
    table, found, end = grammar().lists, list[Word](), 0
    for pattern, meant in table.respelled:
        text = re.sub(pattern.replace("{cards}", _CARDS), meant, text, flags=re.IGNORECASE)
    stops = {title.end() - 1 for title in _TITLE_STOP.finditer(text)}
    for token in (token for token in _TOKEN.finditer(text) if token.start() not in stops):
        gap, end = text[end : token.start()], token.end()
        word = Word("", token[0], gap if gap in ("-", ". ") else " ")
        if word.spelling in names:
            found.append(word._replace(text=word.spelling))
        elif token[0][0].isalnum() and (word.spelling not in table.hesitations or word.joint == "-"):
            found += (word._replace(text=part, continues=at > 0) for at, part in enumerate(_spelled_out(word)))
        elif found and found[-1].pause in ("", ","):
            found[-1] = found[-1]._replace(pause=token[0] if token[0] in ".!?" else ",")
    return list(_without_stutters(found, cards))


@lru_cache(maxsize=1024)
def texts_of(phrase: str) -> tuple[str, ...]:
    """Return the normalised words of a name or other fixed phrase."""
    return tuple(word.text for word in words(phrase, names=[plain(phrase)] if phrase.isalpha() else ()))


def as_written(said: Sequence[Word]) -> str:
    """Join words again. Those that came of one, as "do not" comes of "don't", are written once."""
    firsts = [word for at, word in enumerate(said) if not (at and word.continues)]
    return "".join(word.joint * bool(at) + word.written.replace("\u2019", "'") for at, word in enumerate(firsts))


def _spelled_out(word: Word) -> list[str]:
    spelling, table = word.spelling, grammar().lists.spelled_out
    if spelling.endswith("s") and spelling[:-1] in RANKS:
        return [plural(spelling[:-1])]
    if re.fullmatch("[0-9]{1,2}", spelling) and int(spelling) < len(NUMBERS):
        return NUMBERS[int(spelling)].split()
    # The word is looked up with its apostrophe first, because nothing else distinguishes "we're" from "were".
    return (table.get(_APOSTROPHE.sub("'", word.written.lower())) or table.get(spelling, spelling)).split()


def _without_stutters(found: list[Word], cards: Collection[str]) -> Iterator[Word]:
    texts, at = [word.text for word in found], 0
    while at < len(found):
        size = next((n for n in (1, 2, 3) if texts[at : at + n] == texts[at + n : at + 2 * n]), 0)
        is_a_card = size == 1 and texts[at] in cards and texts[at - 1 : at] == ["you"] and not found[at].pause
        if (
            size
            and not (is_a_card and (found[at + 1].pause or at + 2 == len(found)))
            and found[at + size - 1].pause in ("", ",")
            and found[at + size].joint != "-"
        ):
            at += size
        else:
            yield found[at]
            at += 1
