"""Keeps the computer and its screen awake, since nobody touches it during a game."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

SETTLING = 1.0  # seconds; the greeting comes first
LETTING_GO = 0.5  # seconds; the system drops the lock anyway when we exit


@contextmanager
def staying_awake() -> Iterator[None]:
    over = threading.Event()
    # On a thread, because the desktop may be slow to answer, or never do so.
    thread = threading.Thread(target=_hold, args=(over,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join(LETTING_GO)


def _hold(over: threading.Event) -> None:
    if over.wait(SETTLING):
        return
    from wakepy import keep

    with suppress(RuntimeError), keep.presenting(on_fail="pass"):  # it raises if the desktop has since gone
        over.wait()
