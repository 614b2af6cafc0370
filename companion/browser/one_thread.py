"""Stands in for the recogniser's thread, since Python has only one in a browser."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, TypeVar

Result = TypeVar("Result")


class Chores(Executor):
    """Puts work off until `do_one` is called, so that the page can first be shown what has already happened."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()

    def __len__(self) -> int:
        return len(self._waiting)

    def submit(self, work: Callable[..., Result], /, *arguments: Any, **keywords: Any) -> Future[Result]:
        self._waiting.append((partial(work, *arguments, **keywords), future := Future[Result]()))
        return future

    def do_one(self) -> float:
        """Return the seconds that it took."""
        (work, future), began = self._waiting.popleft(), time.monotonic()
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
        return time.monotonic() - began
