"""Splits an utterance that holds several moves, such as "Leo, any twos? Go fish". A self-correction is not split."""

from collections.abc import Iterator, Sequence

from companion.parsing.grammar import Placement
from companion.parsing.segments import Segment

# Segments with these intents are never a move by themselves.
GLUE = {
    "",
    "aside",
    "ref",
    "player",
    "rank",
    "number",
    "correction",
    "and",
    "also",
    "introduction",
    "i_am",
    "me",
    "newcomer",
}
ANSWERS = {"give": "give", "yes": "give", "go_fish": "go_fish", "no": "go_fish"}  # Each is taken for this move.
SENTENCE_ENDS = (".", "?", "!")
KEYS = ("rank", "player")
REPEATABLE = {"book", "treat", "failed"}
CHOICES = {"choose", "drop_rule"}


def parts(segments: Sequence[Segment]) -> Iterator[Sequence[Segment]]:
    start = 0
    previous: int | None = None  # This is the index of the latest segment that is a move.
    for at, segment in enumerate(segments):
        if segment.intent in GLUE or _is_a_scrap(segments, at, previous):
            continue
        if previous is not None and _is_another_move(segments, previous, at) and (cut := _cut(segments, previous, at)):
            yield segments[start:cut]
            start = cut
        previous = at
    yield segments[start:]


def _is_a_scrap(segments: Sequence[Segment], at: int, previous: int | None) -> bool:
    """Whether a segment that could be a move is more likely a fragment of another move.

    Examples are the "no" in "any fives, no, sixes" and the "got one" in "a king, got one?".
    """
    segment, begins_a_sentence = segments[at], at == 0 or segments[at - 1].pause in SENTENCE_ENDS
    if segment.intent not in ANSWERS:
        return segment.intent == "repeat" and len(segment.words) == 1
    if segment.pause == "?" or (segment.words[0].text == "no" and segment.get("rank") and not begins_a_sentence):
        return True
    after_an_ask = previous is not None and segments[previous].intent == "ask" and segments[at - 1].pause != ","
    goes_on = any(later.intent in ("", "rank", "player", "correction") for later in segments[at:])
    return segment.placement is Placement.ALONE and (goes_on or not after_an_ask)


def _is_another_move(segments: Sequence[Segment], previous: int, at: int) -> bool:
    one, other = segments[previous], segments[at]
    if one.intent != other.intent:
        return other.intent not in ANSWERS or one.intent == "ask"
    if one.intent in CHOICES:
        return True
    between = segments[previous + 1 : at]
    corrected = any(
        each.intent in ("correction", "no", "rank", "go_fish") or each.words[-1].text == "sorry" for each in between
    )
    about_another = any(None not in (one.get(key), other.get(key)) and one.get(key) != other.get(key) for key in KEYS)
    return one.intent in REPEATABLE and not corrected and (about_another or bool(other.get("another")))


def _cut(segments: Sequence[Segment], previous: int, at: int) -> int | None:
    """Return the index at which to split two moves, or None to keep them together.

    The split goes at the end of a sentence. Without one, the moves are split only if every word matched a phrase.
    """
    if ends := [place + 1 for place in range(previous, at) if segments[place].pause in SENTENCE_ENDS]:
        return ends[-1]
    if all(segment.phrase for segment in segments) and all(each.intent != "no" for each in segments[previous + 1 : at]):
        # A name between the two moves belongs to the ask.
        return at if segments[previous].intent == "ask" else previous + 1
    return None
