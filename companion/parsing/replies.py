"""Short replies to the referee's own questions."""

from collections.abc import Sequence

from companion.parsing.commands import Reply
from companion.parsing.context import Context
from companion.parsing.segments import Segment
from companion.vocabulary import NUMBERS

_VALUES = {word: value for value, word in enumerate(NUMBERS)}


def reply_in(segments: Sequence[Segment], context: Context) -> Reply | None:
    """The utterance as an answer to the referee's question, if it is that and nothing more."""
    numbers = [_VALUES[word.text] for segment in segments for word in segment.words if word.text in _VALUES]
    if context.expects == "count" and len(numbers) > 1 and numbers[-1] == numbers[-2] + 1:
        return Reply(count=numbers[-1], counting=True)
    found = None
    for segment in segments:
        match context.expects, segment.intent:
            case "yes", "yes" | "no":
                found = Reply(yes=segment.intent == "yes")
            case "ready", "yes" if not (segment.phrase and segment.phrase.weak):
                found = Reply(yes=True)
            case "count", "no":
                found = Reply(count=0)
            case "count", "number" | "give" if segment.get("count") is not None:
                found = Reply(count=segment.get("count"))
            case "count", "go-fish" if segment.phrase and segment.phrase.weak:
                found = Reply(count=0)
            case "player", "player" | "giver":
                found = Reply(player=segment.get("player"))
            case "rank", "rank":
                found = Reply(rank=segment.get("rank"))
            case _, "aside" | "ref" | "correction":
                pass
            case _:
                return None
    return found
