"""What a screen may send: typed lines, and buttons. A screen knows each player by their seat."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from companion.game.log import Dry
from companion.game.moves import Leave, Play, PondEmpty, SetChange, Stop, Tally, Turn
from companion.game.rules import MAX_PLAYERS
from companion.parsing.commands import Choose, Deal, Newcomer, Request
from companion.parsing.names import MAX_NAME

__all__ = [
    "Answer",
    "Button",
    "Change",
    "Choose",
    "Deal",
    "Newcomer",
    "Pressed",
    "Request",
    "Seating",
    "Tapped",
    "Typed",
]

MAX_LINE = 2_000  # characters


class Button(StrEnum):
    """What there is no need to say aloud."""

    TOUCH = "touch"  # a hand is on the page
    SET_UP = "set-up"
    BACK = "back"  # from set-up to the game before
    LAST_TABLE = "last-table"


class Answer(Struct, frozen=True):
    question: str  # the prompt's key, so that a late tap cannot answer the next one
    choice: int


class Seating(Struct, frozen=True):
    """The names in the set-up form."""

    names: Annotated[tuple[Annotated[str, Meta(max_length=MAX_NAME)], ...], Meta(max_length=MAX_PLAYERS)]


class Change(Struct, frozen=True):
    """What really happened at one of the latest moves."""

    entry: int
    place: int
    moves: tuple[Play, ...]


Tapped = Play | Turn | Tally | SetChange | PondEmpty | Leave | Stop | Dry  # and goes into the log
Command = Request | Button | Answer | Seating | Choose | Deal | Newcomer | Change | Tapped


@dataclass(frozen=True)
class Typed:
    text: str


@dataclass(frozen=True)
class Pressed:
    """The screen has already asked for any confirmation."""

    command: Command
