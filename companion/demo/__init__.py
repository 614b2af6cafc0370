"""A short game in synthetic voices, for `gofish demo`."""

import json
from collections.abc import Callable
from pathlib import Path

from companion.options.rulebook import Rulebook
from companion.options.settings import Settings
from companion.referee.plan import Plan
from companion.referee.referee import Referee
from companion.referee.speech_queue import Note, Playback

FOLDER = Path(__file__).parent
RECORDING = FOLDER / "game.ogg"
SCRIPT = json.loads((FOLDER / "game.json").read_bytes())


def demo_referee(playback: Playback, report: Callable[[Note], None]) -> Referee:
    referee = Referee(Rulebook(), Settings(), playback, report)
    referee.start(Plan(tuple(SCRIPT["sets"]), "family", ("mini",)))
    return referee
