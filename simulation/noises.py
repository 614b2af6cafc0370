"""Synthetic household noises. Babble and rumble are in room.py."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from companion.sampling import RATE
from simulation.room import PITCHES, Sound, babble, coloured, rumble

LENGTH = 4 * RATE


def household(talk: Sequence[Sound], chance: np.random.Generator) -> Sound:
    """Returns one random kind of noise, or two kinds mixed. Babble is made from the speech in `talk`."""
    voices = partial(babble, talk)
    kinds: list[Callable[[np.random.Generator], Sound]] = [voices, voices, rumble, clatter, music]

    def one() -> Sound:
        kind = kinds[chance.choice(len(kinds))]
        noise = np.resize(kind(chance), LENGTH)
        return np.asarray(noise / noise.std())

    mixed = one() + one() * chance.uniform(0, 1) if chance.random() < 0.4 else one()
    return coloured(mixed, chance.normal(0, 5, len(PITCHES)).tolist())


def clatter(chance: np.random.Generator) -> Sound:
    """Plates and glasses that ring, and cards and packets that rustle, over a running tap."""
    sound = chance.normal(size=LENGTH) * chance.uniform(0.002, 0.1)
    seconds = np.arange(RATE // 3) / RATE
    for _ in range(chance.integers(5, 30)):
        ringing = _tones(chance.uniform(500, 7500, 5), chance.uniform(0, 1, 5), seconds)
        knock = ringing * chance.integers(2) + chance.normal(size=len(seconds)) * chance.uniform(0.05, 0.7)
        _add(sound, knock * np.exp(-seconds / chance.uniform(0.004, 0.09)) * chance.lognormal(0, 0.6), chance)
    return sound


def music(chance: np.random.Generator) -> Sound:
    """A bass, chords and a tune, each with its own timbre, and a cymbal."""
    sound, beat, key = np.zeros(LENGTH), int(RATE * chance.uniform(0.18, 0.45)), chance.uniform(45, 90)
    seconds, harmonics = np.arange(2 * beat) / RATE, np.arange(1, 7)
    for octave in (0, 2, 2, 3):
        timbre, decay = chance.uniform(0, 1, 6) / harmonics ** chance.uniform(0, 2), chance.uniform(0.1, 1)
        envelope = np.exp(-seconds / decay) * np.minimum(1, np.minimum(seconds, seconds[::-1]) * 100)
        for start in range(0, LENGTH, beat * int(chance.integers(1, 3))):
            pitch = key * 2 ** (octave + chance.choice([0, 2, 4, 5, 7, 9, 11]) / 12)
            _add(sound, _tones(pitch * harmonics, timbre, seconds) * envelope, chance, start)
    for start in range(0, LENGTH, beat):
        _add(sound, chance.normal(size=len(seconds)) * np.exp(-seconds * 30) * chance.uniform(0, 0.5), chance, start)
    return sound


def _tones(pitches: Sound, amplitudes: Sound, seconds: Sound) -> Sound:
    return np.asarray(amplitudes @ np.sin(np.outer(2 * np.pi * pitches, seconds).astype(np.float32)))


def _add(sound: Sound, event: Sound, chance: np.random.Generator, start: int | None = None) -> None:
    stretch = sound[chance.integers(len(sound)) if start is None else start :][: len(event)]
    stretch += event[: len(stretch)]
