"""Opens the page on the computer that serves it."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable

RECONNECTING = 1.5  # seconds, in which a page that was left open finds the referee again


def has_desktop() -> bool:
    if sys.platform in ("win32", "darwin"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def open_unless_visited(ticket: Callable[[], str], visited: threading.Event) -> None:
    """`ticket` makes a link that works once, since other accounts can read a command line."""

    def open_it() -> None:
        if not visited.wait(RECONNECTING):
            # In a process of its own, since a browser would write over the scoreboard, and close with the terminal.
            quiet = subprocess.DEVNULL
            command = [sys.executable, "-I", "-m", "webbrowser", ticket()]
            subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True, check=False)

    threading.Thread(target=open_it, daemon=True).start()
