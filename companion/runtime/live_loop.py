"""Drives the referee on the real clock, from the microphone, the keyboard and the page."""

import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Literal

from companion.audio.utterances import Utterance
from companion.referee.inputs import Command, Typed
from companion.referee.referee import Referee
from companion.runtime.listening import Hearer
from companion.runtime.loops import LINE_GAP, POLL, STEP, Watcher, pass_time, unwatched
from companion.runtime.recognition import Recognition
from companion.runtime.screen_feed import ScreenFeed

Inbox = SimpleQueue[Typed | Command | Utterance | Literal["recognised"] | None]  # None ends the evening.
# It tells whether someone is talking just now, and the microphone's level if there is a microphone.
Ear = Callable[[], tuple[bool, float | None]]
# The loop wakes this many seconds apart once the table has been still for LULL seconds, since nothing is then urgent.
IDLE_POLL, LULL = 0.25, 3.0
TOO_SLOW = "This computer cannot keep up with the talk, so some was skipped; try --model tiny, or --engine vosk."


def play_live(
    referee: Referee,
    inbox: Inbox,
    feed: ScreenFeed,
    ear: Ear,
    recognition: Recognition | None,
    watch: Watcher = unwatched,
) -> None:
    began, hearer = time.monotonic(), Hearer(referee, feed.complain)
    referee.tick(0)
    watch(0, None)
    stirred = began
    while not referee.finished:
        speakers: list[str | None] = []
        with suppress(Empty):
            item = inbox.get(timeout=POLL if time.monotonic() < stirred + LULL else IDLE_POLL)
            stirred = time.monotonic()
            now = stirred - began
            match item:
                case None:
                    pass_time(referee, now + LINE_GAP)
                    return
                case Utterance() if recognition:
                    recognition.add(item)
                case "recognised" if recognition:
                    heard = None
                    with hearer.recognising:
                        heard = recognition.take()
                    if heard:
                        speakers.append(hearer.take(heard.utterance, heard.understood, now))
                case Typed():
                    speakers.append(referee.take(item, now).speaker)
                case _ if isinstance(item, Command):
                    referee.take(item, now)
        if recognition:
            recognition.go_on(lambda: referee.context)
            feed.complain("speed", TOO_SLOW if recognition.behind else None)
        for trouble in feed.take_unsaid():
            referee.say(trouble)
        talking, level = ear()
        if talking or referee.host.playback.busy:
            stirred = time.monotonic()
        referee.tick(time.monotonic() - began, talking or not inbox.empty() or bool(recognition and recognition.busy))
        for speaker in speakers:
            watch(referee.now, speaker)
        feed.post(referee.view, level)
    while referee.host.playback.busy:
        time.sleep(POLL)
    pass_time(referee, referee.now + STEP)
