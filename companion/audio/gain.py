"""Turns a faint microphone up for the voice detector, which misses speech that the recogniser can hear."""

from collections import deque

import numpy as np

from companion.sampling import Samples

WINDOW = 100  # frames: about three seconds
SPEECH, HISS = 0.1, 0.002  # peaks, from an ordinary microphone
MOST = 100.0


class Gain:
    def __init__(self) -> None:
        self._peaks: deque[float] = deque(maxlen=WINDOW)

    def follow(self, frame: Samples, at_least: float = 0.0) -> float:
        """The factor for this frame. A room that is only quiet keeps its hiss, and so is not turned up."""
        self._peaks.append(max(float(np.abs(frame).max()), at_least, HISS / MOST))
        return max(1.0, min(SPEECH / max(self._peaks), HISS / min(self._peaks)))
