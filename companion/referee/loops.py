"""Drives the referee from typed lines, from a recording, or live. Only the clock differs."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from companion.referee.board import Board
from companion.referee.floor import Note
from companion.referee.inbox import Pressed, Typed
from companion.referee.questions import WAIT
from companion.referee.referee import Referee
from companion.understanding.meaning import Understood

if TYPE_CHECKING:  # typed play loads nothing that has to do with sound
    from companion.audio.room import Room
    from companion.audio.utterances import Utterance
    from companion.understanding.ear import Ear

Inbox = SimpleQueue["Typed | Pressed | Utterance | None"]  # None ends the game
LINE_GAP = 3.5  # seconds: typed lines count as well spaced
STEP = 0.25
POLL = 0.05
STALE = 10.0  # an utterance that has waited this long is dropped, so that a slow computer catches up
TOO_SLOW = "This computer cannot keep up with the talk, so some was skipped; try --model tiny, or --engine vosk."


def pass_time(referee: Referee, until: float, talking: bool = False) -> None:
    """Run a made-up clock, which stands still while the referee speaks."""
    while True:
        referee.tick(min(until, referee.desk.now + STEP), talking)
        while referee.desk.floor.mouth.busy:
            time.sleep(POLL)
        if referee.desk.now >= until:
            return


def _wind_down(referee: Referee) -> None:
    """Say what is still to be said, and let an open question take its default."""
    pass_time(referee, referee.desk.now + LINE_GAP)
    if (question := referee.desk.questions.open) and question.asked_at is not None:
        pass_time(referee, referee.desk.now + WAIT)


def play_lines(referee: Referee, lines: Iterable[str]) -> None:
    pass_time(referee, referee.desk.now + STEP)
    for line in filter(str.strip, lines):
        referee.read(line)
        pass_time(referee, referee.desk.now + LINE_GAP)
        if referee.finished:
            return
    _wind_down(referee)


def listen(referee: Referee, ear: "Ear", utterance: "Utterance", own_words: str = "") -> Understood:
    understood = ear.hear(utterance.samples, utterance.start, utterance.end, referee.context, own_words)
    if understood.text and not referee.paused:
        referee.desk.floor.report(Note("heard", understood.text))
    referee.hear(understood)
    return understood


def play_recording(
    referee: Referee,
    ear: "Ear",
    utterances: Iterable["Utterance"],
    aloud: Callable[["Utterance"], None] = lambda utterance: None,
) -> Iterator[Understood]:
    """Yields what it makes of each utterance, on the recording's own clock."""
    offset = referee.desk.now
    for utterance in utterances:
        pass_time(referee, offset + utterance.start)
        aloud(utterance)
        pass_time(referee, offset + utterance.end, talking=True)
        yield listen(referee, ear, utterance)
        if referee.finished:
            break
    _wind_down(referee)


def play_live(
    referee: Referee,
    inbox: Inbox,
    board: Board,
    room: "Room",
    ear: "Ear | None",
    own_words: Callable[[float, float], str],
) -> None:
    began, mouth = time.monotonic(), referee.desk.floor.mouth
    while not referee.finished:
        with suppress(Empty):
            item = inbox.get(timeout=POLL)
            referee.desk.now = time.monotonic() - began
            match item:
                case None:
                    pass_time(referee, referee.desk.now + LINE_GAP)
                    return
                case Typed(text):
                    referee.read(text)
                case Pressed(command):
                    referee.press(command)
                case _ if time.monotonic() - item.end > STALE:
                    board.complain("speed", TOO_SLOW)
                case _ if ear:
                    listen(referee, ear, item, own_words(item.start, item.end))
        while not board.to_say.empty():
            referee.desk.tell(board.to_say.get())
        referee.tick(time.monotonic() - began, talking=room.talking or not inbox.empty())
        board.post(referee.view, round(room.health.level, 2) if room.microphone else None)
    while mouth.busy:
        time.sleep(POLL)
    pass_time(referee, referee.desk.now + STEP)
