"""The one route from words to acts. Each source offers meanings with costs, and `_pick` ranks them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from math import inf
from typing import NamedTuple

from companion.game.log import Dry, Rename
from companion.game.moves import Ask, Book, Give, GoFish, Move, Out, Play, Tally, Treat
from companion.game.repairs import Edit
from companion.game.table import Asked
from companion.parsing.card_talk import correction_in, in_usual_words
from companion.parsing.classifier import classifier
from companion.parsing.commands import (
    SPEAKER,
    Act,
    Adjust,
    Names,
    Newcomer,
    Order,
    Pronounce,
    Propose,
    Remark,
    Reply,
    Request,
    Unsure,
    has_call,
    unchecked,
)
from companion.parsing.context import Context
from companion.parsing.deck_talk import AboutTheDeck, about_the_deck
from companion.parsing.features import Features
from companion.parsing.grammar import Placement
from companion.parsing.intents import BEYOND_DOUBT, CLEAR, INTENTS, USUAL
from companion.parsing.introductions import introductions
from companion.parsing.lexicon import lexicon
from companion.parsing.mentions import UNCLEAR
from companion.parsing.parts import ANSWERS, GLUE, parts
from companion.parsing.plain_words import plainly_asks
from companion.parsing.segments import Segment, cover, words_in
from companion.parsing.several import for_each_player
from companion.parsing.templates import Fields
from companion.parsing.words import Word

MAX_WORDS = 80  # A longer utterance is chatter, since no move needs this many words, even with asides.

# These are costs, in nats. The classifier's likeliest intent costs 0, before any caution.
KEPT_WITHIN = 3.0  # A meaning that trails the likeliest by more than this is dropped.
WORD_FOR_WORD = -4.0  # This is the cost of a phrase that is all that was said.
USUAL_ANSWER = -1.5  # An answer in its usual words has this in place of its caution.
STRAY = 0.5  # A bare "yes" trails chatter by this, as the answer to an ask that the referee missed.
# "I've had enough" has little caution, since to miss it does the most harm. It has more if the line names another
# player, or has no word from these groups in config/phrases.toml.
HAD_ENOUGH, OFF_THE_SUBJECT = 0.5, 2.0
OF_DRINKING = {"<alcohol>", "<sip>", "<soft>", "<abstain>", "<nausea>", "<drunk>", "<enough>", "<drive>", "<many>"}


class Meaning(NamedTuple):
    acts: tuple[Act, ...]  # A meaning with no acts is chatter.
    cost: float = 0.0  # The cost is the negative log-odds against the likeliest meaning, in nats.


@dataclass(frozen=True)
class Parsed:
    meanings: tuple[Meaning, ...] = (Meaning(()),)  # The likeliest meaning comes first.
    unknown: int = 0  # This many words matched no phrase.
    addressed: bool = False  # It was said to the referee, by name.

    @property
    def acts(self) -> tuple[Act, ...]:
        """The acts of the likeliest meaning, leaving out remarks, which ask nothing of the referee."""
        return tuple(act for act in self.meanings[0].acts if not isinstance(act, Remark))

    @property
    def stray(self) -> bool:
        """Whether the utterance is an answer with no ask open, which is chatter unless an ask was missed."""
        return not self.acts and any(meaning.cost == STRAY for meaning in self.meanings)


@dataclass(frozen=True)
class Part:
    """A stretch of an utterance that has at most one intent."""

    segments: Sequence[Segment]
    context: Context
    addressed: bool

    @cached_property
    def features(self) -> Features:
        return Features(self.segments, self.context, self.addressed)

    @property
    def is_all_phrases(self) -> bool:
        return all(segment.phrase for segment in self.segments)

    @cached_property
    def phrases(self) -> list[Segment]:
        """The phrases that carry its meaning, if every word matched one."""
        return [each for each in self.segments if self.is_all_phrases and each.intent not in {*GLUE, "yes", "no"}]

    @property
    def to_the_referee(self) -> bool:
        return self.addressed or self.context.mode == "setup"

    def has(self, *intents: str) -> bool:
        return any(segment.intent in intents for segment in self.segments)


@lru_cache(maxsize=2048)
def parse(text: str, context: Context) -> Parsed:
    """Any word can be a card, so talk of the deck and its cards is read first, before any word is taken for another."""
    said = lexicon(context).split(text)
    if (about := about_the_deck(text, said, context)) is None:
        return _parse(said, context)
    if context.mode != "setup" and _outranks_the_deck(usual := _parse(said, context), about):
        return usual
    parsed = _parse(about.rest, context)
    # What is left of a sentence about the deck can sound like anything, so only what is clear in it counts.
    others = [act for act in parsed.acts if not isinstance(act, Unsure | Request | Reply | Play)]
    names_came_first = about.rest and about.rest[0].text == said[0].text
    if len(context.names) > 1 and not names_came_first:  # "Four to a family: Mr, Mrs and Miss" names no players.
        others = [act for act in others if not isinstance(act, Names) or act.adding]
    sure = about.sure if context.mode == "setup" else parsed.addressed
    return replace(parsed, meanings=(Meaning((*others, about.choice if sure else Unsure(about.choice))),))


def _outranks_the_deck(usual: Parsed, about: AboutTheDeck) -> bool:
    """In play, "I've only got picture cards" may be a miss, and "picture cards are two sips" is a price."""
    if usual.addressed:
        return any(isinstance(act, Move | Reply | Propose | Adjust | Newcomer) for act in usual.acts)
    return not about.sure or any(not isinstance(act, Unsure) for act in usual.acts)


def _parse(words: Sequence[Word], context: Context) -> Parsed:
    if not words or len(words) > MAX_WORDS:
        return Parsed(unknown=len(words))
    said = lexicon(context).resolve(in_usual_words(words, context))
    if correction := correction_in(said, context):
        return Parsed((Meaning((correction,)),))
    segments = cover(said, context)
    addressed = any(segment.intent == "ref" for segment in segments)

    def meanings(part: Sequence[Segment], context: Context) -> list[Meaning]:
        return _pick(Part(part, context, addressed or context.expects == "request"))

    earlier: tuple[Act, ...] = ()
    remaining = list(parts(segments))
    if context.mode == "setup" and not has_call((whole := meanings(segments, context))[0].acts):
        remaining = [segments]
        if _may_be_a_list(whole, context):
            earlier, remaining, context = introductions(segments, context, lambda *part: meanings(*part)[0].acts)
    last = [Meaning(())]
    for part in [order for each in remaining for order in _each_order(Part(each, context, addressed))]:
        earlier, context = (*earlier, *last[0].acts), _after(last[0].acts, context)
        last = meanings(part, context)
    found = tuple(Meaning(_without_surplus((*earlier, *acts)), cost) for acts, cost in last)
    return Parsed(found, sum(segment.phrase is None for segment in segments), addressed)


def _may_be_a_list(meanings: Sequence[Meaning], context: Context) -> bool:
    """New words at set-up are names, unless they are plainly a reply, another language or a change to a player."""
    (acts, _), *rivals = meanings
    about_a_player = any(isinstance(act, Rename | Pronounce) or getattr(act, "after", None) is not None for act in acts)
    a_reply = any(isinstance(act, Reply) and act.player is not None for act in acts)
    return not (a_reply or (about_a_player and context.names) or (Request.FOREIGN in acts and not rivals))


def _each_order(part: Part) -> list[Sequence[Segment]]:
    """The referee may be given several orders in one breath: "a miss is two sips and a pair is one"."""
    segments = part.segments
    for at in range(1, len(segments)) if part.to_the_referee else ():
        halves = segments[:at], segments[at:]
        if all(each.intent in ("aside", "and", "player") for each in halves[1]):
            continue  # Names alone carry on a list, and are no order.
        if (segments[at].words[0].text == "and" or segments[at - 1].pause) and min(map(len, map(words_in, halves))) > 2:
            one, other = (_pick(replace(part, segments=half))[0].acts for half in halves)
            if all(acts and isinstance(unchecked(acts[0]), Order) for acts in (one, other)) and one != other:
                return [halves[0], *_each_order(replace(part, segments=halves[1]))]
    return [segments]


def _after(acts: Sequence[Act], context: Context) -> Context:
    match acts:
        case [Ask(player, rank)]:
            return replace(context, ask=Asked(context.turn or 0, player, rank))
        case [Give() | GoFish() as answer]:
            missed = isinstance(answer, GoFish)
            return replace(context, ask=None, fishing=context.ask if missed else None, missed=missed)
    return context


def _without_surplus(acts: tuple[Act, ...]) -> tuple[Act, ...]:
    """An utterance that was partly understood needs no apology, and one that changes the plan does not start it."""
    return tuple(act for act in acts if unchecked(act) not in (Request.UNCLEAR, Request.START)) or acts[-1:]


def _pick(part: Part) -> list[Meaning]:
    offered = [*_by_classifier(part), *_by_phrase(part)]
    offered += _as_a_stray_answer(part, best=min(offered, key=lambda meaning: meaning.cost))
    costs: dict[tuple[Act, ...], float] = {}
    for acts, cost in sorted(offered, key=lambda meaning: meaning.cost):
        costs.setdefault(acts or ((Request.UNCLEAR,) if part.addressed else ()), cost)
    least = min(costs.values())
    return [Meaning(acts, round(cost - least, 3)) for acts, cost in costs.items() if cost <= least + KEPT_WITHIN]


# The sources


def _by_classifier(part: Part) -> Iterator[Meaning]:
    context = part.context
    scores = {name: score for name, score in classifier().scores(part.features).items() if INTENTS[name].fits(context)}
    second, best = sorted(scores.values())[-2:]
    chatter = best - max(scores["none"], scores.get("names", -inf), -inf if part.to_the_referee else scores["unclear"])
    yield Meaning((), chatter)
    for name, score in scores.items():
        if best - score < min(chatter, KEPT_WITHIN) + KEPT_WITHIN and (acts := _acts(name, part, lead=score - second)):
            yield Meaning(acts, best - score + _caution(name, acts, part))


def _caution(name: str, acts: Sequence[Act], part: Part) -> float:
    intent, context = INTENTS[name], part.context
    if context.drinking and Dry(SPEAKER) in map(unchecked, acts):
        on_the_subject = part.features.has_a_word_of(OF_DRINKING) and not part.features.mentions["player"]
        return HAD_ENOUGH if on_the_subject else OFF_THE_SUBJECT
    answers = [each for each in part.segments if each.intent in ANSWERS]
    if context.ask and part.is_all_phrases and {ANSWERS[each.intent] for each in answers} == {name}:
        asked_for = (None, context.ask.rank, context.fishing and context.fishing.rank)
        return USUAL_ANSWER if all(each.get("rank") in asked_for for each in answers) else intent.caution
    if part.to_the_referee and not intent.answers:
        return USUAL if name == "unclear" and not part.addressed else 0  # Most odd talk at set-up is only chatter.
    return intent.caution


def _by_phrase(part: Part) -> Iterator[Meaning]:
    if all(segment.intent == "ref" for segment in part.segments):
        yield Meaning((Request.ATTENTION,), WORD_FOR_WORD)
    said = part.phrases or [each for each in part.segments if each.intent not in ("aside", "ref")]
    if len(said) != 1 or not (phrase := said[0].phrase) or not (intent := INTENTS.get(phrase.intent)):
        return
    called_for = intent.fits(part.context) if intent.answers else not phrase.weak
    if not called_for or (phrase.needs_ref and not part.addressed):
        return
    if phrase.intent not in ("ask", "give", "go_fish", "lucky", "book"):
        # A name, a card or a number outside the phrase may change its meaning.
        if not any(each is not said[0] and each.intent in ("player", "rank", "number") for each in part.segments):
            yield Meaning(_acts(phrase.intent, part, given=said[0].fields), WORD_FOR_WORD)
    elif phrase.intent == "give" and said[0].get("rank") and said[0].get("count") == part.context.set_size:
        if part.context.missed and not part.context.ask:  # Just after a draw, "I've got two kings" lays a pair.
            yield Meaning((Book(rank=said[0].get("rank")),), WORD_FOR_WORD)
    # Whether "I drew a seven" is a lucky catch depends on what was asked for, which only the classifier knows.
    elif said[0].placement is Placement.ANYWHERE and ("rank" in intent.slots or not said[0].get("rank")):
        yield Meaning(_acts(phrase.intent, part), WORD_FOR_WORD)


def _as_a_stray_answer(part: Part, best: Meaning) -> Iterable[Meaning]:
    """An answer that comes with no ask open may be chatter. An unmistakable one implies an ask that was missed."""
    context, last = part.context, part.segments[-1]
    like_an_answer = part.is_all_phrases and part.has(*ANSWERS, "number") and last.pause != "?"
    if best.acts or context.ask or context.mode != "go-fish" or context.expects == "count" or not like_an_answer:
        return []
    match _pick(replace(part, context=replace(context, ask=Asked(0, None, None))))[0].acts:
        case [Give() | GoFish() as answer]:
            firm = all(each.phrase and each.get("rank") is None for each in part.phrases)
            firm &= any(each.phrase and not each.phrase.weak for each in part.phrases)
            # In "Yes. Two.", the number completes the hand-over that was just heard.
            firm |= context.uncounted and isinstance(answer, Give) and answer.count is not None
            return [Meaning((_in_context(answer, part),), best.cost + (WORD_FOR_WORD if firm else STRAY))]
    return []


# From an intent to its acts


def _acts(name: str, part: Part, lead: float = BEYOND_DOUBT, given: Fields | None = None) -> tuple[Act, ...]:
    """`given` are the fields of a phrase that was said word for word. The classifier fills the other slots."""
    intent, context = INTENTS[name], part.context
    hinted = {key: value for each in part.segments if each.intent == name for key, value in each.fields.items()}
    slots = hinted | classifier().fill(part.features, name, given or {})
    if slots.get("rank") == UNCLEAR:
        slots["rank"] = None
    if intent.slots.keys() - slots.keys() or (act := intent.make(**slots)) is None:
        return ()
    acts = [_in_context(each, part) for each in for_each_player(act, part.features, len(context.names))]
    # Chatter seldom has the shape of "Leo has two and Maya has three", and people may always speak for themselves.
    lead += CLEAR * (len(acts) > 1 or act == Dry(SPEAKER))
    sure = lead >= intent.lead or plainly_asks(words_in(part.segments), name)
    return tuple(each if sure or isinstance(each, Play) else Unsure(each) for each in acts if _is_possible(act, part))


def _is_possible(act: Act, part: Part) -> bool:
    if isinstance(act, Propose) and act.count is None and "zero" in part.features.tokens:
        return False  # "A limit of zero" must not be taken for no limit.
    if isinstance(act, Play) and part.context.mode == "setup":
        return part.has("ask", "book")  # "Maya and kings" is a misheard list, and must not start the game.
    if isinstance(act, Reply) and part.context.expects == "ready":  # An "okay" only agrees that the referee will wait.
        return any(each.phrase and each.intent == "yes" and not each.phrase.weak for each in part.segments)
    if isinstance(act, Reply | Tally) and act.count == 1:  # "I won" is no count of one.
        return not any(one.text == "i" and other.spelling == "won" for one, other in pairwise(words_in(part.segments)))
    if isinstance(act, Reply) and act.count == 2:  # "Last pair!" is no count of two.
        return [each.value for each in part.features.mentions["count"]].count(2) > part.features.tokens.count("pair")
    if isinstance(act, Edit) and act.answer and part.is_all_phrases:  # "Here's two" may answer an ask that was missed.
        return part.has("correction", "aside", "amend")
    only_held = part.phrases and all(each.intent == "give" for each in part.phrases)
    return not (isinstance(act, Book) and only_held and part.context.set_size > 2)  # "I've got two kings" is no book.


def _in_context(act: Act, part: Part) -> Act:
    """The same words can be a move, a correction of the last move, or a reply to the referee."""
    context = part.context
    named = [each.get("rank") for each in part.segments if each.intent == "give"]
    # "Oh wait, I do have a two" is about the miss before, although the next player has already asked.
    late = context.fishing if context.ask and context.fishing and context.ask.rank != context.fishing.rank else None
    corrected = part.has("correction") and not context.ask
    match act:
        case (Give() as answer) | Edit(answer=Give() as answer) if late and late.rank in named:
            return Edit(rank=late.rank, answer=answer)
        case Give() | GoFish() if corrected and isinstance(act, Give) == context.missed:
            return Edit(answer=act)
        case Out(player) if player == SPEAKER and context.mode == "go-fish":
            return Out()  # The deduction works out who it was, from the cards as well as the voice.
        case Adjust("sips", "add", player, count) if context.prize:
            return Treat(player, count)
        case Treat(player, int(count)) if part.addressed and not context.prize:
            return Adjust("sips", "add", player, count)
        case Remark("counting", count=count) if context.expects == "count":
            return Reply(count=count, counting=True)
    return act
