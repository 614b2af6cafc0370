"""What every recogniser offers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Hints:
    """What could be said now."""

    prompt: str  # a few lines of typical talk, for engines that can be primed
    phrasings: tuple[str, ...]  # whole calls, written as sentences, for engines that take a grammar
    sound_alikes: Callable[[str], Sequence[str]] = lambda word: ()  # respellings of a word that a model lacks


class Hearing(Protocol):
    """One utterance, taken in by an engine."""

    @property
    def guesses(self) -> Sequence[str]:
        """The open-vocabulary transcript first (it may be empty), then any that the hints suggested."""

    @property
    def confidence(self) -> float | None:
        """The log-likelihood of the transcript, if the engine can tell."""

    def score(self, phrasings: Sequence[str]) -> list[float]:
        """How well each phrasing fits the sound, as log-likelihoods comparable within one call."""


class Engine(Protocol):
    @property
    def name(self) -> str: ...

    def hear(self, samples: NDArray[np.float32], hints: Hints, closely: bool = False) -> Hearing:
        """Take in mono audio at 16 kHz. Listening `closely` may cost several times as much."""
