"""Fits the model of table talk to the corpus: python -m training.table_talk"""

import hashlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.parsing.classifier import FILE, TIMELESS_ROWS, TIMELY_ROWS, Sparse, rows, rows_of_the_whole
from companion.parsing.features import Features
from companion.parsing.intents import INTENTS, Value
from companion.parsing.lexicon import lexicon
from companion.parsing.segments import cover
from training.corpus import CONTEXTS, Line, corpus
from training.variants import TIMELY, varied

SLOT_ROWS = 1 << 18
EPOCHS, RATE, DROPOUT = 12, 0.06, 0.35
NEGLIGIBLE = 3e-3  # An intent whose chance is off by less than this is left alone, which keeps most weights at zero.
FITS = 4  # This many fits are averaged, because any two disagree on about one unseen line in forty.
SCALE = 1 / 24  # Each weight is saved in one byte, as a multiple of this step.
Rows = NDArray[np.intp]
Weights = NDArray[np.float32]
COLUMNS = list(INTENTS)


class Choice(NamedTuple):
    options: list[Rows]
    right: NDArray[np.bool_]


class Example(NamedTuple):
    rows: Rows
    mask: Weights
    intent: int
    slots: list[Choice]


def example(line: Line) -> Example:
    context, slots = CONTEXTS[line.context], []
    segments = cover(lexicon(context).read(line.text), context)
    features = Features(segments, context, addressed=any(segment.intent == "ref" for segment in segments))
    for slot, values in line.slots.items():
        options = features.options(line.intent, slot)
        right = np.array([_alike(option.value) in map(_alike, values) for option in options], bool)
        if right.any() and not right.all():
            slots.append(Choice([rows(option.features, SLOT_ROWS) for option in options], right))
    possible = [intent.fits(context) or name == line.intent for name, intent in INTENTS.items()]
    mask = np.where(possible, 0, -np.inf).astype(np.float32)
    return Example(rows_of_the_whole(features), mask, COLUMNS.index(line.intent), slots)


def _alike(value: Value) -> Value:
    return value.casefold() if isinstance(value, str) else value


def _chances(scores: Weights) -> Weights:
    odds: Weights = np.exp(scores - scores.max())
    odds /= odds.sum()
    return odds


def fit_intents(examples: list[Example], seed: int) -> Weights:
    """Fit the weights of the intents by Adagrad, with feature dropout so that the model relies on no single word."""
    chance = np.random.default_rng(seed)
    weights = np.zeros((TIMELESS_ROWS + TIMELY_ROWS, len(INTENTS)), np.float32)
    squares = np.full_like(weights, 0.1)
    # The state of play must not move the odds of "I feel sick" against chatter, so those weights are held at zero.
    squares[TIMELESS_ROWS:, [name not in TIMELY for name in COLUMNS]] = np.inf
    for _ in range(EPOCHS):
        for number in chance.permutation(len(examples)):
            seen, mask, intent, _slots = examples[number]
            seen = seen[chance.random(len(seen)) > DROPOUT]
            error = _chances(weights[seen].sum(axis=0) / (1 - DROPOUT) + mask)
            error[intent] -= 1
            wrong = np.flatnonzero(abs(error) > NEGLIGIBLE)
            cells = np.ix_(seen, wrong)
            squares[cells] = total = squares[cells] + error[wrong] ** 2
            weights[cells] -= RATE * error[wrong] / np.sqrt(total)
    return weights


def fit_slots(choices: list[Choice]) -> Weights:
    chance = np.random.default_rng(0)
    weights, squares = np.zeros(SLOT_ROWS, np.float32), np.full(SLOT_ROWS, 0.1, np.float32)
    for _ in range(EPOCHS):
        for number in chance.permutation(len(choices)):
            options, right = choices[number]
            chances = _chances(np.array([weights[option].sum() for option in options]))
            for option, error in zip(options, chances - chances * right / (chances[right].sum() + 1e-30), strict=True):
                squares[option] += error**2
                weights[option] -= RATE * error / np.sqrt(squares[option])
    return weights


def fingerprint(lines: list[Line]) -> str:
    """Hash the corpus and the features of a sample of its lines, so that a test can detect a stale model."""
    digest = hashlib.sha256(repr([lines, COLUMNS]).encode())
    for sample in map(example, lines[::25]):
        digest.update(repr([sample.rows.tolist(), [[o.tolist() for o in s.options] for s in sample.slots]]).encode())
    return digest.hexdigest()


def _as_bytes(weights: Weights) -> NDArray[np.int8]:
    return np.clip(np.round(weights / SCALE), -127, 127).astype(np.int8)


def main() -> None:
    lines = corpus()
    with ProcessPoolExecutor() as pool:
        examples = list(pool.map(example, varied(lines), chunksize=200))
        slots = pool.submit(fit_slots, [choice for each in examples for choice in each.slots])
        weights = np.mean(list(pool.map(partial(fit_intents, examples), range(FITS))), axis=0)
    saved = {"intents": np.array(COLUMNS), "slots": _as_bytes(slots.result())}
    saved |= Sparse.of(_as_bytes(weights))._asdict()
    np.savez_compressed(FILE, allow_pickle=False, **saved, scale=SCALE, fingerprint=fingerprint(lines))
    print(f"{len(lines)} lines; {FILE.name} is {FILE.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
