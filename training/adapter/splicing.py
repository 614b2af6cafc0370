"""Asks that begin in one voice and end in another.

No real speaker in the data makes a call, so without spliced asks the model learns that a real voice never does. Spliced
asks also teach the model to hear through a pause before the card.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from companion.game.deck import RANKS, Deck, listing
from companion.parsing.context import Context
from companion.sampling import RATE, Samples
from companion.vocabulary import plural, singular, with_article
from training.adapter import tables
from training.adapter.script import Line
from training.adapter.voices import Spoken

ENDINGS = {"real picture": 5, "real rank": 2, "rank": 2, "ranks": 2}
BEGINNINGS = {"real picture": "an?", "real rank": "an?|number", "rank": "an?|number", "ranks": "any|your"}


def splices(speech: Sequence[Spoken], chance: random.Random, kinds: Sequence[str] = tuple(ENDINGS)) -> Iterator[Spoken]:
    beginnings = {
        kind: [each for each in speech if re.search(rf" ({last})\.\.\.$", each.line.text)]
        for kind, last in BEGINNINGS.items()
    }
    endings: dict[str, dict[str, list[Samples]]] = {kind: defaultdict(list) for kind in ENDINGS}
    for line, samples, _ in speech:
        if kind := _kind_of_ending(word := line.text.lower().rstrip(".?"), line.kind == "real"):
            endings[kind][word].append(samples)
    while True:
        (kind,) = chance.choices(kinds, [ENDINGS[kind] for kind in kinds])
        (word,) = chance.choices(list(endings[kind]), [len(said) ** 0.25 for said in endings[kind].values()])
        line, samples, _ = chance.choice(beginnings[kind])
        pictures = [word, *chance.sample(tables.nouns(unseen=False), 9)] if kind == "real picture" else []
        chance.shuffle(pictures)
        text = re.sub(rf"\ban? {word}", with_article(word), f"{line.text.rstrip('.')} {word}?")
        sound = joined(samples, chance.choice(endings[kind][word]), chance)
        table = Context(line.table.names if line.table else (), own_deck=Deck(listing(pictures)) if pictures else None)
        yield Spoken(Line("ask", text, table), sound, "spliced")


def _kind_of_ending(word: str, real: bool) -> str | None:
    if word in map(singular, RANKS):
        return "real rank" if real else "rank"
    if word in map(plural, RANKS):
        return "ranks"
    return "real picture" if real and re.fullmatch("[a-z]{3,}[a-rt-z]", word) else None


def joined(one: Samples, other: Samples, chance: random.Random) -> Samples:
    gap = np.zeros(int(chance.uniform(0.02, 0.45) * RATE), np.float32)
    return np.concatenate([one / one.std(), gap, other / other.std() * chance.uniform(0.5, 1.5)], dtype=np.float32)
