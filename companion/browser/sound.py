"""The microphone and the voice, which the page works on the referee's behalf.

A browser does not hand over the sound of its voice, so the echo cannot be cancelled. Instead, the microphone is ignored
while the voice speaks.
"""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from companion.audio.health import Health
from companion.audio.resampling import Resampler
from companion.audio.utterances import Cutter, Utterance
from companion.referee.host import Cue, Playback
from companion.sampling import RATE, Samples
from companion.voice.delivery import Delivery, speakable

RINGING = 0.15  # The voice can reach the microphone for this many seconds after the browser says that it has ended.
# A wireless speaker can be later still. So speech that is already under way when listening resumes, within this many
# seconds of the end, is compared with the line.
STILL_SOUNDING = 0.3


class DeviceVoice(Playback):
    """`order` passes an order to the page, with its details."""

    def __init__(self, order: Callable[..., None]) -> None:
        self._order, self._delivery = order, Delivery()
        self._line, self._began = "", 0.0
        self._ended: float | None = 0.0  # This is None until the page reports that the line has ended.

    @property
    def busy(self) -> bool:
        return self._ended is None

    def say(self, text: str) -> None:
        self._line, self._began, self._ended = text, time.monotonic(), None
        self._order("say", speakable(text), self._delivery.speed, self._delivery.loudness)

    def finished(self) -> None:
        self._ended = time.monotonic()

    def said_during(self, start: float, end: float) -> str:
        return self._line if self._ended and self._began < end and start < self._ended + STILL_SOUNDING else ""

    def cue(self, name: Cue) -> None:
        self._order("cue", name, self._delivery.volume)

    def hush(self) -> None:
        self._order("hush")

    def adjust(self, *, speed: float = 1.0, volume: float = 1.0) -> None:
        self._delivery.adjust(speed, volume)


class Ear:
    """One unbroken stream from the microphone."""

    def __init__(self, rate: int) -> None:
        self.health, self._resample = Health(), Resampler(rate)
        self._sound: list[Samples] = []
        self._ringing = 0  # This many more samples may hold the voice.

    @cached_property
    def cutter(self) -> Cutter:
        """This needs the model's runtime, which may start after the microphone does."""
        return Cutter()

    def add(self, block: Samples, voice_is_speaking: bool) -> None:
        samples = self._resample(block)
        self.health.watch(samples, far=samples[:0])
        self._ringing = round(RINGING * RATE) if voice_is_speaking else max(0, self._ringing - len(samples))
        self._sound.append(np.zeros_like(samples) if self._ringing else samples)

    def utterances(self) -> list[Utterance]:
        """Return the utterances that the latest sound completes, timed by time.monotonic."""
        sound, self._sound = np.concatenate([np.zeros(0, np.float32), *self._sound]), []
        found = list(self.cutter.feed(sound))
        shift = time.monotonic() - self.cutter.clock
        return [replace(each, start=each.start + shift, end=each.end + shift) for each in found]
