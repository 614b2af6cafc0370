"""Turns a line into samples, with the system's voice or with Piper's."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Protocol

import numpy as np
import soundfile

from companion.errors import Problem
from companion.sampling import RATE, Samples
from companion.voice.delivery import speakable

Speech = tuple[Samples, int]  # Speech is a pair of the samples and their rate in hertz.
WORDS_A_MINUTE = 175
HUNG = 8.0  # A voice process that takes longer than this many seconds is killed.
TRIES = 2  # A line gets a second try, because macOS sometimes writes an empty file.
SILENCE: Speech = np.zeros(0, np.float32), RATE


class Voice(Protocol):
    def render(self, text: str, speed: float) -> Speech: ...

    def close(self) -> None: ...


def _trimmed(samples: Samples) -> Samples:
    loud = np.flatnonzero(np.abs(samples) > 0.003)
    return samples[loud[0] : loud[-1] + 1] if len(loud) else samples[:0]


class SystemVoice:
    def __init__(self, name: str | None = None) -> None:
        self._name = name
        self._child = self._spawn()

    @staticmethod
    def _spawn() -> subprocess.Popen[str]:
        command = [sys.executable, "-P", str(Path(__file__).with_name("child.py"))]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, text=True, errors="replace", **pipes)  # type: ignore[call-overload,no-any-return]

    def render(self, text: str, speed: float) -> Speech:
        if not re.search(r"\w", text := speakable(text)):
            return SILENCE
        for _ in range(TRIES):
            samples, rate = self._record(text, speed)
            if len(samples):
                return samples, rate
        raise Problem("The voice made no sound, so that line is only on the screen; try another with --voice.")

    def _record(self, text: str, speed: float) -> Speech:
        child = self._child
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "line.wav"
            request = {"text": text, "path": str(path), "rate": round(WORDS_A_MINUTE * speed), "voice": self._name}
            try:
                complaint = child.communicate(json.dumps(request) + "\n", timeout=HUNG)[1]
                # On macOS the file is AIFF, despite its name.
                samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
            except subprocess.TimeoutExpired as error:
                child.kill()
                child.communicate()
                raise Problem("The voice hung, so that line is only on the screen; I will try it again.") from error
            except soundfile.SoundFileError as error:
                if child.returncode:
                    raise Problem(_no_voice(complaint)) from error
                return SILENCE
            finally:
                self._child = self._spawn()
        return _trimmed(samples[:, 0]), rate

    def close(self) -> None:
        self._child.kill()
        self._child.communicate()


def _no_voice(complaint: str) -> str:
    if complaint.startswith("no voice has"):
        return f"My lines are only on the screen, because {complaint.strip()}; leave out --voice, or name another."
    cure = "run: sudo apt install espeak-ng" if sys.platform == "linux" else "add a voice in the speech settings"
    return f"No voice is installed, so my lines are only on the screen; {cure}"


class PiperVoice:
    def __init__(self, model: Path) -> None:
        from piper import PiperVoice as Piper

        self._piper = Piper.load(model)

    def render(self, text: str, speed: float) -> Speech:
        from piper import SynthesisConfig

        chunks = self._piper.synthesize(speakable(text), SynthesisConfig(length_scale=1 / speed))
        sentences = [np.zeros(0, np.float32), *(chunk.audio_float_array for chunk in chunks)]
        return _trimmed(np.concatenate(sentences)), self._piper.config.sample_rate

    def close(self) -> None:
        pass
