import numpy as np
import pytest

from companion.audio.voiceprint import LONGEST, costs, voiceprint
from companion.sampling import RATE
from simulation.room import Room, rumble
from simulation.speech import silence

pytestmark = pytest.mark.xdist_group("voiceprints")  # The speech is then made only once.
LINES = ["Maya, do you have any sevens?", "Sorry, go fish.", "Whose turn is it now?", "Leo, have you got a queen?"]
NOISE = rumble(np.random.default_rng(0)).astype(np.float32)


@pytest.fixture(scope="module")
def said(speakers):
    return [[speakers.say(line, voice) for line in LINES] for voice in range(3)]


@pytest.fixture(scope="module")
def prints(said):
    """In one room, through a tinny microphone."""
    room, chance = Room(NOISE, colouring=[-20, -9, -3, 0, 3, 6, 3, -3, -9]), np.random.default_rng(0)
    return [[voiceprint(room.hear(line, chance, seat)) for line in lines] for seat, lines in enumerate(said)]


def sure(*speakers):
    return np.eye(3, dtype=np.float32)[list(speakers)]


def test_two_samples_of_each_tell_voices_apart(prints):
    known = [each for voice in prints for each in voice[:2]]
    for speaker, voice in enumerate(prints):
        for heard in voice[2:]:
            found = costs(heard, known, sure(0, 0, 1, 1, 2, 2))
            assert found.argmin() == speaker
            assert found[speaker] < 0


def test_sharing_a_room_does_not_make_a_new_voice_a_known_one(prints):
    for heard in prints[1]:
        first, new, last = costs(heard, prints[0] + prints[2], sure(0, 0, 0, 0, 2, 2, 2, 2))
        assert new == 0
        assert min(first, last) > 0


def test_doubtful_samples_count_for_less(prints):
    heard, known = prints[0][3], [voice[0] for voice in prints]
    certain, doubtful, unplaced = (costs(heard, known, sure(0, 1, 2) * share) for share in (1, 0.1, 0))
    assert certain[0] < doubtful[0] < 0
    assert not unplaced.any()
    assert costs(heard, [], sure()).tolist() == [0, 0, 0]


def test_loudness_makes_no_difference(said):
    loud, quiet = voiceprint(said[0][0]), voiceprint(said[0][0] / 1000)
    assert quiet.vector == pytest.approx(loud.vector, abs=0.01)
    assert quiet.weight == pytest.approx(loud.weight, abs=0.01)


def test_weight_grows_with_speech_and_levels_off(speakers, said):
    speech = np.concatenate(said[0])
    word, call, talk = (voiceprint(each) for each in (speakers.say("No."), said[0][0], speech))
    assert 0 < word.weight < call.weight < talk.weight < 2
    assert voiceprint(speech[:LONGEST]).weight == talk.weight


@pytest.mark.parametrize(
    "sound",
    [silence(0), silence(1), silence(1) + 0.5, silence(1) + np.nan, NOISE[:1], NOISE[: RATE // 20], NOISE],
    ids=["nothing", "silence", "an offset", "not numbers", "a click", "50 ms", "noise"],
)
def test_what_is_no_voice_is_no_evidence(prints, sound):
    nobody, known = voiceprint(sound), [voice[0] for voice in prints]
    assert np.abs(costs(nobody, known, sure(0, 1, 2))).max() < 0.5
    assert np.abs(costs(known[0], [nobody], sure(0))).max() < 0.5
