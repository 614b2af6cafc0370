"""gofish demo"""

import time
from argparse import Namespace
from collections import deque
from contextlib import ExitStack

from companion.audio import RATE
from companion.audio.files import read_blocks
from companion.audio.utterances import Utterance, cut
from companion.cli import output, wiring
from companion.cli.recogniser import open_recogniser
from companion.demo import RECORDING, demo_referee
from companion.referee.floor import Mute
from companion.referee.loops import play_recording
from companion.understanding.ear import Ear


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

        referee = demo_referee(mouth, board.report)
        deque(play_recording(referee, ear, cut(read_blocks(RECORDING)), aloud), maxlen=0)
    output.print_summary(referee, options.json)
    return 0
