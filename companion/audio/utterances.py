"""Cuts a stream of sound into utterances."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from companion.audio.detector import FRAME, voice_detector
from companion.sampling import RATE, Samples

STARTS, GOES_ON = 0.4, 0.2  # the chance of speech that starts an utterance, and that keeps one going
LEAD, TAIL = 10, 8  # frames kept before and after the speech
PAUSE = 10  # quiet frames that end an utterance
SHORTEST, SHORTEST_ANSWER, LONGEST = 3, 8, 250  # frames of speech


@dataclass(frozen=True)
class Utterance:
    samples: Samples
    start: float  # seconds, on the stream's own clock
    end: float


class Cutter:
    def __init__(self) -> None:
        self._chance_of_speech = voice_detector()
        self._spare: Samples = np.zeros(0, np.float32)
        self._frames: list[Samples] = []
        self._chances: list[float] = []
        self._began: int | None = None  # an index into _frames
        self._quiet = 0
        self._count = 0

    @property
    def clock(self) -> float:
        return self._count * FRAME / RATE

    @property
    def speaking(self) -> bool:
        return self._began is not None

    def feed(self, samples: Samples) -> Iterator[Utterance]:
        samples = np.concatenate([self._spare, samples])
        whole = len(samples) // FRAME * FRAME
        self._spare = samples[whole:]
        for frame in samples[:whole].reshape(-1, FRAME):
            yield from self._take(frame)

    def flush(self) -> Iterator[Utterance]:
        """The stream has ended, perhaps in mid-word."""
        yield from self.feed(np.zeros((PAUSE + 1) * FRAME, np.float32))

    def _take(self, frame: Samples) -> Iterator[Utterance]:
        chance = self._chance_of_speech(frame)
        self._count += 1
        self._frames.append(frame)
        self._chances.append(chance)
        if self._began is None:
            del self._frames[: -LEAD - 1], self._chances[: -LEAD - 1]
            if chance >= STARTS:
                self._began, self._quiet = len(self._frames) - 1, 0
            return
        self._quiet = 0 if chance >= GOES_ON else self._quiet + 1
        if self._quiet >= PAUSE:
            yield from self._cut(self._began, len(self._frames) - self._quiet)
            self._began = None
        elif len(self._frames) >= LONGEST:
            # Talk without end: cut where it was least like speech, and go on from there.
            lull = LONGEST // 2 + int(np.argmin(self._chances[LONGEST // 2 :]))
            yield from self._cut(self._began, lull, tail=0)
            del self._frames[:lull], self._chances[:lull]
            self._began = 0

    def _cut(self, first: int, last: int, tail: int = TAIL) -> Iterator[Utterance]:
        if last - first >= SHORTEST:
            start, end = ((self._count - len(self._frames) + index) * FRAME / RATE for index in (first, last))
            yield Utterance(np.concatenate(self._frames[: last + tail]), start, end)


def cut(blocks: Iterable[Samples]) -> Iterator[Utterance]:
    cutter = Cutter()
    for block in blocks:
        yield from cutter.feed(block)
    yield from cutter.flush()


def halves(samples: Samples) -> tuple[Samples, Samples]:
    """Parts two speakers who ran together at the quietest tenth of a second between them."""
    energy = np.square(samples[: len(samples) // FRAME * FRAME]).reshape(-1, FRAME).sum(axis=1)
    first, last = len(energy) * 3 // 10, len(energy) - TAIL - SHORTEST_ANSWER
    lull = (
        first + int(np.convolve(energy[first:last], np.ones(3), "same")[1:-1].argmin()) if last > first + 3 else first
    )
    return samples[: (lull + 1) * FRAME], samples[(lull + 1) * FRAME :]
