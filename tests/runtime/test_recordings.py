"""Recordings that are faint or empty, or that meet a fault."""

from collections import deque
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

from companion.audio import voiceprint
from companion.audio.faintness import TOO_FAINT
from companion.audio.files import read_blocks
from companion.audio.utterances import Utterance
from companion.demo import RECORDING, SCRIPT
from companion.runtime.listening import NO_SPEECH, UNPLACED, UNRECOGNISED, Hearer
from companion.runtime.loops import play_recording
from companion.runtime.screen_feed import ScreenFeed
from companion.sampling import RATE
from companion.understanding.meaning import understand_text
from simulation.table import Table

PLAY = ["--players", "Maya,Leo", "--rules", "family", "--with", "mini", "--mute", "--json", "--engine", "whisper"]
GAME = np.concatenate(list(read_blocks(RECORDING)))
ASK = GAME[: 3 * RATE]
FAINTLY = 10 ** (-55 / 20)
CALLS = ["Leo, any twos?", "Go fish.", "Sam, any fives?"]
MURMUR = ["Is there any more of that cake?"] * 20


def texts(table, kind):
    return [note.text for note in table.notes if note.type == kind]


def play(table, lines):
    """None is a line at which the recogniser fails."""
    left = iter(lines)
    interpreter = SimpleNamespace(
        hear=lambda samples, start, end, context: understand_text(next(left).strip(), context)
    )
    deque(play_recording(table.referee, interpreter, [Utterance(ASK, 5 * n, 5 * n + 2) for n in range(len(lines))]))


def test_a_faint_game_is_followed_and_warned_of(whisper, gofish, tmp_path):
    soundfile.write(tmp_path / "faint.wav", GAME * FAINTLY, RATE)
    run = gofish(*PLAY, "--input", tmp_path / "faint.wav")
    assert (run.err.count(TOO_FAINT), run.json[-1]["winners"]) == (1, SCRIPT["winners"])


def test_a_recording_with_no_speech_says_so(whisper, gofish, tmp_path):
    soundfile.write(tmp_path / "hiss.wav", np.random.default_rng(0).normal(0, 2e-4, 20 * RATE), RATE)
    run = gofish(*PLAY, "--input", tmp_path / "hiss.wav")
    assert [line["text"] for line in run.json if line["type"] == "notice"] == [NO_SPEECH]
    assert (run.status, run.json[-1]["type"]) == (0, "summary")


def test_hear_names_the_files_that_are_faint_or_empty(whisper, gofish, tmp_path):
    for name, gain in {"clear": 1, "faint": FAINTLY, "empty": 0}.items():
        soundfile.write(tmp_path / f"{name}.wav", ASK * gain, RATE)
    run = gofish("hear", "--players", "Maya,Leo", "--engine", "whisper", *tmp_path.glob("*.wav"))
    assert sorted(line for line in run.err.splitlines() if ".wav" in line) == [
        f"gofish: {tmp_path / 'empty.wav'}: {NO_SPEECH}",
        f"gofish: {tmp_path / 'faint.wav'}: {TOO_FAINT}",
    ]


@pytest.mark.parametrize(
    ("story", "notices"),
    [
        ([(FAINTLY, MURMUR)], (TOO_FAINT,)),
        ([(1, MURMUR), (FAINTLY, CALLS)], (TOO_FAINT,)),
        ([(FAINTLY, CALLS), (1, MURMUR[:1])], ()),
        ([(1, CALLS), (FAINTLY, MURMUR)], ()),
    ],
    ids=["faint from the start", "turned down", "turned up", "next door, in a break"],
)
def test_faint_speech_is_complained_of_only_if_it_is_the_table_s(story, notices):
    referee, feed = Table().referee, ScreenFeed(lambda note: None, transcripts=False)
    hearer = Hearer(referee, feed.complain)
    for gain, lines in story:
        for line in lines:
            hearer.take(Utterance(ASK * gain, 0, 0), understand_text(line, referee.context), 0)
    assert feed.view.notices == notices


def test_a_fault_in_the_recogniser_loses_only_its_own_utterances():
    play(table := Table(), [CALLS[0], None, None, *CALLS[1:]])
    assert [text.split(";")[0] for text in texts(table, "notice")] == [UNRECOGNISED]
    assert sum(UNRECOGNISED in text for text in texts(table, "said")) == 1
    assert texts(table, "move")[-1] == "Leo asked Sam for fives"


def test_a_fault_in_the_voiceprints_loses_no_move(monkeypatch):
    monkeypatch.setattr(voiceprint, "voiceprint", lambda samples: 1 / 0)
    play(table := Table(), CALLS)
    assert [text.split(";")[0] for text in texts(table, "notice")] == [UNPLACED]
    assert len(texts(table, "move")) == len(CALLS)
