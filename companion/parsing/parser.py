"""Words to moves, commands, replies and names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from companion.game.moves import Give, GoFish
from companion.parsing.chatter import trusted
from companion.parsing.commands import Act, Reply
from companion.parsing.composer import Composer
from companion.parsing.context import Context
from companion.parsing.gist import gist
from companion.parsing.introductions import read_setup
from companion.parsing.lexicon import lexicon
from companion.parsing.segments import Segment, cover

MAX_WORDS = 80  # longer than any move, with its asides


@dataclass(frozen=True)
class Parsed:
    acts: tuple[Act, ...] = ()
    # An answer such as "yes" with no ask open: chatter, unless it turns out that an ask was missed.
    stray: Give | GoFish | None = None
    unknown: int = 0  # words that matched nothing


@lru_cache(maxsize=2048)
def parse(text: str, context: Context) -> Parsed:
    said = lexicon(context).read(text)
    if len(said) > MAX_WORDS:
        return Parsed(unknown=len(said))
    segments = cover(said, context)
    unknown = sum(segment.phrase is None for segment in segments)
    if reply := _reply(segments, context):
        return Parsed((reply,))
    if context.mode == "setup":
        return Parsed(read_setup(text, segments, context), unknown=unknown)
    composer = Composer(context, trusted(segments))
    if (acts := composer.compose()) or composer.stray:
        return Parsed(acts, composer.stray, unknown)
    acts = Composer(context, gist(said, context)).compose()
    return Parsed(acts, None, max(unknown, bool(acts)))  # a gist is never word for word


def _reply(segments: Sequence[Segment], context: Context) -> Reply | None:
    """The utterance as an answer to the referee's question, if it is that and nothing more."""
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
