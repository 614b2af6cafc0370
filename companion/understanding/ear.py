"""Understands utterances one after another: joins an ask across a pause, and drops echoes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from companion.engines.protocol import Engine, Hints
from companion.game.log import Amend
from companion.game.moves import Ask, Book, Give, GoFish
from companion.language.commands import Act
from companion.language.context import Context
from companion.language.phrasings import phrasings, prompt
from companion.language.sounds import sound_alikes
from companion.understanding.candidates import begins_a_call, sound_of
from companion.understanding.meaning import Meaning, Understood, understand_text
from companion.understanding.weighing import THRESHOLDS, understand

Samples = NDArray[np.float32]
RATE = 16_000
THINKING = 4.0  # seconds that a child may pause in the middle of an ask
LONGEST_JOIN = 8 * RATE
ECHO = 3.0  # seconds within which the same answer is the same answer
OWN_VOICE = 80  # percent alike


@dataclass(frozen=True)
class _Beginning:
    samples: Samples
    text: str
    end: float


class Ear:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._limits = engine, THRESHOLDS[engine.name]
        self._beginning: _Beginning | None = None
        self._answer: tuple[Give | GoFish, float] | None = None

    def hear(self, samples: Samples, start: float, end: float, context: Context, own_words: str = "") -> Understood:
        """`own_words` are what the referee was saying at the time."""
        understood = self._understand(samples, context)
        if not understood.text or (own_words and _is_part_of(understood.text, own_words)):
            return Understood(understood.text, (Meaning(()),), "ignore")
        beginning, self._beginning = self._beginning, None
        if beginning and start - beginning.end < THINKING and _may_be_an_ending(understood):
            joined = np.concatenate([beginning.samples, samples])[-LONGEST_JOIN:]
            together = understand_text(f"{beginning.text} {understood.text}", context)
            if not (understood.acts and _is_a_call(together)):
                together = self._understand(joined, context)
            if _is_a_call(together) or begins_a_call(together.text, context):
                understood, samples = together, joined
        if not understood.acts and begins_a_call(understood.text, context):
            self._beginning = _Beginning(samples, understood.text, end)
        return self._without_echo(understood, start, end, context)

    def _understand(self, samples: Samples, context: Context) -> Understood:
        hints = Hints(prompt(context), phrasings(context), sound_alikes)
        return understand(lambda closely: self._engine.hear(samples, hints, closely), context, self._limits)

    def _without_echo(self, understood: Understood, start: float, end: float, context: Context) -> Understood:
        """A chorus of "go fish" is one draw, and "Yes. Here's two." is one hand-over."""
        if self._answer and context.ask is None and start - self._answer[1] < ECHO:
            first = next((meaning.acts[0] for meaning in understood.meanings[:2] if meaning.acts), None)
            earlier = self._answer[0]
            if type(first) is type(earlier):
                recount = isinstance(first, Give) and first.count and first != earlier
                acts: tuple[Act, ...] = (Amend(count=first.count),) if recount and isinstance(first, Give) else ()
                acts += understood.acts[1:]
                understood = Understood(understood.text, (Meaning(acts),), "act" if acts else "ignore")
        for act in understood.acts:
            if isinstance(act, Ask | Give | GoFish):
                self._answer = None if isinstance(act, Ask) else (act, end)
        return understood


def _is_a_call(understood: Understood) -> bool:
    return any(isinstance(act, Ask | Book) for act in understood.acts)


def _may_be_an_ending(understood: Understood) -> bool:
    """A whole move needs no beginning, unless it is an ask that could use a name, or a count that is really a rank."""
    return all(
        (isinstance(act, Ask) and act.player is None) or (isinstance(act, Give) and act.count)
        for act in understood.acts
    )


def _is_part_of(heard: str, said: str) -> bool:
    return (
        len(sound_of(heard)) <= len(sound_of(said)) + 8
        and fuzz.partial_ratio(sound_of(heard), sound_of(said)) >= OWN_VOICE
    )
