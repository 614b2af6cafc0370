"""The trial of a speech model on first use, with recordings of the demo game, of set-up and of chatter."""

import json
import time
from collections.abc import Iterator

import numpy as np

from companion.audio.files import read_blocks
from companion.demo import FOLDER, demo_referee
from companion.engines.protocol import Engine
from companion.referee.host import Host
from companion.referee.inputs import Typed
from companion.referee.referee import Referee
from companion.sampling import RATE, Samples
from companion.store.night import Night
from companion.understanding.interpreter import Interpreter

FORGIVEN = {"game": 3, "set-up": 1, "chatter": 1}  # A model may get this many lines of each recording wrong.
SLOW = 2.0  # A model must recognise one call in under this many seconds.
MARGIN = 0.3  # This many seconds of sound are kept on each side of a line.


def hears_well(engine: Engine) -> bool:
    """Whether nearly every recorded line gives the same acts when the engine hears it as when it is typed."""
    for part, forgiven in FORGIVEN.items():
        misses = 0
        for right in _marks(engine, part):
            if (misses := misses + (not right)) > forgiven:
                return False
    return True


def _marks(engine: Engine, part: str) -> Iterator[bool]:
    referee = (Referee if part == "set-up" else demo_referee)(Host(Night()))
    for words, sound in lines(part):
        heard = Interpreter(engine).hear(sound, 0, len(sound) / RATE, referee.context)
        yield heard.acts == referee.take(Typed(words), 0).understood.acts


def keeps_up(engine: Engine) -> bool:
    _, sound = next(lines("game"))
    context = demo_referee(Host(Night())).context

    def seconds() -> float:
        clock, processor = time.monotonic(), time.process_time()
        Interpreter(engine).recognise(sound, context)
        # Processor time leaves out other programs' load, and wall time allows for several cores, so take the lesser.
        return min(time.monotonic() - clock, time.process_time() - processor)

    # The first recognition is the slowest, so a slow model gets a second try.
    return seconds() < SLOW or seconds() < SLOW


def lines(part: str) -> Iterator[tuple[str, Samples]]:
    sound = np.concatenate(list(read_blocks(FOLDER / f"{part}.ogg")))
    for line in json.loads((FOLDER / f"{part}.json").read_bytes())["lines"]:
        yield line["words"], sound[int((line["start"] - MARGIN) * RATE) : int((line["end"] + MARGIN) * RATE)]
