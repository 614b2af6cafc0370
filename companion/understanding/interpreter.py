"""Interprets a sequence of utterances, ignoring the referee's own echo and joining calls that were split by a pause."""

from companion.engines.protocol import Engine, Hints
from companion.game.moves import Ask, Book, Give, GoFish, Lucky
from companion.parsing.context import Context
from companion.parsing.hints import phrasings, prompt, table_words
from companion.parsing.parser import Meaning
from companion.parsing.sounds import sound_alikes
from companion.sampling import Samples
from companion.understanding.joining import Joiner
from companion.understanding.meaning import Understood
from companion.understanding.own_voice import is_own_voice
from companion.understanding.weighing import Evidence, thresholds, understand


def hints(context: Context) -> Hints:
    return Hints(prompt(context), phrasings(context), sound_alikes, table_words(context))


class Interpreter:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._limits = engine, thresholds()[engine.name]
        self._joiner = Joiner(self.recognise)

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
        return self._joiner.join(understood, samples, start, end, context)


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
