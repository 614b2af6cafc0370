"""What a screen may send: typed lines, and the same commands that the voice gives."""

from dataclasses import dataclass

from companion.game.log import Redo, Undo
from companion.game.moves import Tally, Turn
from companion.language.commands import Deal, NewGame, Pause, Rematch, Resume

__all__ = ["Deal", "NewGame", "Pause", "Pressed", "Redo", "Rematch", "Resume", "Tally", "Turn", "Typed", "Undo"]

MAX_LINE = 2_000  # characters


@dataclass(frozen=True)
class Typed:
    text: str


@dataclass(frozen=True)
class Pressed:
    """A button. The screen has already asked for any confirmation."""

    command: Undo | Redo | Pause | Resume | NewGame | Rematch | Deal | Turn | Tally
