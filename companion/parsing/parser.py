"""Parses the text of an utterance into scored meanings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from companion.game.moves import Ask, Book, Give, GoFish, Tally
from companion.game.repairs import Edit
from companion.game.table import Asked
from companion.parsing.classifier import classifier
from companion.parsing.commands import Act, OfTheSpeaker, Remark, Reply, Request
from companion.parsing.context import Context
from companion.parsing.features import Features
from companion.parsing.grammar import Placement
from companion.parsing.introductions import read_setup
from companion.parsing.kinds import KINDS, PHRASES, acts_of
from companion.parsing.lexicon import lexicon
from companion.parsing.parts import ANSWERS, GLUE, parts
from companion.parsing.replies import reply_in
from companion.parsing.segments import Segment, cover, words_in
from companion.parsing.several import for_each_player

MAX_WORDS = 80  # A longer utterance is chatter, since no move needs this many words, even with asides.
KEPT_WITHIN = 3.0  # Meanings that trail the likeliest by more than this many nats are dropped.
# These bonuses, in nats, go to a call and to an answer that are said in their usual words.
USUAL_CALL, USUAL_ANSWER = 5.0, 1.5
STRAY = 0.5  # It costs this many nats to treat a bare "yes" as the answer to an ask that the referee missed.


class Meaning(NamedTuple):
    acts: tuple[Act, ...]  # A meaning with no acts is chatter.
    cost: float = 0.0  # The cost is the negative log-odds against the likeliest meaning, in nats.


@dataclass(frozen=True)
class Parsed:
    meanings: tuple[Meaning, ...] = (Meaning(()),)  # The likeliest meaning comes first.
    unknown: int = 0  # This many words matched no phrase.

    @property
    def acts(self) -> tuple[Act, ...]:
        """The acts of the likeliest meaning, leaving out remarks, which ask nothing of the referee."""
        return tuple(act for act in self.meanings[0].acts if not isinstance(act, Remark))

    @property
    def stray(self) -> bool:
        """Whether the utterance is an answer with no ask open, which is chatter unless an ask was missed."""
        return not self.acts and self.meanings[-1].cost == STRAY


@lru_cache(maxsize=2048)
def parse(text: str, context: Context) -> Parsed:
    said = lexicon(context).read(text)
    if not said or len(said) > MAX_WORDS:
        return Parsed(unknown=len(said))
    segments = cover(said, context)
    unknown = sum(segment.phrase is None for segment in segments)
    if reply := reply_in(segments, context):
        return Parsed((Meaning((reply,)),))
    if context.mode == "setup":
        as_play = parse(text, replace(context, mode="go-fish", expects=None)).acts
        return Parsed((Meaning(read_setup(segments, context, as_play)),), unknown)
    earlier: tuple[Act, ...] = ()
    *most, last = parts(segments)
    for part in most:
        acts = _meanings(part, context)[0].acts
        earlier, context = (*earlier, *acts), _after(acts, context)
    return Parsed(tuple(Meaning((*earlier, *acts), cost) for acts, cost in _meanings(last, context)), unknown)


def _after(acts: Sequence[Act], context: Context) -> Context:
    match acts:
        case [Ask(player, rank)]:
            return replace(context, ask=Asked(context.turn or 0, player, rank))
        case [Give() | GoFish() as answer]:
            missed = isinstance(answer, GoFish)
            return replace(context, ask=None, fishing=context.ask if missed else None, missed=missed)
    return context


def _meanings(part: Sequence[Segment], context: Context) -> list[Meaning]:
    whole = all(segment.phrase for segment in part)
    addressed = "ref" in (part[0].intent, part[-1].intent)
    said = [segment for segment in part if segment.intent not in {*GLUE, "yes", "no"} and segment.phrase]
    if acts := _said_outright(said, part) if whole or addressed else ():
        return [Meaning(_for_everyone(acts, part, context))]
    favoured = _word_for_word(part, said, context) if whole else {}
    if context.set_size > 2 and said and all(segment.intent == "give" for segment in said):
        favoured["book"] = -USUAL_CALL  # "I've got two kings" lays a set only in a game of pairs.
    meanings = _classified(part, context, favoured)
    if not meanings[0].acts and whole and context.mode == "go-fish" and not context.ask:
        meanings = _answer_to_no_ask(part, said, context) or meanings
    if not meanings[0].acts and part[0].intent == "ref":
        return [Meaning((Request.UNCLEAR,))]
    match meanings[0].acts:
        case [Give() | GoFish() as answer] if not context.ask and isinstance(answer, Give) == context.missed:
            # "Oh wait, no, go fish" corrects the previous answer.
            if any(segment.intent == "correction" for segment in part):
                return [Meaning((Edit(answer=answer),))]
    return meanings


def _said_outright(said: Sequence[Segment], part: Sequence[Segment]) -> tuple[Act, ...]:
    """Return the act of a command or a repair that matches the phrase table word for word, or no acts."""
    addressed = any(segment.intent == "ref" for segment in part)
    phrase = said[0].phrase if len(said) == 1 else None
    loose = [segment for segment in part if segment.intent in ("", "rank", "number", "player")]
    if not phrase or phrase.intent not in PHRASES or (phrase.needs_ref and not addressed) or (loose and not addressed):
        return ()
    if "not" in (word.text for word in words_in(loose)):
        return ()
    if phrase.intent == "lucky" and (said[0].placement is not Placement.ANYWHERE or said[0].get("rank")):
        return ()  # Whether the draw was lucky depends on which rank was asked for, so the classifier decides.
    return (PHRASES[phrase.intent](**said[0].fields),)


def _word_for_word(part: Sequence[Segment], said: Sequence[Segment], context: Context) -> dict[str, float]:
    """Return a bonus in nats for the kind of move, if any, whose usual wording the utterance matches."""
    match said:
        case [call] if call.placement is Placement.ANYWHERE and call.intent in ("ask", "book"):
            return {call.intent: USUAL_CALL}
        case [late] if late.intent == "give" and context.fishing and late.get("rank") == context.fishing.rank:
            return {"give": USUAL_CALL} if context.ask else {}
        case [held] if held.intent == "give" and held.get("rank") and held.get("count") == 2 and context.missed:
            return {"book": USUAL_CALL}  # Just after a draw, "I've got two kings" lays a pair.
    answers = [segment for segment in part if segment.intent in (*ANSWERS, "number")]
    kinds = {"go_fish" if answer.intent in ("no", "go-fish") else "give" for answer in answers}
    fitting = context.ask and all(answer.get("rank") in (None, context.ask.rank) for answer in answers)
    return {kinds.pop(): USUAL_ANSWER} if fitting and len(kinds) == 1 and len(answers) < 3 else {}


def _answer_to_no_ask(part: Sequence[Segment], said: Sequence[Segment], context: Context) -> list[Meaning]:
    """Return the meanings of an answer that comes with no ask open. An unmistakable answer implies a missed ask."""
    if not any(segment.intent in (*ANSWERS, "number") for segment in part) or part[-1].pause == "?":
        return []
    asked = replace(context, ask=Asked(0, None, None))
    acts = _classified(part, asked, _word_for_word(part, said, asked))[0].acts
    if not (acts and isinstance(acts[0], Give | GoFish)):
        return []
    firm = any(each.phrase and not each.phrase.weak and each.get("rank") is None for each in said)
    # In "Yes. Two.", the number completes the hand-over that was just heard.
    firm |= context.uncounted and isinstance(acts[0], Give) and acts[0].count is not None
    return [Meaning(acts)] if firm else [Meaning(()), Meaning(acts, STRAY)]


def _classified(part: Sequence[Segment], context: Context, favoured: dict[str, float]) -> list[Meaning]:
    features, found = Features(part, context), dict[tuple[Act, ...], float]()
    for kind, cost in sorted(classifier().costs(features, context.mode, favoured).items(), key=lambda item: item[1]):
        if found and cost > min(found.values()) + KEPT_WITHIN:
            break
        if len(slots := classifier().fill(features, kind)) == len(KINDS[kind].slots):
            acts = _for_everyone(acts_of(kind, slots, features.mentioned("player"), context), part, context)
            found.setdefault(tuple(_refined(act, part, context) for act in acts), cost)
    return [Meaning(acts, cost - min(found.values())) for acts, cost in found.items()]


def _for_everyone(acts: Sequence[Act], part: Sequence[Segment], context: Context) -> tuple[Act, ...]:
    return tuple(each for act in acts for each in for_each_player(act, part, context))


def _refined(act: Act, part: Sequence[Segment], context: Context) -> Act:
    """Add the details that the classifier does not predict, using the matched phrases and the context."""
    calls = (segment.fields for segment in part if segment.intent in ("give", "book"))
    fields = {key: value for call in calls for key, value in call.items()}
    missed = context.fishing.rank if context.fishing else None
    match act:
        case Give() if context.ask and missed and context.ask.rank != fields.get("rank") == missed:
            # "Oh wait, I do have a two" corrects the previous miss, although a new ask is already open.
            return Edit(rank=missed, answer=act)
        case Give(count):
            return Give(count, fields.get("player"))
        case Book(player, rank):
            return Book(player, rank, fields.get("another", False))
        case Remark("counting", count=count) | OfTheSpeaker(Tally(count=count)) if context.expects == "count":
            return Reply(count=count, counting=isinstance(act, Remark))
    return act
