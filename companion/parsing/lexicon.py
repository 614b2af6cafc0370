"""The known words of one game: the phrase table's words, and the names, ranks and rules that fill its slots."""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from typing import Any

from companion.game.deck import RANKS
from companion.parsing.context import Context
from companion.parsing.grammar import grammar
from companion.parsing.names import spellings
from companion.parsing.sounds import sound
from companion.parsing.words import Word, texts_of, words
from companion.vocabulary import NICKNAMES, NONE, NUMBERS, plural, singular

CARD, CARDS = "<card>", "<cards>"  # These words stand for a card of a table's own deck, which `Word.card` names.
Fillers = dict[tuple[str, ...], Any]  # Fillers map each sequence of words that can fill a slot to its value.


def _fillers(pairs: Iterable[tuple[str, Any]]) -> Fillers:
    return {texts_of(text): value for text, value in pairs}


@cache
def _card_slots(playing_cards: bool) -> dict[str, Fillers]:
    called = [*((rank, rank) for rank in RANKS), *NICKNAMES.items()] if playing_cards else []
    return {
        "rank": _fillers((singular(word), rank) for word, rank in called),
        "ranks": _fillers((plural(word), rank) for word, rank in called if len(word) > 1 or word in RANKS),
        "count": _fillers((NUMBERS[count], count) for count in (1, 2, 3)),
        "number": _fillers([*((word, count) for count, word in enumerate(NUMBERS)), (NONE, 0)]),
    }


class Lexicon:
    def __init__(self, context: Context) -> None:
        names = spellings(context.names, context.aliases)
        whose = {(*name[:-1], f"{name[-1]}s"): player for name, player in names.items()}
        # A name that ends in "s" is its own possessive, as in "James' turn".
        whose |= {name: player for name, player in names.items() if name[-1].endswith("s")}
        self.slots = {
            "name": names,
            "other": names,
            "after": names,
            "whose": whose,
            **_card_slots(context.own_deck is None),
            "game": _fillers(context.games),
            "rule": _fillers(context.house_rules),
        }
        self._names = {name[0] for name in names if len(name) == 1}
        self._cards = context.deck.ranks
        # When known words sound the same, the earliest in this order wins.
        fillers = (word for fillers in self.slots.values() for filler in fillers for word in filler)
        self._known = dict.fromkeys([*fillers, *sorted(grammar().words)])
        # A deck's name is read apart, so the model never knows its words.
        self.slots["cards"] = _fillers(context.decks)

    def __contains__(self, word: str) -> bool:
        return word in self._known or word in (CARD, CARDS)

    @cached_property
    def _by_sound(self) -> dict[str, str]:
        return {sound(word): word for word in reversed(self._known)}

    def read(self, text: str) -> list[Word]:
        return self.resolve(self.split(text))

    def split(self, text: str) -> list[Word]:
        return words(text, self._names, self._cards)

    def resolve(self, said: Iterable[Word]) -> list[Word]:
        """Replace each unknown word by a known word that sounds the same, such as "pear" by "pair".

        A known word is never replaced, so "so" does not become "Zoe".
        """
        exact = (word._replace(text=word.spelling) if word.spelling in self._names else word for word in said)
        return [
            word if word.text in self else word._replace(text=self._by_sound.get(sound(word.text), word.text))
            for word in exact
        ]


def lexicon(context: Context) -> Lexicon:
    """Return the lexicon for these players and cards. The cache key leaves out the state of play."""
    lasting = ("names", "aliases", "games", "house_rules", "decks", "own_deck")
    return _lexicon(Context(**{field: getattr(context, field) for field in lasting}))


_lexicon = lru_cache(maxsize=16)(Lexicon)
