"""The microphone's and the speaker's PortAudio streams, each at its device's own sample rate."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
import soxr

from companion.audio.devices import NOUN, Device, portaudio
from companion.audio.files import mono
from companion.errors import Problem
from companion.sampling import RATE, Samples

# A block is this many seconds long. Each costs processor time, and the microphone's are used 40 ms at a time anyway.
BLOCK_SECONDS = {"input": 0.04, "output": 0.02}
BUFFERED_BLOCKS = 3
DUCKED = 0.2
STALLED = 1.5  # A dead stream reports no error, so it is detected by this many seconds without a callback.
STARTING = 5.0  # A new stream gets this many seconds to start, because a Bluetooth device must first switch profile.


class Stream:
    """An open device. Its callback appends each block of sound to `_blocks`, where the block waits to be read."""

    def __init__(self, device: Device, channels: int, callback: Callable[..., None]) -> None:
        library = portaudio()
        self.device = device
        self.pulse: float | None = None  # The pulse is the time of the latest callback.
        self._blocks: deque[Samples] = deque(maxlen=round(10 / BLOCK_SECONDS[device.kind]))
        self._block_size = round(device.rate * BLOCK_SECONDS[device.kind])
        self._resampler = soxr.ResampleStream(device.rate, RATE, 1, quality="LQ")
        # Input and output are separate streams, because a duplex stream can open with a loud burst.
        opener = library.InputStream if device.kind == "input" else library.OutputStream

        def call_back(*arguments: Any) -> None:
            self.pulse = time.monotonic()
            try:
                callback(*arguments)
            # Aborting prints no traceback, and the stream is then reopened like any other that has stopped.
            except Exception as error:
                raise library.CallbackAbort from error

        try:
            self._stream = opener(
                device=device.index,
                samplerate=device.rate,
                channels=channels,
                dtype="float32",
                blocksize=self._block_size,
                latency=BUFFERED_BLOCKS * BLOCK_SECONDS[device.kind],
                callback=call_back,
            )
            self._stream.start()
        except library.PortAudioError as error:
            raise Problem(
                f'The {NOUN[device.kind]} "{device.name}" would not open ({error.args[0]}); '
                "close whatever is using it, or pick another from: gofish devices"
            ) from error
        self._opened = time.monotonic()

    @property
    def alive(self) -> bool:
        return time.monotonic() < max(self._opened + STARTING, (self.pulse or 0) + STALLED)

    def read(self) -> Samples:
        """Return all the sound that was captured or played since the last read, resampled to RATE."""
        blocks = [self._blocks.popleft() for _ in range(len(self._blocks))]
        if not blocks:
            return np.zeros(0, np.float32)
        samples: Samples = self._resampler.resample_chunk(mono(np.concatenate(blocks)))
        return samples

    def close(self) -> None:
        self._stream.abort(ignore_errors=True)
        self._stream.close(ignore_errors=True)


class Microphone(Stream):
    def __init__(self, device: Device, captured: Callable[[], None] = lambda: None) -> None:
        self.overflows, self._captured = 0, captured
        super().__init__(device, min(2, device.channels), self._capture)

    def _capture(self, frames: Samples, count: int, timing: Any, status: Any) -> None:
        self.overflows += bool(status.input_overflow)
        self._blocks.append(frames.copy())
        self._captured()


class Speaker(Stream):
    def __init__(self, device: Device) -> None:
        self.ducked = False  # A ducked speaker plays more quietly, because someone has begun to talk over it.
        self._queue: deque[Samples] = deque()
        super().__init__(device, 1, self._fill)

    @property
    def playing(self) -> bool:
        return bool(self._queue)

    def play(self, samples: Samples, rate: int) -> None:
        sound = np.clip(soxr.resample(samples, rate, self.device.rate), -1, 1)
        self._queue.extend(np.pad(sound, (0, -len(sound) % self._block_size)).reshape(-1, self._block_size))

    def stop(self) -> None:
        self._queue.clear()

    def _fill(self, frames: Samples, count: int, timing: Any, status: Any) -> None:
        try:
            frames[:, 0] = self._queue.popleft() * (DUCKED if self.ducked else 1)
        except IndexError:
            frames.fill(0)
        self._blocks.append(frames.copy())  # What was played is the echo canceller's reference.
