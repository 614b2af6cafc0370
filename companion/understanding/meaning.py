"""What an utterance was taken to mean."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from companion.parsing.commands import Act
from companion.parsing.context import Context
from companion.parsing.parser import parse

STRAY_ANSWER = 0.5  # the cost of "yes" being an answer to an ask that nobody heard


class Meaning(NamedTuple):
    acts: tuple[Act, ...]  # none: chatter
    cost: float = 0.0  # minus the log of its odds against the likeliest


@dataclass(frozen=True)
class Understood:
    text: str
    meanings: tuple[Meaning, ...]  # likeliest first
    verdict: Literal["act", "ask", "ignore"]

    @property
    def acts(self) -> tuple[Act, ...]:
        """What is clear enough to act on."""
        return self.meanings[0].acts if self.verdict == "act" else ()


def understand_text(text: str, context: Context) -> Understood:
    parsed = parse(text, context)
    stray = (Meaning((parsed.stray,), STRAY_ANSWER),) if parsed.stray and not parsed.acts else ()
    return Understood(text, (Meaning(parsed.acts), *stray), "act" if parsed.acts else "ignore")
