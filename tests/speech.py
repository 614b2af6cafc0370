"""Synthetic speech for tests, benchmarks and the demo."""

import numpy as np
import soxr

from companion.audio import RATE
from companion.engines.models import Shelf
from companion.voice.voices import PiperVoice

VOICES = ["piper-ljspeech", "piper-john", "piper-cori"]


class Speakers:
    """Piper's three voices. `raised` speaks a major third higher, a little like a child."""

    def __init__(self):
        self._voices = {}

    def say(self, text, voice=0, raised=False):
        name = VOICES[voice % len(VOICES)]
        if name not in self._voices:
            self._voices[name] = PiperVoice(next(Shelf().get(name).folder.glob("*.onnx")))
        pitch = 1.25 if raised else 1
        samples, rate = self._voices[name].render(text, 1 / pitch)
        return soxr.resample(samples, rate * pitch, RATE) * np.float32(0.5)


def silence(seconds):
    return np.zeros(int(seconds * RATE), np.float32)
