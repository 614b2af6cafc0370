"""The log-mel spectrogram that Whisper was trained on."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from companion.sampling import RATE

WINDOW, HOP = 400, 160


@cache
def _filters(bands: int) -> NDArray[np.float32]:
    """Triangles of equal area on Slaney's scale: linear up to 1 kHz, which is mel 15, and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * step))
    frequencies = np.fft.rfftfreq(WINDOW, 1 / RATE)
    triangles = [
        np.interp(frequencies, edges[band : band + 3], [0, 2 / (edges[band + 2] - edges[band]), 0])
        for band in range(bands)
    ]
    return np.array(triangles, dtype=np.float32)


def log_mel(samples: NDArray[np.float32], frames: int, bands: int) -> NDArray[np.float32]:
    """Shaped (bands, frames), with silence after the sound."""
    padded = np.pad(samples[: frames * HOP], (WINDOW // 2, WINDOW))
    windows = np.lib.stride_tricks.sliding_window_view(padded, WINDOW)[::HOP][:frames]
    power = np.abs(np.fft.rfft(windows * np.hanning(WINDOW + 1)[:-1].astype(np.float32))) ** 2
    energy = np.zeros((bands, frames), np.float32)
    # Not a matrix product, which would leave NumPy's own threads spinning against the model's.
    energy[:, : len(power)] = np.einsum("bf,tf->bt", _filters(bands), power)
    logs = np.log10(np.maximum(energy, 1e-10))
    scaled: NDArray[np.float32] = (np.maximum(logs, logs.max() - 8) + 4) / 4
    return scaled
