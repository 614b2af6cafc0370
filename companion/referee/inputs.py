"""What can be given to the referee: speech that has been understood, a typed line, or a tap."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from companion.game.log import Dry
from companion.game.moves import Leave, Play, PondEmpty, SetChange, Stop, Tally, Turn
from companion.game.rules import MAX_PLAYERS
from companion.parsing.commands import Choose, Newcomer, Request
from companion.parsing.names import MAX_NAME
from companion.understanding.meaning import Understood

__all__ = ["Answer", "Button", "Change", "Choose", "Command", "Newcomer", "Request", "Seating", "Tapped", "Typed"]

MAX_LINE = 2_000  # A typed line with more characters than this is skipped.


class Typed(Struct, frozen=True):
    text: str


class Button(StrEnum):
    """These commands exist only on the page, since nobody would say them aloud."""

    TOUCH = "touch"  # Someone is using the page, so no question should take its default yet.
    SET_UP = "set-up"
    BACK = "back"  # This leaves set-up for the game before it.
    LAST_TABLE = "last-table"


class Answer(Struct, frozen=True):
    question: str  # This is the key of the prompt that was shown, so that a late tap cannot answer the next one.
    choice: int


class Seating(Struct, frozen=True):
    """The names in the set-up form."""

    names: Annotated[tuple[Annotated[str, Meta(max_length=MAX_NAME)], ...], Meta(max_length=MAX_PLAYERS)]


class Change(Struct, frozen=True):
    """What really happened at one of the latest moves."""

    entry: int
    place: int
    moves: tuple[Play, ...]


Tapped = Play | Turn | Tally | SetChange | PondEmpty | Leave | Stop | Dry  # These go into the log as facts.
# A command is obeyed without asking, since the screen has already asked for any confirmation. It knows players by seat.
Command = Request | Button | Answer | Seating | Choose | Newcomer | Change | Tapped
Input = Understood | Typed | Command
