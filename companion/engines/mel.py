"""The log-mel spectrogram that Whisper was trained on."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from companion.sampling import RATE

WINDOW, HOP, BANDS = 400, 160, 80
# An adapted model gets END frames (10 ms each) of closing silence, and Whisper takes at most LONGEST frames.
END, LONGEST = 10, 3000
# A stock model's input is padded to this many frames. Whisper was trained on 3,000, but with 1,000 it is three times as
# fast and nearly as accurate. With 500 it repeats itself.
STOCK_WINDOW = 1000


@cache
def _filters(bands: int) -> NDArray[np.float32]:
    """Return equal-area triangular filters on Slaney's scale: linear to 1 kHz (mel 15), and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * step))
    frequencies = np.fft.rfftfreq(WINDOW, 1 / RATE)
    triangles = [
        np.interp(frequencies, edges[band : band + 3], [0, 2 / (edges[band + 2] - edges[band]), 0])
        for band in range(bands)
    ]
    return np.array(triangles, dtype=np.float32)


def _log_mel(samples: NDArray[np.float32], frames: int, bands: int) -> NDArray[np.float32]:
    """Return the spectrogram in the shape (bands, frames), padded at the end with silence."""
    frames, levelled = min(frames, LONGEST), samples * np.float32(0.5 / (np.abs(samples).max(initial=0) + 1e-9))
    centred = np.pad(levelled[: frames * HOP], (WINDOW // 2, WINDOW))
    windows = np.lib.stride_tricks.sliding_window_view(centred, WINDOW)[::HOP][:frames]
    power = np.abs(np.fft.rfft(windows * np.hanning(WINDOW + 1)[:-1].astype(np.float32))) ** 2
    energy = np.zeros((bands, frames), np.float32)
    # A matrix product would start NumPy's own threads, which compete with the model's, so einsum is used.
    energy[:, : len(power)] = np.einsum("bf,tf->bt", _filters(bands), power)
    logs = np.log10(np.maximum(energy, 1e-10))
    scaled: NDArray[np.float32] = (np.maximum(logs, logs.max() - 8) + 4) / 4
    return scaled


def unpadded(samples: NDArray[np.float32], bands: int = BANDS) -> NDArray[np.float32]:
    """Return the spectrogram for an adapted model, which needs only the sound and a short silence to mark its end."""
    return _log_mel(samples, len(samples) // HOP + END, bands)


def padded(samples: NDArray[np.float32], bands: int) -> NDArray[np.float32]:
    """Return the spectrogram for a stock model, with leading silence so that the first word is not clipped."""
    return _log_mel(np.pad(samples, (RATE // 2, 0)), max(STOCK_WINDOW, len(samples) // HOP + 250), bands)
