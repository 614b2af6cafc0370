"""Brings a stream of sound to RATE where soxr cannot be had, which is in a browser."""

from math import ceil, gcd

import numpy as np

from companion.sampling import RATE, Samples

LOBES = 16  # The filter reaches this many periods of the slower rate to each side.
PASSED = 0.94  # Its cut-off is at this fraction of the highest frequency that the slower rate can hold.


class Resampler:
    """A polyphase windowed-sinc filter. Its output is about a millisecond late."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._up, self._down = RATE // gcd(rate, RATE), rate // gcd(rate, RATE)
        period = max(1.0, rate / RATE)
        reach = ceil(LOBES * period)
        # There is a row of taps for each place at which an output sample can fall between two input samples.
        offsets = np.arange(1 - reach, reach + 1) - np.arange(self._up)[:, None] / self._up
        taps = np.sinc(PASSED * offsets / period) * np.cos(np.pi * offsets / (2 * reach)) ** 2
        self._taps = (taps / taps.sum(axis=1, keepdims=True)).astype(np.float32)
        self._held: Samples = np.zeros(2 * reach - 1, np.float32)
        self._next = 0  # The next output falls this far into the coming sound, in 1 / `_up` of an input sample.

    def __call__(self, samples: Samples) -> Samples:
        sound, end = np.concatenate([self._held, samples]), len(samples) * self._up
        starts, phases = np.divmod(np.arange(self._next, end, self._down), self._up)
        self._held, self._next = sound[len(samples) :], self._next + len(starts) * self._down - end
        windows = np.lib.stride_tricks.sliding_window_view(sound, self._taps.shape[1])
        resampled: Samples = np.einsum("ot,ot->o", windows[starts], self._taps[phases])
        return resampled
