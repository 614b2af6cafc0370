"""Measures the word error rate on real people's speech. No adapter was trained on these speakers or sentences."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import soundfile
from rapidfuzz.distance import Levenshtein

from benchmarks.options import Options
from benchmarks.releases import releases
from companion.sampling import RATE
from companion.vocabulary import NUMBERS
from simulation.room import Room, rumble
from training.speakers import Speaker, read

SENTENCES_PER_SPEAKER = 4


def words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())


def record(speakers: list[Speaker], trained_on: set[str], folder: Path) -> dict[str, str]:
    """Writes sentences to files as heard in a room, and returns the text of each file by its path.

    Sentences with numbers are left out, since a number can be written in words or in digits.
    """
    chance = np.random.default_rng(0)
    said: dict[str, str] = {}
    room = Room(rumble(chance))
    folder.mkdir()
    for speaker in speakers:
        fresh = [
            (sound, text)
            for sound, text in zip(speaker.sentences, speaker.words, strict=True)
            if text not in trained_on and not set(words(text)) & set(NUMBERS)
        ]
        for sound, text in fresh[:SENTENCES_PER_SPEAKER]:
            soundfile.write(path := folder / f"{len(said)}.wav", room.hear(sound, chance), RATE)
            said[str(path)] = text
    return said


def measure(options: Options) -> None:
    if not options.speech:
        print("skipped: it needs a folder of recorded speakers, given with --speech")
        return
    everyone = read(options.speech)
    trained_on = {text for speaker in everyone if not speaker.held_out for text in speaker.words}
    held_out = [speaker for speaker in everyone if speaker.held_out]
    groups = {
        "children": [speaker for speaker in held_out if speaker.child],
        "adults": [speaker for speaker in held_out if speaker.adult],
    }
    for group, speakers in groups.items():
        said = record(speakers, trained_on, options.scratch / group)
        total = sum(len(words(text)) for text in said.values())
        for name, program in releases(options).items():
            command = [*program, "hear", "--json", "--model", options.model, *said]
            command += ["--players", options.players]
            heard = map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines())
            errors = sum(
                Levenshtein.distance(words(text), words(line["text"]))
                for text, line in zip(said.values(), heard, strict=True)
            )
            print(f"{name}, {len(speakers)} {group}: {errors / total:.0%} of {total} words wrong")
