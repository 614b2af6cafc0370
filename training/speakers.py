"""Recordings of real speakers, and simulated groups of those speakers for testing voiceprints."""

import csv
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
import soundfile
from numpy.typing import NDArray

from companion.audio.voiceprint import Voiceprint
from companion.sampling import RATE, Samples
from simulation.room import PITCHES, coloured

SENTENCES = 12  # A speaker needs this many recorded sentences to be a player in a simulated game.


class Speaker(NamedTuple):
    name: str
    age: int | None
    sentences: list[Samples]
    words: list[str]

    @property
    def held_out(self) -> bool:
        """Whether the speaker is in the third that is kept out of training, for benchmarks and thresholds."""
        return crc32(self.name.encode()) % 3 == 0

    @property
    def calibrates(self) -> bool:
        """Whether the speaker is in the third of the training speakers that is set aside to calibrate the costs."""
        return not self.held_out and self.can_play and crc32(self.name.encode()) // 3 % 3 == 0

    @property
    def can_play(self) -> bool:
        return self.age is not None and len(self.sentences) >= SENTENCES

    @property
    def child(self) -> bool:
        return self.age is not None and self.age <= 12

    @property
    def adult(self) -> bool:
        return self.age is not None and self.age >= 18


class Trial(NamedTuple):
    heard: Voiceprint
    known: list[Voiceprint]
    shares: NDArray[np.float32]
    speaker: int


def read(folder: Path) -> list[Speaker]:
    """Read the speakers from index.tsv, which gives each sentence's file, start, end, speaker, age and words."""

    @cache
    def sound(file: str) -> Samples:
        samples, rate = soundfile.read(folder / file, dtype="float32")
        if rate != RATE or samples.ndim != 1:
            raise ValueError(f"{file} is not mono at {RATE} Hz")
        return np.asarray(samples)

    speakers: dict[str, Speaker] = {}
    with (folder / "index.tsv").open(newline="", encoding="utf-8") as index:
        for row in csv.DictReader(index, delimiter="\t"):
            start, end = (int(float(row[edge]) * RATE) for edge in ("start", "end"))
            name, age = row["speaker"], int(row["age"]) if row["age"] else None
            speaker = speakers.setdefault(name, Speaker(name, age, [], []))
            speaker.sentences.append(sound(row["file"])[start:end])
            speaker.words.append(row.get("words", ""))
    return list(speakers.values())


def on_one_microphone(speakers: Sequence[Speaker]) -> list[Speaker]:
    """Give all the speakers the same long-term spectrum, as if they had shared one microphone.

    This also removes some real differences between their voices.
    """
    spectra = np.array([_spectrum(np.concatenate(speaker.sentences)) for speaker in speakers])
    return [
        speaker._replace(sentences=[coloured(sentence, difference) for sentence in speaker.sentences])
        for speaker, difference in zip(speakers, spectra.mean(axis=0) - spectra, strict=True)
    ]


def _spectrum(sound: Samples) -> list[float]:
    """Return the level in dB over about an octave around each of PITCHES.

    The frequencies below 300 Hz share one level, because their detail comes from the voice's pitch.
    """
    windows = sound[: len(sound) // 512 * 512].reshape(-1, 512) * np.hanning(512)
    power, hertz = np.mean(np.abs(np.fft.rfft(windows)) ** 2, axis=0), np.fft.rfftfreq(512, 1 / RATE)
    octaves = [(pitch / 1.5 < hertz) & (hertz < pitch * 1.5) for pitch in np.maximum(PITCHES, 300)]
    return [10 * np.log10(power[octave].mean()) for octave in octaves]


def excerpt(sentence: Samples, seconds: float, chance: np.random.Generator) -> Samples:
    """Return a random stretch of the sentence, chosen from the louder half of all stretches to avoid pauses."""
    length = min(int(seconds * RATE), len(sentence))
    energy = np.concatenate([[0], np.cumsum(np.square(sentence, dtype=float))])
    stretches = (energy[length:] - energy[:-length])[::160]
    start = 160 * chance.choice(np.flatnonzero(stretches >= np.median(stretches)))
    return sentence[start : start + length]


def trials(
    table: Sequence[Sequence[Voiceprint]], samples: Sequence[int], chance: np.random.Generator
) -> Iterator[Trial]:
    """Yield a trial for each speaker.

    `samples` says how many of each one's prints are known, and another print is tested.
    """
    shuffled = [[prints[index] for index in chance.permutation(len(prints))] for prints in table]
    known = [each for prints, count in zip(shuffled, samples, strict=True) for each in prints[:count]]
    shares = np.repeat(np.eye(len(table), dtype=np.float32), samples, axis=0)
    for speaker, prints in enumerate(shuffled):
        yield Trial(prints[-1], known, shares, speaker)
