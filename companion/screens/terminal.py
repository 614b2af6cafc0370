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
def terminal(
    view: Callable[[], View], send: Callable[[Typed | None], None], link: str = "", code: str = ""
) -> Iterator[None]:
    """`code` is the link's QR code, which stays on show until the first move."""
    console, keyboard = Console(), Keyboard(send)
    footer = Text(f"{HINT}\nTable page: {link}" if link else HINT, "none")

    def draw() -> RenderableType:
        now = view()
        return scoreboard(now, keyboard.line, console.width, console.height, footer, "" if now.last_move else code)

    with keyboard.listening(), Live(console=console, screen=True, refresh_per_second=8, get_renderable=draw):
        yield
