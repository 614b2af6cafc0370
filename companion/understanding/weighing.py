"""Ranks an utterance's meanings by recogniser score, similarity of sound and game prior, and decides whether to act."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from msgspec import Struct

from companion.cards.changes import ChooseDeck
from companion.config_files import read_config
from companion.engines.protocol import Hearing
from companion.game.moves import Ask, Book, Give, GoFish, Lucky, Out, PondMove
from companion.parsing.commands import Act, Names, Reply, Request
from companion.parsing.context import Context
from companion.parsing.parser import Meaning, parse
from companion.parsing.words import words
from companion.understanding.candidates import alike, mentions_cards, sentences, shortlist
from companion.understanding.meaning import Understood
from companion.understanding.overheard import overheard

# A move of more than LONGEST_CALL words, or chatter of more than LONGEST_GARBLED words, is taken as transcribed.
LONGEST_CALL, LONGEST_GARBLED = 16, 6
SHORTLIST = 3
KEPT, KEPT_WITHIN = 4, 6.0  # At most KEPT meanings are passed on, each within KEPT_WITHIN nats of the best.
Costs = dict[tuple[Act, ...], float]  # Costs map each meaning to its cost in nats. The empty tuple of acts is chatter.
UNUSUAL = 1.0
OUT_OF_PLACE = 2.0
RARE = 3.5  # Repairs and requests are rare, so they must be heard clearly.


class Thresholds(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """One engine's costs and margins, in nats. They are fitted by python -m training.thresholds."""

    sure: float  # A transcript of a move is accepted without scoring alternatives if its log-likelihood is above this.
    sure_of_talk: float  # This is the same threshold for a transcript that is not a move.
    trust: float  # The engine's scores are multiplied by this factor to give nats.
    sound: float  # A candidate that sounds nothing like the transcript pays this cost, and a closer one pays a part.
    chatter: float  # A candidate that is chatter pays this cost.
    card_talk: float  # Chatter pays this extra cost if it has a plural rank such as "sevens" in it.
    stray_word: float  # A move pays this cost if any of its words matched no phrase.
    unheard: float  # This is the cost of the utterance being chatter that none of the candidates spells out.
    per_word: float  # That cost grows by this much for each word of the transcript.
    margin: float  # A move is acted on only if it leads chatter by this margin.
    move_margin: float  # The move must also lead every other move by this margin.
    doubt: float  # If chatter leads a move by less than this margin, the referee may ask about the move.


@cache
def thresholds() -> dict[str, Thresholds]:
    return read_config("thresholds.toml", dict[str, Thresholds])


class Candidate(NamedTuple):
    """One candidate wording of an utterance, with the terms of its cost."""

    acts: tuple[Act, ...]
    score: float
    unlike: float  # This is how different the wording sounds from the transcript, from 0 to 1.
    surprise: float
    stray_word: bool
    card_talk: bool
    stray_answer: bool

    def cost(self, limits: Thresholds) -> float:
        if self.acts:
            penalty = limits.sound * self.unlike + limits.stray_word * self.stray_word + self.surprise
        else:
            penalty = 0 if self.stray_answer else limits.chatter + limits.card_talk * self.card_talk
        return penalty - limits.trust * self.score


class Evidence:
    """An engine's transcript and its parse. Alternative wordings are scored only if the transcript is in doubt."""

    def __init__(self, hearing: Hearing, context: Context) -> None:
        self._hearing, self._confidence, self._context = hearing, hearing.confidence, context
        self.text = " ".join(sentences(hearing.transcript))
        self.literal, self._words = overheard(self.text, context), len(words(self.text))

    def plain(self, limits: Thresholds) -> bool:
        # New names and lists of cards are taken as transcribed, because no list of phrasings can contain them.
        naming = any(isinstance(act, Names) for act in self.literal.acts) and not self._context.names
        naming |= any(isinstance(act, ChooseDeck) for act in self.literal.acts)
        sure, longest = (limits.sure, LONGEST_CALL) if self.literal.acts else (limits.sure_of_talk, LONGEST_GARBLED)
        if naming or not 0 < self._words <= LONGEST_CALL:
            return True
        if _names_a_new_card(self.literal.acts, self._context):  # It may be a known card that was misheard.
            return False
        return self._confidence is not None and (self._confidence > sure or self._words > longest)

    def forget_the_sound(self) -> None:
        """Free the engine's megabytes. Costs can still be worked out, if they have been once."""
        del self._hearing

    @cached_property
    def _candidates(self) -> list[Candidate]:
        context, heard = self._context, [self.text, *self._hearing.alternatives]
        # Two spellings of a new card are one meaning, and must not cast doubt on each other.
        new = [text for text in heard if _names_a_new_card(parse(text, context).acts, context)]
        heard = [text for text in heard if text not in new[1:] or text == self.text]
        meant = {parse(text, context).acts for text in heard}
        usual = [text for text in shortlist(heard, context, SHORTLIST) if parse(text, context).acts not in meant]
        texts = [*heard, *usual]
        return list(map(self._candidate, texts, self._hearing.score(texts)))

    def _candidate(self, text: str, score: float) -> Candidate:
        parsed, context = overheard(text, self._context), self._context
        unlike, unexpected = 1 - alike(text, self.text), surprise(parsed.acts, context)
        if text == self.text and parsed.addressed and Request.UNCLEAR not in parsed.acts:
            unexpected = 0.0  # A request is no surprise after "Ref".
        return Candidate(
            parsed.acts, score, unlike, unexpected, bool(parsed.unknown), mentions_cards(text, context), parsed.stray
        )

    def costs(self, limits: Thresholds) -> Costs:
        costs: Costs = {(): limits.unheard + limits.per_word * self._words}
        for candidate in self._candidates:
            cost = candidate.cost(limits)
            costs[candidate.acts] = min(cost, costs.get(candidate.acts, cost))
        return costs


def _names_a_new_card(acts: Sequence[Act], context: Context) -> bool:
    ranks = (act.rank for act in acts if isinstance(act, Ask | Book) and act.rank)
    return context.deck.open and any(rank not in context.deck.by_rank for rank in ranks)


def understand(evidence: Evidence, limits: Thresholds) -> Understood:
    literal = evidence.literal
    as_written = Understood(evidence.text, literal.meanings, "ignore", addressed=literal.addressed)
    as_written = replace(as_written, verdict="act") if literal.acts else as_written
    if evidence.plain(limits):
        return as_written
    meanings = _ranked(evidence.costs(limits))
    if meanings[0].acts:
        clear = all(cost >= (limits.move_margin if acts else limits.margin) for acts, cost in meanings[1:])
        return replace(as_written, meanings=meanings, verdict="act" if clear else "ask")
    # A remark or an answer with no ask open is passed on as transcribed, because the deduction uses it as evidence.
    if not literal.acts and (literal.stray or literal.meanings[0].acts):
        return as_written
    doubtful = any(cost < limits.doubt for _, cost in meanings[1:])
    return replace(as_written, meanings=meanings, verdict="ask" if doubtful else "ignore")


def _ranked(costs: Costs) -> tuple[Meaning, ...]:
    least = min(costs.values())
    ranked = sorted((Meaning(acts, cost - least) for acts, cost in costs.items()), key=lambda meaning: meaning.cost)
    return tuple(meaning for meaning in ranked[:KEPT] if meaning.cost <= KEPT_WITHIN)


def surprise(acts: Sequence[Act], context: Context) -> float:
    total, asked = 0.0, context.ask is not None
    for act in acts:
        total += _surprise(act, asked, context)
        asked = isinstance(act, Ask) or (asked and not isinstance(act, Give | GoFish))
    return total


def _surprise(act: Act, asked: bool, context: Context) -> float:
    match act:
        case Ask(player, rank):
            to_self = player is not None and player == context.turn and not (asked or context.fishing)
            is_new = _names_a_new_card([act], context)
            return OUT_OF_PLACE * (asked + to_self) + (
                UNUSUAL if is_new else OUT_OF_PLACE * (rank not in context.ranks)
            )
        case Give(int()) if context.uncounted:
            return 0.0
        case Give() | GoFish():
            return 0.0 if asked else OUT_OF_PLACE
        case Lucky():
            return 0.0 if context.fishing else UNUSUAL
        case Book(player, rank):
            # A rank that is out of play costs nothing, because players still call a set that was scored unprompted.
            return UNUSUAL * (asked + (player is not None) + (rank is None))
        case Out():
            return OUT_OF_PLACE
    return 0.0 if isinstance(act, Reply | PondMove) or context.mode == "setup" else RARE
