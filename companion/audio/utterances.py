"""Cuts a stream of sound into utterances."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from companion.audio.detector import FRAME, voice_detector
from companion.audio.gain import Gain
from companion.sampling import RATE, Samples

STARTS, GOES_ON = 0.4, 0.2  # the chance of speech that starts an utterance, and that keeps one going
LEAD, TAIL = 10, 8  # frames kept before and after the speech
PAUSE = 10  # quiet frames that end an utterance
EARLY, BRIEF = 3, 120  # and that give a first look at one, if it has no more frames than this
SHORTEST, SHORTEST_ANSWER, LONGEST = 3, 8, 250  # frames of speech


@dataclass(frozen=True)
class Utterance:
    samples: Samples
    start: float  # seconds, on the stream's own clock
    end: float
    frame: int = 0  # of the stream, at which the speech ends
    finished: bool = True  # or the pause is still too short to tell
    offset: int = 0  # of its first sample in the stream


class Cutter:
    def __init__(self) -> None:
        self._chance_of_speech, self._gain = voice_detector(), Gain()
        self._spare: Samples = np.zeros(0, np.float32)
        self._frames: list[Samples] = []
        self._chances: list[float] = []
        self._began: int | None = None  # an index into _frames
        self._quiet = 0
        self._count = 0
        self._ends_at: int | None = None

    @property
    def clock(self) -> float:
        return self._count * FRAME / RATE

    @property
    def speaking(self) -> bool:
        return self._began is not None

    def end_early(self, utterance: Utterance) -> None:
        """The next feed finishes it, unless the speech has gone on meanwhile. Any thread may call this."""
        self._ends_at = utterance.frame

    def feed(self, samples: Samples, echo: float = 0.0) -> Iterator[Utterance]:
        """`echo` is the peak of what was cancelled from the samples, whose remains must not be turned up."""
        samples = np.concatenate([self._spare, samples])
        whole = len(samples) // FRAME * FRAME
        self._spare = samples[whole:]
        for frame in samples[:whole].reshape(-1, FRAME):
            yield from self._take(frame, self._chance_of_speech(frame * self._gain.follow(frame, echo)))
        if self._began is not None and self._ends_at == self._count - self._quiet:
            yield from self._finish(self._began)

    def _take(self, frame: Samples, chance: float) -> Iterator[Utterance]:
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
            yield from self._finish(self._began)
        elif self._quiet == EARLY and len(self._frames) <= BRIEF:
            yield from self._cut(self._began, len(self._frames) - EARLY, finished=False)
        elif len(self._frames) >= LONGEST:
            # Talk without end: cut where it was least like speech, and go on from there.
            lull = LONGEST // 2 + int(np.argmin(self._chances[LONGEST // 2 :]))
            yield from self._cut(self._began, lull, tail=0)
            del self._frames[:lull], self._chances[:lull]
            self._began = 0

    def _finish(self, began: int) -> Iterator[Utterance]:
        yield from self._cut(began, len(self._frames) - self._quiet)
        self._began = None

    def _cut(self, first: int, last: int, tail: int = TAIL, finished: bool = True) -> Iterator[Utterance]:
        if last - first >= SHORTEST:
            start, end = (self._count - len(self._frames) + index for index in (first, last))
            samples = np.concatenate(self._frames[: last + tail])
            yield Utterance(samples, start * FRAME / RATE, end * FRAME / RATE, end, finished, (end - last) * FRAME)


def cut(blocks: Iterable[Samples]) -> Iterator[Utterance]:
    """Finished utterances, from a recording."""
    cutter = Cutter()
    for block in chain(blocks, [np.zeros((PAUSE + 1) * FRAME, np.float32)]):  # it may stop in mid-word
        yield from (utterance for utterance in cutter.feed(block) if utterance.finished)


def halves(samples: Samples) -> tuple[Samples, Samples]:
    """Parts two speakers who ran together at the quietest tenth of a second between them."""
    energy = np.square(samples[: len(samples) // FRAME * FRAME]).reshape(-1, FRAME).sum(axis=1)
    first, last = len(energy) * 3 // 10, len(energy) - TAIL - SHORTEST_ANSWER
    lull = (
        first + int(np.convolve(energy[first:last], np.ones(3), "same")[1:-1].argmin()) if last > first + 3 else first
    )
    return samples[: (lull + 1) * FRAME], samples[(lull + 1) * FRAME :]
