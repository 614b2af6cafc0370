"""Words to moves, commands, replies and names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from companion.game.moves import Give, GoFish
from companion.language.commands import Act, Reply
from companion.language.company import trusted
from companion.language.composer import Composer
from companion.language.context import Context
from companion.language.gist import gist
from companion.language.introductions import read_setup
from companion.language.lexicon import lexicon
from companion.language.pieces import Piece, cover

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
    pieces = cover(said, context)
    unknown = sum(piece.phrase is None for piece in pieces)
    if reply := _reply(pieces, context):
        return Parsed((reply,))
    if context.mode == "setup":
        return Parsed(read_setup(text, pieces, context), unknown=unknown)
    composer = Composer(context, trusted(pieces))
    if (acts := composer.compose()) or composer.stray:
        return Parsed(acts, composer.stray, unknown)
    acts = Composer(context, gist(said, context)).compose()
    return Parsed(acts, None, max(unknown, bool(acts)))  # a gist is never word for word


def _reply(pieces: Sequence[Piece], context: Context) -> Reply | None:
    """The utterance as an answer to the referee's question, if it is that and nothing more."""
    found = None
    for piece in pieces:
        match context.expects, piece.intent:
            case "yes", "yes" | "no":
                found = Reply(yes=piece.intent == "yes")
            case "ready", "yes" if not (piece.phrase and piece.phrase.weak):
                found = Reply(yes=True)
            case "count", "no":
                found = Reply(count=0)
            case "count", "number" | "give" if piece.get("count") is not None:
                found = Reply(count=piece.get("count"))
            case "count", "go-fish" if piece.phrase and piece.phrase.weak:
                found = Reply(count=0)
            case "player", "player" | "giver":
                found = Reply(player=piece.get("player"))
            case "rank", "rank":
                found = Reply(rank=piece.get("rank"))
            case _, "aside" | "ref" | "correction":
                pass
            case _:
                return None
    return found
