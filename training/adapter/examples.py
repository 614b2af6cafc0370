"""An endless stream of training examples: synthetic and real speech in simulated rooms, with transcripts."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import soxr
from numpy.typing import NDArray

from companion.engines.mel import unpadded
from companion.parsing.context import Context
from companion.parsing.hints import table_words
from companion.sampling import RATE, Samples
from simulation.noises import household
from simulation.room import PITCHES, Room, Sound
from training.adapter import script
from training.adapter.splicing import joined, splices
from training.adapter.voices import Spoken

SHARES = {"kokoro": 23, "piper": 26, "flite": 10, "spliced": 12, "sentence": 17, "word": 6, "cut": 4, "noise": 2}
SYNTHETIC = ("kokoro", "piper", "flite")  # Synthetic voices are clear enough to be mixed with more noise.
RUN_ON = 0.12  # This fraction of the lines is followed at once by another speaker.
NOISES = 300


class Example(NamedTuple):
    spectrogram: NDArray[np.float32]
    prompt: str
    text: str


class Rooms:
    def __init__(self, speech: Sequence[Spoken], seed: int) -> None:
        self.chance = np.random.default_rng(seed)
        talk = [each.samples for each in speech if len(each.samples) > RATE]
        self.noises: list[Sound] = [household(talk, self.chance) for _ in range(NOISES)]

    def hear(self, speech: Sound, level: float) -> Samples:
        """Return the speech in a random room, `level` dB above the noise, with 0.3 s of room sound on each side."""
        chance = self.chance
        colouring = chance.normal(0, 3, len(PITCHES))
        colouring[[0, -1]] -= chance.uniform(0, 20, 2)  # Small microphones lose the bass, and some lose the treble.
        noise, rings = self.noises[chance.integers(NOISES)], chance.uniform(0.15, 0.8)
        echoes = 0 if chance.random() < 0.15 else chance.uniform(0.1, 1.4)
        return Room(noise, level, rings, echoes, colouring.tolist()).hear(speech, chance)


def examples(speech: Sequence[Spoken], seed: int) -> Iterator[Example]:
    chance, rooms = random.Random(seed), Rooms(speech, seed)
    turns = {source: _in_turn([each for each in speech if each.source == source], chance) for source in SHARES}
    turns["spliced"] = splices(speech, chance)
    followers = [each for each in speech if each.line.kind == "answer" or each.line.text in ("Yes.", "No.")]
    sentences = [each for each in speech if each.source == "sentence"]
    while True:
        (source,), table = chance.choices(list(SHARES), list(SHARES.values())), script.table(chance)
        if source == "noise":
            noise = chance.choice(rooms.noises)[: int(chance.uniform(0.7, 2.5) * RATE)]
            yield Example(unpadded(noise.astype(np.float32)), table_words(table), "")
            continue
        line, samples, _ = next(turns[source])
        text, table = line.text, table if line.kind == "real" else script.context_of(line.names, line.pictures)
        if chance.random() < RUN_ON and line.kind != "piece":
            after = chance.choice(followers if line.kind == "ask" else chance.choice([followers, sentences]))
            text, samples = f"{text} {after.line.text}", joined(samples, after.samples, chance)
        level = 45 if chance.random() < 0.1 else chance.triangular(2, 32, 8 if source in SYNTHETIC else 16)
        heard = rooms.hear(soxr.resample(samples, RATE * chance.uniform(0.92, 1.1), RATE), level)
        # The voice detector is sometimes late, and recognition may start before the closing pause is over.
        heard = heard[int(chance.triangular(0, 0.32, 0) * RATE) : -int(chance.uniform(0.01, 0.25) * RATE)]
        if chance.random() < 0.05:
            heard = np.clip(heard * chance.uniform(2, 6), -0.5, 0.5)
        names = tuple(chance.sample(table.names, len(table.names)))
        yield Example(_distorted(unpadded(heard), chance), table_words(Context(names, own_deck=table.own_deck)), text)


def _in_turn(speech: list[Spoken], chance: random.Random) -> Iterator[Spoken]:
    while True:
        yield from chance.sample(speech, len(speech))


def _distorted(spectrogram: NDArray[np.float32], chance: random.Random) -> NDArray[np.float32]:
    """Randomly warp time and mask patches, to imitate children's uneven pace and an echo canceller's dropouts."""
    bands, frames = spectrogram.shape
    if chance.random() < 0.4:
        paces = np.repeat([chance.uniform(0.65, 1.25) for _ in range(frames // 10 + 1)], 25)
        moments = np.cumsum(paces)
        spectrogram = spectrogram[:, moments[moments < frames].astype(int)]
    for _ in range(chance.choice([0, 0, 1, 2, 4])):
        band, frame = chance.randrange(bands), chance.randrange(frames)
        bite = spectrogram[band : band + chance.randrange(20), frame : frame + chance.randrange(80)]
        bite[:] = np.maximum(bite - chance.uniform(0.2, 0.7), spectrogram.min())
    return spectrogram
