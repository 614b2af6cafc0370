"""The voiceprints of one evening, which are kept only in memory.

Players do not enrol their voices. The deduction works out from the play who spoke each utterance.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from companion.audio import voiceprint
from companion.sampling import Samples

REMEMBERED = 240  # Only this many utterances are kept, so that a wrongly attributed one is eventually forgotten.
MOST_COST = 7.0  # A speaker's cost is capped at this many nats, so that a voice is never treated as certain.


class KnownVoices:
    def __init__(self) -> None:
        self.heard: list[HeardVoice] = []

    def hear(self, samples: Samples) -> "HeardVoice":
        """Take the utterance's voiceprint, and drop earlier ones about which the play has said nothing."""
        kept = [each for each in self.heard if each.speakers is not None]
        self.heard = [*kept[-REMEMBERED:], HeardVoice(self, samples)]
        return self.heard[-1]


class HeardVoice:
    """The voice of one utterance."""

    def __init__(self, known: KnownVoices, samples: Samples) -> None:
        self._known, self._print = known, voiceprint.voiceprint(samples)
        self.speakers: Mapping[str, float] | None = None

    def belongs_to(self, chances: Mapping[str, float]) -> None:
        self.speakers = chances

    def costs(self, names: Sequence[str]) -> tuple[float, ...]:
        others = [(each._print, each.speakers) for each in self._known.heard if each is not self and each.speakers]
        shares = np.array([[speakers.get(name, 0) for name in names] for _, speakers in others], np.float32)
        costs = voiceprint.costs(self._print, [each for each, _ in others], shares.reshape(len(others), len(names)))
        return tuple(round(cost, 1) for cost in np.minimum(costs - costs.min(initial=0), MOST_COST).tolist())
