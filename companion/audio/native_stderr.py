"""Keeps what ALSA and PortAudio print off the screen."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr

STDERR = 2


@contextmanager
def native_stderr_dropped() -> Iterator[None]:
    """Discard what native libraries write to standard error, but keep what Python writes.

    The libraries write straight to the file descriptor from their own threads, so the descriptor is pointed at the null
    device and sys.stderr moves to a copy of the original.
    """
    with ExitStack() as stack:
        copy = stack.enter_context(os.fdopen(os.dup(STDERR), "w", 1, sys.stderr.encoding, errors="replace"))
        if sys.stderr is sys.__stderr__:
            stack.enter_context(redirect_stderr(copy))
        stack.callback(os.dup2, copy.fileno(), STDERR)
        os.dup2(null := os.open(os.devnull, os.O_WRONLY), STDERR)
        os.close(null)
        yield
