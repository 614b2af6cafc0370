"""Streams audio files of any rate and channel count as mono at RATE."""

import mmap
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

import numpy as np
import soundfile
import soxr

from companion.audio import m4a
from companion.errors import Problem
from companion.sampling import RATE, Samples

BLOCK = 16_384  # frames
OPPOSED = -0.5  # the correlation below which a channel is upside down
LONGEST_CHUNK = 2**32 - 2  # bytes, in a WAV


def read_blocks(path: Path) -> Iterator[Samples]:
    resampler = None
    for frames, rate in _decode(path):
        resampler = resampler or soxr.ResampleStream(rate, RATE, 1)
        yield resampler.resample_chunk(mono(frames))
    nothing = np.zeros(0, np.float32)
    yield resampler.resample_chunk(nothing, last=True) if resampler else nothing


def _decode(path: Path) -> Iterator[tuple[Samples, int]]:
    try:
        with path.open("rb") as raw:
            if container := m4a.container(raw.peek()):
                yield from m4a.decode(path, raw, container)
                return
            with _with_lengths(raw) as whole, soundfile.SoundFile(whole) as file:
                while len(block := file.read(BLOCK, dtype="float32", always_2d=True)):
                    yield block, file.samplerate
    except OSError as error:
        raise Problem(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except soundfile.SoundFileError as error:
        raise Problem(
            f"{path} is damaged, or is not WAV, FLAC, OGG, MP3 or M4A audio. Export it as one of those."
        ) from error


def _with_lengths(raw: BufferedReader) -> BufferedReader | mmap.mmap:
    """A recorder that was killed, or piped, leaves a WAV's lengths at zero. The file itself is not changed."""
    head = raw.peek()
    if not head.startswith(b"RIFF") or (data := head.find(b"data")) < 0 or head[data + 4 : data + 8] != bytes(4):
        return raw
    copy = mmap.mmap(raw.fileno(), 0, access=mmap.ACCESS_COPY)
    for start in (8, data + 8):  # of the whole, and of the sound
        copy[start - 4 : start] = min((len(copy) - start) // 2 * 2, LONGEST_CHUNK).to_bytes(4, "little")
    return copy


def mono(frames: Samples) -> Samples:
    """The average of the channels, such that a dead one does not halve the level, nor an inverted one cancel it."""
    if not np.isfinite(frames).all():
        frames = np.nan_to_num(frames, posinf=0, neginf=0)
    peaks = np.abs(frames).max(axis=0, initial=0)
    live = frames[:, peaks >= peaks.max() / 100]
    norms = np.linalg.norm(live, axis=0)
    inverted = (live * live[:, :1]).sum(axis=0) < OPPOSED * norms[0] * norms
    mixed: Samples = np.where(inverted, -live, live).mean(axis=1)
    return mixed
