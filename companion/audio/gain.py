"""Amplifies a faint microphone for the voice detector, which misses quiet speech that the recogniser could hear."""

from collections import deque

import numpy as np

from companion.sampling import Samples

WINDOW = 100  # The gain follows the peaks of this many frames (about three seconds).
# An ordinary microphone gives about these peak amplitudes for speech and for background hiss.
SPEECH, HISS = 0.1, 0.002
MOST_GAIN = 100.0


class Gain:
    def __init__(self) -> None:
        self._peaks: deque[float] = deque(maxlen=WINDOW)

    def follow(self, frame: Samples, at_least: float = 0.0) -> float:
        """Return the gain for this frame. A good microphone in a quiet room still hisses, so it is not amplified."""
        self._peaks.append(max(float(np.abs(frame).max()), at_least, HISS / MOST_GAIN))
        return max(1.0, min(SPEECH / max(self._peaks), HISS / min(self._peaks)))
