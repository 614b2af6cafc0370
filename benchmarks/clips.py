"""Makes labelled clips: synthetic voices across a simulated room, in synthetic babble."""

import csv
import random
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import soundfile

from companion.sampling import RATE, Samples
from companion.vocabulary import plural
from simulation.dealer import CHATTER, NAMES, PLURAL, RANKS
from simulation.room import Room, in_room, rumble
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
UNSEEN_VOICE = 2  # This is the one Piper voice that no adapter was trained on.
PITCHES = (1, 1.25, 0.85)  # At three pitches, it stands in for three people.
# Each table has players and picture cards, with names or nouns that no adapter was trained on.
TABLES = [
    ("Priya,Marcus,Zoe,Noah", ""),
    ("Isabela,Micha,Balhaar,Neil,Ekanta", ""),
    ("Maya,Leo,Sam", "piano,cup,ship,feather,spider,rose,teddy,tree,princess,monster"),
    ("Maya,Leo,Sam", "apple,lemon,crown,spoon,balloon,chicken,camel,goat,leopard,star"),
]
say = cache(Speakers().say)


def player(words: str, number: int) -> Samples:
    """Returns the words as spoken by the player with this number."""
    return say(words, UNSEEN_VOICE, PITCHES[number % len(PITCHES)])


def bare_room(chance: np.random.Generator) -> Room:
    return Room(rumble(chance), level=35, rings=1.3, echoes=2.5, damping=0.3)


def calls(chance: random.Random) -> list[tuple[str, str, str]]:
    """Returns the words, the context and the expected label of some usual calls and some chatter."""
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


def new_words(players: str, cards: str, chance: random.Random) -> list[tuple[str, str, str]]:
    """Returns asks that use the names and the cards of one of TABLES, in the same form as `calls`."""
    asks = [(chance.choice(players.split(",")[1:]), rank) for rank in (cards.split(",") if cards else RANKS[:10])]
    return [(f"{name}, do you have any {plural(rank)}?", "turn", f"ask {name} {rank}") for name, rank in asks]


@cache
def make(folder: Path) -> Path:
    folder.mkdir()
    talkers = [np.resize(np.roll(say(line, n % 2), n * 7919), 20 * RATE) for n, line in enumerate(TALK * 2)]
    babble, chance = np.asarray(sum(talkers)), random.Random(1)
    rows: list[list[str]] = []

    def write(sound: Samples, level: int, *columns: str) -> None:
        name = f"{len(rows):03}.wav"
        soundfile.write(folder / name, in_room(sound, babble, level, np.random.default_rng(len(rows))), RATE)
        rows.append([name, *columns])

    for number in range(6):
        for (words, context, expected), level in product(calls(chance), LEVELS):
            write(player(words, number), level, context, expected, f"{level} dB", "", "")
    for number, (players, cards) in enumerate(TABLES):
        for (words, context, expected), level in product(new_words(players, cards, chance), LEVELS[:3]):
            write(player(words, number), level, context, expected, "nouns" if cards else "names", players, cards)
    for number in range(6):
        for words, context, expected in calls(chance):
            name, seeded = f"{len(rows):03}.wav", np.random.default_rng(len(rows))
            soundfile.write(folder / name, bare_room(seeded).hear(player(words, number), seeded), RATE)
            rows.append([name, context, expected, "bare room", "", ""])
    with (folder / "index.tsv").open("w", newline="") as file:
        header = ["file", "context", "expected", "group", "players", "cards"]
        csv.writer(file, delimiter="\t").writerows([header, *rows])
    return folder
