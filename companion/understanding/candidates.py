"""The phrasings that sound most like a transcript."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from companion.cards.english import BLANK, card_name
from companion.game.deck import RANKS
from companion.parsing.commands import Act
from companion.parsing.context import Context
from companion.parsing.hints import phrasings
from companion.parsing.parser import parse
from companion.parsing.sounds import blurred, sound
from companion.parsing.words import texts_of
from companion.vocabulary import plural, singular

LEAST_ALIKE = 0.42  # A phrasing whose similarity to the transcript (0 to 1) is below this is not worth scoring.
LIKE_A_BEGINNING = 0.75  # Words that are at least this similar to the start of a call are taken to begin one.
LOOKED_AT = 30
MAX_SENTENCES = 3
_RANK = re.compile(rf"\b({'|'.join([*map(plural, RANKS), *map(singular, RANKS)])})\b", re.I)


@lru_cache(maxsize=8192)
def sound_of(text: str) -> str:
    return blurred("".join(map(sound, texts_of(text))))


def alike(one: str, other: str) -> float:
    return Levenshtein.normalized_similarity(sound_of(one), sound_of(other))


@lru_cache(maxsize=8)
def _sounds(texts: tuple[str, ...]) -> list[str]:
    return [sound_of(text) for text in texts]


def sentences(text: str) -> list[str]:
    """Split text into sentences, dropping the repeats that a recogniser sometimes produces."""
    found: list[str] = []
    for part in map(str.strip, re.findall(r"[^.?!]*\w[^.?!]*[.?!]*", text)):
        if not any(earlier.startswith(part) for earlier in found):
            found.append(part)
    return found


def nearest(text: str, context: Context) -> Iterator[tuple[float, str]]:
    texts = phrasings(context)
    found = process.extract(
        sound_of(text),
        _sounds(texts),
        scorer=Levenshtein.normalized_similarity,
        limit=LOOKED_AT,
        score_cutoff=LEAST_ALIKE,
    )
    return ((likeness, texts[index]) for _, likeness, index in found)


def shortlist(guesses: Sequence[str], context: Context, size: int) -> list[str]:
    """Return the phrasings that sound most like the guesses, with one phrasing for each of up to `size` meanings."""
    found = [match for guess in guesses for match in nearest(guess, context)]
    # An ask and its answer may share one utterance, with only one of the two garbled.
    parts = sentences(guesses[0])
    for index, part in enumerate(parts) if 1 < len(parts) <= MAX_SENTENCES else ():
        others = parts[:index] + parts[index + 1 :]
        if all(not parse(other, context).unknown for other in others):
            for likeness, text in nearest(part, context):
                found.append((likeness, " ".join([*parts[:index], text, *parts[index + 1 :]])))
    chosen: dict[tuple[Act, ...], str] = {}
    for _, text in sorted(found, key=lambda match: -match[0])[:LOOKED_AT]:
        if acts := parse(text, context).acts:
            chosen.setdefault(acts, text)
        if len(chosen) == size:
            break
    return list(chosen.values())


def mentions_cards(text: str, context: Context) -> bool:
    """Whether the text has the plural of a card, such as "sevens"."""
    cards = (card_name(rank, context.deck) for rank in context.deck.ranks)
    return any(re.search(rf"\b{re.escape(card.many)}\b", text, re.I) for card in cards if card.countable)


def begins_a_call(text: str, context: Context) -> bool:
    """Whether the text sounds like the unfinished start of an ask or a set, such as "Leo, do you have any..."."""
    opening = context.deck.question.partition(BLANK)[0]
    own = [f"{name}{opening}" for name in ["", *(f"{name}, " for name in context.names)] if opening]
    beginnings = _beginnings(phrasings(replace(context, own_deck=None)), tuple(own))
    return bool(
        process.extractOne(
            sound_of(text), beginnings, scorer=Levenshtein.normalized_similarity, score_cutoff=LIKE_A_BEGINNING
        )
    )


@lru_cache(maxsize=8)
def _beginnings(texts: tuple[str, ...], own_openings: tuple[str, ...]) -> list[str]:
    heads = {text[: found[-1].start()] for text in texts if (found := list(_RANK.finditer(text)))}.union(own_openings)
    starts = {" ".join(head.split()[:length]) for head in heads for length in range(1, len(head.split()) + 1)}
    return [sound_of(start) for start in starts if len(start.split()) > 1 or start.endswith(",") or start == "Any"]
