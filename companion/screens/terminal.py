"""Keeps the scoreboard on the screen while the game lasts."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.live import Live
from rich.text import Text

from companion.errors import Complain
from companion.faults import LINGER, Guard
from companion.referee.inputs import Typed
from companion.referee.view import View
from companion.screens.keyboard import Keyboard
from companion.screens.printer import harmless
from companion.screens.scoreboard import scoreboard

HINT = 'Say or type "help". Ctrl-C stops, and the game is kept.'
REFRESH = 1 / 8  # The scoreboard is redrawn this often, in seconds.


@contextmanager
def terminal(
    view: Callable[[], View], send: Callable[[Typed | None], None], complain: Complain, link: str, code: str
) -> Iterator[None]:
    """`code` is the link's QR code, which stays on show until the first move."""
    console, keyboard = Console(), Keyboard(send)
    footer = Text(f"{HINT}\nTable page: {link}" if link else HINT, "none")
    live, over = Live(console=console, screen=True, auto_refresh=False), threading.Event()
    guard = Guard(complain, "terminal", "A fault stopped me drawing the scoreboard", LINGER)

    def draw() -> None:
        with guard:
            now = view()
            board = scoreboard(now, keyboard.line, console.width, console.height, footer, "" if now.last_move else code)
            live.update(board, refresh=True)
            return
        with suppress(Exception):  # The terminal itself may be what has failed.
            live.update(Text("\n".join([*map(harmless, view().notices), HINT])), refresh=True)

    def keep_drawing() -> None:
        while not over.is_set():
            draw()
            over.wait(REFRESH)

    with keyboard.listening(complain), live:
        # Rich's own thread is not used, because it would die of the first fault.
        (painter := threading.Thread(target=keep_drawing, daemon=True)).start()
        try:
            yield
        finally:
            over.set()
            painter.join()
