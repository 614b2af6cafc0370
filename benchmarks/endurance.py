"""Measures lag and memory over hours of constant talk.

The sound is fed in as fast as gofish can take it. The lag is what it would have been had the sound come in real time.
"""

import random
import time
from collections.abc import Iterator

import numpy as np

from benchmarks.clips import TALK, say
from benchmarks.live import megabytes
from benchmarks.options import Options
from companion.audio.utterances import Utterance, cut
from companion.engines.choosing import open_engine
from companion.engines.models import ModelStore
from companion.runtime.loops import play_recording
from companion.sampling import RATE, Samples
from companion.understanding.interpreter import Interpreter
from simulation.dealer import Deal
from simulation.speech import silence
from simulation.table import Table

DEAL = Deal(0, 3, house=["mini"], loose=True)


def talk(seconds: float) -> Iterator[Samples]:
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


def measure(options: Options) -> None:
    sum(map(len, talk(900)))  # This caches the speech, so that making it adds to neither the lag nor the memory growth.
    table, interpreter = Table(DEAL.names, house=["mini"]), Interpreter(open_engine(ModelStore().get(options.model)))
    free_at, lags, memory = 0.0, [], []

    def timed(utterances: Iterator[Utterance]) -> Iterator[Utterance]:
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
