"""An endless stream of training examples: synthetic and real speech in simulated rooms, with transcripts."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import soxr
from numpy.typing import NDArray

from companion.engines.mel import unpadded
from companion.parsing.context import Context, Expected
from companion.parsing.hints import table_words
from companion.sampling import RATE, Samples
from simulation.noises import household
from simulation.room import PITCHES, Room, Sound
from training.adapter import script, tables
from training.adapter.splicing import joined, splices
from training.adapter.voices import Spoken

# Each source of speech has this share of the examples, in percent.
SYNTHETIC = {"kokoro": 15, "piper": 27, "flite": 13, "espeak": 5}  # These are clear enough to be mixed with more noise.
SHARES = SYNTHETIC | {"spliced": 10, "sentence": 16, "word": 8, "cut": 4, "noise": 2}
RUN_ON = 0.08  # This fraction of the lines is followed at once by another speaker.
DRY, BARE = 0.13, 0.35  # These fractions of the rooms have no echoes, and have bare walls.
BARE_IS_QUIETER = 9  # Noise is this many dB lower in a bare room, where it would leave nothing to be understood.
# The referee has asked for a count or a name before this fraction of those, and before this fraction of other lines.
ANSWERING, IGNORING = 0.7, 0.07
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
        rings, echoes = chance.uniform(0.15, 0.8), chance.uniform(0.1, 1.4)
        if (kind := chance.random()) < DRY:
            echoes = 0
        elif kind > 1 - BARE:
            rings, echoes, level = chance.uniform(0.6, 1.5), 0.8 * 6 ** chance.random(), level + BARE_IS_QUIETER
            speech = np.pad(speech, (0, int(chance.uniform(0, 0.25) * RATE)))  # The voice detector follows the echoes.
        noise, damping = self.noises[chance.integers(NOISES)], chance.uniform(0, 0.7)
        return Room(noise, level, rings, echoes, colouring.tolist(), damping).hear(speech, chance)


def examples(speech: Sequence[Spoken], seed: int) -> Iterator[Example]:
    chance, rooms = random.Random(seed), Rooms(speech, seed)
    turns = {source: _in_turn([each for each in speech if each.source == source], chance) for source in SHARES}
    turns["spliced"] = splices(speech, chance)
    followers = [each for each in speech if each.line.kind == "answer" or each.line.text in ("Yes.", "No.")]
    sentences = [each for each in speech if each.source == "sentence"]
    while True:
        (source,), table = chance.choices(list(SHARES), list(SHARES.values())), tables.table(chance)
        if source == "noise":
            noise = chance.choice(rooms.noises)[: int(chance.uniform(0.7, 2.5) * RATE)]
            yield Example(unpadded(noise.astype(np.float32)), _prompt(table, None, chance), "")
            continue
        line, samples, _ = next(turns[source])
        text, reply = line.text, script.REPLIES.get(line.kind)
        if chance.random() < RUN_ON and line.kind != "piece":
            after = chance.choice(followers if line.kind == "ask" else chance.choice([followers, sentences]))
            text, samples = f"{text} {after.line.text}", joined(samples, after.samples, chance)
        level = 45 if chance.random() < 0.1 else chance.triangular(2, 32, 9 if source in SYNTHETIC else 16)
        heard = rooms.hear(soxr.resample(samples, RATE * chance.uniform(0.9, 1.12), RATE), level)
        # The voice detector is sometimes late, and recognition may start before the closing pause is over.
        heard = heard[int(chance.triangular(0, 0.32, 0) * RATE) : -int(chance.uniform(0.01, 0.27) * RATE)]
        if chance.random() < 0.05:
            heard = np.clip(heard * chance.uniform(2, 6), -0.5, 0.5)
        yield Example(_distorted(unpadded(heard), chance), _prompt(line.table or table, reply, chance), text)


def _prompt(table: Context, reply: Expected | None, chance: random.Random) -> str:
    """Return the prompt for a line that would be this kind of reply. A question is not always answered, or asked."""
    asked = chance.random() < (ANSWERING if reply else IGNORING)
    expects = (reply or chance.choice(list(script.REPLIES.values()))) if asked else None
    return table_words(replace(table, names=tuple(chance.sample(table.names, len(table.names))), expects=expects))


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
