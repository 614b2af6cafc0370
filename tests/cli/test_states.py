"""Times and labels on typed lines, and --states."""

import pytest

from companion.demo import RECORDING, SCRIPT
from companion.store.games import load

PLAY = ["play", "--mute", "--json", "--players", "Maya,Leo,Uncle Bob", "--rules"]


def states(run):
    return [line for line in run.json if line["type"] == "state"]


@pytest.mark.parametrize(
    ("line", "speaker", "asked"),
    [
        ("Maya: Leo, any twos?", "Maya", True),
        ("[00:03:08] maya: Leo, any twos?", "Maya", True),
        ("(0:08) Leo, any twos?", None, True),
        ("Maya (1:02): Leo, any twos?", "Maya", True),
        ("Bob:Leo, any twos?", "Uncle Bob", True),
        ("Speaker 2: Leo, any twos?", None, True),
        ("Go fish: Leo, any twos?", None, True),
        ("It's only 7:30. Leo, any twos?", None, True),
        ("Ref: Leo, any twos?", None, False),
        ("[0:09] REF: Leo, any twos?", None, False),
        ("# Leo, any twos?", None, False),
        ("", None, False),
    ],
)
def test_times_and_labels_are_not_speech(gofish, line, speaker, asked):
    run = gofish(*PLAY, "family", "--input", "-", "--states", typed=[line])
    assert [state["speaker"] for state in states(run)] == [None, speaker]
    assert [line["text"] for line in run.json if line["type"] == "move"] == ["Maya asked Leo for twos"] * asked


def test_the_speaker_is_carried_into_the_log(gofish, home):
    gofish(*PLAY, "family", "--input", "-", typed=["Leo: Go fish.", "Any twos?"])
    entries = load(next((home / "games").glob("*.jsonl"))).entries
    assert [entry.speakers for entry in entries] == [(6, 0, 6), ()]


def test_a_state_follows_what_was_said_and_holds_a_question_once(gofish):
    lines = ["None.", "One.", "None.", "Any twos?", "Yes.", "Nice hat."]
    run = gofish(*PLAY, "drinking", "--input", "-", "--states", typed=lines)
    questions = [state["question"] for state in states(run)]
    assert [question and (question["about"], question.get("player")) for question in questions] == [
        *(("sets", name) for name in ("Maya", "Leo", "Uncle Bob")),
        None,
        None,
        ("giver", None),
        None,
    ]
    assert [line["type"] for line in run.json[:2]] == ["said", "state"]
    assert states(run)[3] | {"at": 0} == {
        "type": "state",
        "at": 0,
        "speaker": None,
        "turn": "Maya",
        "over": False,
        "players": [
            {"name": "Maya", "sets": 0, "sips": 2},
            {"name": "Leo", "sets": 1, "sips": 0},
            {"name": "Uncle Bob", "sets": 0, "sips": 2},
        ],
        "question": None,
    }


def test_states_need_json(gofish):
    run = gofish("--input", "-", "--states")
    assert (run.status, "Add --json" in run.err) == (2, True)


def test_states_of_a_recording_are_on_its_clock(whisper, gofish):
    table = ["--players", "Maya,Leo", "--rules", "family", "--with", "mini", "--engine", "whisper"]
    found = states(gofish(*table, "--input", RECORDING, "--mute", "--json", "--states"))
    times = [state["at"] for state in found]
    assert (times[0], found[0]["turn"], found[-1]["over"]) == (0, "Maya", True)
    assert all(min(abs(line["end"] - at) for at in times) < 0.5 for line in SCRIPT["lines"])
