"""Passes an utterance to the referee, with what was said and whose voice it seems to be."""

from dataclasses import replace

from companion.audio.faintness import TOO_FAINT, Faintness
from companion.audio.known_voices import KnownVoices
from companion.audio.utterances import Utterance, halves
from companion.errors import Complain
from companion.faults import Guard
from companion.referee.host import Note
from companion.referee.referee import Referee
from companion.sampling import Samples
from companion.understanding.meaning import Understood, by_speaker

UNRECOGNISED = "A fault stopped me making out what was said"
UNPLACED = "A fault stopped me telling the voices apart"
NO_SPEECH = "No speech was found in the recording; check that it is the right one, and that its microphone was on."


class Hearer:
    def __init__(self, referee: Referee, complain: Complain) -> None:
        self._referee, self._complain = referee, complain
        self.voices, self._faintness = KnownVoices(), Faintness()
        self.recognising = Guard(complain, "recogniser", UNRECOGNISED)  # A loop calls the recogniser within this.
        self._placing = Guard(complain, "voiceprints", UNPLACED)
        self._any_speech = False

    def take(self, utterance: Utterance, understood: Understood, now: float) -> str | None:
        """Returns the name of whoever seems to have spoken first."""
        referee = self._referee
        if not understood.text:
            return referee.take(understood, now).speaker
        self._any_speech = True
        self._faintness.watch(utterance.samples, bool(understood.acts))
        self._complain("faint", self._faintness.complaint)
        if referee.view.phase != "paused":
            referee.host.report(Note("heard", understood.text))
        parts = by_speaker(understood)
        sounds = halves(utterance.samples) if parts[1:] else [utterance.samples]
        taken = [referee.take(self._with_voice(part, sound), now) for part, sound in zip(parts, sounds, strict=True)]
        return taken[0].speaker

    def sum_up(self) -> None:
        """A recording may be too short to draw a warning while it plays, so it is judged once more at its end."""
        if self._faintness.throughout:
            self._complain("faint", TOO_FAINT)
        elif not (self._any_speech or self.recognising.failed):
            self._complain("recording", NO_SPEECH)

    def _with_voice(self, understood: Understood, samples: Samples) -> Understood:
        with self._placing:
            voice = self.voices.hear(samples)
            return replace(understood, speakers=voice.costs(self._referee.context.names), voice=voice)
        return understood
