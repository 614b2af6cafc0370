"""The learned model of table talk: logistic regression on hashed features, which training/table_talk.py fits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from companion.parsing.features import Features
from companion.parsing.intents import INTENTS, Value
from companion.paths import CONFIG

FILE = CONFIG / "table-talk.npz"
TIMELESS_ROWS, TIMELY_ROWS = 1 << 17, 1 << 16


def rows(features: Sequence[str], size: int) -> NDArray[np.intp]:
    return np.array(sorted({crc32(each.encode(errors="replace")) % size for each in features}), np.intp)


def rows_of_the_whole(features: Features) -> NDArray[np.intp]:
    timeless, timely = features.of_the_whole()
    return np.concatenate([rows(timeless, TIMELESS_ROWS), TIMELESS_ROWS + rows(timely, TIMELY_ROWS)])


class Sparse(NamedTuple):
    """A matrix in compressed rows. Nine weights in ten are zero, and would take 18 MB."""

    starts: NDArray[np.int32]  # Each row begins at this index of the other two arrays, and ends where the next begins.
    columns: NDArray[np.uint8]
    values: NDArray[np.int8]

    @classmethod
    def of(cls, matrix: NDArray[np.int8]) -> "Sparse":
        starts = np.cumsum([0, *np.count_nonzero(matrix, axis=1)], dtype=np.int32)
        return cls(starts, np.nonzero(matrix)[1].astype(np.uint8), matrix[matrix != 0])

    def sum_of(self, rows: NDArray[np.intp], width: int) -> NDArray[np.float64]:
        sizes = self.starts[rows + 1] - self.starts[rows]
        places = np.arange(sizes.sum()) + np.repeat(self.starts[rows] - (np.cumsum(sizes) - sizes), sizes)
        return np.asarray(np.bincount(self.columns[places], self.values[places], width), np.float64)


@dataclass(frozen=True)
class Classifier:
    intents: list[str]
    weights: Sparse  # These have a row for each hashed feature, and a column for each of the intents.
    slot_weights: NDArray[np.int8]
    scale: float

    def scores(self, features: Features) -> dict[str, float]:
        """Return each intent's log-odds, in nats."""
        scores = self.weights.sum_of(rows_of_the_whole(features), len(self.intents)) * self.scale
        return dict(zip(self.intents, scores.tolist(), strict=True))

    def fill(self, features: Features, intent: str, given: Mapping[str, Value]) -> dict[str, Value]:
        """Add the likeliest value for each of the intent's other slots, leaving out any that nothing can fill."""
        filled = dict(given)
        for slot in (slot for slot in INTENTS[intent].slots if slot not in given):
            options = features.options(intent, slot)
            if slot == "other":
                options = [option for option in options if option.value != filled.get("player")]
            if options:
                scores = [self.slot_weights[rows(each.features, len(self.slot_weights))].sum() for each in options]
                filled[slot] = options[int(np.argmax(scores))].value
        return filled


@cache
def classifier() -> Classifier:
    with np.load(FILE) as saved:
        weights = Sparse(*(saved[field] for field in Sparse._fields))
        return Classifier(saved["intents"].tolist(), weights, saved["slots"], float(saved["scale"]))
