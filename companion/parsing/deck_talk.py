"""Reads what a table says of its deck: that it has one of its own, its cards, its size, its question and its name."""

import string
from collections.abc import Iterator, Sequence
from typing import Any

from companion.cards.changes import FEWEST_KINDS, PLAYING_CARDS, ChooseDeck, DeckChange
from companion.cards.english import BLANK, is_a_noun, playing_rank, word_list
from companion.game.deck import RANKS, Rank
from companion.game.rules import MAX_HAND
from companion.parsing.context import Context
from companion.parsing.cues import Cues, Found
from companion.parsing.grammar import grammar
from companion.parsing.lexicon import lexicon
from companion.parsing.names import namelike
from companion.parsing.oaths import has_oath
from companion.parsing.words import Word, as_written
from companion.vocabulary import NUMBERS, capitalised

LONGEST_ITEM = 4  # A card in a spoken list has at most this many words.
FEWEST_UNANNOUNCED = 5  # A list that nothing introduces must have this many cards.
# Each cue gives this key, if its number is at least this.
COUNTS = (
    ("each", "each", 2),
    ("pairs", "kinds", FEWEST_KINDS),
    ("size", "size", MAX_HAND + 1),
    ("kinds", "kinds", FEWEST_KINDS),
)
Item = Sequence[Word]


def about_the_deck(said: Sequence[Word], context: Context) -> tuple[ChooseDeck | None, list[Word]]:
    """Returns what was said of the deck, if anything, and the words that are about something else."""
    talk = DeckTalk(said, context)
    choice = talk.read()
    return (choice, talk.the_rest()) if choice != ChooseDeck() else (None, list(said))


class DeckTalk:
    def __init__(self, said: Sequence[Word], context: Context) -> None:
        self._said, self._context, self._cues = said, context, Cues(said, context)
        self._used: set[int] = set()  # The words at these places have been understood.
        self._change: dict[str, Any] = {}

    def read(self) -> ChooseDeck:
        save_as, without, as_last_time = self._name(), self._taken_out(), bool(self._take("last-time"))
        self._question()
        self._answers()
        counts = self._counts()
        adding = () if counts else self._added()
        if not (adding or self._range() or self._list() or self._named_deck() or without):
            self._kind_of_deck()
        # Numbers are said of all sorts of things, so they must be all that is said, unless the deck is the subject.
        is_the_subject = self._context.own_deck or self._change
        for found, said in counts:
            self._change |= said if is_the_subject or self._fills_its_clause(found) else {}
        if "size" in self._change:
            self._change.pop("kinds", None)
        return ChooseDeck(DeckChange(**self._change), without, adding, as_last_time, save_as)

    def _opens_its_clause(self, found: Found) -> bool:
        leads = (lead for lead in self._cues.all("lead-up") if lead.end == found.start)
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

    def the_rest(self) -> list[Word]:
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
        themed = filter(self._has_a_theme, self._cues.all("themed-deck"))
        for found in filter(self._fills_its_clause, [*self._cues.all("own-deck"), *themed]):
            self._use(found.start, found.end)
            self._change["open"] = True
        if "open" not in self._change and self._context.own_deck and self._take("playing-cards"):
            self._change["cards"] = PLAYING_CARDS

    def _has_a_theme(self, found: Found) -> bool:
        texts = [self._said[at].text for at in range(found.start, found.end) if not self._cues.at("usual", at)]
        is_about_the_rules = any(self._cues.at("no-theme", at) for at in range(found.start, found.end))
        return not is_about_the_rules and any(text not in grammar().words or text == "picture" for text in texts)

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
            for found in filter(self._opens_its_clause, self._cues.all(cue)):
                # In "the question is, is there", one "is" has been dropped as a stutter.
                soon = range(found.end - 1, min(found.end + 2, len(self._said)))
                start = next((at for at in soon if self._cues.at("question", at)), None)
                if start is None and cue == "we-ask" and self._said[found.end - 1].pause == ",":
                    start = found.end
                if start is not None and start < len(self._said):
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
        if self._context.own_deck or not question.startswith(("do you have", "have you got")):
            self._change["question"] = question

    def _answers(self) -> None:
        for found in self._unused("we-answer") if self._context.own_deck or self._change else ():
            end = self._cues.sentence_end(found.end)
            if middle := next((at for at in range(found.end + 1, end - 1) if self._said[at].text == "or"), None):
                end = self._cues.clause_end(middle + 1 + (self._said[middle + 1].text == "no"))
                self._use(found.start, end)
                for key, words in ("yes", self._said[found.end : middle]), ("no", self._said[middle + 1 : end]):
                    self._change[key] = capitalised(as_written(words))

    def _name(self) -> str | None:
        if not (found := next(filter(self._opens_its_clause, self._cues.all("save")), None)):
            return None
        end = self._cues.sentence_end(found.end)
        self._use(found.start, end)
        return as_written(self._said[found.end : end])

    # The cards

    def _range(self) -> bool:
        """Reads "the numbers one to ten", "letters A to H" and "only aces to tens"."""
        texts, numbers = tuple(word.text for word in self._said), lexicon(self._context).slots["number"]
        if {"numbers", "number", "letters", "cards", "only"}.isdisjoint(texts):
            return False
        for found in self._unused("range"):
            before, after = texts[: found.start], texts[found.end :]
            first, last = (
                numbers.get(before[-2:], numbers.get(before[-1:])),
                numbers.get(after[:2], numbers.get(after[:1])),
            )
            ends = [*before[-1:], *after[:1]]
            if first is not None and last is not None and "only" not in texts and last >= first + FEWEST_KINDS - 1:
                cards = [str(number) for number in range(first, last + 1)]
            elif len(ends) == 2 and "letters" in texts and set(ends) <= set(string.ascii_lowercase):
                cards = [letter.upper() for letter in string.ascii_lowercase if ends[0] <= letter <= ends[1]]
            elif len(ends) == 2 and all(ranks := list(map(playing_rank, ends))) and not ends[1].endswith(("o", "e")):
                cards = list(RANKS[RANKS.index(str(ranks[0])) : RANKS.index(str(ranks[1])) + 1])
            else:
                continue
            if len(cards) > 1 and self._context.mode == "setup":
                self._use(found.start - 1, self._cues.clause_end(found.end))
                self._change["cards"] = tuple(cards)
                return True
        return False

    def _added(self) -> tuple[str, ...]:
        """A list may be cut by a pause, or a card may be remembered afterwards."""
        if not (self._context.own_deck and self._context.deck.cards) or self._change or self._context.mode != "setup":
            return ()
        cue = self._cues.first("also")
        items, end = self._items(start := cue.end if cue else 0)
        fewest = 1 if cue or self._said[0].text == "and" else 2
        if not (
            fewest <= len(items)
            and (cue or len(items) < FEWEST_UNANNOUNCED)
            and self._look_like_cards(items, all_of_them=True)
        ):
            return ()
        self._use(cue.start if cue else start, end)
        return self._names_of(items)

    def _list(self) -> bool:
        announced = [(found, True) for found in self._unused("cards-are")]
        hinted = [(found, False) for found in self._unused("we-have")]
        starts = (at for at in range(len(self._said)) if self._cues.begins_a_clause(at) or at - 1 in self._used)
        unannounced = [(Found(at, at, {}), False) for at in starts]
        lists = [*reversed(announced), *reversed(hinted), *unannounced]
        for found, is_announced in sorted(lists, key=lambda each: len(self._items(each[0].end, not each[1])[0]) < 2):
            items, end = self._items(found.end, needs_commas=not is_announced)
            unfinished = self._cues.at("and-so-on", end) if end < len(self._said) else None
            if self._is_a_list(items, is_announced, found.end > found.start):
                self._use(found.start, unfinished.end if unfinished else end)
                one_theme = len(items) == 1  # In "the cards are dinosaurs", the word is no card.
                if one_theme and self._cues.first("named-deck"):
                    self._used.difference_update(range(found.start, end))
                    return False
                self._change |= {} if one_theme else {"cards": self._names_of(items)}
                self._change |= {"open": True} if unfinished or one_theme else {}
                return True
        return False

    def _is_a_list(self, items: Sequence[Item], announced: bool, hinted: bool) -> bool:
        if not announced:
            expected = self._context.own_deck or self._used
            things = (is_a_noun(item[-1].text) and item[-1].text not in NUMBERS for item in items)
            enough = len(items) >= (FEWEST_KINDS if hinted else FEWEST_UNANNOUNCED)
            return enough and self._look_like_cards(items) and bool(hinted or expected or all(things))
        if len(items) >= FEWEST_KINDS:  # Without commas, "the cards are in the kitchen drawer" would be a list.
            return any(item[-1].pause == "," for item in items) or self._look_like_cards(items, but_for_names=True)
        one_theme = len(items) == 1 and items[0][-1].text.endswith("s")
        return (
            (len(items) > 1 or one_theme)
            and all(is_a_noun(word.text) for item in items for word in item[-1:])
            and self._look_like_cards(items, all_of_them=True)
        )

    def _look_like_cards(self, items: Sequence[Item], all_of_them: bool = False, but_for_names: bool = False) -> bool:
        def is_odd(item: Item) -> bool:
            first, said = item[0], tuple(word.text for word in item)
            if said in lexicon(self._context).slots["number"] or (len(item) == 1 and len(first.written) == 1):
                return all_of_them
            capital = first.written[0].isupper() and not self._begins_a_sentence(first)
            name = capital or first.spelling in grammar().lists.names - {"cat"} or self._is_unusual_among(first, items)
            talk = any(word in word_list("little_words") for word in said) or all(
                word in grammar().words for word in said
            )
            return talk or (name and not but_for_names)

        return sum(map(is_odd, items)) < (1 if all_of_them else len(items) / 4)

    def _is_unusual_among(self, word: Word, items: Sequence[Item]) -> bool:
        """Where nothing has a capital, any rare word could be a name."""
        no_capitals = all(each.written.islower() for each in self._said)
        return (no_capitals or len(items) == 1) and self._is_a_name(word) and not is_a_noun(word.spelling)

    def _begins_a_sentence(self, word: Word) -> bool:
        at = next(at for at, each in enumerate(self._said) if each is word)
        return at == 0 or self._said[at - 1].pause not in ("", ",")

    def _items(self, start: int, needs_commas: bool = True) -> tuple[list[Item], int]:
        """Returns the items of the list that begins here, and where it ends. With no commas, each word is an item."""
        end = min([self._cues.sentence_end(start), *(at for at in self._used if at >= start)])
        stops = (at for at in range(start + 1, end) if self._begins_something_else(at))
        end = next(stops, end)
        commas = any(word.pause == "," for word in self._said[start : end - 1])
        items: list[list[Word]] = [[]]
        for at in range(start, end):
            word = self._said[at]
            alone = bool(word.pause) and not items[-1]  # "And" and "the" are cards if they stand between two commas.
            if not (has_oath([word]) or word.text == "and") or (alone and word.text == "and"):
                items[-1] += [word] if items[-1] or alone or word.text not in ("a", "an", "the", "then", "oh") else []
            in_one_name = at + 1 < end and (
                self._said[at + 1].joint == "-" or self._said[at + 1].written is word.written
            )
            if word.pause or word.text == "and" or not (commas or needs_commas or in_one_name):
                items.append([])
        found = _without_slips([item for item in items if item])
        return (found, end) if all(len(item) <= LONGEST_ITEM for item in found) else ([], start)

    def _begins_something_else(self, at: int) -> bool:
        if self._cues.at("and-so-on", at) and self._said[at].text not in ("more", "others"):
            return True
        follows_a_break = self._said[at - 1].pause or self._said[at - 1].text == "and" or self._said[at].text == "we"
        return bool(follows_a_break and self._cues.at("another-clause", at))

    def _names_of(self, items: Sequence[Item]) -> tuple[str, ...]:
        said, numbers = [tuple(word.text for word in item) for item in items], lexicon(self._context).slots["number"]
        if all(each in numbers for each in said):
            return tuple(str(numbers[each]) for each in said)
        if all(ranks := [playing_rank(" ".join(each)) for each in said]):
            return tuple(filter(None, ranks))
        names = [as_written(item) for item in items]
        lower_first = self._begins_a_sentence(items[0][0]) and not names[-1][0].isupper()
        return (names[0].lower() if lower_first else names[0], *names[1:])


def _without_slips(items: Sequence[Item]) -> list[Item]:
    """In "rabbit, no sorry, not rabbit, deer", the rabbit is taken back."""
    texts = [tuple(word.text for word in item) for item in items]
    apologies = {said for said in texts if said[-1] == "sorry" or said == ("i", "mean")}
    denied = {each for said in texts if said[0] == "not" and said[1:] in texts for each in (said, said[1:])}
    return [item for item, said in zip(items, texts, strict=True) if said not in apologies | denied]
