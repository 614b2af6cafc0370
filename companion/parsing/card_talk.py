"""Rewrites talk about a table's own cards as the same talk about playing cards, so that one parser reads both.

"Can you swim?" becomes "do you have any <cards>?", where the last word carries the card. A card that is also a word of
the game, such as "was" or "fish", counts as a card only inside a frame.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from companion.cards.english import BLANK, answers, singular_of, word_list
from companion.cards.lists import LONGEST
from companion.game.deck import Rank
from companion.parsing.card_names import Words, card_names
from companion.parsing.commands import Remark
from companion.parsing.context import Context
from companion.parsing.cues import Cues, Frame, card_phrases
from companion.parsing.grammar import grammar
from companion.parsing.lexicon import CARD, CARDS, lexicon
from companion.parsing.oaths import has_oath
from companion.parsing.words import Word, as_written, texts_of
from companion.vocabulary import NUMBERS, set_word

UNCLEAR: Rank = ""  # The words could mean more than one card.
LONGEST_NAME, LONGEST_NEW = 6, 3  # A known card is named in at most this many words, and a new one in this many.
YES, NO = "yes i do", "no i do not"


class Mention(NamedTuple):
    start: int
    end: int
    rank: Rank


class Rewrite(NamedTuple):
    end: int  # The words up to here are replaced.
    words: list[Word]


def in_usual_words(said: Sequence[Word], context: Context) -> list[Word]:
    return list(CardTalk(said, context).rewritten()) if context.own_deck else list(said)


def correction_in(said: Sequence[Word], context: Context) -> Remark | None:
    """Finds someone putting the open ask right, as in "you mean key, try again". `said` is in the usual words."""
    if not (context.own_deck and context.ask) or any(word.text in ("fish", "ref") for word in said):
        return None
    cues, texts = Cues(said, context), [word.text for word in said]
    named = (word.card for at, word in enumerate(said) if word.card and "not" not in texts[max(0, at - 2) : at])
    others = set(named) - {context.ask.rank}
    if not (cues.first("correction") or (others and cues.first("correction-with-a-card") and texts[0] != "no")):
        return None
    return Remark("correction", rank=min(others) if len(others) == 1 and "or" not in texts else None)


class CardTalk:
    def __init__(self, said: Sequence[Word], context: Context) -> None:
        self._said, self._context, self._deck = said, context, context.deck
        self._cues, self._names = Cues(said, context), card_names(context.deck)
        opening, _, ending = self._deck.question.partition(BLANK)
        self._question, self._ending = _without_an_article(texts_of(opening)), texts_of(ending)
        self._frames = (*self._own_frames(), *card_phrases().frames)

    @cached_property
    def _unbroken(self) -> Cues:
        """An answer is the same with or without the comma after its "yes"."""
        return Cues([word._replace(pause="") for word in self._said], self._context)

    def _own_frames(self) -> Iterator[Frame]:
        """A learner may shorten the table's question, or muddle it: "you like rice?", "there is a bank?"."""
        if not self._question:
            return
        whole = Frame(" ".join(self._question), reads="do you have", determiner="any", teaches=True)
        yield whole
        yield replace(whole, anywhere=" ".join(self._question[:2]), teaches=False)
        if self._question[1:] and self._said[-1].pause == "?" and not self._context.ask:
            verb, subject, *rest = self._question
            yield replace(whole, anywhere="", clause=" ".join([subject, f"[{verb}]", *rest]), teaches=False)

    def rewritten(self) -> Iterator[Word]:
        at = 0
        while at < len(self._said):
            found = self._answer(at) or self._set(at) or self._framed(at) or self._bare(at)
            at, words = found or Rewrite(at + 1, [self._said[at]])
            yield from words

    def _texts(self, start: int, end: int) -> Words:
        return tuple(word.text for word in self._said[start:end])

    def _replacing(self, end: int, text: str, rank: Rank | None = None) -> list[Word]:
        """Makes words that end with the same pause as those that they replace. The last of them is the card, if any."""
        *words, last = (Word(each, each.strip("<>")) for each in text.split())
        return [*words, last._replace(pause=self._said[end - 1].pause, card=rank)]

    # Answers

    def _answer(self, at: int) -> Rewrite | None:
        if not self._cues.begins_a_clause(at):
            return None
        for usual_words, template in card_phrases().means.items():
            if (found := self._cues.template_at(template, at)) and self._cues.ends_a_clause(found.end):
                return Rewrite(found.end, self._replacing(found.end, usual_words))
        for end, meaning in self._own_answers(at):
            if self._cues.ends_a_clause(end) or self._texts(end, end + 1) in (("go",), ("here",), ("sorry",)):
                return Rewrite(end, self._replacing(end, meaning))
        return None

    def _own_answers(self, at: int) -> Iterator[tuple[int, str]]:
        """Yields the end of each answer to the table's own question that could begin here, and its usual words."""
        verbs = self._question[2:]
        yes, no = answers(self._deck)
        for answer, meaning in (no, NO), (yes, YES):  # The no is tried first, because "I can not" begins with "I can".
            whole = texts_of(answer)
            short = whole[whole[:1] in (("yes",), ("no",)) :]
            statement = (*short[: 1 if short[-1:] == ("do",) else None], *verbs)  # "I do" gives "I like".
            for way in filter(None, (whole, short, statement if verbs and short else ())):
                if self._texts(at, end := at + len(way)) == way:
                    mention = self._mention(end, teaches=False)
                    yield from [(self._after(mention.end), meaning)] if mention and self._context.ask else []
                    yield end, meaning
        for cue, meaning in (("keen", YES), ("not-keen", NO)) if self._question and self._context.ask else ():
            if found := self._unbroken.at(cue, at):
                yield found.end, meaning
        if self._question and self._context.ask and self._unbroken.at("long-answer", at):
            end = self._cues.clause_end(at + 2)
            if not {"turn", "turns"}.intersection(self._texts(at, end)):
                yield end, NO if self._said[at].text.startswith("n") else YES

    # Sets

    def _set(self, at: int) -> Rewrite | None:
        """Nobody can hand over a whole set, so in a game of pairs "two cows" lays one, and so does "cow and cow"."""
        size, context = self._context.set_size, self._context
        if context.mode == "setup" or not self._cues.begins_a_clause(at):
            return None
        start = laying.end if (laying := self._cues.at("laying", at)) else at
        if self._texts(start, start + 1) in ((("two",), ("both",)) if size == 2 else ((NUMBERS[size],),)):
            if self._said[start].pause:
                return None
            mention = self._mention(start + 1, teaches=context.missed or context.expects == "count")
        else:
            mention = self._said_twice(start) if size == 2 else None
        if not mention or not self._cues.ends_a_clause(end := self._after(mention.end)):
            return None
        is_new = mention.rank not in self._deck.by_rank and mention.rank != UNCLEAR
        may_be_an_answer = context.ask and context.ask.rank == mention.rank and self._deck.each > size
        if may_be_an_answer or (is_new and not self._said[end - 1].text.endswith("s")):
            return None
        return Rewrite(end, self._replacing(end, f"a {set_word(size)} of {CARDS}", mention.rank))

    def _said_twice(self, at: int) -> Mention | None:
        for length in range(1, LONGEST_NEW + 1):
            said, end = self._texts(at, at + length), at + 2 * length + 1
            if self._texts(at, end) == (*said, "and", *said) and (ranks := self._names.exactly(said)):
                return Mention(at, end, _only(ranks))
        return None

    # Cards

    def _framed(self, at: int) -> Rewrite | None:
        for frame in self._frames:
            templates = [frame.anywhere, frame.clause * self._cues.begins_a_clause(at)]
            for opening in filter(None, (self._cues.template_at(each, at) for each in templates if each)):
                mention = self._mention(opening.end, frame.teaches, in_an_ask=bool(frame.determiner or frame.clause))
                if mention and (rewrite := self._in_frame(frame, at, opening.end, self._or_another(mention))):
                    return rewrite
        return None

    def _or_another(self, mention: Mention) -> Mention:
        """Whoever asks for "a cap or a cat" has not said which."""
        other = self._mention(mention.end + 1, False) if self._texts(mention.end, mention.end + 1) == ("or",) else None
        return Mention(mention.start, other.end, UNCLEAR) if other and other.rank != mention.rank else mention

    def _in_frame(self, frame: Frame, start: int, opened: int, mention: Mention) -> Rewrite | None:
        end = self._after(mention.end)
        if frame.ending:
            if not (ending := self._cues.template_at(frame.ending, end)):
                return None
            end = ending.end
        elif frame.determiner or frame.clause:
            end = self._after_a_gloss(end)
        opening = [Word(each, each) for each in frame.reads.split()] or [*self._said[start:opened]]
        opening[-1] = opening[-1]._replace(pause="")
        lead_in = self._texts(opened, mention.start)
        if not frame.determiner:
            card = CARD if opening[-1].text == "number" else CARDS
        elif {"a", "an"}.intersection(lead_in) and not frame.reads:
            card = f"a {CARD}"
        else:
            card = f"{'your' if 'your' in lead_in and not frame.reads else frame.determiner} {CARDS}"
        return Rewrite(end, [*opening, *self._replacing(end, card, mention.rank)])

    def _after(self, end: int) -> int:
        """Passes over words that add nothing to a card, such as "family", and the ending of the table's question."""
        if not self._cues.ends_a_clause(end) and (noun := self._cues.at("noun-after", end)):
            end = noun.end
        return end + len(self._ending) * (self._texts(end, end + len(self._ending)) == self._ending)

    def _after_a_gloss(self, end: int) -> int:
        """Passes over words that only explain the card, as in "a cap, for your head" and "could, as in I could"."""
        if not self._cues.at("gloss", end) or self._said[end - 1].pause not in ("", ","):
            return end
        stop = self._cues.clause_end(end)
        is_more = any(self._cues.at("more-to-the-move", at) for at in range(end, stop))
        return end if is_more else stop

    def _bare(self, at: int) -> Rewrite | None:
        """Outside a frame, only a card's own names count, and only those that mean nothing else."""
        for end in range(min(at + LONGEST_NAME, self._cues.clause_end(at)), at, -1):
            said = self._texts(at, end)
            if len(ranks := self._names.exactly(said)) == 1 and not self._is_the_games_own(said):
                one = self._texts(at - 1, at) in (("a",), ("an",), ("one",), ("another",))
                end = self._after(end)
                return Rewrite(end, self._replacing(end, CARD if one else CARDS, min(ranks)))
        return None

    def _is_the_games_own(self, said: Words) -> bool:
        slots = lexicon(self._context).slots
        own = all(word in grammar().words or word in word_list("little_words") for word in said)
        return own or any(said in slots[slot] for slot in ("name", "whose", "number"))

    def _mention(self, at: int, teaches: bool, in_an_ask: bool = False) -> Mention | None:
        """Finds the card that follows an opening."""
        starts = list(self._starts(at))
        exact = [
            Mention(start, end, _only(ranks))
            for start in starts
            for end in range(start + 1, min(start + LONGEST_NAME, self._cues.clause_end(start)) + 1)
            if self._is_the_end_of_a_card(end) and (ranks := self._names.exactly(self._texts(start, end)))
        ]
        if not teaches:  # The opening is everyday talk too, so "I want you to read" must not ask for the card "you".
            exact = [
                each for each in exact if self._is_last(each) or not self._is_the_games_own(self._texts(*each[:2]))
            ]
        if exact:
            return max(exact, key=lambda mention: (mention.end, -mention.start))
        if not starts:
            return None
        start = starts[-1]
        end = next(end for end in range(start + 1, len(self._said) + 1) if self._is_the_end_of_a_card(end))
        said = self._texts(start, end)
        if start and self._cues.at("names-a-word", start - 1):
            is_a_thing = len(said) == 1 or said in lexicon(self._context).slots["number"]
        else:
            is_a_thing = self._could_be_a_card(
                said, after_an_article=self._texts(start - 1, start) in (("a",), ("an",))
            )
        ranks = self._names.loosely(said) if is_a_thing else self._homophones(said)
        if in_an_ask:  # Once the sea lions are down, a "lion" is something else.
            ranks = ranks.intersection(self._context.ranks) or (set() if self._deck.open else ranks)
        if ranks:
            return Mention(start, end, _only(ranks))
        if not self._deck.open:
            return self._within(start, end)
        new = self._new_card(start, end) if is_a_thing and teaches else None
        return Mention(start, end, new) if new else None

    def _is_last(self, mention: Mention) -> bool:
        end = self._after(mention.end)
        return self._cues.ends_a_clause(end) or self._cues.at("after-an-ask", end) is not None

    def _starts(self, at: int) -> Iterator[int]:
        """Yields each place where the card's name could begin. A child may pause on the way to it."""
        while at < len(self._said):
            yield at
            lead_in = self._cues.at("lead-in", at) or self._cues.at("names-a-word", at)
            if not lead_in or self._said[lead_in.end - 1].pause in ("?", "!"):
                return
            at = lead_in.end

    def _is_the_end_of_a_card(self, end: int) -> bool:
        if self._cues.ends_a_clause(end) or (self._ending and self._texts(end, end + 1) == self._ending[:1]):
            return True
        in_a_number = self._texts(end - 1, end + 1) in lexicon(self._context).slots["number"]
        in_a_phrase = self._question and self._said[end].text == "the"  # An example is "play the piano".
        return not (in_a_number or in_a_phrase) and bool(
            self._cues.at("after-a-card", end) or self._cues.at("noun-after", end)
        )

    def _could_be_a_card(self, said: Words, after_an_article: bool) -> bool:
        if said in lexicon(self._context).slots["number"]:
            return after_an_article or said[0] not in word_list("not_cards")
        lead_in = len(said) == 1 and said[0] in ("a", "an", "the", "your", "my", "of", "like")
        no_noun = after_an_article and said[0] in word_list("little_words") and len(said[0]) > 1
        return not (lead_in or no_noun or said[-1] in word_list("not_cards") or said[0] in ("not", "no", "to"))

    def _homophones(self, said: Words) -> set[Rank]:
        """A recogniser may write "two" for the card "to"."""
        return self._names.by_the_same_sound(said) if not self._deck.open else set()

    def _within(self, start: int, end: int) -> Mention | None:
        """Finds a card with more words after it, as in "happy faces"."""
        spans = [(first, last) for first in range(start, end) for last in range(first + 1, end + 1)]
        named = [self._texts(*span) for span in spans]
        ranks = {rank for said in named if not self._is_the_games_own(said) for rank in self._names.exactly(said)}
        return Mention(start, end, _only(ranks)) if ranks and end - start <= LONGEST_NEW else None

    def _new_card(self, start: int, end: int) -> Rank | None:
        if self._said[start].text == "more":  # Nobody asks for more of a card before anyone has asked for it.
            return None
        start += len(list(takewhile(word_list("describing").__contains__, self._texts(start, end - 1))))
        words, said, slots = self._said[start:end], self._texts(start, end), lexicon(self._context).slots
        if said in slots["number"]:
            return str(slots["number"][said])
        name, in_a_question = as_written(words).lower(), bool(self._question)
        if len(said) > LONGEST_NEW + in_a_question or len(name) > LONGEST or has_oath(words) or said in slots["name"]:
            return None
        little = len(said) > 1 and word_list("little_words").intersection(said[-1:] if in_a_question else said)
        return None if little or singular_of(said[-1]) in word_list("describing") - {"little", "big"} else name


def _only(ranks: set[Rank]) -> Rank:
    return min(ranks) if len(ranks) == 1 else UNCLEAR


def _without_an_article(opening: Words) -> Words:
    return opening[:-1] if opening[-1:] in (("a",), ("an",), ("any",), ("the",), ("some",)) else opening
