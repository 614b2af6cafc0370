"""Keeps what the speaker played in step with what the microphone heard, though each has a clock of its own.

A reference that is held back until after its own echo cancels nothing, and one that leaps has to be learned afresh.
"""

import numpy as np

from companion.audio.echo import BLOCK
from companion.sampling import RATE, Samples

AHEAD, BEHIND = RATE // 5, RATE // 8  # samples by which the speaker may run ahead or behind, even for a moment
SLIGHT = RATE // 20  # samples: a lead of no more than this is put down to drift
EASING = 100  # seconds over which that is taken up


class Reference:
    def __init__(self) -> None:
        self._near: Samples = np.zeros(0, np.float32)
        self._far: Samples = np.zeros(0, np.float32)
        self._leads: list[int] = []  # of the speaker over the microphone, in samples, since the last check
        self._check_in = 0  # samples; the first check comes at once, since either device may have started late

    def align(self, heard: Samples, played: Samples | None) -> tuple[Samples, Samples]:
        """As many whole blocks of each as can be paired. `played` is None if there is no speaker."""
        near = np.concatenate([self._near, heard])
        far = np.zeros_like(near) if played is None else np.concatenate([self._far, played])
        lead = len(far) - len(near)
        if not -BEHIND <= lead <= AHEAD:  # one of them has stalled
            far = _without(lead, far)
        elif len(heard):
            far = _without(self._correction(lead, len(heard)), far)
        whole = min(len(near), len(far)) // BLOCK * BLOCK
        self._near, self._far = near[whole:], far[whole:]
        return near[:whole], far[:whole]

    def _correction(self, lead: int, heard: int) -> int:
        """Once a second, for the part of the lead that never went away. The rest is the jitter of the callbacks."""
        self._leads.append(lead)
        self._check_in -= heard
        if self._check_in > 0:
            return 0
        leads, self._leads, self._check_in = self._leads, [], RATE
        lasting = max(0, min(leads)) + min(0, max(leads))
        return round(lasting / EASING) if len(leads) > 1 and abs(lasting) <= SLIGHT else lasting


def _without(lead: int, far: Samples) -> Samples:
    return far[lead:] if lead >= 0 else np.pad(far, (0, -lead))
