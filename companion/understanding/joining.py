"""Joins up a call that has a pause in it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from companion.game.moves import Ask, Give
from companion.parsing.commands import has_call
from companion.parsing.context import Context
from companion.sampling import RATE, Samples
from companion.understanding.candidates import begins_a_call
from companion.understanding.meaning import Understood, understand_text

LONGEST_PAUSE = 4.0  # A child may pause for up to this many seconds in the middle of an ask.
LONGEST = 8 * RATE


@dataclass(frozen=True)
class Beginning:
    samples: Samples
    text: str
    end: float


class Joiner:
    def __init__(self, understand: Callable[[Samples, Context], Understood]) -> None:
        self._understand = understand
        self._beginning: Beginning | None = None

    def join(self, understood: Understood, samples: Samples, start: float, end: float, context: Context) -> Understood:
        beginning, self._beginning = self._beginning, None
        if beginning and start - beginning.end < LONGEST_PAUSE and _may_be_an_ending(understood):
            joined = np.concatenate([beginning.samples, samples])[-LONGEST:]
            together = understand_text(f"{beginning.text} {understood.text}", context)
            if not (understood.acts and has_call(together.acts)):
                together = self._understand(joined, context)
            if has_call(together.acts) or begins_a_call(together.text, context):
                understood, samples = together, joined
        if not understood.acts and begins_a_call(understood.text, context):
            self._beginning = Beginning(samples, understood.text, end)
        return understood


def _may_be_an_ending(understood: Understood) -> bool:
    """Whether the utterance could complete an earlier one.

    Apart from chatter, that is true only of an ask that lacks a name, and of a count that may really be a rank.
    """
    return all(
        (isinstance(act, Ask) and act.player is None) or (isinstance(act, Give) and act.count)
        for act in understood.acts
    )
