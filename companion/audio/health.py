"""Detects a microphone that is open, but delivers only silence or keeps losing sound."""

from collections import deque

import numpy as np

from companion.sampling import RATE, Samples

DEAD_AFTER = 10 * RATE  # A working microphone always hisses, so this many samples of exact zeros mean that it is dead.
# A headset with a noise gate sends zeros whenever nobody speaks, so it is allowed more samples of silence.
GATED_DEAD_AFTER = 120 * RATE
OVERFLOWS, LATELY = 5, 20 * RATE  # The user is warned when this many buffer overflows happen within this many samples.
SILENT = "The microphone gives pure silence; unmute it, or allow this terminal to use it in the privacy settings."
LOOPED = "The microphone hears only the speaker, so it may be unplugged; plug it back in and I will carry on."
OVERFLOW = "Some sound was lost because the computer is busy; close other programs, or try --model tiny."


class Health:
    def __init__(self) -> None:
        self.level = 0.0  # The level meter runs from 0 at -60 dB to 1 at full scale.
        self._zeros = 0
        self._own = 0  # This counts the samples of sound that arrived only while the speaker was playing.
        self._ringing = 0
        self._patience = DEAD_AFTER
        self._begun = False
        self._clock = 0  # The clock counts the samples that have been heard.
        self._overflows: deque[int] = deque(maxlen=OVERFLOWS)  # Each entry is the clock's value at an overflow.

    def restart(self) -> None:
        """Note that the microphone was reopened.

        Any microphone may start with zeros, which must not be taken for a noise gate.
        """
        self._begun = False

    def overflowed(self, times: int) -> None:
        self._overflows.extend([self._clock] * times)

    def watch(self, near: Samples, far: Samples) -> None:
        self._clock += len(near)
        peak = float(np.abs(near).max())
        self.level = max(0.88 * self.level, min(1.0, 1 + float(np.log10(peak + 1e-9)) / 3))
        self._ringing = RATE if far.any() else max(0, self._ringing - len(near))
        if peak and not self._ringing:
            if self._begun and self._zeros > RATE // 2:
                self._patience = GATED_DEAD_AFTER
            self._begun, self._zeros, self._own = True, 0, 0
        elif peak:
            self._own += len(near)
        else:
            self._zeros += len(near)

    @property
    def complaint(self) -> str | None:
        if self._zeros < self._patience:
            return None
        # With the microphone unplugged, PulseAudio records the speaker, so it is silent unless the referee speaks.
        return LOOPED if self._own else SILENT

    @property
    def losing_sound(self) -> bool:
        return len(self._overflows) == OVERFLOWS and self._clock < self._overflows[0] + LATELY
