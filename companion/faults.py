"""Turns an unforeseen exception into a notice, so that no thread dies of one and the game goes on."""

import time
from collections.abc import Callable

from companion.errors import Complain, Problem

PAUSE = 1.0  # seconds before failed work is tried again, so that a lasting fault does not spin
LINGER = 3.0  # seconds for which work that is done many times a second must go well, to count as mended


def notice(cause: str, error: Exception) -> str:
    if isinstance(error, Problem):
        return str(error)
    # Its message is left out: that may quote what was said, or differ each time and so be announced each time.
    return f"{cause}; I will keep trying. If this stays, start gofish again. ({type(error).__name__})"


class Guard:
    """A context for work that is done again and again. A fault in it is complained of, until the work next goes well.

    `cause` is how the notice begins. A success within `linger` seconds of a fault does not clear it.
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
        """Begins long work again after each fault, until it returns."""
        while True:
            with self:
                work()
                return
            time.sleep(PAUSE)
