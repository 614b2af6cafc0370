"""Finds where an utterance names a card of a table's own deck, and which card that is."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from companion.cards.english import BLANK, singular_of, word_list
from companion.cards.lists import LONGEST
from companion.game.deck import Rank
from companion.parsing.card_names import Words, card_names
from companion.parsing.context import Context
from companion.parsing.cues import Cues
from companion.parsing.grammar import grammar
from companion.parsing.lexicon import lexicon
from companion.parsing.oaths import has_oath
from companion.parsing.words import as_written, texts_of

UNCLEAR: Rank = ""  # The words could mean more than one card.
LONGEST_NAME, LONGEST_NEW = 6, 3  # A known card is named in at most this many words, and a new one in this many.


class Mention(NamedTuple):
    start: int
    end: int
    rank: Rank


class Mentions:
    def __init__(self, cues: Cues, context: Context) -> None:
        self._said, self._cues, self._context, self._deck = cues.words, cues, context, context.deck
        self._names, self._slots = card_names(context.deck), lexicon(context).slots
        self._ending = texts_of(self._deck.question.partition(BLANK)[2])

    def bare(self, at: int) -> Mention | None:
        """Outside a frame, only a card's own names count, and only those that mean nothing else."""
        for end in range(min(at + LONGEST_NAME, self._cues.clause_end(at)), at, -1):
            said = self._cues.texts(at, end)
            if len(ranks := self._names.exactly(said)) == 1 and not self._is_the_games_own(said):
                return Mention(at, self._after(end), min(ranks))
        return None

    def said_twice(self, at: int) -> Mention | None:
        for length in range(1, LONGEST_NEW + 1):
            said, end = self._cues.texts(at, at + length), at + 2 * length + 1
            if self._cues.texts(at, end) == (*said, "and", *said) and (ranks := self._names.exactly(said)):
                return Mention(at, end, _only(ranks))
        return None

    def following(self, at: int, teaches: bool = False, in_an_ask: bool = False) -> Mention | None:
        """Finds the card that follows an opening. With `teaches`, it may be a new one."""
        starts = list(self._starts(at))
        if not starts or not (found := self._exact(starts) or self._loose(starts[-1], teaches, in_an_ask)):
            return None
        end = self._after(found.end)
        # An opening that does not teach is everyday talk too, so "I want you to read" must not ask for the card "you".
        goes_on = not (self._cues.ends_a_clause(end) or self._cues.at("after-an-ask", end))
        if goes_on and not teaches and self._is_the_games_own(self._cues.texts(found.start, found.end)):
            return None
        other = self.following(end + 1) if self._cues.texts(end, end + 1) == ("or",) else None
        if other and other.rank != found.rank:  # Whoever asks for "a cap or a cat" has not said which.
            return Mention(found.start, other.end, UNCLEAR)
        return found._replace(end=end)

    # Which card it is

    def _exact(self, starts: list[int]) -> Mention | None:
        found = (
            Mention(start, end, _only(ranks))
            for start in starts
            for end in range(start + 1, min(start + LONGEST_NAME, self._cues.clause_end(start)) + 1)
            if (ranks := self._names.exactly(self._cues.texts(start, end))) and self._is_a_whole_name(start, end)
        )
        return max(found, key=lambda mention: (mention.end, -mention.start), default=None)

    def _is_a_whole_name(self, start: int, end: int) -> bool:
        """Anything may follow a phrase that is a card, as in "did you make the bed yesterday?"."""
        return self._ends_a_name(end) or (end - start > 1 and not self._is_the_games_own(self._cues.texts(start, end)))

    def _loose(self, start: int, teaches: bool, in_an_ask: bool) -> Mention | None:
        end = next(filter(self._ends_a_name, range(start + 1, len(self._said) + 1)))
        said, is_open, could_be_a_card = (
            self._cues.texts(start, end),
            self._deck.open,
            self._could_be_a_card(start, end),
        )
        if could_be_a_card:
            ranks = self._names.loosely(said)
        else:  # A recogniser may write "two" for the card "to".
            ranks = set() if is_open else self._names.by_the_same_sound(said)
        if in_an_ask:  # Once the sea lions are down, a "lion" is something else.
            ranks = ranks.intersection(self._context.ranks) or (set() if is_open else ranks)
        if ranks := ranks or (set() if is_open else self._within(said)):
            return Mention(start, end, _only(ranks))
        new = self._new_card(start, end) if is_open and could_be_a_card and teaches else None
        return Mention(start, end, new) if new else None

    def _within(self, said: Words) -> set[Rank]:
        """Finds a card with more words after it, as in "happy faces"."""
        parts = (said[first:last] for last in range(len(said) + 1) for first in range(last) if len(said) <= LONGEST_NEW)
        return {rank for part in parts if not self._is_the_games_own(part) for rank in self._names.exactly(part)}

    def _could_be_a_card(self, start: int, end: int) -> bool:
        said = self._cues.texts(start, end)
        if start and self._cues.at("names-a-word", start - 1):
            return len(said) == 1 or said in self._slots["number"]
        after_an_article = self._cues.texts(start - 1, start) in (("a",), ("an",))
        if said in self._slots["number"]:
            return after_an_article or said[0] not in word_list("not_cards")
        only_leads_in = len(said) == 1 and self._cues.at("lead-in", start)
        is_no_noun = after_an_article and said[0] in word_list("little_words") and len(said[0]) > 1
        return not (only_leads_in or is_no_noun or said[-1] in word_list("not_cards") or said[0] in ("not", "no", "to"))

    def _new_card(self, start: int, end: int) -> Rank | None:
        if self._said[start].text == "more":  # Nobody asks for more of a card before anyone has asked for it.
            return None
        start += len(list(takewhile(word_list("describing").__contains__, self._cues.texts(start, end - 1))))
        words, said = self._said[start:end], self._cues.texts(start, end)
        if said in self._slots["number"]:
            return str(self._slots["number"][said])
        name, may_be_a_phrase = as_written(words).lower(), bool(self._deck.question)
        if len(said) > LONGEST_NEW + may_be_a_phrase or len(name) > LONGEST or has_oath(words):
            return None
        runs_on = len(said) > 1 and not word_list("little_words").isdisjoint(said[-1:] if may_be_a_phrase else said)
        only_describes = singular_of(said[-1]) in word_list("describing") - {"little", "big"}
        return None if runs_on or only_describes or said in self._slots["name"] else name

    def _is_the_games_own(self, said: Words) -> bool:
        own = all(word in grammar().words or word in word_list("little_words") for word in said)
        return own or any(said in self._slots[slot] for slot in ("name", "whose", "number"))

    # Where its name begins and ends

    def _starts(self, at: int) -> Iterator[int]:
        """Yields each place where the name could begin. A child may pause on the way to it."""
        while at < len(self._said):
            yield at
            lead_in = self._cues.at("lead-in", at) or self._cues.at("names-a-word", at)
            if not lead_in or self._said[lead_in.end - 1].pause in ("?", "!"):
                return
            at = lead_in.end

    def _ends_a_name(self, end: int) -> bool:
        if self._cues.ends_a_clause(end) or (self._ending and self._cues.texts(end, end + 1) == self._ending[:1]):
            return True
        in_a_number = self._cues.texts(end - 1, end + 1) in self._slots["number"]
        in_a_phrase = self._deck.question and self._said[end].text == "the"  # An example is "play the piano".
        something_follows = self._cues.at("after-a-card", end) or self._cues.at("noun-after", end)
        return bool(something_follows) and not (in_a_number or in_a_phrase)

    def _after(self, end: int) -> int:
        """Passes over words that add nothing to a card, such as "family", and the ending of the table's question."""
        if not self._cues.ends_a_clause(end) and (noun := self._cues.at("noun-after", end)):
            end = noun.end
        return end + len(self._ending) if self._cues.texts(end, end + len(self._ending)) == self._ending else end


def _only(ranks: set[Rank]) -> Rank:
    return min(ranks) if len(ranks) == 1 else UNCLEAR
