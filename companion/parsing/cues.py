"""Finds the phrases of config/card-phrases.toml in an utterance."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from msgspec import Struct

from companion.config_files import read_config
from companion.parsing.context import Context
from companion.parsing.grammar import SLOTS, grammar
from companion.parsing.segments import Matcher
from companion.parsing.templates import Choice, Compiler, Fields
from companion.parsing.words import Word


class Frame(Struct, frozen=True, forbid_unknown_fields=True):
    """The words around a card. config/card-phrases.toml explains the fields."""

    anywhere: str = ""
    clause: str = ""
    ending: str = ""
    reads: str = ""
    determiner: str = ""
    teaches: bool = False

    @property
    def is_an_ask(self) -> bool:
        return bool(self.determiner or self.clause)


class CardPhrases(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    spoken: tuple[str, ...]
    worth_reading: frozenset[str]
    parts: dict[str, str]
    frames: tuple[Frame, ...]
    means: dict[str, str]
    cues: dict[str, str]


@cache
def card_phrases() -> CardPhrases:
    return read_config("card-phrases.toml", CardPhrases)


@lru_cache(maxsize=256)
def _compiled(template: str) -> Choice:
    return Compiler(card_phrases().parts, grammar().lists.spelled_out, SLOTS).compile(template)


class Found(NamedTuple):
    start: int
    end: int
    fields: Fields


class Cues:
    def __init__(self, words: Sequence[Word], context: Context) -> None:
        self.words, self._matcher = words, Matcher(words, context)

    def texts(self, start: int, end: int) -> tuple[str, ...]:
        return tuple(word.text for word in self.words[start:end])

    def template_at(self, template: str, at: int) -> Found | None:
        """Returns the longest match that begins at this word, and has no pause in it but after a name."""
        matches = [
            Found(at, end, fields)
            for end, fields in _compiled(template).match(self._matcher, at)
            if end > at and ("player" in fields or not any(word.pause for word in self.words[at : end - 1]))
        ]
        return max(matches, key=lambda found: (found.end, found.fields.get("count", 0)), default=None)

    def at(self, cue: str, at: int) -> Found | None:
        return self.template_at(card_phrases().cues[cue], at)

    def all(self, cue: str) -> Iterator[Found]:
        return filter(None, (self.at(cue, at) for at in range(len(self.words))))

    def first(self, cue: str) -> Found | None:
        return next(self.all(cue), None)

    def ends_a_clause(self, end: int) -> bool:
        return end >= len(self.words) or bool(self.words[end - 1].pause)

    def begins_a_clause(self, at: int) -> bool:
        if at == 0 or self.words[at - 1].pause:
            return True
        before = (self.at("before-a-clause", start) for start in range(max(0, at - 3), at))
        return any(found and found.end == at and self.begins_a_clause(found.start) for found in before)

    def clause_end(self, at: int) -> int:
        return next(end for end in range(at + 1, len(self.words) + 2) if self.ends_a_clause(end))

    def sentence_end(self, at: int) -> int:
        ends = (end + 1 for end in range(at, len(self.words)) if self.words[end].pause not in ("", ","))
        return next(ends, len(self.words))
