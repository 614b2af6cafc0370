"""Fits the model of voiceprints to recorded speakers: python -m training.voiceprints FOLDER

config/voiceprints.npz was fitted to speakers from speechocean762 (Junbo Zhang and others, Xiaomi and SpeechOcean; free
for commercial and non-commercial use) and Speech Commands v0.02 (Pete Warden, Google, and volunteers; CC BY 4.0).
"""

import argparse
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import soxr
from numpy.random import Generator
from numpy.typing import NDArray

from companion.audio.voiceprint import FILE, Floats, Frames, Mixture, Model, Plda, speech_frames
from companion.sampling import RATE
from simulation.room import Room
from training.speakers import Speaker, Trial, excerpt, on_one_microphone, read, trials

SPEEDS = 0.84, 0.92, 1, 1.09, 1.19  # A speaker who is resampled to each of these speeds counts as a different person.
TAKES = 3  # Each sentence gives this many excerpts at each speed.
SOUNDS, DIMENSIONS = 16, 100
SHRINKAGE = 0.15  # The within-voice covariance is regularised by adding this fraction of its diagonal.
# The room's variance is multiplied by this factor, because real players also share an accent, and often a family.
ROOM_MARGIN = 2
Voice = list[Frames]


def voices(speaker: Speaker, rooms: list[Room], chance: Generator) -> Iterator[Voice]:
    """Yield the speaker's excerpts at each speed.

    Each gets a random room and microphone, so only the voice is constant.
    """
    for speed in SPEEDS:
        sentences = [soxr.resample(sentence, RATE * speed, RATE) for sentence in speaker.sentences]
        takes = [excerpt(sentence, chance.uniform(0.8, 2), chance) for sentence in sentences * TAKES]
        yield [speech_frames(rooms[chance.integers(len(rooms))].hear(take, chance)) for take in takes]


def fit_mixture(takes: list[Frames], chance: Generator) -> Mixture:
    """Fit the Gaussian mixture by expectation-maximisation, with equal weights for the components."""
    sounds = np.concatenate([take.sounds for take in takes])
    cepstra = np.concatenate([take.cepstra for take in takes])
    start, variance = chance.choice(len(sounds), SOUNDS, replace=False), sounds.var(axis=0)
    mixture = Mixture(sounds[start], np.tile(variance, (SOUNDS, 1)), cepstra[start])
    for _ in range(20):
        posteriors = mixture.posteriors(sounds)
        shares = (posteriors / posteriors.sum(axis=0)).T
        means = shares @ sounds
        mixture = Mixture(means, shares @ sounds**2 - means**2 + variance / 50, shares @ cepstra)
    return mixture


def fit(voices: list[Voice], chance: Generator) -> Model:
    """Fit the model by linear discriminant analysis, scaled so that the variance within a voice is about 1."""
    mixture = fit_mixture([take for voice in voices for take in voice[::8]], chance)
    statistics = [np.array([mixture.statistics(take) for take in voice]) for voice in voices]
    means = np.concatenate([np.broadcast_to(each.mean(axis=0), each.shape) for each in statistics])
    within = np.cov(np.concatenate(statistics) - means, rowvar=False)
    whitening = np.linalg.inv(np.linalg.cholesky(within + SHRINKAGE * np.diag(np.diag(within))))
    variances, axes = np.linalg.eigh(whitening @ np.cov(means, rowvar=False) @ whitening.T)
    between, projection = (each[-DIMENSIONS:].astype(np.float32) for each in (variances, axes.T @ whitening))
    plda = Plda(room=between, voice=between, utterance=np.ones_like(between), temperature=1)
    return Model(mixture, means.mean(axis=0), projection, np.sqrt(1 + between), plda)


def games(model: Model, speakers: list[Speaker], rooms: list[Room], chance: Generator) -> Iterator[Trial]:
    """Yield trials from early and late in simulated games.

    Each speaker keeps one seat, and the last one is a visitor.
    """
    for room in rooms:
        prints = []
        for speaker, seat in zip(speakers, chance.integers(1 << 32, size=len(speakers)), strict=True):
            takes = [excerpt(each, chance.choice([0.4, 0.7, 1.2, 2]), chance) for each in speaker.sentences]
            prints.append([model.voiceprint(speech_frames(room.hear(take, chance, seat))) for take in takes])
        for _ in range(40):
            table = [prints[index] for index in chance.choice(len(prints), chance.integers(3, 7), replace=False)]
            samples = chance.choice([[0, 1, 2], [1, 2, 4], [4, 8, 11]])
            yield from trials(table, [*chance.choice(samples, len(table) - 1), 0], chance)


def adjusted(plda: Plda, logs: NDArray[np.float64]) -> Plda:
    """Apply the calibration in `logs`, because the training voices' variances only approximate those of new voices."""
    room, room_floor, voice, steepness, utterance, temperature = np.exp(logs).tolist()
    between: Floats = plda.voice**steepness
    return Plda(room * between + room_floor, voice * between, utterance * plda.utterance, temperature)


def log_loss(plda: Plda, tried: list[Trial]) -> float:
    costs = [(plda.costs(each.heard, each.known, each.shares), each.speaker) for each in tried]
    return float(np.mean([cost[speaker] + np.logaddexp.reduce(-cost) for cost, speaker in costs]))


def calibrate(plda: Plda, tried: list[Trial]) -> NDArray[np.float64]:
    """Return the adjustments with the least log loss, found by compass search."""
    logs = np.log([0.3, 0.05, 1, 1, 1, 1.5])
    least = log_loss(adjusted(plda, logs), tried)
    for size in (0.4, 0.2, 0.1):
        for step in size * np.concatenate([np.eye(len(logs)), -np.eye(len(logs))] * 2):
            while (loss := log_loss(adjusted(plda, logs + step), tried)) < least - 1e-4:
                logs, least = logs + step, loss
    print(f"log loss {least:.3f} in {len(tried)} trials, with adjustments {np.exp(logs).round(2)}")
    return logs


def save(model: Model) -> None:
    arrays = asdict(model)
    mixture, plda = arrays.pop("mixture"), arrays.pop("plda")
    np.savez_compressed(FILE, allow_pickle=False, **arrays, **mixture, **plda)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.voiceprints", description=__doc__)
    parser.add_argument("folder", type=Path, help="of recordings, with an index.tsv")
    speakers = [speaker for speaker in read(parser.parse_args().folder) if not speaker.held_out]
    chance = np.random.default_rng(0)
    talk = [sentence for speaker in speakers for sentence in speaker.sentences]
    rooms = [Room.random(talk, chance) for _ in range(300)]
    heard = [(speaker, list(voices(speaker, rooms, chance))) for speaker in speakers if len(speaker.sentences) > 3]

    # Calibration needs voices that the model has not seen. So a first model is fitted without some speakers and
    # calibrated on them, and its adjustments are reused for a second model that is fitted to everyone.
    first = fit([voice for speaker, its in heard if not speaker.calibrates for voice in its], chance)
    new = on_one_microphone([speaker for speaker in speakers if speaker.calibrates])
    logs = calibrate(first.plda, list(games(first, new, rooms[:20], chance)))
    second = fit([voice for _, its in heard for voice in its], chance)
    plda = adjusted(second.plda, logs)
    save(replace(second, plda=replace(plda, room=plda.room * ROOM_MARGIN)))
    print(f"{len(heard)} speakers; {FILE.name} is {FILE.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
