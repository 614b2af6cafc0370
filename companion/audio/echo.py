"""Keeps the referee's own voice out of what it hears."""

from typing import Protocol

import numpy as np

from companion.sampling import RATE, Samples

FRAME = RATE // 100  # The echo canceller takes 10 ms of samples at a time.
BLOCK = 4 * FRAME
RINGING = 10  # An echo can last for this many blocks (0.4 s) after the speaker stops, counting buffer delays.


class EchoFilter(Protocol):
    def process(self, near: Samples, far: Samples) -> Samples:
        """Remove the echo from a microphone block (`near`), given the block that was sent to the speaker (`far`)."""


class HalfDuplex:
    """Avoids echo without a canceller, by muting the microphone while the speaker plays."""

    def __init__(self) -> None:
        self._deaf_for = 0

    def process(self, near: Samples, far: Samples) -> Samples:
        self._deaf_for = RINGING if np.abs(far).max() > 1e-3 else max(0, self._deaf_for - 1)
        return np.zeros_like(near) if self._deaf_for else near


class Canceller:
    """Cancels echo with WebRTC's AEC3, but only while an echo is possible, because AEC3 dulls speech a little."""

    def __init__(self) -> None:
        from pywebrtc_audio import EchoCanceller

        self._canceller = EchoCanceller(RATE)
        self._ringing = 0

    def process(self, near: Samples, far: Samples) -> Samples:
        self._ringing = 2 * RINGING if np.abs(far).max() > 1e-3 else max(0, self._ringing - 1)
        if not self._ringing:
            return near
        pairs = zip(near.reshape(-1, FRAME), far.reshape(-1, FRAME), strict=True)
        return np.concatenate([self._canceller.process(*pair) for pair in pairs])


def echo_filter() -> EchoFilter:
    try:
        return Canceller()
    except ImportError:
        return HalfDuplex()
