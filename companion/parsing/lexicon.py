"""The words that one table knows: the phrase table's, and those that fill its slots. Spelling outranks sound."""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from typing import Any

from companion.game.deck import RANKS
from companion.game.moves import Player
from companion.parsing.context import Context
from companion.parsing.grammar import grammar
from companion.parsing.names import spellings
from companion.parsing.sounds import sound
from companion.parsing.words import Word, texts_of, words
from companion.vocabulary import NICKNAMES, NONE, NUMBERS, plural, singular

Fillers = dict[tuple[str, ...], Any]  # the words that can fill a slot, and their values
Named = tuple[tuple[str, Any], ...]


def _fillers(pairs: Iterable[tuple[str, Any]]) -> Fillers:
    return {texts_of(text): value for text, value in pairs}


@cache
def _fixed_slots() -> dict[str, Fillers]:
    return {
        "rank": _fillers([*((singular(rank), rank) for rank in RANKS), *NICKNAMES.items()]),
        "ranks": _fillers((plural(word), rank) for word, rank in [*zip(RANKS, RANKS, strict=True), *NICKNAMES.items()]),
        "count": _fillers((NUMBERS[count], count) for count in (1, 2, 3)),
        "number": _fillers([*((word, count) for count, word in enumerate(NUMBERS)), (NONE, 0)]),
    }


class Lexicon:
    def __init__(self, names: dict[tuple[str, ...], Player], games: Named, house_rules: Named) -> None:
        whose = {(*name[:-1], f"{name[-1]}s"): player for name, player in names.items()}
        whose |= {name: player for name, player in names.items() if name[-1].endswith("s")}  # James' turn
        self.slots = {
            "name": names,
            "other": names,
            "after": names,
            "whose": whose,
            **_fixed_slots(),
            "game": _fillers(games),
            "rule": _fillers(house_rules),
        }
        self._names = {name[0] for name in names if len(name) == 1}
        # In order of precedence among words that sound the same.
        fillers = (word for fillers in self.slots.values() for filler in fillers for word in filler)
        self._known = dict.fromkeys([*fillers, *sorted(grammar().words)])

    def __contains__(self, word: str) -> bool:
        return word in self._known

    @cached_property
    def _by_sound(self) -> dict[str, str]:
        return {sound(word): word for word in reversed(self._known)}

    def read(self, text: str) -> list[Word]:
        """A word that is not known is taken for one that sounds the same: "pear" for "pair", but not "so" for "Zoe"."""
        return [
            word if word.text in self else word._replace(text=self._by_sound.get(sound(word.text), word.text))
            for word in words(text, self._names)
        ]


def lexicon(context: Context) -> Lexicon:
    return _lexicon(context.names, context.aliases, context.games, context.house_rules)


@lru_cache(maxsize=16)
def _lexicon(names: tuple[str, ...], aliases: Named, games: Named, house_rules: Named) -> Lexicon:
    return Lexicon(spellings(names, aliases), games, house_rules)
