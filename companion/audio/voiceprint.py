"""Turns an utterance into a small vector that tells speakers apart. training/voiceprints.py fits the model.

The vector is a projection of pitch, spectrum and a GMM supervector. Vectors are compared by two-covariance PLDA, with a
third term for the room and microphone that the whole table shares.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.paths import CONFIG
from companion.sampling import RATE, Samples

FILE = CONFIG / "voiceprints.npz"
LONGEST = 4 * RATE  # samples looked at
WINDOW, HOP, FFT = 640, 320, 1024
BANDS, CEPSTRA = 64, 32
PERIODS = np.arange(RATE // 500, RATE // 65)  # of the pitches looked for, in samples
UNVOICED, VOICED = 0.25, 0.35  # the periodicity that noise reaches, and from which a pitch can be trusted
RELEVANCE = 4  # frames of a sound at which they count for as much as the mixture's own mean
Floats = NDArray[np.float32]


class Voiceprint(NamedTuple):
    vector: NDArray[np.float32]
    weight: float  # of its evidence: 0 for silence, about 1 for 1.2 s of speech, and always under 2


def voiceprint(samples: Samples) -> Voiceprint:
    return model().voiceprint(speech_frames(samples))


def costs(heard: Voiceprint, known: Sequence[Voiceprint], shares: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each speaker, minus the log of how much likelier `heard` is from them than from a stranger in the room.

    `shares` has a row for each known print, with the chance that it is each speaker's.
    """
    return model().plda.costs(heard, known, shares)


class Frames(NamedTuple):
    """A row for each frame."""

    bands: Floats  # log mel, less the mean of them all
    pitch: Floats  # octaves above 200 Hz
    periodicity: Floats

    @property
    def cepstra(self) -> Floats:
        return _product(self.bands, _cosines())

    @property
    def sounds(self) -> Floats:
        """Enough to tell one sound of speech from another, with little of who made it."""
        return np.column_stack([_product(self.bands, _cosines()[:8]), self.periodicity])

    @property
    def weight(self) -> float:
        """Voiced time, with diminishing returns: a voice varies between utterances, however long they are."""
        seconds = float(np.interp(self.periodicity, [UNVOICED, VOICED], [0, 1]).sum()) * HOP / RATE
        return 2 * seconds / (seconds + 0.9)


def speech_frames(samples: Samples) -> Frames:
    """The frames that stand out from the noise."""
    samples = samples[:LONGEST]
    scale = np.abs(samples).max(initial=0)
    if not 0 < scale < np.inf:
        return Frames(np.zeros((1, BANDS), np.float32), np.zeros(1, np.float32), np.zeros(1, np.float32))
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(samples / scale, WINDOW // 2), WINDOW)[::HOP]
    windows = (windows - windows.mean(axis=1, keepdims=True)) * np.hanning(WINDOW)
    power = np.abs(np.fft.rfft(windows, FFT)).astype(np.float32) ** 2 + 1e-10
    loudness = power[:, 150 * FFT // RATE :].sum(axis=1)  # above the mains' hum
    peak, noise = loudness.max(), np.quantile(loudness, 0.1)
    power = power[loudness >= np.clip(3 * noise, peak / 300, peak / 10)]
    bands = _product(power, _mel_filters())
    bands = np.log(bands / bands.mean() + 1e-4)  # what is 40 dB down is the room's, not the voice's
    return Frames(bands - bands.mean(), *_pitch(power))


def _pitch(power: Floats) -> tuple[Floats, Floats]:
    """By autocorrelation below 2 kHz. The root keeps one loud harmonic from passing for the fundamental."""
    correlation = np.fft.irfft(np.sqrt(power[:, : 2000 * FFT // RATE]), FFT).astype(np.float32)
    peaks = correlation[:, PERIODS] / correlation[:, :1]
    period = PERIODS[peaks.argmax(axis=1)].astype(np.float32)
    taper = np.maximum(np.cos(np.pi * period / WINDOW) ** 2, 0.4)  # the window makes a deep voice seem less periodic
    return np.log2(RATE / 200 / period), peaks.max(axis=1) / taper


@dataclass(frozen=True)
class Mixture:
    """Gaussians over the sounds of speech, so that a vowel is compared with the same vowel."""

    means: Floats
    variances: Floats
    cepstra: Floats  # of each sound, in the average voice

    def posteriors(self, sounds: Floats) -> Floats:
        surprise = ((sounds[:, None] - self.means) ** 2 / self.variances + np.log(self.variances)).sum(axis=2) / 2
        odds: Floats = np.exp(surprise.min(axis=1, keepdims=True) - surprise)
        odds /= odds.sum(axis=1, keepdims=True)
        return odds

    def statistics(self, frames: Frames) -> Floats:
        """How each sound differs from the average voice's, then the spectrum and pitch of the whole."""
        posteriors = self.posteriors(frames.sounds).T
        counts = posteriors.sum(axis=1, keepdims=True)
        shifts = (_product(posteriors, frames.cepstra.T) - counts * self.cepstra) / (counts + RELEVANCE)
        voiced = frames.periodicity >= min(VOICED, float(np.median(frames.periodicity)))
        spectrum = frames.bands[voiced].mean(axis=0), frames.bands.std(axis=0)
        pitch = np.quantile(frames.pitch[voiced], [0.25, 0.5, 0.75]), [frames.periodicity[voiced].mean()]
        return np.concatenate([shifts.ravel(), *spectrum, *pitch], dtype=np.float32)


@dataclass(frozen=True)
class Plda:
    """A vector is the sum of a room, a voice and an utterance. These are their variances in each dimension."""

    room: Floats
    voice: Floats
    utterance: Floats  # at a weight of 1
    temperature: float

    def costs(self, heard: Voiceprint, known: Sequence[Voiceprint], shares: Floats) -> Floats:
        if not known or not heard.weight:
            return np.zeros(shares.shape[1], np.float32)
        # A row for each speaker, and a last one for a stranger, of whom nothing is known.
        weights = np.zeros((shares.shape[1] + 1, len(known)), np.float32)
        weights[:-1] = shares.T * [each.weight for each in known]
        precisions = weights.sum(axis=1, keepdims=True) / self.utterance
        sums = _product(weights, np.array([each.vector for each in known]).T) / self.utterance
        unknown = 1 / (1 + precisions * self.voice)  # the part of each voice's variance that its prints leave
        room_variance = 1 / (1 / self.room + (unknown * precisions).sum(axis=0))
        room = room_variance * (unknown * sums).sum(axis=0)
        means = unknown * (room + self.voice * sums)
        variances = self.utterance / heard.weight + unknown * self.voice + unknown**2 * room_variance
        surprise = ((heard.vector - means) ** 2 / variances + np.log(variances)).sum(axis=1) / 2
        return np.asarray((surprise[:-1] - surprise[-1]) / self.temperature, np.float32)


@dataclass(frozen=True)
class Model:
    mixture: Mixture
    centre: Floats
    projection: Floats
    spread: Floats  # of the projected statistics, in each dimension
    plda: Plda

    def voiceprint(self, frames: Frames) -> Voiceprint:
        vector = _product(self.mixture.statistics(frames) - self.centre, self.projection)
        # At one length for all, a shout or a cough cannot be an outlier in every dimension at once.
        return Voiceprint(vector / np.sqrt(np.mean((vector / self.spread) ** 2)), frames.weight)


@cache
def model() -> Model:
    with np.load(FILE) as saved:
        mixture = Mixture(saved["means"], saved["variances"], saved["cepstra"])
        plda = Plda(saved["room"], saved["voice"], saved["utterance"], float(saved["temperature"]))
        return Model(mixture, saved["centre"], saved["projection"], saved["spread"], plda)


@cache
def _mel_filters() -> Floats:
    mels = np.log1p(np.fft.rfftfreq(FFT, 1 / RATE) / 700)
    edges = np.linspace(np.log1p(60 / 700), np.log1p(7600 / 700), BANDS + 2)
    return np.array([np.interp(mels, edges[band : band + 3], [0, 1, 0]) for band in range(BANDS)], np.float32)


@cache
def _cosines() -> Floats:
    return np.cos(np.pi * np.outer(np.arange(CEPSTRA), np.arange(BANDS) + 0.5) / BANDS, dtype=np.float32)


def _product(rows: Floats, weights: Floats) -> Floats:
    # Not a matrix product, which would leave NumPy's own threads spinning against the recogniser's.
    product: Floats = np.einsum("...i,oi->...o", rows, weights)
    return product
