"""A phone's recordings, which libsndfile cannot read, through the optional PyAV."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from companion.errors import Problem
from companion.sampling import Samples


def container(head: bytes) -> str | None:
    """FFmpeg's name for a file that begins so, if it is MP4 or bare AAC."""
    if head[4:8] == b"ftyp":
        return "mp4"
    return "aac" if head.startswith((b"\xff\xf1", b"\xff\xf9")) else None


def decode(path: Path, raw: BinaryIO, container: str) -> Iterator[tuple[Samples, int]]:
    """Blocks with a column for each channel, and their rate."""
    try:
        import av
    except ImportError as error:
        raise Problem(
            f'{path} is M4A audio, which needs one more package; run: "{sys.executable}" -m pip install av'
        ) from error
    try:
        with av.open(raw, "r", format=container, metadata_errors="ignore") as file:
            floats = av.AudioResampler("fltp")
            for coded in file.decode(audio=0):
                for frame in floats.resample(coded):
                    yield np.asarray(frame.to_ndarray(), np.float32).T, frame.sample_rate
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise Problem(f"{path} is damaged, or has no sound in it. Export it again.") from error
