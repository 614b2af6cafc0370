"""The real echo canceller, between a simulated speaker and microphone that each keep their own time."""

import numpy as np
import pytest
import soxr

from companion.audio import listener, utterances
from companion.audio.echo import Canceller
from companion.audio.files import read_blocks
from companion.audio.health import Health
from companion.demo import RECORDING
from companion.sampling import RATE

pytest.importorskip("pywebrtc_audio")
CALLBACK = RATE // 50  # samples
ROUND_TRIP = 0.08  # seconds
LINE = np.concatenate(list(read_blocks(RECORDING)))[int(5.4 * RATE) : 10 * RATE]


def echo_removed(monkeypatch, seconds, every, late=0.0, drift=0.0, stall=0.0):
    """From each line, in dB. The microphone starts `late` seconds after the speaker, and runs fast by `drift`.

    The speaker is starved for `stall` seconds just before the second line, which then comes back by a shorter way.
    """
    chance, rate, starts = np.random.default_rng(0), RATE * (1 + drift), range(1, seconds - 5, every)
    played, heard = np.zeros((2, (seconds + 1) * RATE), np.float32)
    room = np.concatenate([[0.25], chance.normal(0, 0.005, 1600) * np.geomspace(1, 0.03, 1600)])
    echo = soxr.resample(np.convolve(LINE, room), RATE, rate)
    for start in starts:
        missed = stall * (start > every)
        played[round((start - missed) * RATE) :][: len(LINE)] = LINE
        heard[round((start + ROUND_TRIP - late + (stall - missed) / 4) * rate) :][: len(echo)] = echo

    energies = np.zeros((len(starts) + 1, 2))

    class Measured(Canceller):
        def process(self, near, far):
            left = super().process(near, far)
            energies[int(now) // every] += near @ near, left @ left
            return left

    monkeypatch.setattr(listener, "echo_filter", Measured)
    monkeypatch.setattr(utterances, "VoiceDetector", lambda: lambda frames: [0.0] * len(frames))
    ear, near, far = listener.Listener(Health()), 0, 0
    for now in np.cumsum(chance.uniform(0.04, 0.08, 16 * seconds)):
        counts = (now - late) * rate, (now - np.clip(now - every, 0, stall)) * RATE
        near_end, far_end = (int(max(0, count)) // CALLBACK * CALLBACK for count in counts)
        ear.feed(heard[near:near_end], played[far:far_end])
        near, far = near_end, far_end
    before, after = energies[energies[:, 0] > 0].T
    return 10 * np.log10(before / after)


@pytest.mark.parametrize("late", [0.16, 0.5, -0.16])
def test_the_echo_is_cancelled_whichever_device_starts_late(monkeypatch, late):
    assert min(echo_removed(monkeypatch, seconds=20, every=6, late=late)) > 25


def test_the_echo_is_cancelled_again_at_once_after_a_busy_computer_has_starved_the_speaker(monkeypatch):
    assert min(echo_removed(monkeypatch, seconds=20, every=6, stall=0.25)) > 25


@pytest.mark.parametrize("drift", [100e-6, -100e-6])
def test_the_echo_is_cancelled_through_half_an_hour_of_drift(monkeypatch, drift):
    removed = echo_removed(monkeypatch, seconds=1875, every=60, drift=drift)
    assert len(removed) >= 30 and min(removed) > 15 and np.median(removed[-10:]) > 30
