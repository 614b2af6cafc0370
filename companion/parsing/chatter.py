"""Tells moves from chatter by the company they keep: "any twos?" against "any two pound coins?"."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from companion.parsing.grammar import Placement, grammar
from companion.parsing.segments import Segment

GLUE = {"player", "correction", "aside", "ref"}  # mean nothing by themselves
SCRAPS = {"yes", "no", "number", "rank"}
MOVES = {"ask", "give", "go-fish", "book"}
STARTERS = {"here", "whose", "what", "how"}  # a phrase that begins with one of these begins a sentence
DENIALS = {"not", "never", "no", "without", "say", "says", "said"}
# Neighbours that vouch for each other, whatever else was said: "Yes, two." "Kings, Leo?"
VOUCHING = {("yes", "number"), ("yes", "give"), ("no", "go-fish"), ("rank", "player"), ("player", "rank")}


def trusted(segments: Sequence[Segment]) -> list[Segment]:
    """The segments that are likely to have been meant, given the unknown words around them."""
    addressed = any(segment.intent == "ref" for segment in segments)
    all_known = all(segment.phrase for segment in segments)
    said = [segment for segment in segments if segment.intent != "aside" or segment.words[-1].text == "sorry"]
    vouched, corrections = _vouched(said), _corrections(said)
    kept: list[Segment] = []
    framed = False
    for clause in _clauses(segments):
        framed = framed or any(_frames(clause[at:], grammar().lists.past) for at in range(len(clause)))
        for index, segment in enumerate(clause):
            framed = framed or _frames(clause[index:], grammar().lists.framing)
            if segment.phrase is None or (segment.phrase.needs_ref and not addressed):
                continue
            before, after = clause[:index], clause[index + 1 :]
            if segment in corrections:
                fits = all(other.phrase for other in before) and _ends_cleanly(segment, after, addressed)
            elif segment.placement is Placement.ALONE:
                welcome = all_known or segment in vouched or (addressed and segment.intent not in SCRAPS)
                fits = welcome and all(other.phrase for other in clause)
            else:
                fits = _starts_cleanly(segment, before, addressed) and _ends_cleanly(segment, after, addressed)
            if segment.intent in GLUE or (fits and not framed):
                kept.append(segment)
        framed = framed and clause[-1].pause == ","
    return kept


def _vouched(said: Sequence[Segment]) -> set[Segment]:
    return {
        segment
        for pair in pairwise(said)
        if (pair[0].intent, pair[1].intent) in VOUCHING and pair[0].pause in ("", ",")
        for segment in pair
    }


def _corrections(said: Sequence[Segment]) -> set[Segment]:
    """The rank or number in "any fives, no wait, sixes"."""
    found = set()
    moved = correcting = False
    for segment in said:
        if correcting and segment.intent in ("rank", "number"):
            found.add(segment)
        correcting |= moved and segment.intent in ("correction", "aside")
        moved |= segment.intent in MOVES
    return found


def _clauses(segments: Sequence[Segment]) -> list[list[Segment]]:
    clauses: list[list[Segment]] = [[]]
    for segment in segments:
        clauses[-1].append(segment)
        if segment.pause:
            clauses.append([])
    return [clause for clause in clauses if clause]


def _frames(segments: Sequence[Segment], frames: Collection[str]) -> bool:
    text = " ".join(word.text for segment in segments[:3] for word in segment.words)
    return segments[0].phrase is None and any(f"{text} ".startswith(f"{frame} ") for frame in frames)


def _starts_cleanly(segment: Segment, before: Sequence[Segment], addressed: bool) -> bool:
    if all(other.phrase for other in before):
        return True
    first, previous = segment.words[0].text, before[-1].words[-1].text
    if segment.intent == "ask" and first in ("any", "do", "got") and segment.placement is Placement.ANYWHERE:
        # Hardly anything but an ask has "any sevens" in it, except talk about not having them.
        return DENIALS.isdisjoint(word.text for other in before[-3:] for word in other.words)
    long = len(segment.words) > 2 and segment.intent != "give"
    distinctive = segment.placement is Placement.ANYWHERE or segment.get("rank") or first in STARTERS or long
    if distinctive or (addressed and segment.intent not in MOVES):
        return previous not in grammar().lists.embedding or before[-1].intent == "aside"
    return before[-1].intent in ("correction", "ref", "yes")


def _ends_cleanly(segment: Segment, after: Sequence[Segment], addressed: bool) -> bool:
    table = grammar().lists
    strange = [other.words[0].text for other in after if other.phrase is None]
    if (
        not strange
        or after[0].intent == "ref"
        or (addressed and len(segment.words) > 2 and segment.intent not in MOVES)
    ):
        return True
    if segment.get("rank") and segment.words[-1].text.endswith("s"):
        # Little but cards comes in "sevens", unless they are the subject, or are somewhere else: "in the cricket".
        following = after[0].words[0].text
        return following not in table.verbs and (following not in ("in", "at") or set(strange) <= table.harmless)
    if segment.placement is Placement.ANYWHERE and after[0].phrase and after[0].intent not in ("number", "rank"):
        return True
    return strange[0] in table.openers or set(strange) <= table.harmless
