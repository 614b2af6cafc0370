"""Reads what a table says of its deck: that it has one of its own, its cards, its size, its question and its name."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from companion.cards.changes import FEWEST_KINDS, PLAYING_CARDS, ChooseDeck, DeckChange
from companion.cards.english import BLANK, playing_rank
from companion.game.deck import Rank
from companion.game.rules import MAX_HAND
from companion.parsing.context import Context
from companion.parsing.cues import Cues, Found, card_phrases
from companion.parsing.grammar import grammar
from companion.parsing.lexicon import lexicon
from companion.parsing.names import namelike
from companion.parsing.spoken_lists import SpokenLists
from companion.parsing.words import Word, as_written
from companion.vocabulary import capitalised

MAX_WORDS = 200  # A list of cards may be this long.
# Each cue gives this key, if its number is at least this.
COUNTS = (
    ("each", "each", 2),
    ("pairs", "kinds", FEWEST_KINDS),
    ("size", "size", MAX_HAND + 1),
    ("kinds", "kinds", FEWEST_KINDS),
)


class AboutTheDeck(NamedTuple):
    choice: ChooseDeck
    sure: bool  # Otherwise it may be only talk, such as "we're using Dave's cards".
    rest: list[Word]  # These words are about something else.


def about_the_deck(text: str, said: Sequence[Word], context: Context) -> AboutTheDeck | None:
    if ": " in text:  # A colon introduces a list just as these words do.
        said = lexicon(context).split(text.replace(": ", ". We have "))
    in_passing = context.mode != "setup" and {word.text for word in said}.isdisjoint(card_phrases().worth_reading)
    return None if in_passing or not 0 < len(said) <= MAX_WORDS else DeckTalk(said, context).read()


class DeckTalk:
    def __init__(self, said: Sequence[Word], context: Context) -> None:
        self._said, self._context, self._cues = said, context, Cues(said, context)
        self._used: set[int] = set()  # The words at these places have been understood.
        self._change: dict[str, Any] = {}
        self._sure = True

    def read(self) -> AboutTheDeck | None:
        save_as, without = self._name(), self._taken_out()
        as_last_time = self._context.mode == "setup" and self._take("last-time") is not None
        self._question()
        self._answers()
        counts, lists = self._counts(), SpokenLists(self._cues, self._context, self._used)
        if added := lists.added() if self._context.own_deck and not self._used else None:
            self._use(added.start, added.end)
        elif (listed := lists.whole_deck()) and listed.carries_on and self._is_all_new(listed.cards):
            self._use(listed.start, listed.end)
            added = listed
        elif listed:
            self._use(listed.start, listed.end)
            self._change |= {"cards": listed.cards or None, "open": listed.open or None}
            self._sure = listed.sure
        elif not (without or self._named_deck()):
            self._kind_of_deck()
        # Numbers are said of all sorts of things, so they must be all that is said, unless the deck is the subject.
        is_the_subject = bool(self._change or (self._context.own_deck and self._context.mode == "setup"))
        for found, said in counts:
            if is_the_subject or self._fills_its_clause(found):
                self._change, self._sure = self._change | said, True
        if "size" in self._change:
            self._change.pop("kinds", None)
        choice = ChooseDeck(DeckChange(**self._change), without, added.cards if added else (), as_last_time, save_as)
        return None if choice == ChooseDeck() else AboutTheDeck(choice, self._sure, self._the_rest())

    def _is_all_new(self, cards: Sequence[str]) -> bool:
        return self._context.deck.by_rank.keys().isdisjoint(card.lower() for card in cards)

    def _opens_its_clause(self, found: Found) -> bool:
        leads = (lead for lead in self._cues.all("lead-up") if lead.start < found.start <= lead.end)
        starts = [found.start, *(lead.start for lead in leads)]
        return any(self._cues.begins_a_clause(at) or self._ends_something(at - 1) for at in starts)

    def _ends_something(self, at: int) -> bool:
        """A recogniser may write no commas, and then deck talk follows straight on from the players' names."""
        word = self._said[at]
        return at in self._used or word.text == "and" or (self._context.mode == "setup" and self._is_a_name(word))

    def _fills_its_clause(self, found: Found) -> bool:
        """This tells "we have picture cards" from "double for picture cards" and "picture cards cost extra"."""
        ends = self._cues.ends_a_clause(found.end) or found.end in self._used or self._cues.at("run-on", found.end)
        return bool(ends) and self._opens_its_clause(found)

    def _unused(self, cue: str) -> Iterator[Found]:
        return (found for found in self._cues.all(cue) if self._used.isdisjoint(range(found.start, found.end)))

    def _take(self, cue: str) -> Found | None:
        if found := next(filter(self._fills_its_clause, self._unused(cue)), None):
            self._use(found.start, found.end)
        return found

    def _use(self, start: int, end: int) -> None:
        self._used.update(range(start, end))

    def _the_rest(self) -> list[Word]:
        """Leaves out each clause that is about the deck, apart from any names that it begins with."""
        kept: list[Word] = []
        start = 0
        while start < len(self._said):
            ends = range(start + 1, len(self._said) + 1)
            end = next(at for at in ends if self._cues.ends_a_clause(at) or self._cues.at("another-clause", at))
            first_used = min(self._used.intersection(range(start, end)), default=None)
            if first_used is None:
                kept += self._said[start:end]
            else:
                begins_a_list = start == 0 or start - 1 not in self._used
                names = [at for at in range(start, first_used) if begins_a_list and self._is_a_name(self._said[at])]
                kept += self._said[start : names[-1] + 1] if names and names[0] <= start + 1 else []
                kept[-1:] = [word._replace(pause=".") for word in kept[-1:]]
            start = end
        return kept

    def _is_a_name(self, word: Word) -> bool:
        return (word.text,) in lexicon(self._context).slots["name"] or namelike(word.spelling)

    # What kind of deck it is

    def _named_deck(self) -> bool:
        if found := self._take("named-deck"):
            self._change["cards"] = found.fields["cards"]
        return found is not None

    def _kind_of_deck(self) -> None:
        if not self._cues.first("at-cards") and self._take("playing-cards"):
            self._change["cards"] = PLAYING_CARDS
            return
        plain = list(filter(self._fills_its_clause, self._cues.all("own-deck")))
        themed = [
            each for each in self._cues.all("themed-deck") if self._has_a_theme(each) and self._fills_its_clause(each)
        ]
        if plain or themed:
            self._sure = bool(plain or self._change or self._context.own_deck)
            self._change["open"] = True
        for found in [*plain, *themed]:
            self._use(found.start, found.end)

    def _has_a_theme(self, found: Found) -> bool:
        texts = [self._said[at].text for at in range(found.start, found.end) if not self._cues.at("usual", at)]
        is_about_the_rules = any(self._cues.at("no-theme", at) for at in range(found.start, found.end))
        return not is_about_the_rules and any(text not in grammar().words for text in texts)

    def _taken_out(self) -> tuple[Rank, ...]:
        for found in self._cues.all("taken-out") if not self._context.own_deck else ():
            ranks, at = list[Rank](), found.end
            while at < len(self._said):
                if court := self._cues.at("court-cards", at):
                    ranks, at = [*ranks, "J", "Q", "K"], court.end
                elif (rank := playing_rank(text := self._said[at].text)) and text.endswith("s"):
                    ranks, at = [*ranks, rank], at + 1
                elif text in ("the", "all", "and", "or", "out"):
                    at += 1
                else:
                    break
            texts = [word.text for word in self._said[found.start : at]]
            removed = "out" in texts or texts[0] in ("without", "remove", "removed")
            is_clear = removed or (texts[0] == "no" and self._context.mode == "setup")
            if ranks and is_clear and self._fills_its_clause(found._replace(end=at)):
                self._use(found.start, at)
                return tuple(ranks)
        return ()

    # How many

    def _counts(self) -> list[tuple[Found, dict[str, int]]]:
        counts: list[tuple[Found, dict[str, int]]] = []
        for cue, key, fewest in COUNTS:
            for found in self._unused(cue):
                if (count := found.fields.get("count", 2)) >= fewest and self._is_whole(found):
                    self._use(found.start, found.end)
                    counts.append((found, {key: count} | ({"each": 2} if cue == "pairs" else {})))
        return counts

    def _is_whole(self, found: Found) -> bool:
        """Tells whether the count is neither the end of a longer number, nor the deal, as in "twenty cards each"."""
        pair = tuple(word.text for word in self._said[max(0, found.start - 1) : found.start + 1])
        following = [word.text for word in self._said[found.end : found.end + 1]]
        in_a_number = len(pair) == 2 and pair in lexicon(self._context).slots["number"]
        return not in_a_number and (self._cues.ends_a_clause(found.end) or following != ["each"])

    # The question and its answers

    def _question(self) -> None:
        for cue in ("we-ask", "we-say"):
            for found in (
                each for each in self._cues.all(cue) if self._context.own_deck or self._opens_its_clause(each)
            ):
                # In "the question is, is there", one "is" has been dropped as a stutter.
                soon = range(found.end - 1, min(found.end + 2, len(self._said)))
                start = next((at for at in soon if self._cues.at("question", at)), None)
                if start is None and cue == "we-ask" and self._said[found.end - 1].pause == ",":
                    start = found.end
                if start is not None and start < len(self._said):
                    # "You say, can I…" may only be the rules being explained.
                    self._sure = (
                        self._context.own_deck is not None or self._cues.at("we-really-ask", found.start) is not None
                    )
                    return self._take_question(found.start, start)
        return None

    def _take_question(self, cue: int, start: int) -> None:
        ends = range(start + 2, len(self._said) + 2)
        end = next(at for at in ends if self._cues.ends_a_clause(at) or self._cues.at("after-the-question", at))
        self._use(cue, end)
        texts = [
            BLANK if self._cues.at("blank", at) else "I" if word.text == "i" else word.text
            for at, word in enumerate(self._said[:end])
            if at >= start
        ]
        question = " ".join(texts)
        is_the_usual_one = question.startswith(("do you have", "have you got")) or any(map(playing_rank, texts))
        if question.endswith("at home"):  # Happy Families needs no telling.
            self._change["open"] = None if self._context.own_deck else True
        elif self._context.own_deck or not is_the_usual_one:
            self._change["question"] = question

    def _answers(self) -> None:
        for found in self._unused("we-answer") if self._context.own_deck or self._change else ():
            end = self._cues.sentence_end(found.end)
            if middle := next((at for at in range(found.end + 1, end - 1) if self._said[at].text == "or"), None):
                end = self._cues.clause_end(middle + 1 + (self._said[middle + 1].text in ("no", "sorry")))
                self._use(found.start, end)
                for key, words in ("yes", self._said[found.end : middle]), ("no", self._said[middle + 1 : end]):
                    self._change[key] = capitalised(as_written(words))

    def _name(self) -> str | None:
        if not (found := next(filter(self._opens_its_clause, self._cues.all("save")), None)):
            return None
        end = self._cues.sentence_end(found.end)
        self._use(found.start, end)
        return as_written(self._said[found.end : end])
