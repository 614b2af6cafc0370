"""Makes labelled clips: synthetic voices across a simulated room, in synthetic babble."""

import csv
import random
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from companion.sampling import RATE
from simulation.dealer import CHATTER, NAMES, PLURAL, RANKS
from simulation.room import in_room
from simulation.speech import Speakers

LEVELS = (24, 18, 12, 6)  # dB of speech over noise, comparing their loudest eighths of a second
TALK = [
    "I told him the bus was late again, and he did not believe a word of it.",
    "We should paint the kitchen before your sister comes to stay.",
    "Did anyone remember to take the washing in?",
    "It was the best film I have seen all year, though the ending dragged, and the seats were awful.",
    "Move your elbow.",
    "She starts at the new school on Monday, so we need shoes, a bag and two jumpers.",
]
say = cache(Speakers().say)


def calls(chance: random.Random) -> list[tuple[str, str, str]]:
    """What is said, in which context, and what it means."""
    found = []
    for wording in ("{}, any {}?", "{}, do you have any {}?", "Got any {1}, {0}?", "{}, have you got any {}?"):
        name, rank = chance.choice(NAMES[1:4]), chance.choice(RANKS)
        found.append((wording.format(name, PLURAL[rank]), "turn", f"ask {name} {rank}"))
    rank, count = chance.choice(RANKS), chance.randrange(3)
    return [
        *found,
        (f"Book of {PLURAL[rank]}!", "turn", f"book - {rank}"),
        ("Go fish!", "asked", "go_fish"),
        ("Sorry, go fish.", "asked", "go_fish"),
        (f"Here's {['one', 'two', 'three'][count]}.", "asked", f"give {count + 1}"),
        ("Here you go.", "asked", "give -"),
        ("I fished my wish!", "asked", "lucky"),
        *((line, chance.choice(["turn", "asked"]), "none") for line in chance.sample(CHATTER + TALK[2::2], 4)),
    ]


@cache
def make(folder: Path) -> Path:
    folder.mkdir()
    babble = sum(np.resize(np.roll(say(line, n), n * 7919), 20 * RATE) for n, line in enumerate(TALK * 2))
    rows, chance = [], random.Random(1)
    for voice in range(6):
        for words, context, expected in calls(chance):
            for level in LEVELS:
                name = f"{len(rows):03}.wav"
                sound = in_room(say(words, voice, voice >= 3), babble, level, np.random.default_rng(len(rows)))
                soundfile.write(folder / name, sound, RATE)
                rows.append([name, context, expected, f"{level} dB"])
    with (folder / "index.tsv").open("w", newline="") as file:
        csv.writer(file, delimiter="\t").writerows([["file", "context", "expected", "group"], *rows])
    return folder
