"""A short game in synthetic voices, for `gofish demo`."""

import json
from pathlib import Path

from companion.referee.host import Host
from companion.referee.plan import Plan
from companion.referee.referee import Referee

FOLDER = Path(__file__).parent
RECORDING = FOLDER / "game.ogg"
SCRIPT = json.loads((FOLDER / "game.json").read_bytes())


def demo_referee(host: Host) -> Referee:
    referee = Referee(host)
    referee.start(Plan(tuple(SCRIPT["sets"]), "family", ("mini",)))
    return referee
