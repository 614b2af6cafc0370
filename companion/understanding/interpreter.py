"""Understands utterances one after another."""

from companion.engines.protocol import Engine, Hints
from companion.parsing.context import Context
from companion.parsing.hints import phrasings, prompt
from companion.parsing.parser import Meaning
from companion.parsing.sounds import sound_alikes
from companion.sampling import Samples
from companion.understanding.joining import Joiner
from companion.understanding.meaning import Understood
from companion.understanding.repeats import RepeatedAnswers, is_own_voice
from companion.understanding.weighing import THRESHOLDS, understand


class Interpreter:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._limits = engine, THRESHOLDS[engine.name]
        self._joiner, self._answers = Joiner(self._understand), RepeatedAnswers()

    def hear(self, samples: Samples, start: float, end: float, context: Context, own_words: str = "") -> Understood:
        """`own_words` are what the referee was saying at the time."""
        understood = self._understand(samples, context)
        if not understood.text or (own_words and is_own_voice(understood.text, own_words)):
            return Understood(understood.text, (Meaning(()),), "ignore")
        understood = self._joiner.join(understood, samples, start, end, context)
        return self._answers.drop(understood, start, end, context)

    def _understand(self, samples: Samples, context: Context) -> Understood:
        hints = Hints(prompt(context), phrasings(context), sound_alikes)
        return understand(lambda closely: self._engine.hear(samples, hints, closely), context, self._limits)
