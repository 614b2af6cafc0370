"""The voiceprints of one evening, which are kept only in memory.

Players do not enrol their voices. The deduction works out from the play who spoke each utterance.
"""

from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np

from companion.audio import voiceprint
from companion.audio.voiceprint import Voiceprint
from companion.sampling import Samples

# An attribution maps an utterance's number to the probability that each named player spoke it.
Attributions = Mapping[int, Mapping[str, float]]
REMEMBERED = 240  # Only this many utterances are kept, so that a wrongly attributed one is eventually forgotten.
CLEAREST = 7.0  # A speaker's cost is capped at this many nats, so that a voice is never treated as certain.


class KnownVoices:
    def __init__(self) -> None:
        self._prints: dict[int, Voiceprint] = {}
        self._numbers = count()

    def hear(self, samples: Samples, said_by: Attributions) -> int:
        """Store the utterance's voiceprint and return its number. Earlier prints that `said_by` lacks are dropped."""
        kept = [(number, each) for number, each in self._prints.items() if number in said_by]
        number = next(self._numbers)
        self._prints = {**dict(kept[-REMEMBERED:]), number: voiceprint.voiceprint(samples)}
        return number

    def costs(self, utterance: int, names: Sequence[str], said_by: Attributions) -> tuple[float, ...]:
        """Return the cost, in nats, of each named player being the speaker.

        If every cost is above zero, the voice is more likely a visitor's.
        """
        if utterance not in self._prints:
            return ()
        known = [number for number in self._prints if number != utterance and said_by.get(number)]
        shares = np.array([[said_by[number].get(name, 0) for name in names] for number in known], np.float32)
        prints = [self._prints[number] for number in known]
        costs = voiceprint.costs(self._prints[utterance], prints, shares.reshape(len(known), len(names)))
        return tuple(round(cost, 1) for cost in np.minimum(costs - costs.min(initial=0), CLEAREST).tolist())
