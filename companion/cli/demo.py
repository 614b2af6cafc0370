"""The `gofish demo` command, which plays the bundled recording through the recogniser."""

import time
from argparse import Namespace
from collections import deque
from contextlib import ExitStack

from companion.audio.files import read_blocks
from companion.audio.utterances import Utterance, cut
from companion.cli import output, wiring
from companion.demo import RECORDING, demo_referee
from companion.referee.host import Host, Playback
from companion.runtime.loops import play_recording
from companion.runtime.recogniser import open_recogniser
from companion.sampling import RATE
from companion.store.night import Night
from companion.understanding.interpreter import Interpreter


def run(options: Namespace) -> int:
    settings, feed = wiring.settings_for(options), output.printing_feed(options)
    interpreter = Interpreter(open_recogniser(settings))
    with ExitStack() as stack:
        room = None if options.mute else wiring.open_speaker(stack, settings, feed)
        playback = wiring.open_playback(stack, settings, room, feed) if room and room.speaker else Playback()

        def aloud(utterance: Utterance) -> None:
            if room:
                room.play(utterance.samples, RATE)
                while room.playing:
                    time.sleep(0.02)

        referee = demo_referee(Host(Night(), playback=playback, report=feed.report))
        deque(play_recording(referee, interpreter, cut(read_blocks(RECORDING)), aloud), maxlen=0)
    output.print_summary(referee, options.json)
    return 0
