"""Turns what the microphone hears, less what the speaker played, into utterances."""

import time
from collections import deque
from dataclasses import replace

import numpy as np

from companion.audio.echo import BLOCK, echo_filter
from companion.audio.health import Health
from companion.audio.utterances import Cutter, Utterance
from companion.sampling import RATE, Samples

KEPT = 20 * RATE // BLOCK  # blocks: the longest utterance, and all that the microphone can have queued
OVER_THE_ECHO = 0.5  # of an utterance's energy, that is left once the echo has been cancelled


class Listener:
    def __init__(self, health: Health) -> None:
        self._health, self._cutter, self._echo = health, Cutter(), echo_filter()
        self._near: Samples = np.zeros(0, np.float32)
        self._far: Samples = np.zeros(0, np.float32)
        self._uncancelled: deque[Samples] = deque(maxlen=KEPT)
        self._fed = 0  # samples

    @property
    def talking(self) -> bool:
        return self._cutter.speaking

    def end_early(self, utterance: Utterance) -> None:
        self._cutter.end_early(utterance)

    def restart(self) -> None:
        """The devices have been opened afresh."""
        self._near = self._far = np.zeros(0, np.float32)
        self._health.restart()

    def feed(self, heard: Samples, played: Samples | None) -> list[Utterance]:
        """`played` is None if there is no speaker. Utterances are timed by time.monotonic."""
        near = np.concatenate([self._near, heard])
        far = self._far if played is None else np.concatenate([self._far, played])
        # The reference must keep step with the microphone, and must never fall behind its own echo.
        far = far[-(len(near) + RATE // 5) :]
        if len(near) - len(far) > (0 if played is None else RATE // 8):
            far = np.pad(far, (0, len(near) - len(far)))
        whole = min(len(near), len(far)) // BLOCK * BLOCK
        self._near, self._far = near[whole:], far[whole:]
        cleaned = [near[:0]]
        for blocks in zip(near[:whole].reshape(-1, BLOCK), far[:whole].reshape(-1, BLOCK), strict=True):
            self._health.watch(*blocks)
            cleaned.append(self._echo.process(*blocks))
            self._uncancelled.append(blocks[0])
        self._fed += whole
        utterances = list(self._cutter.feed(np.concatenate(cleaned)))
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
