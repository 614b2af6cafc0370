"""Synthetic speech for tests, benchmarks and the demo."""

import json

import numpy as np
import onnxruntime
import soxr
from piper import PiperConfig, PiperVoice, SynthesisConfig

from companion.engines.models import ModelStore
from companion.sampling import RATE, Samples

VOICES = ["piper-ljspeech", "piper-john", "piper-cori"]


class Speakers:
    """Speaks in three of Piper's voices. A `pitch` of 1.25 is a major third higher, and sounds a little childlike."""

    def __init__(self) -> None:
        self._voices: dict[str, PiperVoice] = {}

    def say(self, text: str, voice: int = 0, pitch: float = 1) -> Samples:
        name = VOICES[voice % len(VOICES)]
        if name not in self._voices:
            self._voices[name] = _load(name)
        # Without noise, the same words always give the same sound.
        chunks = list(
            self._voices[name].synthesize(text, SynthesisConfig(length_scale=pitch, noise_scale=0, noise_w_scale=0))
        )
        samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
        samples = samples[: np.flatnonzero(np.abs(samples) > 0.02)[-1] + 1]
        return np.asarray(soxr.resample(samples, chunks[0].sample_rate * pitch, RATE) * 0.5, np.float32)


def _load(name: str) -> PiperVoice:
    """Loads a voice as `PiperVoice.load` does, but its idle threads sleep instead of taking a core from other work."""
    model = next(ModelStore().get(name).folder.glob("*.onnx"))
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
    config = PiperConfig.from_dict(json.loads(model.with_suffix(".onnx.json").read_bytes()))
    return PiperVoice(session=session, config=config)


def silence(seconds: float) -> Samples:
    return np.zeros(int(seconds * RATE), np.float32)
