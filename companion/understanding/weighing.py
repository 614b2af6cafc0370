"""Ranks the meanings of an utterance by the recogniser's scores, by sound and by the game, and decides."""

from functools import cache, cached_property
from typing import NamedTuple

from msgspec import Struct

from companion.config_files import read_config
from companion.engines.protocol import Hearing
from companion.parsing.commands import Act, Names
from companion.parsing.context import Context
from companion.parsing.parser import Meaning, parse
from companion.parsing.words import words
from companion.understanding.candidates import alike, mentions_cards, sentences, shortlist
from companion.understanding.meaning import Understood
from companion.understanding.priors import surprise

LONGEST_CALL, LONGEST_GARBLED = 16, 6  # words; a longer move, or longer talk, is taken as it was transcribed
SHORTLIST = 3
KEPT, KEPT_WITHIN = 4, 6.0  # how many meanings are passed on, and how far behind the best
Costs = dict[tuple[Act, ...], float]  # of each meaning; no acts is chatter


class Thresholds(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """In nats. Fitted for each engine by python -m training.thresholds."""

    sure: float  # a transcript that the engine scores above this is not questioned, if it is a move
    sure_of_talk: float  # and if it is not
    trust: float  # nats for each unit of the engine's scores
    sound: float  # the cost of sounding nothing like the transcript
    chatter: float  # the cost of being idle talk
    card_talk: float  # on top, when it has a word like "sevens" in it
    stray_word: float  # the cost of leaving a word unexplained
    unheard: float  # the cost of its being chatter that was not transcribed
    per_word: float  # on top, for each word of the transcript
    margin: float  # the lead over chatter that a move needs to be acted on
    move_margin: float  # and over other moves
    doubt: float  # a move that trails by less is asked about


@cache
def thresholds() -> dict[str, Thresholds]:
    return read_config("thresholds.toml", dict[str, Thresholds])


class Candidate(NamedTuple):
    """Something that may have been said."""

    acts: tuple[Act, ...]
    score: float
    unlike: float  # the transcript, from 0 to 1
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
    """What an engine made of an utterance. Its rivals are scored only if that is not plain."""

    def __init__(self, hearing: Hearing, context: Context) -> None:
        self._hearing, self._context = hearing, context
        self.text = " ".join(sentences(hearing.transcript))
        self.literal, self._words = parse(self.text, context), len(words(self.text))

    def plain(self, limits: Thresholds) -> bool:
        confidence = self._hearing.confidence
        # No list of phrasings can help with new names.
        naming = any(isinstance(act, Names) for act in self.literal.acts) and not self._context.names
        sure, longest = (limits.sure, LONGEST_CALL) if self.literal.acts else (limits.sure_of_talk, LONGEST_GARBLED)
        if naming or not 0 < self._words <= LONGEST_CALL:
            return True
        return confidence is not None and (confidence > sure or self._words > longest)

    @cached_property
    def _candidates(self) -> list[Candidate]:
        context, heard = self._context, [self.text, *self._hearing.alternatives]
        meant = {parse(text, context).acts for text in heard}
        usual = [text for text in shortlist(heard, context, SHORTLIST) if parse(text, context).acts not in meant]
        texts = [*heard, *usual]
        return list(map(self._candidate, texts, self._hearing.score(texts)))

    def _candidate(self, text: str, score: float) -> Candidate:
        parsed, context = parse(text, self._context), self._context
        unlike, unexpected = 1 - alike(text, self.text), surprise(parsed.acts, context)
        return Candidate(
            parsed.acts, score, unlike, unexpected, bool(parsed.unknown), mentions_cards(text, context), parsed.stray
        )

    def costs(self, limits: Thresholds) -> Costs:
        costs: Costs = {(): limits.unheard + limits.per_word * self._words}
        for candidate in self._candidates:
            cost = candidate.cost(limits)
            costs[candidate.acts] = min(cost, costs.get(candidate.acts, cost))
        return costs


def understand(evidence: Evidence, limits: Thresholds) -> Understood:
    text, literal = evidence.text, evidence.literal
    as_written = Understood(text, literal.meanings, "act" if literal.acts else "ignore")
    if evidence.plain(limits):
        return as_written
    meanings = _ranked(evidence.costs(limits))
    if meanings[0].acts:
        clear = all(cost >= (limits.move_margin if acts else limits.margin) for acts, cost in meanings[1:])
        return Understood(text, meanings, "act" if clear else "ask")
    if not literal.acts and (literal.stray or literal.meanings[0].acts):  # as it was written, it is evidence
        return as_written
    return Understood(text, meanings, "ask" if any(cost < limits.doubt for _, cost in meanings[1:]) else "ignore")


def _ranked(costs: Costs) -> tuple[Meaning, ...]:
    least = min(costs.values())
    ranked = sorted((Meaning(acts, cost - least) for acts, cost in costs.items()), key=lambda meaning: meaning.cost)
    return tuple(meaning for meaning in ranked[:KEPT] if meaning.cost <= KEPT_WITHIN)
