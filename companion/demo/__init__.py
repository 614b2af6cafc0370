"""A short game in synthetic voices: for `gofish demo`, and for trying a new model."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from companion.audio import RATE
from companion.audio.files import read_blocks
from companion.engines.protocol import Engine
from companion.referee.floor import Mouth, Mute, Note
from companion.referee.referee import Referee
from companion.referee.setup import Plan
from companion.store.rulebook import Rulebook
from companion.store.settings import Settings
from companion.understanding.ear import Ear

FOLDER = Path(__file__).parent
RECORDING = FOLDER / "game.ogg"
SCRIPT = json.loads((FOLDER / "game.json").read_bytes())
FORGIVEN = 3  # calls that a model may miss


def follows_the_demo(engine: Engine) -> bool:
    """Whether the engine makes of nearly every call what typing it would."""
    referee, misses = demo_referee(Mute(), lambda note: None), 0
    sound = np.concatenate(list(read_blocks(RECORDING)))
    for line in SCRIPT["lines"]:
        call = sound[int((line["start"] - 0.3) * RATE) : int((line["end"] + 0.3) * RATE)]
        heard = Ear(engine).hear(call, line["start"], line["end"], referee.context)
        misses += heard.acts != referee.read(line["words"]).acts
        if misses > FORGIVEN:
            return False
    return True


def demo_referee(mouth: Mouth, report: Callable[[Note], None]) -> Referee:
    referee = Referee(Rulebook(shipped_only=True), Settings(), mouth, report)
    referee.start(Plan(tuple(SCRIPT["sets"]), "family", ("mini",)))
    return referee
