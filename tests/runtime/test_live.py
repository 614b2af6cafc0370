"""Real PortAudio, the real recogniser and the real voice, on a virtual sound card."""

import json
import os
import subprocess
import sys
import time

import numpy as np
import pytest
import soxr

from companion.audio.files import read_blocks
from companion.demo import RECORDING, SCRIPT
from companion.sampling import RATE
from companion.voice.voices import SystemVoice
from simulation import sound_card
from simulation.dealer import Deal
from simulation.sound_card import LiveGofish, SoundCard, eventually

pytestmark = [
    pytest.mark.skipif(not sound_card.AVAILABLE, reason="PulseAudio is not installed"),
    pytest.mark.xdist_group("real time"),  # Only one recogniser at a time has to keep up with the clock.
]
BETWEEN_SENTENCES = 0.6  # The referee has not finished until it has been silent for this many seconds.
TABLE = ["--players", "Maya,Leo", "--rules", "family", "--with", "mini", "--engine", "whisper"]


@pytest.fixture
def card(whisper):
    with SoundCard() as card:
        yield card


@pytest.fixture(scope="module")
def calls():
    sound = np.concatenate(list(read_blocks(RECORDING)))
    return [(line["words"], sound[int(line["start"] * RATE) : int(line["end"] * RATE)]) for line in SCRIPT["lines"]]


def call(card, gofish, samples):
    """Speaks, and leaves the referee time to take it in and reply."""
    before, patience = len(gofish.notes), time.monotonic() + len(samples) / RATE + 5
    card.say(samples)
    eventually(lambda: len(gofish.notes) > before or time.monotonic() > patience)
    time.sleep(0.4)
    eventually(lambda: not card.sounding(BETWEEN_SENTENCES))


def likeness_within(recording, text):
    """The best correlation, anywhere in the recording, with any half second of the voice saying this."""
    voice = SystemVoice()
    wanted = soxr.resample(*voice.render(text, 1), RATE)
    voice.close()
    size, best = RATE // 2, 0.0
    length = 1 << len(recording).bit_length()  # An FFT of an arbitrary length can be ten times as slow.
    spectrum, energy = np.fft.rfft(recording, length), np.cumsum(np.square(recording, dtype=float))
    loudness = np.sqrt(energy[size:] - energy[:-size] + 1e-3)
    for piece in wanted[: len(wanted) // size * size].reshape(-1, size)[:8]:
        matches = np.fft.irfft(spectrum * np.fft.rfft(piece, length).conj())[: len(recording)]
        best = max(best, (matches[:-size] / loudness).max() / (np.linalg.norm(piece) + 1e-3))
    return best


def test_a_first_evening_with_no_flags(card, speakers):
    names = ["Noah", "Zoe", "Grandma"]
    deal = Deal(33858, 3, house=["mini"], names=names)  # This seed gives a short game.
    lines = [("Grandma", "Noah, Zoe and Grandma."), ("Grandma", "We want the mini game."), ("Zoe", "Yes."), *deal.lines]
    sounds = [speakers.say(words, voice={"Noah": 2, "Zoe": 0, "Grandma": 1}[speaker]) for speaker, words in lines]
    card.echo(-12)
    card.hiss()
    with LiveGofish(card) as gofish:
        eventually(card.sounding)
        eventually(lambda: not card.sounding(0.8))
        for samples in sounds:
            call(card, gofish, samples)
        gofish.wait_for("said", f"{deal.winners[0]} wins")
        eventually(lambda: not card.sounding(1))
    assert "Noah, Zoe and Grandma. Go Fish, with mini. Ready?" in gofish.texts("said")
    assert [text.split()[:2] for text in gofish.texts("summary")] == [
        [f"{name}:", str(count)] for name, count in deal.sets.items()
    ]
    assert gofish.process.returncode == 0
    verdict = next(text for text in gofish.texts("said") if " wins " in text)
    heard = card.speaker_sound()  # "has the sixes" is much like "pass the salt", for half a second
    assert likeness_within(heard, verdict) > max(0.6, likeness_within(heard, "Pass the salt."))


@pytest.mark.parametrize("canceller", [True, False], ids=["cancelled", "without the canceller"])
def test_its_own_example_of_an_ask_is_no_move(card, home, canceller):
    home.mkdir()
    (home / "settings.toml").write_text("nudge-after = 0\nexample-after = 1\n")
    card.echo(-12)
    block = "" if canceller else "sys.modules['pywebrtc_audio'] = None; "
    program = (sys.executable, "-c", f"import sys; {block}from companion.cli import main; sys.exit(main())")
    with LiveGofish(card, *TABLE, program=program) as gofish:
        gofish.wait_for("said", "Leo, any twos?")
        eventually(card.sounding)
        eventually(lambda: not card.sounding(2))
    assert gofish.texts("move") == []


def test_it_recovers_from_a_dead_sound_server_with_the_game_intact(card, calls):
    with LiveGofish(card, *TABLE) as gofish:
        gofish.type("Leo has a book of sevens")
        gofish.wait_for("said", "Sevens")
        card.stop()
        gofish.wait_for("notice", "has stopped")
        gofish.type("Maya has a book of twos")
        card.start()
        gofish.wait_for("said", "The microphone is back")
        eventually(card.sounding)
        eventually(lambda: not card.sounding(1))
        card.say(calls[0][1])
        gofish.wait_for("move", "Maya asked Leo")
    assert [player["sets"] for player in gofish.notes[-1]["players"]] == [1, 1]


def test_a_dead_sound_server_is_reported_in_our_words_alone(card):
    command = [sys.executable, "-m", "companion", "--json", "--no-mic", *TABLE]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, env=os.environ | card.env, text=True, **pipes) as gofish:
        eventually(card.sounding)
        card.stop()
        next(line for line in gofish.stdout if "No speaker was found" in line)
        gofish.terminate()
        errors = gofish.communicate()[1]
    lines = [line.split(";")[0] for line in errors.splitlines()]
    assert lines == ["The speaker has stopped", "No speaker was found"]


def run(card, *arguments):
    command = [sys.executable, "-m", "companion", *arguments]
    return subprocess.run(command, env=os.environ | card.env, input="", capture_output=True, text=True, check=False)


def test_devices_are_listed_chosen_by_part_of_a_name_and_remembered(card, home):
    listed = [json.loads(line) for line in run(card, "devices", "--json").stdout.splitlines()]
    assert [(device["type"], device["name"], device["chosen"]) for device in listed] == [
        ("microphone", "default", True),
        ("speaker", "default", True),
    ]
    refused = run(card, "--mic", "yeti")
    assert (refused.returncode, 'No microphone has "yeti" in its name' in refused.stderr) == (2, True)
    assert run(card, *TABLE, "--speaker", "FAUL", "--no-mic", "--mute").returncode == 0
    assert json.loads((home / "remembered.json").read_text())["speaker"] == "FAUL"


def test_doctor_listens_to_a_few_calls(card, speakers):
    command = [sys.executable, "-m", "companion", "doctor", "--engine", "whisper"]
    speakers.say("Ready.", voice=1)
    with subprocess.Popen(command, env=os.environ | card.env, stdout=subprocess.PIPE, text=True) as doctor:
        report = []
        for line in doctor.stdout:
            report.append(line)
            if "say:" in line:
                words = line.split('"')[1]
                time.sleep(0.8)
                card.say(speakers.say("Pass the salt." if "queens" in words else words, voice=1))
    assert sum(line.startswith("ok    Understood") for line in report) == 2, "".join(report[4:])
    assert [line for line in report if line.startswith("FIX") and "is slow" not in line] == [
        'FIX   I did not catch "Book of queens!" Put the microphone mid-table, and turn music down.\n'
    ]
    assert doctor.returncode == 1
