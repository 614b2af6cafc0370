"""Fits the model of table talk to the corpus: python -m training.table_talk"""

import hashlib
import random
import re
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.parsing.classifier import FILE, Weights, rows, ruled_out
from companion.parsing.features import Features
from companion.parsing.kinds import KINDS
from companion.parsing.lexicon import lexicon
from companion.parsing.segments import cover
from training.corpus import CONTEXTS, Line, corpus, values

KIND_ROWS, SLOT_ROWS = 1 << 17, 1 << 18
EPOCHS, RATE, DROPOUT = 12, 0.06, 0.35
FITS = 4  # This many fits are averaged, because any two disagree on about one unseen line in forty.
SCALE = 1 / 64  # Each weight is saved in one byte, as a multiple of this step.
BARE = 0.6  # This fraction of the lines is also trained on without capitals or punctuation, as Vosk writes them.
TIMELY = {"none", "give", "go_fish", "lucky", "relay", "counting", "amend_give", "amend_count"}
Rows = NDArray[np.intp]


class Choice(NamedTuple):
    options: list[Rows]
    right: NDArray[np.bool_]


class Example(NamedTuple):
    rows: Rows
    mask: Weights
    kind: int
    slots: list[Choice]


def example(line: Line) -> Example:
    context, (kind, *labels) = CONTEXTS[line.context], line.label.split()
    features, slots = Features(cover(lexicon(context).read(line.text), context), context), []
    for (slot, allows), label in zip(KINDS[kind].slots.items(), labels, strict=False):
        options = [option for option in features.options(slot, kind) if allows(option.value)]
        right = np.array([option.value in values(slot, label) for option in options], bool)
        if right.any() and not right.all():
            slots.append(Choice([rows(option.features, SLOT_ROWS) for option in options], right))
    mask = ruled_out(context.mode).copy()
    mask[list(KINDS).index(kind)] = 0
    return Example(rows(features.of_the_whole(), KIND_ROWS), mask, list(KINDS).index(kind), slots)


def varied(lines: list[Line]) -> Iterator[Line]:
    """Yield each line, followed by its variants for data augmentation.

    A line whose meaning does not depend on the state of play is repeated in a random context. Some lines are also
    repeated without capitals or punctuation.
    """
    chance = random.Random(0)
    for line in lines:
        yield line
        kind = line.label.split()[0]
        bare = " ".join(re.sub(r"[^\w']", " ", line.text.lower()).split())
        timeless = kind not in TIMELY and len(bare.split()) > 2
        if timeless and line.context != "pond":
            moments = ["turn", "asked", "missed", *([] if KINDS[kind].mode else ["pond"])]
            yield Line(chance.choice(moments), line.label, chance.choice([line.text, bare]))
        if bare != line.text and chance.random() < BARE:
            yield line._replace(text=bare)


def _chances(scores: Weights) -> Weights:
    odds: Weights = np.exp(scores - scores.max())
    odds /= odds.sum()
    return odds


def fit_kinds(examples: list[Example], seed: int) -> Weights:
    """Fit the weights of the kinds by Adagrad, with feature dropout so that the model relies on no single word."""
    chance = np.random.default_rng(seed)
    weights = np.zeros((KIND_ROWS, len(KINDS)), np.float32)
    squares = np.full_like(weights, 0.1)
    for _ in range(EPOCHS):
        for number in chance.permutation(len(examples)):
            seen, mask, kind, _slots = examples[number]
            seen = seen[chance.random(len(seen)) > DROPOUT]
            error = _chances(weights[seen].sum(axis=0) / (1 - DROPOUT) + mask)
            error[kind] -= 1
            if error[kind] < -1e-3:
                squares[seen] += error**2
                weights[seen] -= RATE * error / np.sqrt(squares[seen])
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
    digest = hashlib.sha256(repr([lines, list(KINDS)]).encode())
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
        kinds = np.mean(list(pool.map(partial(fit_kinds, examples), range(FITS))), axis=0)
    saved = {"kinds": _as_bytes(kinds), "slots": _as_bytes(slots.result())}
    np.savez_compressed(FILE, allow_pickle=False, **saved, scale=SCALE, fingerprint=fingerprint(lines))
    print(f"{len(lines)} lines; {FILE.name} is {FILE.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
