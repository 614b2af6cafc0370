"""What the virtual sound card cannot stage: refused rates, overflow, dead microphones and hung voices."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from companion.audio import RATE, health, streams, utterances
from companion.audio.devices import Device
from companion.audio.echo import BLOCK
from companion.cli.wiring import open_voice
from companion.errors import Problem
from companion.voice import voices
from companion.voice.voices import PiperVoice, SystemVoice

HISS, ZEROS = np.full(BLOCK, 1e-3, np.float32), np.zeros(BLOCK, np.float32)


def test_a_microphone_that_refuses_16_khz_is_resampled_and_overflow_is_counted(monkeypatch):
    opened = {}

    def input_stream(samplerate, **settings):
        assert samplerate == 44100
        opened.update(settings)
        return SimpleNamespace(start=lambda: None)

    monkeypatch.setattr(streams, "portaudio", lambda: SimpleNamespace(InputStream=input_stream))
    microphone = streams.Microphone(Device(0, "USB", "input", 44100, 2, True))
    tone = np.sin(2 * np.pi * 1000 * np.arange(44100) / 44100).astype(np.float32)
    for number, block in enumerate(np.outer(tone, np.float32([0, 1])).reshape(50, -1, 2)):
        opened["callback"](block, len(block), None, SimpleNamespace(input_overflow=number == 7))
    heard = microphone.read()
    assert (len(heard), np.abs(heard).max()) == (pytest.approx(RATE, rel=0.05), pytest.approx(1, rel=0.1))
    assert np.argmax(np.abs(np.fft.rfft(heard))) * RATE / len(heard) == pytest.approx(1000, abs=2)
    assert microphone.overflows == 1


@pytest.mark.parametrize(
    ("story", "complaint"),
    [
        ([(ZEROS, ZEROS, 11)], health.SILENT),
        ([(HISS, ZEROS, 11)], None),
        ([(HISS, ZEROS, 2), (ZEROS, ZEROS, 5), (HISS, HISS, 2), (ZEROS, ZEROS, 6)], health.LOOPED),
        ([(ZEROS, ZEROS, 11), (HISS, ZEROS, 1)], None),
        ([(ZEROS, ZEROS, 2), (HISS, ZEROS, 1), (ZEROS, ZEROS, 30)], None),
    ],
    ids=["muted", "quiet room", "unplugged", "unmuted", "noise-gated headset"],
)
def test_a_useless_microphone_is_noticed(story, complaint):
    watcher = health.Health()
    for near, far, seconds in story:
        for _ in range(seconds * RATE // BLOCK):
            watcher.watch(near, far)
    assert watcher.complaint == complaint


def test_endless_talk_is_cut_up_with_nothing_lost(monkeypatch):
    monkeypatch.setattr(utterances, "voice_detector", lambda: lambda frame: float(frame.any()))
    talk = np.arange(1, 60 * RATE + 1, dtype=np.float32)
    pieces = [utterance.samples for utterance in utterances.cut(np.array_split(talk, 77))]
    assert max(map(len, pieces)) <= 9 * RATE
    assert np.array_equal(np.concatenate(pieces)[: len(talk)], talk)


def test_the_system_voice_speaks_slower_on_request_and_survives_a_hang(monkeypatch):
    with monkeypatch.context() as hang:
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        hang.setattr(
            SystemVoice,
            "_spawn",
            lambda _: subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], **pipes),
        )
        voice = SystemVoice()
    with monkeypatch.context() as impatient, pytest.raises(Problem, match="hung"):
        impatient.setattr(voices, "HUNG", 0.2)
        voice.render("Leo's turn.", 1)
    (usual, rate), (slow, _) = voice.render("Leo's turn.", 1), voice.render("Leo's turn.", 0.7)
    assert 0.3 < len(usual) / rate < len(slow) / rate < 2
    assert len(voice.render("\x01<\N{FISH}>", 1)[0]) == 0
    voice.close()


def test_a_piper_voice_can_be_chosen():
    voice = open_voice("piper-john", pytest.fail)
    samples, rate = voice.render("Leo's turn.", 1)
    assert isinstance(voice, PiperVoice) and 0.3 < len(samples) / rate < 2
