"""Turns what the microphone hears, less what the speaker played, into utterances."""

import time
from collections import deque
from dataclasses import replace

import numpy as np

from companion.audio.echo import BLOCK, echo_filter
from companion.audio.health import Health
from companion.audio.reference import Reference
from companion.audio.utterances import Cutter, Utterance
from companion.sampling import RATE, Samples

KEPT = 20 * RATE // BLOCK  # blocks: the longest utterance, and all that the microphone can have queued
OVER_THE_ECHO = 0.5  # of an utterance's energy, that is left once the echo has been cancelled


class Listener:
    def __init__(self, health: Health) -> None:
        self._health, self._cutter, self._echo = health, Cutter(), echo_filter()
        self._reference = Reference()
        self._uncancelled: deque[Samples] = deque(maxlen=KEPT)
        self._fed = 0  # samples

    @property
    def talking(self) -> bool:
        return self._cutter.speaking

    def end_early(self, utterance: Utterance) -> None:
        self._cutter.end_early(utterance)

    def restart(self) -> None:
        """The devices have been opened afresh."""
        self._reference = Reference()
        self._health.restart()

    def feed(self, heard: Samples, played: Samples | None) -> list[Utterance]:
        """`played` is None if there is no speaker. Utterances are timed by time.monotonic."""
        near, far = self._reference.align(heard, played)
        cleaned = [near[:0]]
        for blocks in zip(near.reshape(-1, BLOCK), far.reshape(-1, BLOCK), strict=True):
            self._health.watch(*blocks)
            cleaned.append(self._echo.process(*blocks))
            self._uncancelled.append(blocks[0])
        self._fed += len(near)
        left = np.concatenate(cleaned)
        utterances = list(self._cutter.feed(left, echo=float(np.abs(near - left).max(initial=0))))
        shift = time.monotonic() - self._cutter.clock
        return [
            replace(each, samples=self._clearest(each), start=each.start + shift, end=each.end + shift)
            for each in utterances
        ]

    def _clearest(self, utterance: Utterance) -> Samples:
        """Cancelling clips the first word, often a name, so a voice that is louder than the echo is left as it was."""
        cancelled = utterance.samples
        heard = np.concatenate(self._uncancelled)[utterance.offset - self._fed :][: len(cancelled)]
        return heard if cancelled @ cancelled >= OVER_THE_ECHO * (heard @ heard) else cancelled
