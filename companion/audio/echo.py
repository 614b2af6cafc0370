"""Keeps the referee's own voice out of what it hears.

What the speaker played is the echo canceller's reference. The canceller fails if the reference arrives after its own
echo, and has to adapt all over again if the reference jumps. So the two devices, whose clocks differ, are kept in step.
"""

import numpy as np

from companion.sampling import RATE, Samples

FRAME = RATE // 100  # The echo canceller takes 10 ms of samples at a time.
BLOCK = 4 * FRAME
RINGING = 10  # An echo can last for this many blocks (0.4 s) after the speaker stops, counting buffer delays.
# If the speaker gets more than this many samples ahead of the microphone, or behind it, the two are realigned at once.
AHEAD, BEHIND = RATE // 5, RATE // 8
MOST_DRIFT = RATE // 20  # A lasting lead of up to this many samples (50 ms) is treated as clock drift.
CORRECTION_SECONDS = 100  # Drift is corrected gradually, over about this many seconds.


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


def echo_filter() -> Canceller | HalfDuplex:
    """Return a filter whose `process` removes the echo of a speaker block (`far`) from a microphone block (`near`)."""
    try:
        return Canceller()
    except ImportError:
        return HalfDuplex()


class Reference:
    def __init__(self) -> None:
        self._near: Samples = np.zeros(0, np.float32)
        self._far: Samples = np.zeros(0, np.float32)
        # Each entry is the speaker's lead over the microphone, in samples, since the last check.
        self._leads: list[int] = []
        # The next check is due in this many samples.
        # The first is immediate, because either device may have started late.
        self._check_in = 0
        self._in_step = False  # Until the devices have been checked, any lead is corrected at once.
        self.jumped = False  # The latest alignment moved the reference by more than a canceller can follow.

    def align(self, heard: Samples, played: Samples | None) -> tuple[Samples, Samples]:
        """Return as many whole blocks of heard and played sound as can be paired.

        `played` is None if there is no speaker.
        """
        near = np.concatenate([self._near, heard])
        far = np.zeros_like(near) if played is None else np.concatenate([self._far, played])
        lead = len(far) - len(near)
        if -BEHIND <= lead <= AHEAD:
            surplus = self._correction(lead, len(heard)) if len(heard) else 0
        else:  # One of the devices has stalled, and may go on doing so.
            surplus, self._leads, self._check_in, self._in_step = lead, [], RATE // 4, False
        far, self.jumped = _without(surplus, far), abs(surplus) > FRAME
        whole = min(len(near), len(far)) // BLOCK * BLOCK
        self._near, self._far = near[whole:], far[whole:]
        return near[:whole], far[:whole]

    def _correction(self, lead: int, heard: int) -> int:
        """Return the number of samples to drop from the reference, or to add if negative.

        Once a second, the part of the lead that lasted all that second is corrected. The rest is callback jitter.
        """
        self._leads.append(lead)
        self._check_in -= heard
        if self._check_in > 0:
            return 0
        leads, self._leads, self._check_in = self._leads, [], RATE
        lasting = max(0, min(leads)) + min(0, max(leads)) if self._in_step else lead
        drifted, self._in_step = self._in_step and abs(lasting) <= MOST_DRIFT, True
        return round(lasting / CORRECTION_SECONDS) if drifted else lasting


def _without(lead: int, far: Samples) -> Samples:
    return far[lead:] if lead >= 0 else np.pad(far, (0, -lead))
