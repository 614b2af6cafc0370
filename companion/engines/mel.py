"""The log-mel spectrogram that Whisper was trained on."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from companion.sampling import RATE

WINDOW, HOP, BANDS = 400, 160, 80
END, LONGEST = 10, 3000  # frames
# It was trained on 3,000; on 1,000 it is three times as fast and nearly as good; on 500 it repeats itself.
STOCK_WINDOW = 1000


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


def _log_mel(samples: NDArray[np.float32], frames: int, bands: int) -> NDArray[np.float32]:
    """Shaped (bands, frames), with silence after the sound."""
    frames, levelled = min(frames, LONGEST), samples * np.float32(0.5 / (np.abs(samples).max(initial=0) + 1e-9))
    centred = np.pad(levelled[: frames * HOP], (WINDOW // 2, WINDOW))
    windows = np.lib.stride_tricks.sliding_window_view(centred, WINDOW)[::HOP][:frames]
    power = np.abs(np.fft.rfft(windows * np.hanning(WINDOW + 1)[:-1].astype(np.float32))) ** 2
    energy = np.zeros((bands, frames), np.float32)
    # Not a matrix product, which would leave NumPy's own threads spinning against the model's.
    energy[:, : len(power)] = np.einsum("bf,tf->bt", _filters(bands), power)
    logs = np.log10(np.maximum(energy, 1e-10))
    scaled: NDArray[np.float32] = (np.maximum(logs, logs.max() - 8) + 4) / 4
    return scaled


def unpadded(samples: NDArray[np.float32], bands: int = BANDS) -> NDArray[np.float32]:
    """For an adapted model: only as long as the sound, and a moment of silence to mark its end."""
    frames = len(samples) // HOP + END
    # CTranslate2 takes an encoding with as many positions as there are bands for a spectrogram, and encodes it again.
    return _log_mel(samples, frames + 2 * ((frames + 1) // 2 == bands), bands)


def padded(samples: NDArray[np.float32], bands: int) -> NDArray[np.float32]:
    """For a stock model, which clips a word that begins at once."""
    return _log_mel(np.pad(samples, (RATE // 2, 0)), max(STOCK_WINDOW, len(samples) // HOP + 250), bands)
