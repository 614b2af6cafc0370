"""Typing beside the scoreboard, which would paint over the terminal's own echo."""

import codecs
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from companion.errors import Complain
from companion.faults import Guard
from companion.referee.inputs import MAX_LINE, Typed

_ESCAPES = re.compile(r"\x1b(\[[0-9;]*[A-Za-z~]|O.)?")  # arrow keys and the like
_SCAN_CODES = "GHIKMOPQRS\x85\x86"  # the same on Windows, after an "à"


def typing_guard(complain: Complain) -> Guard:
    return Guard(complain, "keyboard", "A fault lost some of what was typed")


class Keyboard:
    def __init__(self, send: Callable[[Typed | None], None]) -> None:
        self.line = ""
        self._send = send

    @contextmanager
    def listening(self, complain: Complain) -> Iterator[None]:
        guard = typing_guard(complain)
        with _keys() as keys:
            threading.Thread(target=guard.retry_until_done, args=(lambda: self._run(keys, guard),), daemon=True).start()
            yield

    def _run(self, keys: Callable[[], str], guard: Guard) -> None:
        while pressed := keys():
            for key in _ESCAPES.sub("", pressed):
                self.press(key)
            guard.went_well()
        self._send(None)

    def press(self, key: str) -> None:
        if key in "\r\n":
            line, self.line = self.line, ""
            self._send(Typed(line))
        elif key in "\x03\x04":  # Ctrl-C, on Windows, and Ctrl-D
            self._send(None)
        elif key in "\b\x7f\x15":  # backspace, and Ctrl-U
            self.line = "" if key == "\x15" else self.line[:-1]
        elif key.isprintable() and len(self.line) < MAX_LINE:
            self.line += key


def windows_key(getwch: Callable[[], str]) -> str:
    """A special key comes as a prefix and a code. One prefix is also a letter, which only what follows can tell."""
    if (first := getwch()) not in ("\0", "à"):
        return first
    second = getwch()
    return "\0" if first == "\0" or second in _SCAN_CODES else first + second


@contextmanager
def _keys() -> Iterator[Callable[[], str]]:
    if sys.platform == "win32":
        import msvcrt

        yield lambda: windows_key(msvcrt.getwch)
    else:
        import termios
        import tty

        descriptor = sys.stdin.fileno()
        before, decoder = termios.tcgetattr(descriptor), codecs.getincrementaldecoder("utf-8")("replace")
        tty.setcbreak(descriptor)
        try:
            yield lambda: (decoder.decode(data) or "\0") if (data := os.read(descriptor, 1024)) else ""
        finally:
            termios.tcsetattr(descriptor, termios.TCSADRAIN, before)
