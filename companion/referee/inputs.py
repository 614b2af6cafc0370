"""What a screen may send: typed lines, and the same commands that the voice gives."""

from dataclasses import dataclass

from companion.game.moves import Tally, Turn
from companion.parsing.commands import Deal, Request

__all__ = ["Deal", "Pressed", "Request", "Tally", "Turn", "Typed"]

MAX_LINE = 2_000  # characters


@dataclass(frozen=True)
class Typed:
    text: str


@dataclass(frozen=True)
class Pressed:
    """A button. The screen has already asked for any confirmation."""

    command: Request | Deal | Turn | Tally
