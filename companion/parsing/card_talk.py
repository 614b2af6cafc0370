"""Rewrites talk about a table's own cards as the same talk about playing cards, so that one parser reads both.

"Can you swim?" becomes "do you have any <cards>?", where the last word carries the card. A card that is also a word of
the game, such as "was" or "fish", counts as a card only inside a frame.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from companion.cards.english import BLANK, answers
from companion.game.deck import Rank
from companion.parsing.card_names import Words
from companion.parsing.commands import Remark
from companion.parsing.context import Context
from companion.parsing.cues import Cues, Frame, card_phrases
from companion.parsing.lexicon import CARD, CARDS
from companion.parsing.mentions import UNCLEAR, Mention, Mentions
from companion.parsing.words import Word, texts_of
from companion.vocabulary import NUMBERS, set_word

YES, NO = "yes i do", "no i do not"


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
        self._cues = Cues(said, context)
        self._mentions = Mentions(self._cues, context)
        self._question = _without_an_article(texts_of(self._deck.question.partition(BLANK)[0]))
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
            if self._cues.ends_a_clause(end) or self._cues.texts(end, end + 1) in (("go",), ("here",), ("sorry",)):
                return Rewrite(end, self._replacing(end, meaning))
        return None

    def _own_answers(self, at: int) -> Iterator[tuple[int, str]]:
        """Yields the end of each answer to the table's own question that could begin here, and its usual words."""
        verbs = self._question[2:]
        yes, no = answers(self._deck)
        for answer, meaning in (no, NO), (yes, YES):  # The no is tried first, because "I can not" begins with "I can".
            whole = texts_of(answer)
            short = whole[whole[:1] in (("yes",), ("no",), ("sorry",)) :]
            statement = (*short[: 1 if short[-1:] == ("do",) else None], *verbs)  # "I do" gives "I like".
            for way in filter(None, (whole, short, statement if verbs and short else ())):
                if self._cues.texts(at, end := at + len(way)) == way:
                    mention = self._mentions.following(end)
                    yield from [(mention.end, meaning)] if mention and self._context.ask else []
                    yield end, meaning
        for cue, meaning in (("keen", YES), ("not-keen", NO)) if self._question and self._context.ask else ():
            if found := self._unbroken.at(cue, at):
                yield found.end, meaning
        if self._question and self._context.ask and self._unbroken.at("long-answer", at):
            end = self._cues.clause_end(at + 2)
            if not {"turn", "turns"}.intersection(self._cues.texts(at, end)):
                yield end, NO if self._said[at].text.startswith("n") else YES

    # Sets

    def _set(self, at: int) -> Rewrite | None:
        """Nobody can hand over a whole set, so in a game of pairs "two cows" lays one, and so does "cow and cow"."""
        size, context = self._context.set_size, self._context
        if context.mode == "setup" or not self._cues.begins_a_clause(at):
            return None
        start = laying.end if (laying := self._cues.at("laying", at)) else at
        if self._cues.texts(start, start + 1) in ((("two",), ("both",)) if size == 2 else ((NUMBERS[size],),)):
            if self._said[start].pause:
                return None
            mention = self._mentions.following(start + 1, teaches=context.missed or context.expects == "count")
        else:
            mention = self._mentions.said_twice(start) if size == 2 else None
        if not mention or not self._cues.ends_a_clause(end := mention.end):
            return None
        is_new = mention.rank not in self._deck.by_rank and mention.rank != UNCLEAR
        may_be_an_answer = context.ask and context.ask.rank == mention.rank and self._deck.each > size
        if may_be_an_answer or (is_new and not self._said[end - 1].text.endswith("s")):
            return None
        return Rewrite(end, self._replacing(end, f"a {set_word(size)} of {CARDS}", mention.rank))

    # Cards

    def _framed(self, at: int) -> Rewrite | None:
        for frame in self._frames:
            templates = [frame.anywhere, frame.clause * self._cues.begins_a_clause(at)]
            for opening in filter(None, (self._cues.template_at(each, at) for each in templates if each)):
                mention = self._mentions.following(opening.end, frame.teaches, frame.is_an_ask)
                if mention and (rewrite := self._in_frame(frame, at, opening.end, mention)):
                    return rewrite
        return None

    def _in_frame(self, frame: Frame, start: int, opened: int, mention: Mention) -> Rewrite | None:
        end = mention.end
        if frame.ending:
            if not (ending := self._cues.template_at(frame.ending, end)):
                return None
            end = ending.end
        elif frame.is_an_ask:
            end = self._after_a_gloss(end)
        opening = [Word(each, each) for each in frame.reads.split()] or [*self._said[start:opened]]
        opening[-1] = opening[-1]._replace(pause="")
        lead_in = self._cues.texts(opened, mention.start)
        if not frame.determiner:
            card = CARD if opening[-1].text == "number" else CARDS
        elif {"a", "an"}.intersection(lead_in) and not frame.reads:
            card = f"a {CARD}"
        else:
            card = f"{'your' if 'your' in lead_in and not frame.reads else frame.determiner} {CARDS}"
        return Rewrite(end, [*opening, *self._replacing(end, card, mention.rank)])

    def _after_a_gloss(self, end: int) -> int:
        """Passes over words that only explain the card, as in "a cap, for your head" and "could, as in I could"."""
        if not self._cues.at("gloss", end) or self._said[end - 1].pause not in ("", ","):
            return end
        stop = self._cues.clause_end(end)
        return next((at for at in range(end, stop) if self._cues.at("more-to-the-move", at)), stop)

    def _bare(self, at: int) -> Rewrite | None:
        if not (mention := self._mentions.bare(at)):
            return None
        one = self._cues.texts(at - 1, at) in (("a",), ("an",), ("one",), ("another",))
        return Rewrite(mention.end, self._replacing(mention.end, CARD if one else CARDS, mention.rank))


def _without_an_article(opening: Words) -> Words:
    return opening[:-1] if opening[-1:] in (("a",), ("an",), ("any",), ("the",), ("some",)) else opening
