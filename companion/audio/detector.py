"""The Silero voice activity detector."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from companion import paths
from companion.inference import Graph, open_graph
from companion.sampling import Samples

SILERO = paths.CONFIG / "silero" / "silero_vad_16k_sequence.onnx"  # This is version 6.3, as its makers publish it.
FRAME, CONTEXT = 512, 64  # The model takes 512 samples (32 ms) at a time, after the last 64 of the frame before.
BLANK_MEMORY = [np.zeros((1, 1, 128), np.float32)] * 2
RESET_AFTER = 32  # The model is reset after this many consecutive frames (about one second) without speech.
SPEECH_ABOVE = 0.2  # A frame with at least this probability of speech restarts the count towards a reset.
REPLAYED = 16  # After a reset, the model is given this many recent frames (about half a second) again.
STEADY = 2.0  # A frame is background noise if it has at most this many times the energy of the quietest recent frame.


@cache
def silero() -> Graph:
    return open_graph(SILERO)


class VoiceDetector:
    """Gives the probability that each frame of a stream is speech.

    In a reverberant room, the model comes to treat every voice as background noise, and never recovers by itself. So
    its memory is reset after each second without speech. To save processor time, the reset waits, and the model rests,
    for as long as the room has only steady background noise.
    """

    def __init__(self) -> None:
        self._graph, self._quiet = silero(), 0
        self._latest = np.zeros((REPLAYED, CONTEXT + FRAME), np.float32)
        self._memory: Sequence[Samples] = BLANK_MEMORY

    def __call__(self, frames: Samples) -> list[float]:
        """Take the next frames, one to a row. Several are twice as quick together as they are one at a time."""
        chances: list[float] = []
        while len(waiting := frames[len(chances) :]):
            if self._quiet < RESET_AFTER:
                # No reset can fall due within this many frames.
                for chance in self._run(self._windows(waiting[: RESET_AFTER - self._quiet])):
                    self._quiet = self._quiet + 1 if chance < SPEECH_ABOVE else 0
                    chances.append(chance)
            elif steady := self._count_steady(waiting[:REPLAYED]):
                chances += [0.0] * len(self._windows(waiting[:steady]))
            else:
                self._quiet, self._memory = 0, BLANK_MEMORY
                self._run(self._latest)  # With no recent context, the model takes music for speech, and clips a word.
        # The model can go on hearing speech for a while in pure silence.
        return [chance if frame.any() else 0.0 for frame, chance in zip(frames, chances, strict=True)]

    def _count_steady(self, frames: Samples) -> int:
        """Return how many of these frames, from the first, are hardly louder than the quietest of the latest."""
        # Differencing the samples filters out low-frequency rumble.
        energies = np.square(np.diff(np.concatenate([self._latest[:, CONTEXT:], frames]))).sum(axis=1)
        return int(np.cumprod(energies[REPLAYED:] <= STEADY * energies[:REPLAYED].min()).sum())

    def _windows(self, frames: Samples) -> Samples:
        """Return each frame with its context before it, and remember them as the latest."""
        contexts = np.concatenate([self._latest[-1:, -CONTEXT:], frames[:-1, -CONTEXT:]])
        windows = np.concatenate([contexts, frames], axis=1, dtype=np.float32)
        self._latest = np.concatenate([self._latest, windows])[-REPLAYED:]
        return windows

    def _run(self, windows: Samples) -> list[float]:
        chances, *self._memory = self._graph({"input": windows, "h": self._memory[0], "c": self._memory[1]})
        return list(chances.tolist())
