"""What the virtual sound card cannot stage: refused rates, overflow, dead microphones and hung voices."""

import subprocess
import sys
import time
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest
import soundfile

from companion import faults
from companion.audio import detector, devices, health, listener, room, streams, utterances
from companion.audio.devices import Device
from companion.audio.echo import BLOCK
from companion.audio.files import read_blocks
from companion.cli.play import _is_audio
from companion.cli.wiring import open_voice
from companion.errors import Problem
from companion.runtime.playback import LivePlayback
from companion.sampling import RATE
from companion.voice import child, voices
from companion.voice.voices import PiperVoice, SystemVoice
from simulation.sound_card import eventually

HISS, ZEROS = np.full(BLOCK, 1e-3, np.float32), np.zeros(BLOCK, np.float32)
TONE = 0.5 * np.sin(2 * np.pi * 440 * np.arange(2 * 44100) / 44100)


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
        ([(ZEROS, ZEROS, 1), (HISS, ZEROS, 1), (ZEROS, ZEROS, 11)], health.SILENT),
        ([(HISS, ZEROS, 1), (ZEROS, ZEROS, 2), (HISS, ZEROS, 1), (ZEROS, ZEROS, 60)], None),
        ([(HISS, ZEROS, 1), (ZEROS, ZEROS, 2), (HISS, ZEROS, 1), (ZEROS, ZEROS, 121)], health.SILENT),
    ],
    ids=["muted", "quiet room", "unplugged", "unmuted", "slow, then dead", "noise-gated headset", "gated, then dead"],
)
def test_a_useless_microphone_is_noticed(story, complaint):
    watcher = health.Health()
    for near, far, seconds in story:
        for _ in range(seconds * RATE // BLOCK):
            watcher.watch(near, far)
    assert watcher.complaint == complaint


class Rig:
    """A room whose clock and microphone the test works by hand."""

    def __init__(self, monkeypatch):
        self.now, self.callbacks, self.complaints, self.heard = 100.0, [], {}, []
        library = SimpleNamespace(InputStream=self._open, PortAudioError=OSError, CallbackAbort=StopIteration)
        monkeypatch.setattr(streams, "portaudio", lambda: library)
        monkeypatch.setattr(devices, "devices", lambda kind: [Device(0, "Headset", kind, RATE, 1, True)])
        monkeypatch.setattr(devices, "rescan", lambda: None)
        for module in (faults, room, streams):
            monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: self.now))
        self.room = room.Room({"input": None}, self.heard.append, self.complaints.__setitem__)
        self.room._open()

    def _open(self, callback, **_):
        self.callbacks.append(callback)
        return MagicMock()

    def give(self, block, seconds, overflow=False):
        for _ in range(seconds * RATE // BLOCK):
            self.now += BLOCK / RATE
            if block is not None:
                self.callbacks[-1](block[:, None], BLOCK, None, SimpleNamespace(input_overflow=overflow))
            self.room._tend()
        return len(self.callbacks), [text for text in self.complaints.values() if text]


def test_a_slow_microphone_is_given_time_and_is_back_only_when_it_runs(monkeypatch):
    rig = Rig(monkeypatch)
    assert rig.give(None, 3) == rig.give(HISS, 3) == (1, [])
    stopped = "The microphone has stopped; check its cable, and I will carry on when it is back."
    assert rig.give(None, 4) == (2, [stopped])
    assert rig.give(HISS, 1) == (2, [])


def test_a_microphone_that_dies_after_opening_with_zeros_is_reported_and_reopened(monkeypatch):
    rig = Rig(monkeypatch)
    assert rig.give(ZEROS, 1) == rig.give(HISS, 2) == (1, [])
    assert rig.give(ZEROS, 11) == (1, [health.SILENT])
    assert rig.give(ZEROS, 10) == (2, [health.SILENT])
    assert rig.give(HISS, 11) == (2, [])
    assert rig.give(ZEROS, 11) == (2, [health.SILENT])


def test_lost_sound_is_reported_only_while_it_is_being_lost(monkeypatch):
    rig = Rig(monkeypatch)
    assert rig.give(HISS, 1, overflow=True) == rig.give(HISS, 5) == (1, [health.OVERFLOW])
    assert rig.give(HISS, 16) == (1, [])


def test_a_fault_in_listening_is_reported_and_retried_slowly_until_it_is_over(monkeypatch):
    broken, tries = True, []

    def chances_of_speech(frames):
        tries.append(broken)
        return 1 / 0 if broken else frames.max(axis=1) > 0.1

    monkeypatch.setattr(utterances, "VoiceDetector", lambda: chances_of_speech)
    rig = Rig(monkeypatch)
    (complaint,) = rig.give(HISS, 5)[1]
    assert complaint.startswith(room.FAILED) and "ZeroDivisionError" in complaint
    assert rig.give(HISS, 10) == (2, [complaint]) and len(tries) <= 15
    broken = False
    rig.give(500 * HISS, 2)
    assert rig.give(HISS, 3)[1] == [] and rig.heard[-1].finished


def test_a_fault_in_opening_the_microphone_is_reported_and_retried(monkeypatch):
    rig = Rig(monkeypatch)
    with monkeypatch.context() as fault:
        fault.setattr(devices, "devices", lambda kind: 1 / 0)
        (complaint,) = rig.give(None, 6)[1]
    assert complaint.startswith("A fault stopped me opening the microphone")
    rig.give(None, 2)
    assert rig.give(HISS, 1) == (2, [])


def test_a_fault_in_a_callback_ends_the_stream_in_the_way_that_prints_nothing(monkeypatch):
    rig = Rig(monkeypatch)
    with pytest.raises(streams.portaudio().CallbackAbort):
        rig.callbacks[-1](None, BLOCK, None, None)


def test_only_listening_needs_the_voice_detector(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    detector.silero.cache_clear()
    monkeypatch.setitem(sys.modules, "pywebrtc_audio", canceller := MagicMock())
    monkeypatch.setattr(sys, "platform", "win32")
    assert not room.Room({"output": None}, pytest.fail, pytest.fail).talking
    assert canceller.mock_calls == []
    with pytest.raises(Problem, match=r"Visual C\+\+ runtime from https://"):
        room.Room({"input": None}, pytest.fail, pytest.fail)


@pytest.fixture
def windows(monkeypatch):
    """PortAudio on Windows, where a headset that is switched off is still listed under WDM-KS."""
    listed = [
        ("Microphone Array (Realtek(R) Au", 0),
        ("Microphone (USB)", 0),
        ("Microphone Array (Realtek(R) Audio)", 2),
    ]
    listed += [("Headset (Bluetooth)", 3)]
    found = [
        {"index": index, "name": name, "hostapi": interface, "default_samplerate": RATE, "max_input_channels": 1}
        for index, (name, interface) in enumerate(listed)
    ]

    def input_stream(device, **_):
        if device != 0:
            raise OSError("Invalid device")
        return MagicMock()

    library = SimpleNamespace(
        query_devices=lambda: found,
        default=SimpleNamespace(device={"input": 0}, hostapi=0),
        InputStream=input_stream,
        PortAudioError=OSError,
    )
    monkeypatch.setattr(devices, "sys", SimpleNamespace(platform="win32"))
    for module in (devices, streams):
        monkeypatch.setattr(module, "portaudio", lambda: library)


def test_windows_lists_each_device_once_and_knows_it_by_its_whole_name(windows):
    assert [device.index for device in devices.devices("input")] == [0, 1]
    assert devices.find("input", "Microphone Array (Realtek(R) Audio)").index == 0


@pytest.mark.parametrize(("remembered", "cause"), [("Headset", "No microphone has"), ("USB", "would not open")])
def test_the_default_stands_in_for_a_device_that_is_off_or_will_not_open(windows, remembered, cause):
    complaints = {}
    opened = room.Room({"input": remembered}, pytest.fail, complaints.__setitem__)
    opened._open()
    assert opened.microphone.device.index == 0
    assert cause in complaints["input"] and 'For now I am using "Microphone Array' in complaints["input"]


@pytest.mark.parametrize(
    ("wanted", "chosen"), [("english", "gmw/en"), ("America", "gmw/en-us"), ("mandarin", "sit/cmn"), ("Elvish", None)]
)
def test_a_voice_is_chosen_by_what_is_plainly_meant(wanted, chosen):
    installed = {
        "sit/cmn": "Chinese (Mandarin, latin as English)",
        "roa/es-419": "Spanish (Latin America)",
        "gmw/en": "English (Great Britain)",
        "gmw/en-us": "English (America)",
    }
    assert child.best_match(installed, wanted) == chosen


def pitch_level_and_seconds(path):
    sound = np.concatenate(list(read_blocks(path)))
    return np.argmax(np.abs(np.fft.rfft(sound))) * RATE / len(sound), np.std(sound) * 2**0.5, len(sound) / RATE


@pytest.mark.parametrize("gains", [(1, 1), (1, -1), (0, -1), (1, -1, 1, -1)])
def test_channels_never_cancel(tmp_path, gains):
    soundfile.write(tmp_path / "tone.wav", np.outer(TONE, gains), 44100)
    assert pitch_level_and_seconds(tmp_path / "tone.wav") == pytest.approx((440, 0.5, 2), rel=0.02)


@pytest.mark.filterwarnings("error")  # an exception in a callback of libsndfile is only printed
@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT"])
@pytest.mark.parametrize("chunks", [[b"RIFF", b"data"], [b"data"]])
def test_a_wav_whose_lengths_were_never_written_is_read_whole_and_left_as_it_is(tmp_path, subtype, chunks):
    soundfile.write(path := tmp_path / "tone.wav", np.outer(TONE, [1, 1]), 44100, subtype)
    data = bytearray(path.read_bytes())
    for at in map(data.index, chunks):
        data[at + 4 : at + 8] = bytes(4)
    del data[-1]  # it was killed in mid-sample
    path.write_bytes(data)
    assert pitch_level_and_seconds(path) == pytest.approx((440, 0.5, 2), rel=0.02)
    assert path.read_bytes() == data


@pytest.fixture(params=["memo.m4a", "memo.aac"])
def memo(tmp_path, request):
    av = pytest.importorskip("av")
    with av.open(tmp_path / request.param, "w") as file:
        stream = file.add_stream("aac", rate=44100, layout="stereo")
        frame = av.AudioFrame.from_ndarray(np.float32([TONE, TONE]), "fltp", "stereo")
        frame.sample_rate = 44100
        file.mux([*stream.encode(frame), *stream.encode()])
    return tmp_path / request.param


def test_a_phone_s_recording_is_read(memo):
    assert pitch_level_and_seconds(memo) == pytest.approx((440, 0.5, 2), rel=0.05)
    memo.write_bytes(memo.read_bytes()[:40])
    with pytest.raises(Problem, match="damaged"):
        list(read_blocks(memo))


def test_a_phone_s_recording_without_the_extra(memo, gofish, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    run = gofish("--players", "Maya,Leo", "--mute", "--input", memo)
    assert (run.status, run.err.endswith("-m pip install av\n")) == (2, True)


@pytest.mark.parametrize("kind", ["WAV", "FLAC", "OGG", "MP3", "AIFF"])
@pytest.mark.parametrize("name", ["game.txt", "game"])
def test_a_recording_is_known_under_any_name(tmp_path, kind, name):
    soundfile.write(tmp_path / name, TONE, 44100, format=kind)
    assert _is_audio(tmp_path / name)
    pitch, _, seconds = pitch_level_and_seconds(tmp_path / name)
    assert (pitch, seconds) == pytest.approx((440, 2), rel=0.02)


def test_a_phone_s_recording_is_known_under_any_name(memo):
    assert _is_audio(memo.rename(memo.with_suffix(".txt")))


def test_endless_talk_is_cut_up_with_nothing_lost(monkeypatch):
    monkeypatch.setattr(utterances, "VoiceDetector", lambda: lambda frames: frames.any(axis=1))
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


@pytest.mark.parametrize("write", ["open(path, 'w')", "wave.open(path, 'w').setparams((1, 2, 8000, 0, 'NONE', ''))"])
def test_an_empty_file_from_the_voice_is_tried_again_and_then_reported(monkeypatch, write):
    program = f"import json, wave; path = json.loads(input())['path']; {write}"
    empties, spawn = iter([True, True, True]), SystemVoice._spawn
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    monkeypatch.setattr(
        SystemVoice,
        "_spawn",
        lambda _: subprocess.Popen([sys.executable, "-c", program], **pipes) if next(empties, False) else spawn(),
    )
    voice = SystemVoice()
    with pytest.raises(Problem, match="made no sound"):
        voice.render("Leo's turn.", 1)
    samples, rate = voice.render("Leo's turn.", 1)
    voice.close()
    assert len(samples) / rate > 0.3


def test_a_windows_voice_with_two_languages_can_be_chosen(monkeypatch):
    """pyttsx3's own Windows driver, on a mock of COM."""
    import pyttsx3

    david, zira = (
        MagicMock(Id=name, **{"GetDescription.return_value": f"Microsoft {name}", "GetAttribute.return_value": "409;9"})
        for name in ("David", "Zira")
    )
    com = MagicMock()
    sapi = com.client.CreateObject.return_value
    sapi.Voice, sapi.GetVoices.return_value = david, [david, zira]
    for module in ("comtypes", "comtypes.client", "comtypes.gen", "pythoncom"):
        monkeypatch.setitem(sys.modules, module, com)
    engine = pyttsx3.init("sapi5")
    monkeypatch.setattr(sys, "platform", "win32")
    assert child.installed_voices(engine) == {"David": "Microsoft David", "Zira": "Microsoft Zira"}


def test_a_piper_voice_can_be_chosen():
    voice = open_voice("piper-john", pytest.fail)
    samples, rate = voice.render("Leo's turn.", 1)
    assert isinstance(voice, PiperVoice) and 0.3 < len(samples) / rate < 2


def test_a_prompt_reply_is_not_taken_for_the_referees_own_words():
    voice = SimpleNamespace(render=lambda text, speed: (np.zeros(RATE), RATE), close=lambda: None)
    speaking = LivePlayback(voice, MagicMock(), lambda topic, text: None, 1, 1)
    before = time.monotonic()
    speaking.say("Leo or Sam?")
    eventually(lambda: speaking.said_during(before, before + 99))
    after = time.monotonic()
    assert [speaking.said_during(start, after + 2) for start in (before + 1.1, after + 1.4)] == ["Leo or Sam?", ""]


def test_a_fault_in_the_voice_is_reported_until_the_next_line_is_spoken():
    voice = SimpleNamespace(render=lambda text, speed: ({"Yes.": np.zeros(RATE)}[text], RATE), close=lambda: None)
    complaints, speaker = {}, MagicMock()
    speaking = LivePlayback(voice, speaker, complaints.__setitem__, 1, 1)
    speaking.say("No.")
    assert "only on the screen" in eventually(lambda: complaints.get("voice"))
    speaking.say("Yes.")
    eventually(lambda: complaints["voice"] is None)
    speaker.play.assert_called_once()


@pytest.mark.parametrize(("left", "passed_on"), [(0.8, 1), (0.6, 0.6)])
def test_speech_is_passed_on_uncancelled_unless_the_echo_is_as_loud(monkeypatch, left, passed_on):
    monkeypatch.setattr(utterances, "VoiceDetector", lambda: lambda frames: frames.any(axis=1))
    monkeypatch.setattr(listener, "echo_filter", lambda: SimpleNamespace(process=lambda near, far: near * left))
    word, ear = np.linspace(0.1, 0.5, RATE, dtype=np.float32), listener.Listener(health.Health())
    blocks = np.pad(word, (25 * RATE, RATE)).reshape(-1, 1000)
    (heard,) = [each.samples for block in blocks for each in ear.feed(block, None) if each.finished]
    assert np.trim_zeros(heard) == pytest.approx(word * passed_on)
