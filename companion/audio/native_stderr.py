"""Keeps what ALSA and PortAudio print off the screen."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr

STDERR = 2


@contextmanager
def native_stderr_dropped() -> Iterator[None]:
    """They write to the descriptor, from threads of their own, so Python's stream moves to a copy of it."""
    with ExitStack() as stack:
        copy = stack.enter_context(os.fdopen(os.dup(STDERR), "w", 1, sys.stderr.encoding, errors="replace"))
        if sys.stderr is sys.__stderr__:
            stack.enter_context(redirect_stderr(copy))
        stack.callback(os.dup2, copy.fileno(), STDERR)
        os.dup2(null := os.open(os.devnull, os.O_WRONLY), STDERR)
        os.close(null)
        yield
