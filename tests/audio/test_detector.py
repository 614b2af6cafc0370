"""The real voice detector, on the demo game as a poor room or a poor microphone would give it."""

from itertools import pairwise

import numpy as np
import pytest

from companion.audio import detector, utterances
from companion.audio.detector import FRAME, VoiceDetector
from companion.audio.files import read_blocks
from companion.audio.utterances import STARTS, WINDOW, Gain, cut
from companion.demo import RECORDING, SCRIPT
from companion.sampling import RATE
from simulation.noises import music
from simulation.room import Room

GAME = np.concatenate(list(read_blocks(RECORDING)))
CALLS = [(line["start"], line["end"]) for line in SCRIPT["lines"]]
LEAD = 0.3  # seconds that a room puts before the speech


def in_a_room(sound, rings, echoes, seed=0):
    chance = np.random.default_rng(seed)
    return Room(chance.normal(size=RATE), 45, rings, echoes).hear(sound, chance)


def noticed_in_each_third(sound, calls):
    found = [(each.start - LEAD, each.end - LEAD) for each in cut([sound])]
    noticed = [any(began < end and ended > start for began, ended in found) for start, end in calls]
    return [third.mean() for third in np.array_split(noticed, 3)]


@pytest.mark.parametrize("seed", range(3))
def test_calls_are_noticed_from_first_to_last_in_a_bare_room(seed):
    assert min(noticed_in_each_third(in_a_room(GAME, rings=1.5, echoes=5, seed=seed), CALLS)) >= 0.9


def test_calls_are_noticed_in_a_bare_room_with_never_a_lull():
    calls = [GAME[int(start * RATE) : int(end * RATE)] for start, end in 2 * CALLS]
    edges = np.cumsum([0, *map(len, calls)]) / RATE
    sound = in_a_room(np.concatenate(calls), rings=1.5, echoes=5, seed=2)
    assert min(noticed_in_each_third(sound, pairwise(edges))) >= 0.9


def test_a_call_is_not_cut_short_when_the_detector_fades_in_the_middle_of_it(monkeypatch):
    chances = iter([0.0] * 20 + [0.3, 0.9] + [0.05] * 100)
    monkeypatch.setattr(utterances, "VoiceDetector", lambda: lambda frames: [next(chances) for _ in frames])
    levels = np.repeat([0.001, 0.1, 0.001], [20, 25, 30])
    sound = np.random.default_rng(0).normal(size=(len(levels), FRAME)) * levels[:, None]
    assert [(each.start * RATE / FRAME, each.frame) for each in cut([sound.ravel()])] == [(pytest.approx(20), 45)]


def test_a_recording_that_stops_in_the_middle_of_a_call_keeps_it():
    halves = [GAME[int(start * RATE) : int((start + end) / 2 * RATE)] for start, end in CALLS]
    assert all(list(cut([half])) for half in halves)


def test_the_detector_says_the_same_however_the_sound_is_divided():
    frames = in_a_room(GAME[: 20 * RATE], 0.45, 0.7)[: 600 * FRAME].reshape(-1, FRAME)
    singly, together = VoiceDetector(), VoiceDetector()
    one_by_one = np.concatenate([singly(frame[None]) for frame in frames])
    assert np.mean((one_by_one > STARTS) == (np.array(together(frames)) > STARTS)) > 0.98


def test_the_detector_rests_in_a_steady_hiss_and_wakes_for_a_call(monkeypatch):
    given, real = [], detector.silero()
    monkeypatch.setattr(detector, "silero", lambda: lambda arrays: given.extend(arrays["input"]) or real(arrays))
    start, end = CALLS[0]
    sound = np.pad(GAME[int(start * RATE) : int(end * RATE)], (30 * RATE, RATE))
    (call,) = cut([(sound + np.random.default_rng(0).normal(0, 0.002, len(sound))).astype(np.float32)])
    assert (call.start, len(given) < len(sound) / FRAME / 4) == (pytest.approx(30, abs=0.2), True)


def test_calls_are_noticed_by_a_microphone_that_is_turned_right_down():
    assert min(noticed_in_each_third(in_a_room(GAME, rings=0.45, echoes=0.7) * 10 ** (-55 / 20), CALLS)) >= 0.9


def test_music_is_seldom_taken_for_speech():
    tunes = [music(chance) for chance in map(np.random.default_rng, range(4)) for _ in range(15)]
    sound = np.concatenate([0.03 * tune / tune.std() for tune in tunes], dtype=np.float32)
    assert sum(each.end - each.start for each in cut([sound])) < 0.035 * len(sound) / RATE


@pytest.mark.parametrize(
    ("hiss", "echo", "factor"),
    [(1e-4, 0, 20), (3e-3, 0, 1), (1e-4, 0.2, 1), (0, 0, 1)],
    ids=["faint microphone", "quiet room", "remains of an echo", "noise gate"],
)
def test_only_a_faint_microphone_is_turned_up(hiss, echo, factor):
    gain = Gain()
    for _ in range(WINDOW):
        gain.follow(np.float32([hiss]))
    assert gain.follow(np.float32([0.003]), echo) == pytest.approx(factor)
