"""Adds stock Whisper's mishearings of noisy synthetic speech to the corpus: python -m training.mishear"""

import random

import numpy as np

from companion.engines.models import ModelStore
from companion.engines.protocol import Hints
from companion.engines.whisper import Whisper
from companion.parsing.hints import prompt
from companion.parsing.words import texts_of
from companion.understanding.candidates import alike
from simulation.speech import Speakers, silence
from training.corpus import CONTEXTS, CORPUS, read

TARGET = CORPUS / "misheard.tsv"
LINES, LONGEST = 700, 10  # LINES lines are sampled, each of at most LONGEST words.
NOISE = 0.02
RECOGNISABLE = 0.75  # A transcript that is less similar to its line than this (0 to 1) no longer fits the line's label.


def main() -> None:
    written = read(*sorted(set(CORPUS.glob("*.tsv")) - {TARGET}))
    short = [line for line in written if len(line.text.split()) <= LONGEST and not line.text.islower()]
    store = ModelStore()
    engine, speakers = Whisper(store.built(store.get("whisper-base"), adapted=False).folder), Speakers()
    noise, rows = np.random.default_rng(0), []
    for number, line in enumerate(
        random.Random(0).choices(short, [1 + (each.label != "none") for each in short], k=LINES)
    ):
        sound = np.concatenate(
            [silence(0.3), speakers.say(line.text, number % 2, 1 if number % 3 else 1.25), silence(0.3)]
        )
        sound += noise.normal(0, NOISE, len(sound))
        heard = engine.hear(sound, Hints(prompt(CONTEXTS[line.context]), ())).transcript
        if texts_of(heard) != texts_of(line.text) and alike(heard, line.text) >= RECOGNISABLE:
            rows.append(f"{line.context}\t{line.label}\t{heard}\n")
    TARGET.write_text("".join(dict.fromkeys(rows)), encoding="utf-8")


if __name__ == "__main__":
    main()
