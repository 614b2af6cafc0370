"""Ranks the meanings of an utterance by sound, by the recogniser's scores and by the game, and decides."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.engines.protocol import Hearing
from companion.game.moves import Ask, Book
from companion.language.commands import Act
from companion.language.context import Context
from companion.language.parser import parse
from companion.language.words import words
from companion.understanding.candidates import alike, mentions_cards, sentences, shortlist, with_other_ranks
from companion.understanding.meaning import Meaning, Understood, understand_text
from companion.understanding.priors import surprise

LONGEST_CALL = 16  # words; anything longer is taken as it was transcribed
KEPT, KEPT_WITHIN = 4, 6.0  # how many meanings are passed on, and how far behind the best


@dataclass(frozen=True)
class Thresholds:
    """In nats, on one engine's scale."""

    sure: float  # a transcript this confident, that is a move word for word, is not questioned
    sound: float  # the cost of sounding nothing like the transcript
    chatter: float  # the cost of a transcript being idle talk, when it sounds like a move
    card_talk: float  # on top, when it has a word like "sevens" in it
    stray_word: float  # the cost of each word that a move leaves unexplained
    unheard: float  # no phrasing scoring below this is believed
    margin: float  # by which a move must lead to be acted on
    doubt: float  # within which a move must trail to be asked about
    shortlist: int = 5


THRESHOLDS = {
    "whisper": Thresholds(sure=-0.9, sound=10.0, chatter=12.0, card_talk=3.0, stray_word=5.5, unheard=-30.0, margin=0.5, doubt=2.0),
    # Chosen by reasoning, not measurement: mostly by sound, since Vosk's scores say little about chatter.
    "vosk": Thresholds(sure=0.0, sound=30.0, chatter=9.0, card_talk=3.0, stray_word=3.0, unheard=-1e9, margin=1.0, doubt=3.0),
}


def weigh(hearing: Hearing, context: Context, limits: Thresholds) -> Understood:
    text = " ".join(sentences(hearing.guesses[0]))
    literal, as_written = parse(text, context), understand_text(text, context)
    confident = hearing.confidence is not None and hearing.confidence > limits.sure
    whole = bool(literal.acts or literal.stray) and not literal.unknown
    if not text or (confident and whole) or len(words(text)) > LONGEST_CALL or (literal.acts and context.mode == "setup"):
        return as_written
    rivals = [rival for rival in shortlist([text, *hearing.guesses[1:]], context, limits.shortlist) if rival != text]
    if not rivals:
        return as_written

    def costs_of(texts: Sequence[str], scores: Sequence[float]) -> dict[str, float]:
        return {each: _cost(each, score, text, context, limits) for each, score in zip(texts, scores, strict=True)}

    costs = costs_of([text, *rivals], hearing.score([text, *rivals]))
    best = min(costs, key=costs.__getitem__)
    if best != text and any(isinstance(act, Ask | Book) for act in parse(best, context).acts):
        # The transcript was wrong, so its sound is a poor guide to the rank: let the engine try them all.
        others = [other for other in with_other_ranks(best, context) if other not in costs]
        reference, *scores = hearing.score([best, *others])
        shift = costs[best] - _cost(best, reference, text, context, limits)
        costs |= {other: cost + shift for other, cost in costs_of(others, scores).items()}
    return _decide(text, costs, context, limits, as_written)


def _cost(phrasing: str, score: float, transcript: str, context: Context, limits: Thresholds) -> float:
    parsed = parse(phrasing, context)
    if not parsed.acts:
        return -score + (0 if parsed.stray else limits.chatter + limits.card_talk * mentions_cards(phrasing))
    unlike = 1 - alike(phrasing, transcript)
    return -score + limits.sound * unlike + limits.stray_word * min(1, parsed.unknown) + surprise(parsed.acts, context)


def _decide(text: str, costs: dict[str, float], context: Context, limits: Thresholds, as_written: Understood) -> Understood:
    by_meaning: dict[tuple[Act, ...], float] = {(): -limits.unheard}
    for phrasing, cost in costs.items():
        acts = parse(phrasing, context).acts
        by_meaning[acts] = min(cost, by_meaning.get(acts, cost))
    least = min(by_meaning.values())
    ranked = sorted((Meaning(acts, cost - least) for acts, cost in by_meaning.items()), key=lambda each: each.cost)
    meanings = tuple(meaning for meaning in ranked[:KEPT] if meaning.cost <= KEPT_WITHIN)
    lead = meanings[1].cost if len(meanings) > 1 else KEPT_WITHIN
    if meanings[0].acts:
        return Understood(text, meanings, "act" if lead >= limits.margin else "ask")
    if len(meanings) == 1 and not as_written.acts:
        return as_written
    return Understood(text, meanings, "ask" if lead < limits.doubt else "ignore")
