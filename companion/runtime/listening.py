"""Passes an utterance to the referee: what was said, and who said it."""

from dataclasses import replace

from companion.audio.faintness import TOO_FAINT, Faintness
from companion.audio.known_voices import KnownVoices
from companion.audio.utterances import Utterance, halves
from companion.errors import Complain
from companion.faults import Guard
from companion.referee.referee import Referee
from companion.referee.speech_queue import Note
from companion.sampling import Samples
from companion.understanding.meaning import Understood, by_speaker

UNRECOGNISED = "A fault stopped me making out what was said"
UNPLACED = "A fault stopped me telling the voices apart"
NO_SPEECH = "No speech was found in the recording; check that it is the right one, and that its microphone was on."


class Hearer:
    """`recognising` is the guard within which a loop asks the recogniser for words."""

    def __init__(self, referee: Referee, complain: Complain) -> None:
        self._referee, self._complain = referee, complain
        self._voices, self._faintness = KnownVoices(), Faintness()
        self.recognising = Guard(complain, "recogniser", UNRECOGNISED)
        self._placing = Guard(complain, "voiceprints", UNPLACED)
        self._any_speech = False

    def take(self, utterance: Utterance, understood: Understood) -> None:
        referee, session = self._referee, self._referee.session
        if not understood.text:
            referee.hear(understood)
            return
        self._any_speech = True
        self._faintness.watch(utterance.samples, bool(understood.acts))
        self._complain("faint", self._faintness.complaint)
        if referee.view.phase != "paused":
            session.report(Note("heard", understood.text))
        parts, speakers = by_speaker(understood), []
        for part, samples in zip(parts, halves(utterance.samples) if parts[1:] else [utterance.samples], strict=True):
            referee.hear(self._with_speakers(part, samples))
            speakers.append(session.speaker)
        session.speaker = speakers[0]
        if session.unplaced and not self._placing.failed:
            with self._placing:
                session.unplaced = {number: self._costs(number) for number in session.unplaced}

    def sum_up(self) -> None:
        """At the end of a recording, which may have been too short to draw a warning as it played."""
        if self._faintness.throughout:
            self._complain("faint", TOO_FAINT)
        elif not (self._any_speech or self.recognising.failed):
            self._complain("recording", NO_SPEECH)

    def _with_speakers(self, understood: Understood, samples: Samples) -> Understood:
        with self._placing:
            number = self._voices.hear(samples, self._referee.session.said_by)
            return replace(understood, speakers=self._costs(number), utterance=number)
        return understood

    def _costs(self, utterance: int) -> tuple[float, ...]:
        return self._voices.costs(utterance, self._referee.context.names, self._referee.session.said_by)
