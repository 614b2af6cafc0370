"""Drives the referee on the real clock, from the microphone, the keyboard and the page."""

import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Literal

from companion.audio.room import Room
from companion.audio.utterances import Utterance
from companion.referee.inputs import Pressed, Typed
from companion.referee.referee import Referee
from companion.runtime.listening import Hearer
from companion.runtime.loops import LINE_GAP, POLL, STEP, Watcher, pass_time, unwatched
from companion.runtime.recognition import Recognition
from companion.runtime.screen_feed import ScreenFeed

Inbox = SimpleQueue[Typed | Pressed | Utterance | Literal["recognised"] | None]  # None ends the game
TOO_SLOW = "This computer cannot keep up with the talk, so some was skipped; try --model tiny, or --engine vosk."


def play_live(
    referee: Referee,
    inbox: Inbox,
    feed: ScreenFeed,
    room: Room,
    recognition: Recognition | None,
    watch: Watcher = unwatched,
) -> None:
    began, hearer = time.monotonic(), Hearer(referee, feed.complain)
    referee.tick(0)
    watch(0, None)
    while not referee.finished:
        heard = understood = None
        with suppress(Empty):
            item = inbox.get(timeout=POLL)
            referee.session.now = time.monotonic() - began
            match item:
                case None:
                    pass_time(referee, referee.session.now + LINE_GAP)
                    return
                case Typed(text):
                    understood = referee.read(text)
                case Pressed(command):
                    referee.press(command)
                case Utterance() if recognition:
                    recognition.add(item)
                case "recognised" if recognition:
                    with hearer.recognising:
                        heard = recognition.take()
                    if heard:
                        hearer.take(heard.utterance, understood := heard.understood)
        if recognition:
            recognition.go_on(lambda: referee.context)
            feed.complain("speed", TOO_SLOW if recognition.behind else None)
        for trouble in feed.take_unsaid():
            referee.session.tell(trouble)
        talking = room.talking or not inbox.empty() or bool(recognition and recognition.busy)
        referee.tick(time.monotonic() - began, talking)
        if understood:
            watch(referee.session.now, understood)
        feed.post(referee.view, round(room.health.level, 2) if room.microphone else None)
    while referee.session.speech.playback.busy:
        time.sleep(POLL)
    pass_time(referee, referee.session.now + STEP)
