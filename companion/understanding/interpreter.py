"""Interprets a sequence of utterances, ignoring the referee's own echo and joining calls that were split by a pause."""

from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from companion.engines.protocol import Engine, Hints
from companion.game.moves import Ask, Book, Give, GoFish, Lucky
from companion.parsing.commands import has_call
from companion.parsing.context import Context
from companion.parsing.hints import phrasings, prompt, table_words
from companion.parsing.parser import Meaning
from companion.parsing.sounds import sound_alikes
from companion.sampling import RATE, Samples
from companion.understanding.candidates import begins_a_call, sound_of
from companion.understanding.meaning import Understood, understand_text
from companion.understanding.weighing import Evidence, thresholds, understand

OWN_VOICE = 80  # A transcript is an echo if it matches a part of the referee's line by at least this percentage.
LONGEST_PAUSE = 4.0  # A child may pause for up to this many seconds in the middle of an ask.
LONGEST = 8 * RATE  # A joined call is cut to this many samples.


class Beginning(NamedTuple):
    samples: Samples
    text: str
    end: float


def hints(context: Context) -> Hints:
    return Hints(prompt(context), phrasings(context), sound_alikes, table_words(context))


class Interpreter:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._limits = engine, thresholds()[engine.name]
        self._beginning: Beginning | None = None

    def recognise(self, samples: Samples, context: Context) -> Understood:
        """Interpret one utterance in isolation, without reading or changing the interpreter's state."""
        return understand(Evidence(self._engine.hear(samples, hints(context)), context), self._limits)

    def hear(
        self,
        samples: Samples,
        start: float,
        end: float,
        context: Context,
        own_words: str = "",
        recognised: Understood | None = None,
    ) -> Understood:
        """Interpret the next utterance. `own_words` are what the referee was saying at the time."""
        understood = recognised or self.recognise(samples, context)
        if not understood.text or (own_words and is_own_voice(understood.text, own_words)):
            return Understood(understood.text, (Meaning(()),), "ignore")
        return self._join(understood, samples, start, end, context)

    def _join(self, understood: Understood, samples: Samples, start: float, end: float, context: Context) -> Understood:
        """Join the utterance to the one before, if that was the beginning of a call with a pause in it."""
        beginning, self._beginning = self._beginning, None
        if beginning and start - beginning.end < LONGEST_PAUSE and _may_be_an_ending(understood):
            joined = np.concatenate([beginning.samples, samples])[-LONGEST:]
            together = understand_text(f"{beginning.text} {understood.text}", context)
            if not (understood.acts and has_call(together.acts)):
                together = self.recognise(joined, context)
            if has_call(together.acts) or begins_a_call(together.text, context):
                understood, samples = together, joined
        if not understood.acts and begins_a_call(understood.text, context):
            self._beginning = Beginning(samples, understood.text, end)
        return understood


def is_whole_call(understood: Understood, context: Context) -> bool:
    """Whether the call is complete, so that the pause need not be waited out.

    A bare "no" or "yes" may begin a sentence.
    """
    match understood.acts[-1:]:
        case [Ask(player)]:
            return player is not None or len(context.names) == 2
        case [Book(_, rank)]:
            return rank is not None
        case [Give() | GoFish() | Lucky()]:
            return " " in understood.text
    return False


def is_own_voice(heard: str, said: str) -> bool:
    part, whole = sound_of(heard), sound_of(said)
    return len(part) <= len(whole) + 8 and fuzz.partial_ratio(part, whole) >= OWN_VOICE


def _may_be_an_ending(understood: Understood) -> bool:
    """Whether the utterance could complete an earlier one.

    Apart from chatter, that is true only of an ask that lacks a name, and of a count that may really be a rank.
    """
    return all(
        (isinstance(act, Ask) and act.player is None) or (isinstance(act, Give) and act.count)
        for act in understood.acts
    )
