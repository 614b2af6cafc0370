"""The learned model of table talk: logistic regression on hashed features, which training/table_talk.py fits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from companion.parsing.features import Features, Value
from companion.parsing.grammar import Mode
from companion.parsing.kinds import KINDS
from companion.paths import CONFIG

FILE = CONFIG / "table-talk.npz"
CHATTER_BONUS = 2.0  # Chatter gets a bonus of this many nats, because a real table has more chatter than the corpus.
# The bonus for chatter must not hide that someone has stopped drinking or is leaving.
# When chatter would beat one of these kinds, its "maybe" form gets the same bonus, so that the referee can ask.
WORTH_ASKING = {"dry": "maybe_dry", "leave": "maybe_leave"}
Weights = NDArray[np.float32]


def rows(features: Sequence[str], size: int) -> NDArray[np.intp]:
    return np.unique(np.array([crc32(each.encode(errors="replace")) % size for each in features], np.intp))


@cache
def ruled_out(mode: Mode) -> Weights:
    return np.array([0 if kind.mode in (None, mode) else -np.inf for kind in KINDS.values()], np.float32)


@dataclass(frozen=True)
class Classifier:
    kinds: NDArray[np.int8]  # These weights have a row for each hashed feature and a column for each kind of utterance.
    slots: NDArray[np.int8]
    scale: float

    def costs(self, features: Features, mode: Mode, favoured: Mapping[str, float]) -> dict[str, float]:
        """Return each kind's cost in nats, relative to the likeliest kind.

        `favoured` gives some kinds a bonus in nats.
        """
        scores = self.kinds[rows(features.of_the_whole(), len(self.kinds))].sum(axis=0) * self.scale + ruled_out(mode)
        odds = dict(zip(KINDS, scores.tolist(), strict=True))
        for sure, likely in WORTH_ASKING.items():
            if max(odds[sure], odds[likely]) < odds["none"] + CHATTER_BONUS:
                odds[likely] = max(odds[sure], odds[likely]) + CHATTER_BONUS
        odds["none"] += CHATTER_BONUS
        odds |= {kind: odds[kind] + nats for kind, nats in favoured.items()}
        best = max(odds.values())
        return {kind: best - score for kind, score in odds.items()}

    def fill(self, features: Features, kind: str) -> dict[str, Value]:
        """Return the likeliest allowed value for each of the kind's slots."""
        filled = {}
        for slot, allows in KINDS[kind].slots.items():
            options = [option for option in features.options(slot, kind) if allows(option.value)]
            scores = [self.slots[rows(option.features, len(self.slots))].sum() for option in options]
            if options:
                filled[slot] = options[int(np.argmax(scores))].value
        return filled


@cache
def classifier() -> Classifier:
    with np.load(FILE) as saved:
        return Classifier(saved["kinds"], saved["slots"], float(saved["scale"]))
