"""Turns an unforeseen exception into a notice, so that no thread dies of one and the game goes on."""

import time
from collections.abc import Callable

from companion.errors import Complain, Problem

PAUSE = 1.0  # Failed work is retried after this many seconds, so that a lasting fault does not cause a busy loop.
LINGER = 3.0  # Work that runs many times a second must succeed for this many seconds before its notice is cleared.


def notice(cause: str, error: Exception) -> str:
    if isinstance(error, Problem):
        return str(error)
    # The exception's message is left out.
    # It may quote what was said, or differ each time and so be announced repeatedly.
    return f"{cause}; I will keep trying. If this stays, start gofish again. ({type(error).__name__})"


class Guard:
    """A context manager for repeated work, which turns an exception into a notice until the work next succeeds.

    `cause` is how the notice begins. A success within `linger` seconds of a fault does not clear the notice.
    """

    def __init__(self, complain: Complain, topic: str, cause: str, linger: float = 0.0) -> None:
        self._complain, self._topic, self._cause, self._linger = complain, topic, cause, linger
        self._failed_at: float | None = None

    @property
    def failed(self) -> bool:
        return self._failed_at is not None

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if error is None:
            self.went_well()
        elif isinstance(error, Exception):
            self._failed_at = time.monotonic()
            self._complain(self._topic, notice(self._cause, error))
        return isinstance(error, Exception)

    def went_well(self) -> None:
        if self._failed_at is not None and time.monotonic() >= self._failed_at + self._linger:
            self._failed_at = None
            self._complain(self._topic, None)

    def retry_until_done(self, work: Callable[[], None]) -> None:
        """Run `work` again after each fault, until it returns normally."""
        while True:
            with self:
                work()
                return
            time.sleep(PAUSE)
