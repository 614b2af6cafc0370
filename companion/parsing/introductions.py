"""Finds the players' names in talk at set-up. Any word can be in such a list.

Capitals and commas are used as evidence when a recogniser writes them, but are never required.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from companion.parsing.commands import Act, Names, Request
from companion.parsing.context import Context
from companion.parsing.grammar import grammar
from companion.parsing.lexicon import lexicon
from companion.parsing.parts import parts
from companion.parsing.segments import Segment, as_name, cover, words_in

NAMING = {"player", "newcomer", "add_name", "me"}
CHANGES = {"choose", "drop_rule", "rename", "leave", "turn", "dry", "wet", "alias"}
CUES = {"i_am", "also", "introduction"}  # These intents show that the talk is about who is playing.
ASIDES = {"aside", "and", "ref", "correction", "yes", "no", "wait", "start", "all_here"}
SPARE_WORDS = 2  # A sentence that has one of the CUES, or a change, may hold this many extra unexplained words.
Understand = Callable[[Sequence[Segment], Context], tuple[Act, ...]]


def introductions(
    segments: Sequence[Segment], context: Context, understand: Understand
) -> tuple[tuple[Act, ...], list[Sequence[Segment]], Context]:
    """Return the act of any list, the parts of the utterance that are left, and the context for those parts.

    In that context, the existing players are numbered first, followed by the new names in the order they were said.
    """
    listed = _listed(segments, context)
    # The words are matched again with the new names as players, so that the rest of the utterance can refer to them.
    seated = replace(context, names=(*context.names, *(name for name in listed if name and name not in context.names)))
    meant: list[Segment] = []
    left: list[Sequence[Segment]] = []
    for sentence in _sentences(cover(lexicon(seated).resolve(words_in(segments)), seated)):
        head, tail = _cut_after_a_list(sentence)
        if not tail or understand(tail, seated) in ((), (Request.UNCLEAR,)):
            head, tail = sentence, []
        meant += (kept := _meant(head, len(listed)))
        left += [[each] for each in head if each.intent in {*CHANGES, "wait"}] if kept == head else parts(head)
        left += parts(tail) if tail else []
    mentioned = {_name(each, seated) for each in meant if each.intent == "me" or each.get("player") is not None}
    if names := _names([name for name in listed if name in mentioned], meant):
        return (names,), left if mentioned.issuperset(seated.names[len(context.names) :]) else [], seated
    return (), [part for sentence in _sentences(segments) for part in parts(sentence)], context


def _cut_after_a_list(sentence: Sequence[Segment]) -> tuple[Sequence[Segment], Sequence[Segment]]:
    """Divide a sentence such as "Tom and Jo, Jo is four so she starts" at the end of its list."""
    for at, (before, name) in enumerate(pairwise(sentence[:-1]), start=2):
        # With no comma to go by, a word such as "Jo's" shows that a new clause has begun.
        ends = name.pause or (not sentence[at].phrase and sentence[at].words[0].text.endswith("s"))
        if (before.intent, name.intent) == ("and", "player") and ends:
            return sentence[:at], sentence[at:]
    return sentence, []


def _listed(segments: Sequence[Segment], context: Context) -> list[str]:
    """Return the names in the utterance, once each and in order."""
    found = {at: _name(segment, context) for at, segment in enumerate(segments) if segment.intent in NAMING}
    if found:  # In a list such as "Leo goes first, then Maya", the player who goes first is also being named.
        found |= {at: _name(segment, context) for at, segment in enumerate(segments) if segment.intent == "turn"}
    found |= {at: as_name(segments[at].words) for at in _nicknames(segments, len(found), context)}
    exclaimed = _exclaimed(segments)
    found = {at: name for at, name in found.items() if segments[at] not in exclaimed}
    places = sorted(found)
    commas = any(segments[at].pause == "," for at in places[:-1])
    for first, second in reversed(list(pairwise(places))):
        if second == first + 1 and not segments[first].pause and found[first] and found[second]:
            double = f"{found[first]} {found[second]}"
            introduced = first > 0 and segments[first - 1].intent == "i_am" and len(places) == 2
            last = len(places) > 3 and second == places[-1] and segments[first - 1].intent == "and"
            if (
                commas
                or introduced
                or last
                or double in context.names
                or double.lower() in grammar().lists.double_names
            ):
                found[first] += f" {found.pop(second)}"
    names = [found[at] for at in sorted(found)]
    # In "Myself Deepak", both words refer to one person.
    myself = len(places) == 2 and places[1] == places[0] + 1 and names[0] == ""
    return list(dict.fromkeys(names[myself:]))


def _exclaimed(segments: Sequence[Segment]) -> list[Segment]:
    """Return the exclamations that follow a finished list, such as the last word of "Tom and Jo. Fantastic".

    Such a word has a capital only because it begins a sentence, so it must not be taken for a name.
    """
    exclaimed: list[Segment] = []
    closed = False
    for sentence in _sentences(segments):
        if closed and all(map(_could_be_exclaimed, sentence)):
            exclaimed += sentence
        closed |= any(segment.intent == "and" for segment in sentence[1:-1])
    return exclaimed


def _could_be_exclaimed(segment: Segment) -> bool:
    if segment.intent == "newcomer":
        return segment.get("word").lower() in grammar().lists.exclaimed_names
    return segment.intent in ("", "aside")


def _name(segment: Segment, context: Context) -> str:
    player = segment.get("player")
    return (segment.get("word") or "") if player is None else context.names[player]


def _nicknames(segments: Sequence[Segment], names: int, context: Context) -> list[int]:
    """Return the indices of ordinary words that stand where only a name would, as in "Tom, Jo and Tiger"."""
    unmatched = (at for at, segment in enumerate(segments) if not segment.phrase)
    strange = [at for at in unmatched if segments[at].words[0].spelling not in lexicon(context)]
    if context.expects == "name" and len(strange) == 1:
        return [at for at in strange if _set_apart(segments, at)]
    if all(word.written.islower() for word in words_in(segments)):
        return [at for at in strange if at and names > 1 and _set_apart(segments, at)]
    capitals = [at for at in strange if segments[at].words[0].written.istitle()]
    # The first word always has a capital, so it also needs a comma to count as a name, as in "Tiger, Tom and Jo" or "Te
    # Ariki, Tom and Jo".
    first = _set_apart(segments, 0) or (names > 1 and segments[1].pause == ",") if capitals[:1] == [0] else False
    return [at for at in capitals if (_set_apart(segments, at) if at else first)] if names or any(capitals) else []


def _set_apart(segments: Sequence[Segment], at: int) -> bool:
    before, after = segments[at - 1 : at], segments[at + 1 : at + 2]
    begins = not before or before[0].pause or before[0].intent in {"and", *CUES}
    ends = not after or segments[at].pause or after[0].intent in {"and", "also"}
    amid = before and after and {before[0].intent, after[0].intent} <= {"and", *NAMING}
    return bool(amid or (begins and ends))


def _sentences(segments: Sequence[Segment]) -> Iterator[Sequence[Segment]]:
    start = 0
    for end, segment in enumerate(segments, start=1):
        if segment.pause not in ("", ",") or end == len(segments):
            yield segments[start:end]
            start = end


def _meant(sentence: Sequence[Segment], names: int) -> Sequence[Segment]:
    """Return the segments of a sentence that should be acted on.

    A longer list of names may hold more unexplained words. "Tom and Jo are late" has too many, and is chatter.
    """
    strays = sum(
        len(segment.words) for segment in sentence if segment.intent not in {*NAMING, *CHANGES, *CUES, *ASIDES}
    )
    cued = names > 1 and any(segment.intent in {*CUES, *CHANGES} for segment in sentence)
    if strays <= max(0, names - 2) + SPARE_WORDS * cued:
        return sentence
    # The sentence is mostly chatter, so keep only the unmistakable parts, such as the beginnings of "Mum's not playing,
    # she's making the tea" and "I'm Ruby and I'm five".
    introduced = [pair for pair in pairwise(sentence) if (pair[0].intent, pair[1].intent) == ("i_am", "player")]
    return [
        segment
        for segment in sentence
        if (segment.intent in {"add_name", *CHANGES} and len(segment.words) > 2)
        or any(segment in pair for pair in introduced)
    ]


def _names(names: Sequence[str], segments: Sequence[Segment]) -> Names | None:
    intents = [segment.intent for segment in segments]
    if not any(names):
        return None
    places = [at for at, intent in enumerate(intents) if intent in {*NAMING, *CHANGES} - {"choose", "drop_rule"}]
    opening = [intent for intent in intents[: places[0]] if intent != "aside"]
    adding = opening[:1] == ["and"] or "i_am" in opening or "also" in (*opening, *intents[places[-1] :])
    adding |= intents[places[0]] == "add_name"
    if len(names) == 1 and not adding and "start" in intents:
        return None  # In "Ready, Leo!", Leo is only being addressed.
    closed = not adding and "and" in intents[places[0] : places[-1]]
    correcting = not {"no", "correction", "wait"}.isdisjoint(opening)
    own = "i_am" in opening or segments[places[0]].words[0].text in grammar().lists.first_person
    return Names(tuple(names), adding, closed, correcting, own)
