"""Removes the speaker's echo from the microphone's sound, and cuts what remains into utterances."""

import time
from collections import deque
from dataclasses import replace

import numpy as np

from companion.audio.echo import BLOCK, Reference, echo_filter
from companion.audio.health import Health
from companion.audio.utterances import Cutter, Utterance
from companion.sampling import RATE, Samples

# Twenty seconds of blocks cover the longest utterance plus all that the microphone can queue.
KEPT = 20 * RATE // BLOCK
OVER_THE_ECHO = 0.5  # A voice is louder than the echo if this fraction of the utterance's energy survives cancellation.


class Listener:
    def __init__(self, health: Health) -> None:
        self._health, self._cutter, self._echo = health, Cutter(), echo_filter()
        self._reference = Reference()
        self._uncancelled: deque[Samples] = deque(maxlen=KEPT)
        self._fed = 0  # This counts the samples that have been passed to the cutter.

    @property
    def talking(self) -> bool:
        return self._cutter.speaking

    def end_early(self, utterance: Utterance) -> None:
        self._cutter.end_early(utterance)

    def restart(self) -> None:
        """Start aligning the microphone and the speaker afresh, because the devices have been reopened."""
        self._reference = Reference()
        self._health.restart()

    def feed(self, heard: Samples, played: Samples | None) -> list[Utterance]:
        """Return the utterances that this sound completes, timed by time.monotonic.

        `played` is None if there is no speaker.
        """
        near, far = self._reference.align(heard, played)
        if self._reference.jumped:  # A new canceller finds the echo at once, but an old one can take many seconds.
            self._echo = echo_filter()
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
        """Return the uncancelled sound if the voice was louder than the echo, and otherwise the cancelled sound.

        Cancellation clips the first word, which is often a player's name.
        """
        cancelled = utterance.samples
        heard = np.concatenate(self._uncancelled)[utterance.offset - self._fed :][: len(cancelled)]
        return heard if cancelled @ cancelled >= OVER_THE_ECHO * (heard @ heard) else cancelled
