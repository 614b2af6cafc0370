"""Drives the referee from typed lines, from a recording, or live. Only the clock differs."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from companion.referee.inputs import Pressed, Typed
from companion.referee.questions import WAIT
from companion.referee.referee import Referee
from companion.runtime.screen_feed import ScreenFeed
from companion.understanding.meaning import Understood

if TYPE_CHECKING:  # typed play loads nothing that has to do with sound
    from companion.audio.room import Room
    from companion.audio.utterances import Utterance
    from companion.understanding.interpreter import Interpreter

Inbox = SimpleQueue["Typed | Pressed | Utterance | None"]  # None ends the game
Watcher = Callable[[float, Understood | None], None]  # told of the start and of each utterance, with the time
LINE_GAP = 3.5  # seconds: typed lines count as well spaced
STEP = 0.25
POLL = 0.05
STALE = 10.0  # an utterance that has waited this long is dropped, so that a slow computer catches up
TOO_SLOW = "This computer cannot keep up with the talk, so some was skipped; try --model tiny, or --engine vosk."


def unwatched(at: float, understood: Understood | None) -> None:
    pass


def pass_time(referee: Referee, until: float, talking: bool = False) -> None:
    """Run a made-up clock, which stands still while the referee speaks."""
    while True:
        referee.tick(min(until, referee.session.now + STEP), talking)
        while referee.session.speech.playback.busy:
            time.sleep(POLL)
        if referee.session.now >= until:
            return


def _wind_down(referee: Referee) -> None:
    """Say what is still to be said, and let an open question take its default."""
    pass_time(referee, referee.session.now + LINE_GAP)
    if referee.session.questions.spoken:
        pass_time(referee, referee.session.now + WAIT)


def play_lines(referee: Referee, lines: Iterable[str], watch: Watcher = unwatched) -> None:
    pass_time(referee, referee.session.now + STEP)
    watch(0, None)
    for line in lines:
        at, understood = referee.session.now, referee.read(line)
        if understood.text.strip():
            pass_time(referee, at + LINE_GAP)
        watch(at, understood)
        if referee.finished:
            return
    _wind_down(referee)


def play_recording(
    referee: Referee,
    interpreter: "Interpreter",
    utterances: Iterable["Utterance"],
    aloud: Callable[["Utterance"], None] = lambda utterance: None,
    watch: Watcher = unwatched,
) -> Iterator[Understood]:
    """Yields what it makes of each utterance, on the recording's own clock."""
    from companion.runtime.listening import Hearer

    offset, hearer = referee.session.now, Hearer(referee, interpreter)
    pass_time(referee, offset)
    watch(0, None)
    for utterance in utterances:
        pass_time(referee, offset + utterance.start)
        aloud(utterance)
        pass_time(referee, offset + utterance.end, talking=True)
        understood = hearer.take(utterance)
        pass_time(referee, offset + utterance.end)
        watch(utterance.end, understood)
        yield understood
        if referee.finished:
            break
    _wind_down(referee)


def play_live(
    referee: Referee,
    inbox: Inbox,
    feed: ScreenFeed,
    room: "Room",
    interpreter: "Interpreter | None",
    own_words: Callable[[float, float], str],
    watch: Watcher = unwatched,
) -> None:
    from companion.runtime.listening import Hearer

    hearer = Hearer(referee, interpreter) if interpreter else None
    began, playback = time.monotonic(), referee.session.speech.playback
    referee.tick(0)
    watch(0, None)
    while not referee.finished:
        understood = None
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
                case _ if time.monotonic() - item.end > STALE:
                    feed.complain("speed", TOO_SLOW)
                case _ if hearer:
                    understood = hearer.take(item, own_words(item.start, item.end))
        while not feed.to_say.empty():
            referee.session.tell(feed.to_say.get())
        referee.tick(time.monotonic() - began, talking=room.talking or not inbox.empty())
        if understood:
            watch(referee.session.now, understood)
        feed.post(referee.view, round(room.health.level, 2) if room.microphone else None)
    while playback.busy:
        time.sleep(POLL)
    pass_time(referee, referee.session.now + STEP)
