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
    words: str = ""  # the names and pictures alone, for engines that know the rest


class Hearing(Protocol):
    """One utterance, taken in by an engine."""

    @property
    def transcript(self) -> str:
        """In any words at all. It may be empty."""

    @property
    def alternatives(self) -> Sequence[str]:
        """What else the engine thinks it may have been. Finding them takes time."""

    @property
    def confidence(self) -> float | None:
        """The log-likelihood of the transcript, if the engine can tell."""

    def score(self, phrasings: Sequence[str]) -> list[float]:
        """How well each phrasing fits the sound, as log-likelihoods comparable within one call."""


class Engine(Protocol):
    @property
    def name(self) -> str:
        """Of its thresholds."""

    def hear(self, samples: NDArray[np.float32], hints: Hints) -> Hearing:
        """Take in mono audio at 16 kHz."""
