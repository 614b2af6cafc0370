"""Words that come round again: the referee's own, and an answer given twice."""

from rapidfuzz import fuzz

from companion.game.moves import Ask, Give, GoFish
from companion.game.repair_targets import Edit
from companion.parsing.commands import Act
from companion.parsing.context import Context
from companion.parsing.parser import Meaning
from companion.understanding.candidates import sound_of
from companion.understanding.meaning import Understood

ECHO = 3.0  # seconds within which the same answer is the same answer
OWN_VOICE = 80  # percent alike


def is_own_voice(heard: str, said: str) -> bool:
    part, whole = sound_of(heard), sound_of(said)
    return len(part) <= len(whole) + 8 and fuzz.partial_ratio(part, whole) >= OWN_VOICE


class RepeatedAnswers:
    """A chorus of "go fish" is one draw, and "Yes. Here's two." is one hand-over."""

    def __init__(self) -> None:
        self._answer: Give | GoFish | None = None
        self._end = 0.0

    def drop(self, understood: Understood, start: float, end: float, context: Context) -> Understood:
        first = next((meaning.acts[0] for meaning in understood.meanings[:2] if meaning.acts), None)
        just_answered = self._answer and context.ask is None and start - self._end < ECHO
        if just_answered and type(first) is type(self._answer):
            count = first.count if isinstance(first, Give) and first != self._answer else None
            acts: tuple[Act, ...] = (*([Edit(count=count)] if count else []), *understood.acts[1:])
            understood = Understood(understood.text, (Meaning(acts),), "act" if acts else "ignore")
        for act in understood.acts:
            if isinstance(act, Ask | Give | GoFish):
                self._answer, self._end = None if isinstance(act, Ask) else act, end
        return understood
