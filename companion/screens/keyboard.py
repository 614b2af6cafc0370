"""Collects the line that is being typed. The scoreboard shows it, since it would paint over the terminal's own echo."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from prompt_toolkit.input import Input, create_input
from prompt_toolkit.keys import Keys

from companion.errors import Complain
from companion.faults import Guard
from companion.referee.inputs import MAX_LINE, Typed

POLL = 0.02  # New keys are looked for this often, in seconds.


def typing_guard(complain: Complain) -> Guard:
    return Guard(complain, "keyboard", "A fault lost some of what was typed")


class Keyboard:
    def __init__(self, send: Callable[[Typed | None], None]) -> None:
        """`send` is given each finished line, and None when the typing ends."""
        self.line = ""
        self._send = send

    @contextmanager
    def listening(self, complain: Complain) -> Iterator[None]:
        keys, guard = create_input(), typing_guard(complain)
        with keys.raw_mode():
            threading.Thread(target=guard.retry_until_done, args=(lambda: self._run(keys, guard),), daemon=True).start()
            yield

    def _run(self, keys: Input, guard: Guard) -> None:
        while not keys.closed:
            for pressed in keys.read_keys():
                self.press(pressed.key)
                guard.went_well()
            time.sleep(POLL)
        self._send(None)

    def press(self, key: Keys | str) -> None:
        if key in (Keys.Enter, Keys.ControlJ):
            line, self.line = self.line, ""
            self._send(Typed(line))
        elif key == Keys.ControlC:
            signal.raise_signal(signal.SIGINT)  # In raw mode, the terminal no longer sends this signal itself.
        elif key == Keys.ControlD:
            self._send(None)
        elif key == Keys.Backspace:
            self.line = self.line[:-1]
        elif key == Keys.ControlU:
            self.line = ""
        elif not isinstance(key, Keys) and key.isprintable() and len(self.line) < MAX_LINE:
            self.line += key
