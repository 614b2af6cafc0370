"""gofish demo"""

import json
import time
from argparse import Namespace
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from companion.audio import RATE
from companion.audio.files import read_blocks
from companion.audio.utterances import Utterance, cut
from companion.cli import output, wiring
from companion.cli.recogniser import open_recogniser
from companion.engines.protocol import Engine
from companion.referee.floor import Mouth, Mute, Note
from companion.referee.loops import play_recording
from companion.referee.referee import Referee
from companion.referee.setup import Plan
from companion.store.rulebook import Rulebook
from companion.store.settings import Settings
from companion.understanding.ear import Ear

FOLDER = Path(__file__).parent.parent / "demo"
RECORDING = FOLDER / "game.ogg"
SCRIPT = json.loads((FOLDER / "game.json").read_bytes())
FORGIVEN = 3  # calls that a model may miss


def run(options: Namespace) -> int:
    settings, board = wiring.settings_for(options), output.printing_board(options)
    ear = Ear(open_recogniser(settings))
    with ExitStack() as stack:
        room = None if options.mute else wiring.open_speaker(stack, settings, board)
        mouth = wiring.open_mouth(stack, settings, room, board) if room and room.speaker else Mute()

        def aloud(utterance: Utterance) -> None:
            if room:
                room.play(utterance.samples, RATE)
                while room.playing:
                    time.sleep(0.02)

        referee = _referee(mouth, board.report)
        deque(play_recording(referee, ear, cut(read_blocks(RECORDING)), aloud), maxlen=0)
    output.print_summary(referee, options.json)
    return 0


def follows_the_demo(engine: Engine) -> bool:
    """Whether the engine makes of nearly every call what typing it would."""
    referee, misses = _referee(Mute(), lambda note: None), 0
    sound = np.concatenate(list(read_blocks(RECORDING)))
    for line in SCRIPT["lines"]:
        call = sound[int((line["start"] - 0.3) * RATE) : int((line["end"] + 0.3) * RATE)]
        heard = Ear(engine).hear(call, line["start"], line["end"], referee.context)
        misses += heard.acts != referee.read(line["words"]).acts
        if misses > FORGIVEN:
            return False
    return True


def _referee(mouth: Mouth, report: Callable[[Note], None]) -> Referee:
    referee = Referee(Rulebook(shipped_only=True), Settings(), mouth, report)
    referee.start(Plan(tuple(SCRIPT["sets"]), "family", ("mini",)))
    return referee
