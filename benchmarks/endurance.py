"""Hours of constant talk. The sound is fed as fast as it is taken, and the lag is worked out on its clock."""

import random
import time
from argparse import Namespace
from collections.abc import Iterator

import numpy as np

from benchmarks.clips import TALK, say
from benchmarks.live import megabytes
from companion.audio.utterances import cut
from companion.engines.choosing import open_engine
from companion.engines.models import ModelStore
from companion.runtime.loops import play_recording
from companion.sampling import RATE
from companion.understanding.interpreter import Interpreter
from simulation.dealer import Deal
from simulation.speech import silence
from simulation.table import Table

DEAL = Deal(0, 3, house=["mini"], loose=True)


def talk(seconds: float) -> Iterator[np.ndarray]:
    """The same game over and over, with long remarks between its calls and hardly a pause."""
    chance, made = random.Random(0), 0.0
    while made < seconds:
        for speaker, words in [*DEAL.lines, ("Maya", "Same again.")]:
            remarks = [piece for line in chance.sample(TALK, 3) for piece in (say(line, 1), silence(0.15))]
            sound = np.concatenate([say(words, DEAL.names.index(speaker)), silence(0.5), *remarks, silence(0.4)])
            made += len(sound) / RATE
            yield sound
            if made >= seconds:
                return


def measure(options: Namespace) -> None:
    sum(map(len, talk(900)))  # so that making the speech is neither timed nor counted as growth
    table, interpreter = Table(DEAL.names, house=["mini"]), Interpreter(open_engine(ModelStore().get(options.model)))
    free_at, lags, memory = 0.0, [], []

    def timed(utterances: Iterator) -> Iterator:
        nonlocal free_at
        for utterance in utterances:
            started = time.monotonic()
            yield utterance
            free_at = max(free_at, utterance.end) + time.monotonic() - started
            lags.append(free_at - utterance.end)
            memory.append(megabytes("self"))

    for _ in play_recording(table.referee, interpreter, timed(cut(talk(options.hours * 3600)))):
        table.notes.clear()
    print(f"{options.hours:g} hours, {len(lags)} utterances: at worst {max(lags):.2f} s behind")
    growth = [np.median(part) - np.median(memory[: len(memory) // 6]) for part in np.array_split(memory, 6)]
    print(f"memory in each sixth of the run, against the first: {', '.join(f'{each:+.0f}' for each in growth)} MB")
