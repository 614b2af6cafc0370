"""Cuts a stream of sound into utterances."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from companion.audio.detector import FRAME, VoiceDetector
from companion.sampling import RATE, Samples

WINDOW = 100  # The gain follows the peaks of this many frames (about three seconds).
# An ordinary microphone gives about these peak amplitudes for speech and for background hiss.
SPEECH, HISS = 0.1, 0.002
MOST_GAIN = 100.0
# An utterance starts when the probability of speech reaches STARTS, and continues while it is at least GOES_ON.
STARTS, GOES_ON = 0.4, 0.2
# Among bare walls the detector is unsure, and fades in mid-sentence. So a frame with CLEAR times the energy of the
# noise before it needs only GOES_ON to start an utterance. And the speech then continues, for up to HELD frames, while
# it is that clear and has LOUD times the energy of its loudest frame.
CLEAR, HELD, LOUD = 10.0, 32, 0.03
LEAD, TAIL = 10, 8  # This many frames (32 ms each) are kept before and after the speech.
PAUSE = 10  # This many quiet frames end an utterance.
# After EARLY quiet frames, an utterance of at most BRIEF frames is passed on unfinished, so that recognition can start.
EARLY, BRIEF = 2, 120
SHORTEST_PAUSE = 4  # Even a whole call, on the fastest computer, does not end until this many frames have been quiet.
# Lengths are in frames. Speech under SHORTEST is dropped, speech is cut at LONGEST, and `halves` leaves at least
# SHORTEST_ANSWER for the second speaker.
SHORTEST, SHORTEST_ANSWER, LONGEST = 3, 8, 250


class Gain:
    def __init__(self) -> None:
        self._peaks: deque[float] = deque(maxlen=WINDOW)

    def follow(self, frame: Samples, at_least: float = 0.0) -> float:
        """Return the gain for this frame. A good microphone in a quiet room still hisses, so it is not amplified."""
        if not (peak := max(float(np.abs(frame).max()), at_least)):
            return 1.0  # A noise gate gives pure silence, which says nothing of how faint the microphone is.
        self._peaks.append(max(peak, HISS / MOST_GAIN))
        return max(1.0, min(SPEECH / max(self._peaks), HISS / min(self._peaks)))


@dataclass(frozen=True)
class Utterance:
    samples: Samples
    start: float  # Times are in seconds, on the stream's own clock.
    end: float
    frame: int = 0  # The speech ends at this frame of the stream.
    finished: bool = True  # An utterance is unfinished while the pause after it is too short to be sure of its end.
    offset: int = 0  # The offset is the index in the stream of the utterance's first sample.


class Cutter:
    def __init__(self) -> None:
        self._chances_of_speech, self._gain = VoiceDetector(), Gain()
        self._spare: Samples = np.zeros(0, np.float32)
        self._frames: list[Samples] = []
        self._chances: list[float] = []
        self._began: int | None = None  # The current speech began at this index of _frames.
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
        """Let a shorter pause finish this utterance, unless the speech has resumed. Any thread may call this method."""
        self._ends_at = utterance.frame

    def feed(self, samples: Samples, echo: float = 0.0) -> Iterator[Utterance]:
        """Yield the utterances that these samples complete.

        `echo` is the peak amplitude of the echo that was cancelled. It limits the gain, so that the residue of the echo
        is not amplified into speech.
        """
        samples = np.concatenate([self._spare, samples])
        whole = len(samples) // FRAME * FRAME
        self._spare = samples[whole:]
        frames = samples[:whole].reshape(-1, FRAME)
        gains = np.array([self._gain.follow(frame, echo) for frame in frames], np.float32)
        for frame, chance in zip(frames, self._chances_of_speech(frames * gains[:, None]), strict=True):
            yield from self._take(frame, chance, echo)
        if self._began is not None and self._quiet >= SHORTEST_PAUSE and self._ends_at == self._count - self._quiet:
            yield from self._finish(self._began)

    def _take(self, frame: Samples, chance: float, echo: float) -> Iterator[Utterance]:
        self._count += 1
        self._frames.append(frame)
        self._chances.append(chance)
        if self._began is None:
            del self._frames[: -LEAD - 1], self._chances[: -LEAD - 1]
            if chance >= STARTS or (not echo and self._is_clear(len(self._frames) - 1)):
                self._began, self._quiet = len(self._frames) - 1, 0
            return
        self._quiet = 0 if chance >= GOES_ON or self._is_clear(self._began) else self._quiet + 1
        if self._quiet >= PAUSE:
            yield from self._finish(self._began)
        elif self._quiet == EARLY and len(self._frames) <= BRIEF:
            yield from self._cut(self._began, len(self._frames) - EARLY, finished=False)
        elif len(self._frames) >= LONGEST:
            # The talk has gone on too long, so cut it at the frame that is least like speech.
            lull = LONGEST // 2 + int(np.argmin(self._chances[LONGEST // 2 :]))
            yield from self._cut(self._began, lull, tail=0)
            del self._frames[:lull], self._chances[:lull]
            self._began = 0

    def _is_clear(self, began: int) -> bool:
        """Whether the latest frame stands out as a part of speech that began at this index, despite the detector."""
        if max(self._chances[began:][-HELD:]) < GOES_ON:
            return False
        energies = np.square(self._frames).sum(axis=1)
        return bool(energies[-1] >= max(LOUD * energies[began:].max(), CLEAR * np.median(energies[: began + 1])))

    def _finish(self, began: int) -> Iterator[Utterance]:
        yield from self._cut(began, len(self._frames) - self._quiet)
        self._began = None

    def _cut(self, first: int, last: int, tail: int = TAIL, finished: bool = True) -> Iterator[Utterance]:
        if last - first >= SHORTEST:
            start, end = (self._count - len(self._frames) + index for index in (first, last))
            samples = np.concatenate(self._frames[: last + tail])
            yield Utterance(samples, start * FRAME / RATE, end * FRAME / RATE, end, finished, (end - last) * FRAME)


def cut(blocks: Iterable[Samples]) -> Iterator[Utterance]:
    """Yield the finished utterances of a recording."""
    cutter = Cutter()
    # Silence is appended, because a recording may stop in the middle of a word.
    for block in chain(blocks, [np.zeros((PAUSE + 1) * FRAME, np.float32)]):
        yield from (utterance for utterance in cutter.feed(block) if utterance.finished)


def halves(samples: Samples) -> tuple[Samples, Samples]:
    """Split an utterance in which two speakers ran together, at the quietest tenth of a second between them."""
    energy = np.square(samples[: len(samples) // FRAME * FRAME]).reshape(-1, FRAME).sum(axis=1)
    first, last = len(energy) * 3 // 10, len(energy) - TAIL - SHORTEST_ANSWER
    lull = (
        first + int(np.convolve(energy[first:last], np.ones(3), "same")[1:-1].argmin()) if last > first + 3 else first
    )
    return samples[: (lull + 1) * FRAME], samples[(lull + 1) * FRAME :]
