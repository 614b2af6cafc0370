"""Adds a room's echoes, its noise and a microphone's frequency response to clean speech."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from companion.sampling import RATE, Samples

Sound = NDArray[np.floating[Any]]
PITCHES = np.geomspace(60, RATE / 2, 9)  # The frequencies, in Hz, at which a microphone's gain is given.


def in_room(speech: Sound, noise: Sound, level: float, chance: np.random.Generator) -> Sound:
    """Returns the speech as heard from a random seat in a living room, `level` dB louder than the noise."""
    mixed = _with_noise(_convolved(np.pad(speech, RATE // 2), _response(chance, 0.45, 0.7)), noise, level, chance)
    return mixed * chance.uniform(0.1, 0.7)


@dataclass(frozen=True)
class Room:
    noise: Sound
    level: float = 18  # dB of speech over noise, comparing their loudest eighths of a second
    rings: float = 0.45  # seconds for the echoes to fall by 60 dB
    echoes: float = 0.7  # The amplitude of the echoes relative to the direct sound, at an average seat.
    colouring: Sequence[float] = (0,) * len(PITCHES)  # The microphone's gain, in dB, at each of PITCHES.
    damping: float = 0  # The treble dies away sooner than the bass, by this fraction of `rings`.

    @classmethod
    def random(cls, talk: Sequence[Sound], chance: np.random.Generator) -> Self:
        colouring = chance.normal(0, 3, len(PITCHES))
        colouring[0] -= chance.uniform(0, 20)  # small microphones have no bass
        noise = babble(talk, chance) if chance.random() < 0.5 else rumble(chance)
        return cls(noise, chance.uniform(10, 35), chance.uniform(0.2, 0.7), chance.uniform(0.1, 1), colouring.tolist())

    def hear(self, speech: Sound, chance: np.random.Generator, seat: int | None = None) -> Samples:
        """Returns the speech as heard from `seat`, or from a random seat, with 0.3 s of noise before and after it."""
        place = chance if seat is None else np.random.default_rng(seat)
        response = _response(place, self.rings, self.echoes * place.uniform(0.7, 1.3), self.damping)
        padded = np.pad(speech, int(0.3 * RATE))
        heard = _convolved(padded, response, self.colouring)[: len(padded)]
        return (_with_noise(heard, self.noise, self.level, chance) / 2).astype(np.float32)


def coloured(sound: Sound, colouring: Sequence[float]) -> Samples:
    return _convolved(sound, np.ones(1), colouring).astype(np.float32)


def babble(talk: Sequence[Sound], chance: np.random.Generator) -> Sound:
    """Six people talking at once."""
    voices = [talk[index] for index in chance.integers(len(talk), size=6)]
    return np.asarray(sum(np.resize(voice / _loudest(voice), 4 * RATE) for voice in voices))


def rumble(chance: np.random.Generator) -> Sound:
    """Steady noise, from nearly white to nearly brown."""
    spectrum = np.fft.rfft(chance.normal(size=1 << 15))
    return np.fft.irfft(spectrum / (100 + np.fft.rfftfreq(1 << 15, 1 / RATE)) ** chance.uniform(0.2, 0.9))


def _response(chance: np.random.Generator, rings: float, echoes: float, damping: float = 0) -> Sound:
    """Returns a random impulse response: the direct sound, a gap of 5 ms, and then decaying echoes."""
    length = int(RATE * max(0.5, 0.6 * rings))  # This is long enough for the echoes to fall by 36 dB.
    noise, decay = chance.normal(size=length), 10 ** (-3 * np.arange(length) / RATE / rings)
    bass = np.convolve(noise, np.hanning(11) / 5, "same")  # This keeps what is below about 1.5 kHz.
    tail = bass * decay + (noise - bass) * decay ** (1 / (1 - damping))
    return np.concatenate([[1.0], np.zeros(80), tail / np.linalg.norm(tail) * echoes])


def _convolved(sound: Sound, response: Sound, colouring: Sequence[float] = Room.colouring) -> Sound:
    length = len(sound) + len(response) - 1
    size = -(-length // 8192) * 8192  # An FFT is fast only if its size has small factors, so round it up.
    gains = 10 ** (np.interp(np.fft.rfftfreq(size, 1 / RATE), PITCHES, colouring) / 20)
    return np.fft.irfft(np.fft.rfft(sound.astype(float), size) * np.fft.rfft(response, size) * gains)[:length]


def _with_noise(sound: Sound, noise: Sound, level: float, chance: np.random.Generator) -> Sound:
    noise = np.resize(np.roll(noise, chance.integers(len(noise))), len(sound))
    mixed = sound + noise * _loudest(sound) / _loudest(noise) * 10 ** (-level / 20)
    return np.asarray(mixed / np.abs(mixed).max())


def _loudest(sound: Sound) -> np.floating[Any]:
    """Returns the RMS amplitude of the loudest eighth of a second."""
    eighths = sound[: len(sound) // 2000 * 2000].reshape(-1, 2000)
    loudest: np.floating[Any] = np.sqrt(np.square(eighths).mean(axis=1).max())
    return loudest
