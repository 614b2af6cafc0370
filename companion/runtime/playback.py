"""Synthesises and plays the referee's lines in the background, so that the game never waits for speech."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache

from companion.audio.room import Room
from companion.errors import Complain
from companion.faults import Guard
from companion.referee.host import Cue, Playback
from companion.voice import cues
from companion.voice.delivery import Delivery
from companion.voice.voices import Voice

LATENCY = 0.3  # Played sound takes up to this many seconds to come back through the microphone.


class LivePlayback(Playback):
    def __init__(self, voice: Voice, room: Room, complain: Complain, speed: float, volume: float) -> None:
        self._voice, self._room = voice, room
        self._guard = Guard(complain, "voice", "A fault stopped my voice, so that line is only on the screen")
        self._delivery = Delivery(speed, volume)
        self._render = lru_cache(maxsize=64)(voice.render)
        self._worker = ThreadPoolExecutor(1)
        self._job: Future[None] | None = None
        self._line = 0  # Hushing advances this number, so that a line that is still being synthesised is never played.
        self._sounding = ("", 0.0, 0.0)

    @property
    def busy(self) -> bool:
        """Whether a line is being synthesised or played. A sound cue does not count."""
        making = self._job is not None and not self._job.done()
        return making or (self._room.playing and time.monotonic() < self._sounding[2] + LATENCY)

    def said_during(self, start: float, end: float) -> str:
        """Return the referee's line if it was audible between `start` and `end`, and otherwise an empty string.

        A reply that begins after the line has ended may repeat the line's words, and must not be taken for an echo.
        """
        text, began, ended = self._sounding
        return text if start < ended + LATENCY and end > began else ""

    def say(self, text: str) -> None:
        self._job = self._worker.submit(self._speak, text, self._line)

    def _speak(self, text: str, line: int) -> None:
        with self._guard:
            samples, rate = self._render(text, self._delivery.speed)
            if line == self._line:
                now = time.monotonic()
                self._sounding = (text, now, now + len(samples) / rate)
                self._room.play(samples * self._delivery.loudness, rate)

    def cue(self, name: Cue) -> None:
        self._room.play(cues.cue(name) * self._delivery.volume, cues.RATE)

    def hush(self) -> None:
        self._line += 1
        self._room.stop()
        text, began, ended = self._sounding
        self._sounding = (text, began, min(ended, time.monotonic()))

    def adjust(self, *, speed: float = 1.0, volume: float = 1.0) -> None:
        self._delivery.adjust(speed, volume)

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
        self._voice.close()
