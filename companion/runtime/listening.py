"""Passes an utterance to the referee: what was said, and who said it."""

from dataclasses import replace

from companion.audio.known_voices import KnownVoices
from companion.audio.utterances import Utterance, halves
from companion.referee.referee import Referee
from companion.referee.speech_queue import Note
from companion.understanding.meaning import Understood, by_speaker


class Hearer:
    def __init__(self, referee: Referee) -> None:
        self._referee, self._voices = referee, KnownVoices()

    def take(self, utterance: Utterance, understood: Understood) -> None:
        referee, session = self._referee, self._referee.session
        if not understood.text:
            referee.hear(understood)
            return
        if referee.view.phase != "paused":
            session.report(Note("heard", understood.text))
        parts, speakers = by_speaker(understood), []
        for part, samples in zip(parts, halves(utterance.samples) if parts[1:] else [utterance.samples], strict=True):
            number = self._voices.hear(samples, session.said_by)
            referee.hear(replace(part, speakers=self._costs(number), utterance=number))
            speakers.append(session.speaker)
        session.speaker = speakers[0]
        session.unplaced = {number: self._costs(number) for number in session.unplaced}

    def _costs(self, utterance: int) -> tuple[float, ...]:
        return self._voices.costs(utterance, self._referee.context.names, self._referee.session.said_by)
