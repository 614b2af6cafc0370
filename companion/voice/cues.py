"""Small sounds that acknowledge a move without words."""

import numpy as np
from numpy.typing import NDArray

RATE = 22_050


def _note(pitch: float, seconds: float, glide: float = 1.0) -> NDArray[np.float64]:
    time = np.arange(int(RATE * seconds)) / RATE
    phase = 2 * np.pi * np.cumsum(pitch * glide ** (time / seconds)) / RATE
    tone: NDArray[np.float64] = np.sin(phase) * np.minimum(1, time / 0.004) * np.exp(-5 * time / seconds)
    return tone


CUES = {
    "tick": [0.4 * _note(1300, 0.04)],
    "splash": [_note(320, 0.1, glide=3), 0.6 * _note(520, 0.08, glide=2.5), 0.3 * _note(760, 0.08, glide=2)],
    "rise": [_note(523, 0.09), _note(784, 0.18)],
    "fanfare": [_note(523, 0.12), _note(659, 0.12), _note(784, 0.12), _note(1047, 0.4)],
}


def cue(name: str) -> NDArray[np.float32]:
    return (0.25 * np.concatenate(CUES[name])).astype(np.float32)
