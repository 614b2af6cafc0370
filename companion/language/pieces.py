"""Covers an utterance with phrases from the table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from companion.language.context import Context
from companion.language.names import closest, name_sounds
from companion.language.phrasebook import Company, Phrase, phrasebook
from companion.language.templates import Fields, Matches
from companion.language.vocabulary import NICKNAMES, NUMBERS, PLURAL, SINGULAR, capitalised
from companion.language.words import Word, sounds_of

Table = dict[tuple[str, ...], Any]
LONGEST_FILLER = 4  # words in a slot's value
FIELDS = {"name": "player", "whose": "player", "ranks": "rank", "number": "count"}


@dataclass(frozen=True, eq=False)
class Piece:
    """A phrase that was said, or, without one, a word that matched nothing."""

    words: Sequence[Word]
    phrase: Phrase | None = None
    company: Company = Company.ALONE
    fields: Fields | None = None

    @property
    def intent(self) -> str:
        return self.phrase.intent if self.phrase else ""

    @property
    def pause(self) -> str:
        return self.words[-1].pause

    def get(self, field: str) -> Any:
        return (self.fields or {}).get(field)


def _table(pairs: Iterable[tuple[str, Any]]) -> Table:
    return {sounds_of(text): value for text, value in pairs}


@cache
def _fixed_slots() -> dict[str, Table]:
    return {
        "rank": _table([*((word, rank) for rank, word in SINGULAR.items()), *NICKNAMES.items()]),
        "ranks": _table(
            [*((word, rank) for rank, word in PLURAL.items()), *((f"{w}s", r) for w, r in NICKNAMES.items())]
        ),
        "count": _table((NUMBERS[count], count) for count in (1, 2, 3)),
        "number": _table([*((word, count) for count, word in enumerate(NUMBERS)), ("none", 0)]),
    }


@lru_cache(maxsize=16)
def _slots(context: Context) -> dict[str, Table]:
    names = name_sounds(context.names, context.aliases)
    owners = [(name, seat) for seat, name in enumerate(context.names)] + list(context.aliases)
    return _fixed_slots() | {
        "name": names,
        "other": names,
        "whose": {(*sounds[:-1], f"{sounds[-1]}s"): seat for sounds, seat in names.items()}
        | _table((f"{name}s", seat) for name, seat in owners),
        "game": _table(context.games),
        "rule": _table(context.house_rules),
    }


class Matcher:
    def __init__(self, words: Sequence[Word], context: Context) -> None:
        self.words, self.sounds = words, [word.sound for word in words]
        cast = Context(context.names, context.mode, context.aliases, context.games, context.house_rules)
        self.tables = _slots(cast)
        self.found: dict[tuple[str, int], list[tuple[int, Fields]]] = {}
        self.fuzzy = context.mode != "setup"  # there, a name that is a little different is a correction

    def slot(self, name: str, at: int) -> Matches:
        if (name, at) not in self.found:
            self.found[name, at] = list(self._slot(name, at)) if at < len(self.words) else []
        return iter(self.found[name, at])

    def _slot(self, name: str, at: int) -> Matches:
        field = FIELDS.get(name, name)
        if name == "gap":
            for end in range(at + 1, min(at + 3, len(self.words)) + 1):
                if self.words[end - 1].text in ("not", "never", "no"):
                    return
                yield end, {}
            return
        if name == "word":
            last = at + (self.words[at].text in phrasebook().titles and at + 1 < len(self.words))
            if self.strange(last) or self.words[last].text in ("jack", "ace"):
                yield last + 1, {field: " ".join(capitalised(word.written) for word in self.words[at : last + 1])}
            return
        for end in range(at + 1, min(at + LONGEST_FILLER, len(self.words)) + 1):
            if (value := self.tables[name].get(tuple(self.sounds[at:end]))) is not None:
                yield end, {} if name == "other" else {field: value}
        nearly_a_name = field == "player" and self.fuzzy and self.strange(at)
        if nearly_a_name and (seat := closest(self.sounds[at], self.tables[name])) is not None:
            yield at + 1, {field: seat}

    def strange(self, at: int) -> bool:
        sound = self.sounds[at]
        return sound not in phrasebook().sounds and not any((sound,) in table for table in self.tables.values())


def cover(words: Sequence[Word], context: Context) -> list[Piece]:
    """The cover that leaves the fewest words unknown, in the fewest pieces."""
    matcher, phrases = Matcher(words, context), phrasebook().during(context.mode)
    best: dict[int, tuple[tuple[int, int], list[Piece]]] = {len(words): ((0, 0), [])}
    for at in reversed(range(len(words))):
        options = [
            Piece(words[at:end], phrase, company, phrase.fields | fields)
            for phrase in phrases
            for company, template in phrase.templates.items()
            for end, fields in template.match(matcher.sounds, at, matcher.slot)
            if end > at and _unbroken(words[at:end], phrase)
        ]
        for piece in [*options, Piece(words[at : at + 1])]:
            (unknown, count), rest = best[at + len(piece.words)]
            cost = (unknown + (piece.phrase is None), count + 1)
            if at not in best or cost < best[at][0]:
                best[at] = cost, [piece, *rest]
    return best[0][1]


def _unbroken(words: Sequence[Word], phrase: Phrase) -> bool:
    """A phrase may run over a comma. Asks, which children draw out, and "Go. Fish." may run over more."""
    ends = {word.pause for word in words[:-1]} - {"", ","}
    return not ends or phrase.intent == "ask" or [word.text for word in words] == ["go", "fish"]
