"""The voices of one evening, which are kept in memory and nowhere else. Nobody enrols: the game says who spoke."""

from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np

from companion.audio import voiceprint
from companion.audio.voiceprint import Voiceprint
from companion.sampling import Samples

Attributions = Mapping[int, Mapping[str, float]]  # for each utterance, the chance that it was each player's
REMEMBERED = 240  # utterances: a voice that was learned wrongly is outvoted, and then forgotten
CLEAREST = 7.0  # nats: no voice is surer than this


class KnownVoices:
    def __init__(self) -> None:
        self._prints: dict[int, Voiceprint] = {}
        self._numbers = count()

    def hear(self, samples: Samples, said_by: Attributions) -> int:
        """Gives the utterance a number. Its print is kept only if the game has something to say about it."""
        kept = [(number, each) for number, each in self._prints.items() if number in said_by]
        number = next(self._numbers)
        self._prints = {**dict(kept[-REMEMBERED:]), number: voiceprint.voiceprint(samples)}
        return number

    def costs(self, utterance: int, names: Sequence[str], said_by: Attributions) -> tuple[float, ...]:
        """Of each name. If none costs nothing, it sounds like a visitor."""
        if utterance not in self._prints:
            return ()
        known = [number for number in self._prints if number != utterance and said_by.get(number)]
        shares = np.array([[said_by[number].get(name, 0) for name in names] for number in known], np.float32)
        prints = [self._prints[number] for number in known]
        costs = voiceprint.costs(self._prints[utterance], prints, shares.reshape(len(known), len(names)))
        return tuple(round(cost, 1) for cost in np.minimum(costs - costs.min(initial=0), CLEAREST).tolist())
