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

Item = Typed | Command | Utterance | Literal["recognised"]
Inbox = SimpleQueue[Item | None]  # None ends the evening.
# It tells whether someone is talking just now, and the microphone's level if there is a microphone.
Ear = Callable[[], tuple[bool, float | None]]
# The loop wakes this many seconds apart once the table has been still for LULL seconds, since nothing is then urgent.
IDLE_POLL, LULL = 0.25, 3.0
TOO_SLOW = "This computer cannot keep up with the talk, so some was skipped; try --model tiny, or --engine vosk."


class LivePlay:
    """One round of the loop is any number of `take`s and then a `tick`. `clock` gives the referee's time in seconds."""

    def __init__(
        self,
        referee: Referee,
        feed: ScreenFeed,
        clock: Callable[[], float],
        recognition: Recognition | None = None,
        watch: Watcher = unwatched,
    ) -> None:
        self._referee, self._feed, self._clock, self._watch = referee, feed, clock, watch
        self.recognition, self._hearer = recognition, Hearer(referee, feed.complain)
        self._speakers: list[str | None] = []  # There is one for each line that was taken in this round.
        self._stirred = clock()

    @property
    def poll(self) -> float:
        """The next round is due in this many seconds, if nothing comes sooner."""
        return POLL if self._clock() < self._stirred + LULL else IDLE_POLL

    def take(self, item: Item) -> None:
        self._stirred = now = self._clock()
        match item:
            case Utterance() if self.recognition:
                self.recognition.add(item)
            case "recognised" if self.recognition:
                heard = None
                with self._hearer.recognising:
                    heard = self.recognition.take()
                if heard:
                    self._speakers.append(self._hearer.take(heard.utterance, heard.understood, now))
            case Typed():
                self._speakers.append(self._referee.take(item, now).speaker)
            case _ if isinstance(item, Command):
                self._referee.take(item, now)

    def tick(self, talking: bool, level: float | None, more_to_take: bool = False) -> None:
        referee, recognition = self._referee, self.recognition
        if recognition:
            recognition.go_on(lambda: referee.context)
        for trouble in self._feed.take_unsaid():
            referee.say(trouble)
        if talking or referee.host.playback.busy:
            self._stirred = self._clock()
        referee.tick(self._clock(), talking or more_to_take or bool(recognition and recognition.busy))
        while self._speakers:
            self._watch(referee.now, self._speakers.pop(0))
        self._feed.post(referee.view, level)


def play_live(
    referee: Referee,
    inbox: Inbox,
    feed: ScreenFeed,
    ear: Ear,
    recognition: Recognition | None,
    watch: Watcher = unwatched,
) -> None:
    began = time.monotonic()
    play = LivePlay(referee, feed, lambda: time.monotonic() - began, recognition, watch)
    referee.tick(0)
    watch(0, None)
    while not referee.finished:
        with suppress(Empty):
            if (item := inbox.get(timeout=play.poll)) is None:
                pass_time(referee, time.monotonic() - began + LINE_GAP)
                return
            play.take(item)
        play.tick(*ear(), more_to_take=not inbox.empty())
        feed.complain("speed", TOO_SLOW if recognition and recognition.behind else None)
    while referee.host.playback.busy:
        time.sleep(POLL)
    pass_time(referee, referee.now + STEP)
