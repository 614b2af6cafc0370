"""The interface that every speech recogniser implements."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from companion.sampling import Samples


@dataclass(frozen=True)
class Hints:
    """Tells a recogniser what is likely to be said at this point in the game."""

    prompt: str  # The prompt is a few lines of typical talk, for engines that can be primed.
    phrasings: tuple[str, ...]  # The phrasings are whole calls written as sentences, for engines that take a grammar.
    # This function gives other spellings of a word that is missing from a model's vocabulary.
    sound_alikes: Callable[[str], Sequence[str]] = lambda word: ()
    words: str = ""  # This short prompt has only the table's own words, for engines that were trained on the game.


class Hearing(Protocol):
    """An engine's analysis of one utterance."""

    @property
    def transcript(self) -> str:
        """The likeliest transcript, which is not limited to the game's phrases and may be empty."""

    @property
    def alternatives(self) -> Sequence[str]:
        """The engine's other likely transcripts, which take extra time to compute."""

    @property
    def confidence(self) -> float | None:
        """The log-likelihood of the transcript, if the engine can tell."""

    def score(self, phrasings: Sequence[str]) -> list[float]:
        """Return each phrasing's log-likelihood given the sound. Only scores from the same call can be compared."""


class Engine(Protocol):
    @property
    def name(self) -> str:
        """The name of this engine's section in config/thresholds.toml."""

    @property
    def caveat(self) -> str | None:
        """What the user should know about how well this model can serve, if anything."""

    def hear(self, samples: Samples, hints: Hints) -> Hearing:
        """Recognise one utterance of mono audio at 16 kHz."""
