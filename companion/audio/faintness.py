"""Tells players who reach the microphone too faintly from a murmur next door."""

import numpy as np

from companion.sampling import Samples

FAINT = 0.02  # a peak: -34 dB
CALLS, UTTERANCES = 3, 8  # faint ones running, before it is worth saying
TOO_FAINT = "Speech is very faint, so I may miss moves; move the microphone closer, or turn its level up."


class Faintness:
    def __init__(self) -> None:
        self._ever_clear = False
        self._calls = self._utterances = 0

    def watch(self, speech: Samples, is_call: bool) -> None:
        if np.abs(speech).max() >= FAINT:
            self._ever_clear, self._calls, self._utterances = True, 0, 0
        else:
            self._calls += is_call
            self._utterances += 1

    @property
    def throughout(self) -> bool:
        """There has been speech, and all of it was faint."""
        return self._utterances > 0 and not self._ever_clear

    @property
    def complaint(self) -> str | None:
        """Once the table has been heard well, faint talk is somebody else's, unless it is about the game."""
        return TOO_FAINT if self._calls >= CALLS or (self.throughout and self._utterances >= UTTERANCES) else None
