"""Finds a list of cards in what was said: "the cards are cows, pigs, ducks and hens", "the numbers one to ten"."""

import string
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from companion.cards.changes import FEWEST_KINDS
from companion.cards.english import is_a_noun, is_an_adjective, playing_rank, word_list
from companion.game.deck import RANKS
from companion.parsing.context import Context
from companion.parsing.cues import Cues, Found
from companion.parsing.grammar import grammar
from companion.parsing.lexicon import lexicon
from companion.parsing.names import namelike
from companion.parsing.oaths import has_oath
from companion.parsing.words import Word, as_written

LONGEST_ITEM = 4  # A card in a spoken list has at most this many words.
FEWEST_UNANNOUNCED = 5  # A list that nothing introduces must have this many cards.
ODD = 0.25  # A list is of something else if this share of it is names or ordinary talk.
Item = Sequence[Word]


class SpokenList(NamedTuple):
    start: int
    end: int
    cards: tuple[str, ...]
    open: bool = False  # It ended with "and so on", or gave only a theme, as in "the cards are dinosaurs".
    sure: bool = True  # It may otherwise be a list of something else, such as the snacks.
    carries_on: bool = False  # Nothing introduced it, so it may be the rest of a list that was cut by a pause.


class SpokenLists:
    def __init__(self, cues: Cues, context: Context, used: Collection[int]) -> None:
        """The words at the places in `used` have been understood as something else."""
        self._said, self._cues, self._context, self._used = cues.words, cues, context, used
        self._numbers = lexicon(context).slots["number"]

    def whole_deck(self) -> SpokenList | None:
        found = [*self._ranges(), *self._announced(), *self._unannounced()]
        return min(found, key=lambda each: not each.cards, default=None)

    def added(self) -> SpokenList | None:
        """A list may be cut by a pause, or a card may be remembered afterwards."""
        cue = self._cues.first("also")
        items, end = self._items(cue.end if cue else 0)
        fewest = 1 if self._said[0].text == "and" else 2
        carries_on = self._context.mode == "setup" and self._context.deck.cards
        if not (items if cue else carries_on and fewest <= len(items) < FEWEST_UNANNOUNCED):
            return None
        if sum(self._is_talk(item) or self._is_a_name(item) for item in items) > ODD * len(items):
            return None
        return SpokenList(cue.start if cue else 0, end, self._names_of(items))

    def _ranges(self) -> Iterator[SpokenList]:
        texts = tuple(word.text for word in self._said)
        for found in self._cues.all("range") if self._cues.first("of-a-range") else ():
            before, after = texts[: found.start], texts[found.end :]
            # Before a plural rank, "to" has been read as "two".
            is_a_range = before and after and (texts[found.start] != "two" or after[0].endswith("s"))
            if is_a_range and len(cards := self._between(before, after)) >= FEWEST_KINDS:
                yield SpokenList(found.start - 1, self._cues.clause_end(found.end), tuple(cards))

    def _between(self, before: tuple[str, ...], after: tuple[str, ...]) -> Sequence[str]:
        first, last, numbers = before[-1], after[0], self._numbers
        if "letters" in before and len(first) == len(last) == 1:
            return [letter.upper() for letter in string.ascii_lowercase if first <= letter <= last]
        low, high = numbers.get(before[-2:], numbers.get((first,))), numbers.get(after[:2], numbers.get((last,)))
        if low is not None and high is not None:  # "Five to eight cards each" is about the deal.
            return [] if "cards" in after[:3] else [str(number) for number in range(low, high + 1)]
        low, high = playing_rank(first), playing_rank(last)
        return RANKS[RANKS.index(low) : RANKS.index(high) + 1] if low and high else []

    def _announced(self) -> Iterator[SpokenList]:
        for cue in reversed(list(self._cues.all("cards-are"))):
            start = hint.end if (hint := self._cues.at("after-a-colon", cue.end)) else cue.end
            items, end = self._items(start, a_word_each=True)
            heads = [item[-1].text for item in items]
            if len(items) >= FEWEST_KINDS:  # Without commas, "the cards are in the kitchen drawer" would be a list.
                is_a_list = self._has_commas(start, end) or sum(map(self._is_talk, items)) < ODD * len(items)
                is_a_list |= self._said[cue.start].text == "words" and self._said[end - 2].text == "and"
            else:
                is_a_list = bool(items) and all(map(is_a_noun, heads)) and not any(map(self._is_talk, items))
            is_a_theme = len(items) == 1 and heads[0].endswith("s")
            is_finished = any(word.text == "and" for word in self._said[start:end])
            if is_a_list and len(items) < FEWEST_KINDS and not (is_a_theme or is_finished):  # A pause may have cut it.
                yield SpokenList(cue.start, end, self._names_of(items), open=True, sure=len(items) > 1)
            elif is_a_list and not is_a_theme:
                describes_them = all(is_an_adjective(head) and head not in word_list("colours") for head in heads[:2])
                yield self._list(cue, items, end, sure=not describes_them)
            elif is_a_list and not self._cues.first("named-deck"):
                yield SpokenList(cue.start, end, (), open=True)

    def _unannounced(self) -> Iterator[SpokenList]:
        """Such a list needs its commas, and is sure to be of cards only beside other talk of the deck."""
        hints = [found for found in self._cues.all("we-have") if found.start not in self._used]
        starts = (at for at in range(len(self._said)) if self._cues.begins_a_clause(at) or at - 1 in self._used)
        for cue in [*reversed(hints), *(Found(at, at, {}) for at in starts)]:
            (items, end), hinted = self._items(cue.end), cue.end > cue.start
            odd = sum(self._is_talk(item) or self._is_a_name(item) for item in items if not self._is_a_symbol(item))
            if len(items) < (FEWEST_KINDS if hinted else FEWEST_UNANNOUNCED) or odd >= ODD * len(items):
                continue
            things = (is_a_noun(item[-1].text) and not self._is_a_symbol(item) for item in items)
            if hinted or self._context.own_deck or self._used or all(things):
                carries_on = not hinted and bool(self._context.own_deck and self._context.deck.cards)
                sure = bool(carries_on or self._used) or all(map(self._is_a_symbol, items))
                yield self._list(cue, items, end, sure)._replace(carries_on=carries_on)

    def _list(self, cue: Found, items: Sequence[Item], end: int, sure: bool) -> SpokenList:
        unfinished = self._cues.at("and-so-on", end)
        return SpokenList(
            cue.start, unfinished.end if unfinished else end, self._names_of(items), bool(unfinished), sure
        )

    # One item

    def _is_a_symbol(self, item: Item) -> bool:
        return _texts(item) in self._numbers or len(as_written(item)) == 1

    def _is_talk(self, item: Item) -> bool:
        texts = _texts(item)
        return not word_list("little_words").isdisjoint(texts) or grammar().words.issuperset(texts)

    def _is_a_name(self, item: Item) -> bool:
        """A capital shows a name. Where a word would have one anyway, or none has one, so does a rare word."""
        first = item[0]
        if self._begins_a_sentence(first) or all(word.written.islower() for word in self._said):
            return namelike(first.spelling) and not is_a_noun(first.spelling)
        return first.written[0].isupper()

    def _begins_a_sentence(self, word: Word) -> bool:
        at = self._said.index(word)
        return at == 0 or self._said[at - 1].pause not in ("", ",")

    # The items

    def _has_commas(self, start: int, end: int) -> bool:
        return any(word.pause == "," for word in self._said[start : end - 1])

    def _items(self, start: int, a_word_each: bool = False) -> tuple[list[Item], int]:
        """Returns the items of a list, and where it ends. With `a_word_each`, it may have no commas."""
        end = min([self._cues.sentence_end(start), *(at for at in self._used if at >= start)])
        end = next((at for at in range(start + 1, end) if self._begins_something_else(at)), end)
        a_word_each &= not self._has_commas(start, end)
        items: list[list[Word]] = [[]]
        for word in (word for word in self._said[start:end] if not has_oath([word]) or word.pause):
            if a_word_each and word.joint == " " and not word.continues:
                items.append([])
            # "And" and "the" are cards only if they stand between two commas.
            is_a_joint = word.text == "and" or (word.text in ("a", "an", "the", "then", "oh") and not items[-1])
            if not (has_oath([word]) or is_a_joint) or (is_a_joint and word.pause and not items[-1]):
                items[-1].append(word)
            if word.pause or word.text == "and":
                items.append([])
        found = _without_slips([item for item in items if item])
        return (found, end) if all(len(item) <= LONGEST_ITEM for item in found) else ([], start)

    def _begins_something_else(self, at: int) -> bool:
        follows_a_break = self._said[at - 1].pause or self._said[at - 1].text == "and" or self._said[at].text == "we"
        return bool(self._cues.at("and-so-on", at) or (follows_a_break and self._cues.at("another-clause", at)))

    def _names_of(self, items: Sequence[Item]) -> tuple[str, ...]:
        if all(_texts(item) in self._numbers for item in items):
            return tuple(str(self._numbers[_texts(item)]) for item in items)
        if all(ranks := [playing_rank(" ".join(_texts(item))) for item in items]) and len(items) > 1:
            return tuple(filter(None, ranks))
        first, *rest = map(as_written, items)
        has_a_capital_anyway = self._begins_a_sentence(items[0][0]) and not (rest and rest[-1][0].isupper())
        return (first.lower() if has_a_capital_anyway else first, *rest)


def _texts(item: Item) -> tuple[str, ...]:
    return tuple(word.text for word in item)


def _without_slips(items: Sequence[Item]) -> list[Item]:
    """In "rabbit, no sorry, not rabbit, deer", the rabbit is taken back."""
    texts = list(map(_texts, items))
    apologies = {said for said in texts if said[-2:] in (("no", "sorry"), ("i", "mean"))}
    denied = {each for said in texts if said[0] == "not" and said[1:] in texts for each in (said, said[1:])}
    return [item for item, said in zip(items, texts, strict=True) if said not in apologies | denied]
