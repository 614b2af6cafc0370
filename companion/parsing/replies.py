"""Short replies to the referee's own questions."""

from collections.abc import Sequence

from companion.parsing.commands import Reply
from companion.parsing.context import Context
from companion.parsing.segments import Segment, words_in
from companion.vocabulary import NUMBERS, plural, set_word

_VALUES = {word: value for value, word in enumerate(NUMBERS)}


def reply_in(segments: Sequence[Segment], context: Context) -> Reply | None:
    """Return the utterance as a reply to the referee's question, or None if it is anything more than a reply."""
    if context.expects == "count" and (count := _counted_aloud(segments)):
        return Reply(count=count, counting=True)
    if context.expects == "count" and _has_no_sets(segments, context):
        return Reply(count=0)
    found = None
    for segment in segments:
        match context.expects, segment.intent:
            case "yes", "yes" | "no":
                found = Reply(yes=segment.intent == "yes")
            case "yes", "correction" if any(word.text == "no" for word in segment.words):  # "Yes, wait, no" means no.
                found = Reply(yes=False)
            case "ready", "yes" if not (segment.phrase and segment.phrase.weak):
                found = Reply(yes=True)
            case "count", "no":
                found = Reply(count=0)
            case "count", "number" | "give" if segment.get("count") is not None:
                found = Reply(count=segment.get("count"))
            case "count", "go-fish" if segment.phrase and segment.phrase.weak:
                found = Reply(count=_VALUES.get(segment.words[-1].text, 0))  # "No, three" corrects a count.
            case "player", "player" | "giver":
                found = Reply(player=segment.get("player"))
            case "rank", "rank":
                found = Reply(rank=segment.get("rank"))
            case _, "aside" | "ref" | "correction":
                pass
            case _:
                return None
    return found


def _counted_aloud(segments: Sequence[Segment]) -> int | None:
    """Return the last number of a count such as "one, two, three books". An ask or a list of scores gives None."""
    numbers = [_VALUES[word.text] for word in words_in(segments) if word.text in _VALUES]
    intents = [segment.intent for segment in segments]
    running = len(numbers) > 1 and numbers[-1] == numbers[-2] + 1
    return numbers[-1] if running and "ask" not in intents and intents.count("player") < 2 else None


def _has_no_sets(segments: Sequence[Segment], context: Context) -> bool:
    """Whether the utterance ends like "no pairs" or "I don't have any books"."""
    texts = [word.text for word in words_in(segments)]
    return texts[-2:] == ["any" if "not" in texts else "no", plural(set_word(context.set_size))]
