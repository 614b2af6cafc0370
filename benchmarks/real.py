"""How well real people's sentences are written down. No adapter was trained on these speakers or these sentences."""

import json
import re
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

import numpy as np
import soundfile
from rapidfuzz.distance import Levenshtein

from benchmarks.releases import releases
from companion.sampling import RATE
from companion.vocabulary import NUMBERS
from simulation.room import Room, rumble
from training.speakers import Speaker, read

EACH = 4  # sentences


def words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())


def record(speakers: list[Speaker], trained_on: set[str], folder: Path) -> dict[str, str]:
    """The words of each file. Numbers are left out, since they can be written in two ways."""
    chance, said = np.random.default_rng(0), {}
    room = Room(rumble(chance))
    folder.mkdir()
    for speaker in speakers:
        fresh = [
            (sound, text)
            for sound, text in zip(speaker.sentences, speaker.words, strict=True)
            if text not in trained_on and not set(words(text)) & set(NUMBERS)
        ]
        for sound, text in fresh[:EACH]:
            soundfile.write(path := folder / f"{len(said)}.wav", room.hear(sound, chance), RATE)
            said[str(path)] = text
    return said


def measure(options: Namespace) -> None:
    if not options.speech:
        print("skipped: it needs a folder of recorded speakers, given with --speech")
        return
    everyone = read(options.speech)
    trained_on = {text for speaker in everyone if not speaker.held_out for text in speaker.words}
    for group, belongs in {"children": lambda each: each.child, "adults": lambda each: each.adult}.items():
        speakers = [speaker for speaker in everyone if speaker.held_out and belongs(speaker)]
        said = record(speakers, trained_on, options.scratch / group)
        total = sum(len(words(text)) for text in said.values())
        for name, program in releases(options).items():
            command = [sys.executable, *program, "hear", "--json", "--model", options.model, *said]
            command += ["--players", options.players]
            heard = map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines())
            errors = sum(
                Levenshtein.distance(words(text), words(line["text"]))
                for text, line in zip(said.values(), heard, strict=True)
            )
            print(f"{name}, {len(speakers)} {group}: {errors / total:.0%} of {total} words wrong")
