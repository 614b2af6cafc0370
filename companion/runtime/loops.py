"""Drives the referee from typed lines or from a recording, on a simulated clock."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from companion.referee.conversation import WAIT
from companion.referee.inputs import Typed
from companion.referee.referee import Referee
from companion.runtime.screen_feed import ScreenFeed
from companion.understanding.meaning import SILENCE, Understood

if TYPE_CHECKING:  # Typed play must load nothing that has to do with sound.
    from companion.audio.utterances import Utterance
    from companion.understanding.interpreter import Interpreter

Watcher = Callable[[float, str | None], None]  # It is given the time and the speaker, at the start and after each line.
LINE_GAP = 3.5  # Typed lines count as this many seconds apart.
STEP = 0.25  # The simulated clock moves this many seconds at a time.
POLL = 0.05  # A loop that is waiting looks again after this many real seconds.


def unwatched(at: float, speaker: str | None) -> None:
    pass


def pass_time(referee: Referee, until: float, talking: bool = False) -> None:
    """Runs the simulated clock, which stands still while the referee speaks."""
    while True:
        referee.tick(min(until, referee.now + STEP), talking)
        while referee.host.playback.busy:
            time.sleep(POLL)
        if referee.now >= until:
            return


def _wind_down(referee: Referee) -> None:
    """Lets the referee say what is still to be said, and lets an open question take its default."""
    pass_time(referee, referee.now + LINE_GAP)
    if referee.question:
        pass_time(referee, referee.now + WAIT)


def play_lines(referee: Referee, lines: Iterable[str], watch: Watcher = unwatched) -> None:
    pass_time(referee, referee.now + STEP)
    watch(0, None)
    for line in lines:
        understood, speaker = referee.take(Typed(line), at := referee.now)
        if understood.text.strip():
            pass_time(referee, at + LINE_GAP)
        watch(at, speaker)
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

    troubles = ScreenFeed(referee.host.report, transcripts=False)
    offset, hearer = referee.now, Hearer(referee, troubles.complain)
    pass_time(referee, offset)
    watch(0, None)
    for utterance in utterances:
        pass_time(referee, offset + utterance.start)
        aloud(utterance)
        pass_time(referee, offset + utterance.end, talking=True)
        understood = SILENCE
        with hearer.recognising:
            understood = interpreter.hear(utterance.samples, utterance.start, utterance.end, referee.context)
        speaker = hearer.take(utterance, understood, referee.now)
        for trouble in troubles.take_unsaid():
            referee.say(trouble)
        pass_time(referee, offset + utterance.end)
        watch(utterance.end, speaker)
        yield understood
        if referee.finished:
            break
    hearer.sum_up()
    _wind_down(referee)
