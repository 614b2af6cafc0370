"""The `gofish doctor` command, which checks the model, the voice, the speaker and the microphone."""

import time
from argparse import Namespace
from dataclasses import replace
from queue import Empty, SimpleQueue

import numpy as np

from companion.audio.faintness import FAINT
from companion.audio.room import Room
from companion.audio.utterances import Utterance
from companion.cli import wiring
from companion.errors import Problem
from companion.game.table import Asked
from companion.options.settings import Settings
from companion.parsing.context import Context
from companion.parsing.parser import parse
from companion.runtime.recogniser import open_recogniser
from companion.screens.printer import harmless
from companion.understanding.interpreter import Interpreter

TABLE = Context(("Maya", "Leo", "Sam"), turn=0)
CALLS = [
    ("Leo, do you have any sevens?", TABLE),
    ("Go fish!", replace(TABLE, ask=Asked(0, 1, "7"))),
    ("Book of queens!", TABLE),
]
PATIENCE = 8.0  # The user has this many seconds to say each call.
CLIPPED = 0.99  # Speech with a peak amplitude above this level is clipped.
SLOW = 1.5  # The computer is too slow if it takes more than this many seconds to understand a call.


class Checkup:
    def __init__(self) -> None:
        self.faults: set[str] = set()

    def good(self, text: str) -> None:
        print(harmless(f"ok    {text}"), flush=True)

    def bad(self, text: str) -> None:
        if text not in self.faults:
            self.faults.add(text)
            print(harmless(f"FIX   {text}"), flush=True)

    def complain(self, topic: str, text: str | None) -> None:
        if text:
            self.bad(text)


def run(options: Namespace) -> int:
    settings, checkup, heard = wiring.settings_for(options), Checkup(), SimpleQueue[Utterance]()
    wiring.remember_devices(options, settings)
    interpreter = _check_model(settings, checkup)
    with Room({"input": settings.mic, "output": settings.speaker}, heard.put, checkup.complain) as room:
        _check_voice(settings, room, checkup)
        if room.microphone:
            checkup.good(f"Microphone: {room.microphone.device.name}")
            _check_hearing(interpreter, heard, checkup)
    print(f"\n{len(checkup.faults)} to fix." if checkup.faults else "\nAll is well. Deal the cards!")
    return int(bool(checkup.faults))


def _check_model(settings: Settings, checkup: Checkup) -> Interpreter | None:
    try:
        engine = open_recogniser(settings, lambda text: print(harmless(f"      {text}")))
    except Problem as problem:
        checkup.bad(str(problem))
        return None
    checkup.good("The model opens.")
    return Interpreter(engine)


def _check_voice(settings: Settings, room: Room, checkup: Checkup) -> None:
    voice = wiring.open_voice(settings.voice, checkup.complain)
    try:
        samples, rate = voice.render("This is the referee. Can you hear me?", settings.speed)
    except Problem as problem:
        checkup.bad(str(problem))
        return
    finally:
        voice.close()
    checkup.good("The voice works.")
    if room.speaker:
        checkup.good(f"Speaker: {room.speaker.device.name}. If you hear nothing, turn it up, or choose with --speaker.")
        room.play(samples * settings.volume, rate)
        while room.playing:
            time.sleep(0.05)


def _check_hearing(interpreter: Interpreter | None, heard: SimpleQueue[Utterance], checkup: Checkup) -> None:
    for call, context in CALLS:
        print(f'      From where you will sit, say: "{call}"', flush=True)
        if (utterance := _next(heard, since=time.monotonic())) is None:
            checkup.bad("I heard nobody. Unmute the microphone, turn it up, or choose another with --mic.")
            return
        peak = float(np.abs(utterance.samples).max())
        if peak < FAINT:
            checkup.bad("Speech is faint. Move the microphone closer, or turn its level up.")
        elif peak > CLIPPED:
            checkup.bad("Speech is so loud that it distorts. Turn the microphone's level down.")
        if interpreter is None:
            continue
        started = time.monotonic()
        understood = interpreter.hear(utterance.samples, utterance.start, utterance.end, context)
        if time.monotonic() - started > SLOW:
            checkup.bad("This computer is slow to understand. Close other programs, or try --model tiny.")
        # The call may have been split in two by a pause.
        while not understood.acts and (more := _next(heard, since=0, patience=2)):
            understood = interpreter.hear(more.samples, more.start, more.end, context)
        if understood.acts == parse(call, context).acts:
            checkup.good(f"Understood, at {20 * np.log10(peak):.0f} dB.")
        else:
            checkup.bad(f'I did not catch "{call}" Put the microphone mid-table, and turn music down.')


def _next(heard: SimpleQueue[Utterance], since: float, patience: float = PATIENCE) -> Utterance | None:
    try:
        while (utterance := heard.get(timeout=patience)).end < since or not utterance.finished:
            pass
    except Empty:
        return None
    return utterance
