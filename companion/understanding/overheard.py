"""Parses what a microphone heard. Unlike a typed line, that may be two people at once, or the television."""

from dataclasses import replace

from companion.game.moves import Give, GoFish, Move
from companion.parsing.commands import Act
from companion.parsing.context import Context
from companion.parsing.parser import Meaning, Parsed, parse
from companion.understanding.candidates import sentences

PER_ODD_WORD = 0.75  # An answer must lead chatter by this many nats for each of its words that is in no phrase.


def overheard(text: str, context: Context) -> Parsed:
    parsed, last = parse(text, context), "".join(sentences(text)[-1:])
    # Someone's talk may have run straight on into another's call.
    if not parsed.acts and context.mode == "go-fish" and any(isinstance(act, Move) for act in _plainly(last, context)):
        return parse(last, context)
    is_an_answer = parsed.acts and all(isinstance(act, Give | GoFish) for act in parsed.acts)
    if is_an_answer and _plainly(last.rpartition(", ")[2], context) != parsed.acts:
        return _doubted(parsed)
    return parsed


def _plainly(text: str, context: Context) -> tuple[Act, ...]:
    """Return the acts of a text of several words that are all in usual phrases, and none for any other text."""
    parsed = parse(text, context)
    return parsed.acts if " " in text and not parsed.unknown else ()


def _doubted(answer: Parsed) -> Parsed:
    """Doubt an answer for each unusual word, because about one sentence in seventy could pass for one.

    An answer that is missed does little harm, since the next ask shows how it went.
    """
    costs = {acts: cost + PER_ODD_WORD * answer.unknown * bool(acts) for acts, cost in answer.meanings}
    ranked = sorted(costs, key=costs.__getitem__)
    return replace(answer, meanings=tuple(Meaning(acts, costs[acts] - costs[ranked[0]]) for acts in ranked))
