"""Keeps the computer and its screen awake, since nobody touches it during a game."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

SETTLING = 1.0  # The wake lock is taken after this many seconds, so that it does not delay the greeting.
RELEASE_WAIT = 0.5  # Exit waits only this many seconds for the release, since the system drops the lock anyway.


@contextmanager
def staying_awake() -> Iterator[None]:
    over = threading.Event()
    # The lock is held on its own thread, because the desktop may answer slowly or never.
    thread = threading.Thread(target=_hold, args=(over,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join(RELEASE_WAIT)


def _hold(over: threading.Event) -> None:
    if over.wait(SETTLING):
        return
    from wakepy import keep

    # Releasing the lock raises RuntimeError if the desktop has gone away in the meantime.
    with suppress(RuntimeError), keep.presenting(on_fail="pass"):
        over.wait()
