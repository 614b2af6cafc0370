"""Keeps the scoreboard on the screen while the game lasts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, RenderableType
from rich.live import Live
from rich.text import Text

from companion.referee.inputs import Typed
from companion.referee.view import View
from companion.screens.keyboard import Keyboard
from companion.screens.scoreboard import scoreboard

HINT = 'Say or type "help". Ctrl-C stops, and the game is kept.'


@contextmanager
def terminal(view: Callable[[], View], send: Callable[[Typed | None], None], link: str = "") -> Iterator[None]:
    """`link` stays on show, whole, until the first move."""
    console, keyboard = Console(), Keyboard(send)

    def draw() -> RenderableType:
        now = view()
        footer = link if not now.last_move else link.partition("\n")[0]
        rows = console.height - footer.count("\n")
        return scoreboard(now, keyboard.line, console.width, rows, Text(f"{HINT}\n{footer}", "none"))

    with keyboard.listening(), Live(console=console, screen=True, refresh_per_second=8, get_renderable=draw):
        yield
