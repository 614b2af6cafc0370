"""gofish demo"""

import json
import time
from argparse import Namespace
from collections import deque
from contextlib import ExitStack
from pathlib import Path

from companion.audio import RATE
from companion.audio.files import read_blocks
from companion.audio.utterances import Utterance, cut
from companion.cli import wiring
from companion.engines.protocol import Engine
from companion.referee.floor import Mute
from companion.referee.loops import play_recording
from companion.referee.referee import Referee
from companion.referee.setup import Plan
from companion.store.rulebook import Rulebook
from companion.store.settings import Settings
from companion.understanding.ear import Ear

FOLDER = Path(__file__).parent.parent / "demo"
RECORDING = FOLDER / "game.ogg"
SETS: dict[str, int] = json.loads((FOLDER / "game.json").read_bytes())["sets"]
PLAN = Plan(tuple(SETS), "family", ("mini",))


def run(options: Namespace) -> int:
    settings, board = wiring.settings_for(options), wiring.printing_board(options)
    ear = Ear(wiring.open_recogniser(settings))
    with ExitStack() as stack:
        room = None if options.mute else wiring.open_speaker(stack, settings, board)
        mouth = wiring.open_mouth(stack, settings, room, board) if room and room.speaker else Mute()

        def aloud(utterance: Utterance) -> None:
            if room:
                room.play(utterance.samples, RATE)
                while room.playing:
                    time.sleep(0.02)

        referee = Referee(Rulebook(shipped_only=True), Settings(), mouth, board.report)
        referee.start(PLAN)
        deque(play_recording(referee, ear, cut(read_blocks(RECORDING)), aloud), maxlen=0)
    wiring.print_summary(referee, options.json)
    return 0


def follows_the_demo(engine: Engine) -> bool:
    referee = Referee(Rulebook(shipped_only=True), Settings(), Mute(), lambda note: None)
    referee.start(PLAN)
    deque(play_recording(referee, Ear(engine), cut(read_blocks(RECORDING))), maxlen=0)
    return {player.name: player.sets for player in referee.result.players} == SETS
