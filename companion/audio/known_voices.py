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

    def hear(self, samples: Samples, names: Sequence[str], said_by: Attributions) -> tuple[int, tuple[float, ...]]:
        """A number for the utterance, and the cost of each name. If none costs nothing, it sounds like a visitor."""
        known = {number: each for number, each in self._prints.items() if number in said_by}
        shares = np.array([[said_by[number].get(name, 0) for name in names] for number in known], np.float32)
        heard = voiceprint.voiceprint(samples)
        costs = voiceprint.costs(heard, list(known.values()), shares.reshape(len(known), len(names)))
        costs = np.minimum(costs - costs.min(initial=0), CLEAREST)
        number = next(self._numbers)
        self._prints = {**dict(list(known.items())[-REMEMBERED:]), number: heard}
        return number, tuple(round(cost, 1) for cost in costs.tolist())
