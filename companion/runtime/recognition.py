"""Recognises live speech beside the loop, so that the clock, the keyboard and the page need not wait for it."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import NamedTuple

from companion.audio.utterances import Utterance
from companion.parsing.context import Context
from companion.understanding.interpreter import Interpreter, is_whole_call
from companion.understanding.meaning import Understood

STALE = 10.0  # An utterance that has waited this many seconds is dropped, so that a slow computer catches up.
CAUGHT_UP = 10.0  # Recognition counts as caught up after this many seconds without dropping an utterance.


class Recognised(NamedTuple):
    utterance: Utterance
    context: Context
    understood: Understood


class Recognition:
    """Recognises one utterance at a time, because each is interpreted in the context that the previous one left.

    `worker` does the recognising, and calls `wake` when a result is ready to take. `end_early` is called with an
    unfinished utterance that already holds a whole call.
    """

    def __init__(
        self,
        interpreter: Interpreter,
        worker: Executor,
        own_words: Callable[[float, float], str],
        wake: Callable[[], None],
        end_early: Callable[[Utterance], None],
    ) -> None:
        self._interpreter, self._own_words, self._wake, self._end_early = interpreter, own_words, wake, end_early
        self._worker = worker
        self._waiting: deque[Utterance] = deque()
        self._job: Future[Recognised] | None = None
        self._unfinished: Recognised | None = None
        self._dropped_at: float | None = None

    @property
    def behind(self) -> bool:
        return self._dropped_at is not None

    @property
    def busy(self) -> bool:
        return bool(self._job or self._waiting)

    def add(self, utterance: Utterance) -> None:
        if self._waiting and not self._waiting[-1].finished:
            self._waiting.pop()  # The new utterance contains all of the unfinished one.
        self._waiting.append(utterance)

    def take(self) -> Recognised | None:
        """Return the finished result, if any.

        An error from the recogniser is raised once, and later utterances still work.
        """
        if not (self._job and self._job.done()):
            return None
        job, self._job = self._job, None
        recognised = job.result()
        return recognised if recognised.utterance.finished else None

    def go_on(self, context: Callable[[], Context]) -> None:
        """Start on the next utterance. Call this only after the referee has acted on the previous result."""
        now = time.monotonic()
        while self._waiting and now - self._waiting[0].end > STALE:
            self._waiting.popleft()
            self._dropped_at = now
        if self._dropped_at is not None and now > self._dropped_at + CAUGHT_UP and not self.busy:
            self._dropped_at = None
        if self._waiting and not self._job:
            self._job = self._worker.submit(self._recognise, self._waiting.popleft(), context())
            self._job.add_done_callback(lambda _: self._wake())

    def _recognise(self, utterance: Utterance, context: Context) -> Recognised:
        samples, start, end = utterance.samples, utterance.start, utterance.end
        if not utterance.finished:
            self._unfinished = Recognised(utterance, context, self._interpreter.recognise(samples, context))
            if is_whole_call(self._unfinished.understood, context):
                self._end_early(utterance)
            return self._unfinished
        early, self._unfinished = self._unfinished, None
        known = (
            early.understood if early and (early.utterance.frame, early.context) == (utterance.frame, context) else None
        )
        understood = self._interpreter.hear(samples, start, end, context, self._own_words(start, end), known)
        return Recognised(utterance, context, understood)
