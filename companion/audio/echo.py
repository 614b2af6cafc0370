"""Keeps the referee's own voice out of what it hears."""

from typing import Protocol

import numpy as np

from companion.sampling import RATE, Samples

FRAME = RATE // 100  # cancellers work on 10 ms at a time
BLOCK = 4 * FRAME
RINGING = 10  # blocks that a room and its buffers go on sounding after the speaker stops


class EchoFilter(Protocol):
    def process(self, near: Samples, far: Samples) -> Samples:
        """One block from the microphone, given the block that was being sent to the speaker."""


class HalfDuplex:
    """Hears nothing while the speaker sounds."""

    def __init__(self) -> None:
        self._deaf_for = 0

    def process(self, near: Samples, far: Samples) -> Samples:
        self._deaf_for = RINGING if np.abs(far).max() > 1e-3 else max(0, self._deaf_for - 1)
        return np.zeros_like(near) if self._deaf_for else near


class Canceller:
    """WebRTC's AEC3, run only while there can be an echo: it dulls speech a little."""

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
