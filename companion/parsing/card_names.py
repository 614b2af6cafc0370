"""Works out which card of a table's own deck some words mean: "piggy", "turtle", "a big yellow banana"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from companion.cards.english import card_words, plurals_of, singular_of, word_list
from companion.game.deck import Deck, Kind, Rank
from companion.parsing.dictionary import pronunciation
from companion.parsing.sounds import homophones, likeness, sound
from companion.parsing.words import texts_of
from companion.vocabulary import NUMBERS, plural

Words = tuple[str, ...]
CLOSE, CLEARLY_CLOSER = 0.74, 0.1  # A word is taken for a card that sounds this much like it, and more than any other.
SHORTEST_CLIP = 4  # "Hippo" is short for "hippopotamus", but "cat" is not for "caterpillar".
# A small child says each of these sounds as the one beside it, and drops an "s" or a glide from a cluster.
_AS_A_CHILD = str.maketrans("rlkgTSCjvz", "wwtdfstdbs")
_CLUSTER = re.compile("^s(?=[ptmnw])|(?<=[pbtdf])w")


class CardNames:
    """Each method returns all the cards that could be meant, so that its caller need not guess between two."""

    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._ranks: dict[str, set[Rank]] = {}  # The key is a way to say a card, without its spaces.
        kinds = deck.by_rank.items()
        self._ways = {(rank, way) for rank, kind in kinds for way in (*_given(kind), *_inflected(kind))}
        self._parts = {rank: _words_of(kind) for rank, kind in kinds}
        # An earlier way outranks a later one, so "cap" is never a child's word for "cat" in a deck that has both.
        for ways in (_given, _inflected, _familiar):
            found: dict[str, set[Rank]] = defaultdict(set)
            for rank, kind in kinds:
                for way in ways(kind):
                    found["".join(way)].add(rank)
            self._ranks = found | self._ranks

    def exactly(self, said: Words) -> set[Rank]:
        return self._ranks.get("".join(said), set())

    def loosely(self, said: Words) -> set[Rank]:
        """The words may describe the card, give a part of its name, or be a child's attempt at it."""
        for start in range(len(said)):
            # In an open deck, a "brown bear" may be a new card even though there is a "polar bear".
            described = self._deck.open and start > 0
            if described and said[start - 1] not in word_list("describing") | word_list("colours"):
                break
            in_part = not (described and said[start - 1] in word_list("colours"))
            if found := self.exactly(said[start:]) or (in_part and self._in_part(said[start:])):
                return found
        return self._by_sound(said) or (self._by_sound(said[-1:]) if not self._deck.open else set())

    def _in_part(self, said: Words) -> set[Rank]:
        wanted = {singular_of(word) for word in said} - word_list("little_words")
        if not wanted or wanted <= word_list("describing"):
            return set()
        if found := {rank for rank, parts in self._parts.items() if wanted <= parts}:
            return found
        word = singular_of("".join(said))
        if len(word) < SHORTEST_CLIP or (self._deck.open and pronunciation(word) and not word.endswith("o")):
            return set()
        longer = {rank for rank in self._parts if len(rank) >= len(word) + 3}
        return {rank for rank in longer if rank.startswith(word) or singular_of(rank).endswith(word)}

    def by_the_same_sound(self, said: Words) -> set[Rank]:
        return {rank for rank, way in self._ways if homophones(said, way)}

    def _by_sound(self, said: Words) -> set[Rank]:
        if same := self.by_the_same_sound(said):
            return same
        ways = self._ways
        if self._deck.open and all(map(pronunciation, said)):  # A "moose" is a new card, and no attempt at "mouse".
            ways = {(rank, way) for rank, way in ways if not all(map(pronunciation, texts_of(rank)))}
        heard, sounds = "".join(map(sound, said)), [(rank, "".join(map(sound, way))) for rank, way in ways]
        if childish := {rank for rank, each in sounds if _as_a_child(each) == _as_a_child(heard)}:
            return childish
        scores = [(likeness(heard, each), rank) for rank, each in sounds]
        best = max(scores, default=(0.0, ""))[0]
        return {rank for score, rank in scores if best >= CLOSE and score > best - CLEARLY_CLOSER}


card_names = lru_cache(maxsize=16)(CardNames)


def _words_of(kind: Kind) -> set[str]:
    words = {singular_of(word) for way in _given(kind) for word in way}
    alike = (other for group in _alike() if words.intersection(map("".join, group)) for other in group)
    return words.union(other[0] for other in alike if len(other) == 1)


def _as_a_child(phonemes: str) -> str:
    return _CLUSTER.sub("", phonemes.translate(_AS_A_CHILD))


def _given(kind: Kind) -> Iterator[Words]:
    for name in (kind.name, *kind.called):
        yield from filter(None, [texts_of(name)])
        if name.isdecimal() and 100 <= int(name) < 1000:
            hundreds, rest = divmod(int(name), 100)
            for joint in ("", "and"):
                yield texts_of(f"{NUMBERS[hundreds]} hundred {f'{joint} {NUMBERS[rest]}' if rest else ''}")


def _inflected(kind: Kind) -> Iterator[Words]:
    yield (f"{kind.name.lower()}s",)
    yield from _in_either_number(_given(kind))
    yield from ((*start, plural(last)) for *start, last in _given(kind) if kind.name.isdecimal())


def _in_either_number(ways: Iterable[Words]) -> Iterator[Words]:
    for *start, last in ways:
        one = singular_of(last)
        endings = [one, *plurals_of(one), f"{one}es" if one.endswith(("s", "x", "sh", "ch")) else f"{one}s"]
        if not pronunciation(last) or (one == last and not plurals_of(last)):  # The dictionary cannot say.
            endings += [last.removesuffix("s"), last.removesuffix("es")] if len(last) > SHORTEST_CLIP else []
        yield from ((*start, ending) for ending in endings)


def _familiar(kind: Kind) -> Iterator[Words]:
    """Yields the other everyday words for a card, and a child's forms such as "piggy" and "horsey"."""
    names = {(*start, singular_of(last)) for *start, last in _given(kind)}
    yield from _in_either_number(other for group in _alike() if names.intersection(group) for other in group)
    for *start, last in names:
        yield from ((*start, *other) for group in _alike() if start and (last,) in group for other in group)
        yield from [(f"{last}uh",)] if len(last) == 1 else []  # A letter may be called by its sound.
        stems = {last, last.removesuffix("e"), last + last[-1]} if len(last) > 2 else ()
        yield from ((*start, stem + ending) for stem in stems for ending in ("y", "ie", "ey", "ies", "eys", "ing"))
        if grown_up := re.fullmatch(r"(\w\w+?(\w))\2?(?:e?y|ie)", last):  # A card that was learnt as "piggy" is a pig.
            yield from ((*start, grown_up[1] + ending) for ending in ("", "s", "e", "es"))


@lru_cache(maxsize=1)
def _alike() -> list[Sequence[Words]]:
    return [list(map(texts_of, group.split(","))) for group in card_words().alike]


def sounding_alike(deck: Deck) -> Iterator[tuple[str, str]]:
    """Yields each pair of cards that nobody could tell apart by ear."""
    names = [kind.name for kind in deck.cards]
    for at, one in enumerate(names):
        yield from ((one, other) for other in names[at + 1 :] if homophones(texts_of(one), texts_of(other)))
