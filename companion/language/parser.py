"""Words to moves, commands, replies and names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from companion.game.moves import Give, GoFish
from companion.language import commands
from companion.language.commands import Act, Names, Reply
from companion.language.company import trusted
from companion.language.composer import Composer
from companion.language.context import Context
from companion.language.gist import gist
from companion.language.phrasebook import phrasebook
from companion.language.pieces import Piece, cover
from companion.language.vocabulary import capitalised
from companion.language.words import words

MAX_WORDS = 80  # longer than any move, with its asides


@dataclass(frozen=True)
class Parsed:
    acts: tuple[Act, ...] = ()
    # An answer such as "yes" with no ask open: chatter, unless it turns out that an ask was missed.
    stray: Give | GoFish | None = None
    unknown: int = 0  # words that matched nothing


@lru_cache(maxsize=2048)
def parse(text: str, context: Context) -> Parsed:
    said = words(text)
    if len(said) > MAX_WORDS:
        return Parsed(unknown=len(said))
    pieces = cover(said, context)
    unknown = sum(piece.phrase is None for piece in pieces)
    if context.mode == "setup" and (acts := _introductions(pieces, context)):
        return Parsed(acts)
    if reply := _reply(pieces, context):
        return Parsed((reply,))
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


def _introductions(pieces: Sequence[Piece], context: Context) -> tuple[Act, ...]:
    """At set-up: a list of names, with any rules that came with it."""
    book, names, title = phrasebook(), list[str](), ""
    for index, piece in enumerate(pieces):
        word = piece.words[-1]
        if piece.intent == "join":
            names.append(piece.get("word"))
        elif word.text in book.titles and not word.pause and index + 1 < len(pieces):
            title = f"{capitalised(word.written)} "
        elif piece.intent in ("", "player", "rank") and len(piece.words) == 1:
            if piece.phrase is None and word.sound in book.sounds and not _set_apart(pieces, index):
                return ()  # ordinary words: this is talk, not a list
            names.append(title + capitalised(word.written))
            title = ""
        elif piece.intent not in ("aside", "choose", "ref", "no", "correction"):
            return ()
    said = [word for piece in pieces for word in piece.words]
    # "nice weather" is not two names; "Maya Leo", "maya, leo" and "maya and leo" are.
    listed = any(word.pause == "," or word.text == "and" for word in said) or all(
        word.written.istitle() for word in said
    )
    choices = (commands.Choose(**piece.fields or {}) for piece in pieces if piece.intent == "choose")
    return (Names(tuple(names)), *choices) if len(names) > 1 and listed else ()


def _set_apart(pieces: Sequence[Piece], index: int) -> bool:
    """Whether a word stands alone in a list, as "Will" does in "Will, May and Sam"."""
    before = index == 0 or pieces[index - 1].pause or pieces[index - 1].intent == "aside"
    after = index + 1 == len(pieces) or pieces[index].pause or pieces[index + 1].intent in ("aside", "join")
    return bool(before and after)
