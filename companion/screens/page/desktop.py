"""Opens the page on the computer that serves it."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable

RECONNECTING = 1.5  # A page that was left open gets this many seconds to reconnect before a new one is opened.


def has_desktop() -> bool:
    if sys.platform in ("win32", "darwin"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def open_unless_visited(ticket: Callable[[], str], visited: threading.Event) -> None:
    """Open the page in a browser, unless an open page reconnects first.

    `ticket` makes a single-use link, because other accounts can read the browser's command line.
    """

    def open_it() -> None:
        if not visited.wait(RECONNECTING):
            # The browser is started detached, or it would print over the scoreboard and close with the terminal.
            quiet = subprocess.DEVNULL
            command = [sys.executable, "-I", "-m", "webbrowser", ticket()]
            subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True, check=False)

    threading.Thread(target=open_it, daemon=True).start()
