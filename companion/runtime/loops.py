"""Drives the referee from typed lines or from a recording, on a made-up clock."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from companion.referee.questions import WAIT
from companion.referee.referee import Referee
from companion.runtime.screen_feed import ScreenFeed
from companion.understanding.meaning import Understood, understand_text

if TYPE_CHECKING:  # typed play loads nothing that has to do with sound
    from companion.audio.utterances import Utterance
    from companion.understanding.interpreter import Interpreter

Watcher = Callable[[float, Understood | None], None]  # told of the start and of each utterance, with the time
LINE_GAP = 3.5  # seconds: typed lines count as well spaced
STEP = 0.25
POLL = 0.05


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

    troubles = ScreenFeed(referee.session.report, transcripts=False)
    offset, hearer = referee.session.now, Hearer(referee, troubles.complain)
    pass_time(referee, offset)
    watch(0, None)
    for utterance in utterances:
        pass_time(referee, offset + utterance.start)
        aloud(utterance)
        pass_time(referee, offset + utterance.end, talking=True)
        understood, context = None, referee.context
        with hearer.recognising:
            understood = interpreter.hear(utterance.samples, utterance.start, utterance.end, context)
        understood = understood or understand_text("", context)
        hearer.take(utterance, understood)
        for trouble in troubles.take_unsaid():
            referee.session.tell(trouble)
        pass_time(referee, offset + utterance.end)
        watch(utterance.end, understood)
        yield understood
        if referee.finished:
            break
    hearer.sum_up()
    _wind_down(referee)
