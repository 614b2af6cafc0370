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
LONGEST = 4 * RATE  # Only this many samples (four seconds) of an utterance are analysed.
WINDOW, HOP, FFT = 640, 320, 1024
BANDS, CEPSTRA = 64, 32
PERIODS = np.arange(RATE // 500, RATE // 65)  # These are the pitch periods to search, in samples (65 to 500 Hz).
# Noise can have a periodicity of up to UNVOICED, and a pitch estimate is reliable above VOICED.
UNVOICED, VOICED = 0.25, 0.35
RELEVANCE = 4  # This is the MAP relevance factor: a component's prior mean counts for as much as this many frames.
Floats = NDArray[np.float32]


class Voiceprint(NamedTuple):
    vector: NDArray[np.float32]
    weight: float  # The weight of evidence is 0 for silence, about 1 for 1.2 s of speech, and always under 2.


def voiceprint(samples: Samples) -> Voiceprint:
    return model().voiceprint(speech_frames(samples))


def costs(heard: Voiceprint, known: Sequence[Voiceprint], shares: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return each speaker's negative log-likelihood ratio for `heard`, against a stranger in the same room.

    `shares` has a row for each known print, holding the probability that each speaker made that print.
    """
    return model().plda.costs(heard, known, shares)


class Frames(NamedTuple):
    """The features of an utterance's speech, with a row for each frame."""

    bands: Floats  # The bands are log-mel energies, with their overall mean subtracted.
    pitch: Floats  # Pitch is in octaves above 200 Hz.
    periodicity: Floats

    @property
    def cepstra(self) -> Floats:
        return _product(self.bands, _cosines())

    @property
    def sounds(self) -> Floats:
        """The low cepstra and the periodicity, which identify a speech sound but say little about the speaker."""
        return np.column_stack([_product(self.bands, _cosines()[:8]), self.periodicity])

    @property
    def weight(self) -> float:
        """The weight of evidence, which grows with the voiced time.

        The weight levels off because a voice varies between utterances, however long they are.
        """
        seconds = float(np.interp(self.periodicity, [UNVOICED, VOICED], [0, 1]).sum()) * HOP / RATE
        return 2 * seconds / (seconds + 0.9)


def speech_frames(samples: Samples) -> Frames:
    """Return the features of the frames that are louder than the background noise."""
    samples = samples[:LONGEST]
    scale = np.abs(samples).max(initial=0)
    if not 0 < scale < np.inf:
        return Frames(np.zeros((1, BANDS), np.float32), np.zeros(1, np.float32), np.zeros(1, np.float32))
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(samples / scale, WINDOW // 2), WINDOW)[::HOP]
    windows = (windows - windows.mean(axis=1, keepdims=True)) * np.hanning(WINDOW)
    power = np.abs(np.fft.rfft(windows, FFT)).astype(np.float32) ** 2 + 1e-10
    loudness = power[:, 150 * FFT // RATE :].sum(axis=1)  # Loudness is measured above 150 Hz, to leave out mains hum.
    peak, noise = loudness.max(), np.quantile(loudness, 0.1)
    power = power[loudness >= np.clip(3 * noise, peak / 300, peak / 10)]
    bands = _product(power, _mel_filters())
    bands = np.log(bands / bands.mean() + 1e-4)  # Anything 40 dB below the mean is room noise, so it is floored.
    return Frames(bands - bands.mean(), *_pitch(power))


def _pitch(power: Floats) -> tuple[Floats, Floats]:
    """Estimate each frame's pitch and periodicity by autocorrelation below 2 kHz.

    Taking the square root of the power stops one loud harmonic from being mistaken for the fundamental.
    """
    correlation = np.fft.irfft(np.sqrt(power[:, : 2000 * FFT // RATE]), FFT).astype(np.float32)
    peaks = correlation[:, PERIODS] / correlation[:, :1]
    period = PERIODS[peaks.argmax(axis=1)].astype(np.float32)
    # The window makes a deep voice seem less periodic, and dividing by the taper corrects for that.
    taper = np.maximum(np.cos(np.pi * period / WINDOW) ** 2, 0.4)
    return np.log2(RATE / 200 / period), peaks.max(axis=1) / taper


@dataclass(frozen=True)
class Mixture:
    """A Gaussian mixture over speech sounds, which lets a vowel be compared with the same vowel in another voice."""

    means: Floats
    variances: Floats
    cepstra: Floats  # Each row holds one component's mean cepstra over all the training voices.

    def posteriors(self, sounds: Floats) -> Floats:
        surprise = ((sounds[:, None] - self.means) ** 2 / self.variances + np.log(self.variances)).sum(axis=2) / 2
        odds: Floats = np.exp(surprise.min(axis=1, keepdims=True) - surprise)
        odds /= odds.sum(axis=1, keepdims=True)
        return odds

    def statistics(self, frames: Frames) -> Floats:
        """Return how each speech sound differs from the average voice's, followed by the overall spectrum and pitch."""
        posteriors = self.posteriors(frames.sounds).T
        counts = posteriors.sum(axis=1, keepdims=True)
        shifts = (_product(posteriors, frames.cepstra.T) - counts * self.cepstra) / (counts + RELEVANCE)
        voiced = frames.periodicity >= min(VOICED, float(np.median(frames.periodicity)))
        spectrum = frames.bands[voiced].mean(axis=0), frames.bands.std(axis=0)
        pitch = np.quantile(frames.pitch[voiced], [0.25, 0.5, 0.75]), [frames.periodicity[voiced].mean()]
        return np.concatenate([shifts.ravel(), *spectrum, *pitch], dtype=np.float32)


@dataclass(frozen=True)
class Plda:
    """Models a voiceprint as the sum of a room, a voice and an utterance term, each with a variance per dimension."""

    room: Floats
    voice: Floats
    utterance: Floats  # This variance applies to an utterance of weight 1.
    temperature: float

    def costs(self, heard: Voiceprint, known: Sequence[Voiceprint], shares: Floats) -> Floats:
        if not known or not heard.weight:
            return np.zeros(shares.shape[1], np.float32)
        # There is a row for each speaker, and a last row for a stranger, who has no known prints.
        weights = np.zeros((shares.shape[1] + 1, len(known)), np.float32)
        weights[:-1] = shares.T * [each.weight for each in known]
        precisions = weights.sum(axis=1, keepdims=True) / self.utterance
        sums = _product(weights, np.array([each.vector for each in known]).T) / self.utterance
        # This fraction of each voice's prior variance remains once its known prints have been seen.
        unknown = 1 / (1 + precisions * self.voice)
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
    spread: Floats  # The spread is the standard deviation of the projected statistics in each dimension.
    plda: Plda

    def voiceprint(self, frames: Frames) -> Voiceprint:
        vector = _product(self.mixture.statistics(frames) - self.centre, self.projection)
        # Length normalisation stops a shout or a cough from being an outlier in every dimension at once.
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
    # A matrix product would start NumPy's own threads, which compete with the recogniser's, so einsum is used.
    product: Floats = np.einsum("...i,oi->...o", rows, weights)
    return product
