"""Divides an utterance into segments, each of which is a phrase from the phrase table or an unknown word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from companion.parsing.context import Context
from companion.parsing.grammar import SLOTS, Phrase, Placement, grammar
from companion.parsing.lexicon import CARD, CARDS, lexicon
from companion.parsing.names import closest, namelike
from companion.parsing.oaths import oath_end
from companion.parsing.templates import EMPTY, Fields, Matches
from companion.parsing.words import Word
from companion.vocabulary import capitalised

_CONTRACTED = re.compile("['\u2019](s|ll|d|ve|re|t|m)$")
LONGEST_FILLER = 4  # A slot's value has at most this many words.
FIELDS = {"name": "player", "whose": "player", "ranks": "rank", "number": "count"}


@dataclass(frozen=True, eq=False)
class Segment:
    """A run of words that matched a phrase, or a single word that matched nothing, in which case `phrase` is None."""

    words: Sequence[Word]
    phrase: Phrase | None = None
    placement: Placement = Placement.ALONE
    fields: Fields = field(default_factory=dict)

    @property
    def intent(self) -> str:
        return self.phrase.intent if self.phrase else ""

    @property
    def pause(self) -> str:
        return self.words[-1].pause

    def get(self, key: str) -> Any:
        return self.fields.get(key)


def words_in(segments: Sequence[Segment]) -> list[Word]:
    return [word for segment in segments for word in segment.words]


class Matcher:
    def __init__(self, words: Sequence[Word], context: Context) -> None:
        self.words, self.texts, self.lexicon = words, [word.text for word in words], lexicon(context)
        self._found = [{name: list(self._slot(name, at)) for name in SLOTS} for at in range(len(words))]
        self._beginnings = [
            (text, *(f"{{{name}}}" for name in SLOTS if found[name]), EMPTY)
            for text, found in zip(self.texts, self._found, strict=True)
        ]

    def slot(self, name: str, at: int) -> Matches:
        return iter(self._found[at][name] if at < len(self.words) else ())

    def beginnings(self, at: int) -> Sequence[str]:
        return self._beginnings[at] if at < len(self.words) else (EMPTY,)

    def _slot(self, name: str, at: int) -> Matches:
        if name == "gap":
            for end in range(at + 1, min(at + 3, len(self.words)) + 1):
                if self.texts[end - 1] in ("not", "never", "no"):
                    return
                yield end, {}
            return
        if name in ("word", "new"):
            yield from self._new_name(at, any_word=name == "word")
            return
        if name == "oath":
            yield from self._oath(at)
            return
        if self.texts[at] == {"rank": CARD, "ranks": CARDS}.get(name):
            yield at + 1, {"rank": self.words[at].card}
        key = FIELDS.get(name, name)
        fillers = self.lexicon.slots[name]
        for end in range(at + 1, min(at + LONGEST_FILLER, len(self.words)) + 1):
            if (value := fillers.get(tuple(self.texts[at:end]))) is not None:
                yield end, {} if name == "other" else {key: value}
        nearly_a_name = key == "player" and self.strange(at)
        if nearly_a_name and (player := closest(self.texts[at], fillers)) is not None:
            yield at + 1, {key: player}

    def _new_name(self, at: int, any_word: bool) -> Matches:
        """Match a name that does not yet belong to a player, including its title and any hyphenated parts."""
        table, words = grammar().lists, self.words
        titled = self.texts[at] in table.titles and not words[at].pause and at + 1 < len(words)
        end = first = at + titled
        while end == first or (end < len(words) and words[end].joint == "-"):
            end += 1
        if oath_end(words, at) or oath_end(words, first):
            return
        spelling = words[first].spelling
        unknown = spelling not in self.lexicon and (any_word or titled or end > first + 1)
        contracted = _CONTRACTED.search(words[end - 1].written)
        # "Sara" means a Sarah who is already playing, except in a correction such as "Sara, not Sarah".
        seated = tuple(word.spelling if any_word else word.text for word in words[at:end]) in self.lexicon.slots["name"]
        if (unknown or any(namelike(word.spelling) for word in words[first:end])) and not contracted and not seated:
            yield end, {"word": as_name(words[at:end])}

    def _oath(self, at: int) -> Matches:
        """Match a swear word or an exclamation, unless it is the name that was typed in for a player."""
        end = oath_end(self.words, at)
        if end and tuple(word.spelling for word in self.words[at:end]) not in self.lexicon.slots["name"]:
            yield end, {}

    def strange(self, at: int) -> bool:
        return self.texts[at] not in self.lexicon


def as_name(words: Sequence[Word]) -> str:
    return "".join(
        word.joint * bool(at) + capitalised(_CONTRACTED.sub("", word.written)) for at, word in enumerate(words)
    )


def cover(words: Sequence[Word], context: Context) -> list[Segment]:
    """Return the segmentation that leaves the fewest words unknown, with ties going to the fewest segments."""
    matcher, phrases = Matcher(words, context), grammar().during(context.mode)
    best: dict[int, tuple[tuple[int, int], list[Segment]]] = {len(words): ((0, 0), [])}
    for at in reversed(range(len(words))):
        options = [
            Segment(words[at:end], phrase, placement, phrase.fields | fields)
            for phrase in phrases
            for placement, template in phrase.templates.items()
            if not template.first.isdisjoint(matcher.beginnings(at))
            for end, fields in template.match(matcher, at)
            if end > at and _unbroken(words[at:end], phrase)
        ]
        for segment in [*options, Segment(words[at : at + 1])]:
            (unknown, count), rest = best[at + len(segment.words)]
            cost = (unknown + (segment.phrase is None), count + 1)
            if at not in best or cost < best[at][0]:
                best[at] = cost, [segment, *rest]
    return best[0][1]


def _unbroken(words: Sequence[Word], phrase: Phrase) -> bool:
    """Whether a phrase may span the punctuation between these words.

    Any phrase may span a comma. Only an ask (which children draw out), a renaming and "go fish" may span the end of a
    sentence.
    """
    ends = {word.pause for word in words[:-1]} - {"", ","}
    return not ends or phrase.intent in ("ask", "rename") or [word.text for word in words] == ["go", "fish"]
