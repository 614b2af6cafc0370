"""Streams audio files of any rate and channel count as mono at RATE."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr

from companion.audio import RATE, Samples
from companion.errors import Problem

BLOCK = 16_384  # frames


def read_blocks(path: Path) -> Iterator[Samples]:
    try:
        with path.open("rb") as raw, soundfile.SoundFile(raw) as file:
            resampler = soxr.ResampleStream(file.samplerate, RATE, 1)
            while len(block := file.read(BLOCK, dtype="float32", always_2d=True)):
                yield resampler.resample_chunk(mono(block))
            yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
    except OSError as error:
        raise Problem(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except soundfile.SoundFileError as error:
        raise Problem(
            f"{path} is damaged, or is not WAV, FLAC, OGG or MP3 audio. Export it as one of those."
        ) from error


def mono(frames: Samples) -> Samples:
    """The average of the channels that carry sound, so that a dead one does not halve the level."""
    if not np.isfinite(frames).all():
        frames = np.nan_to_num(frames, posinf=0, neginf=0)
    peaks = np.abs(frames).max(axis=0, initial=0)
    mixed: Samples = frames[:, peaks >= peaks.max() / 100].mean(axis=1)
    return mixed
