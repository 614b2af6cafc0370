"""What an utterance was taken to mean."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from companion.game.moves import Player
from companion.parsing.commands import Act
from companion.parsing.context import Context
from companion.parsing.parser import parse

MISLABELLED = 3.0  # the cost of a typed label being wrong
STRAY_ANSWER = 0.5  # the cost of "yes" being an answer to an ask that nobody heard


class Meaning(NamedTuple):
    acts: tuple[Act, ...]  # none: chatter
    cost: float = 0.0  # minus the log of its odds against the likeliest


@dataclass(frozen=True)
class Understood:
    text: str
    meanings: tuple[Meaning, ...]  # likeliest first
    verdict: Literal["act", "ask", "ignore"]
    speakers: tuple[float, ...] = ()  # the cost of each player's having said it, if anything is known

    @property
    def speaker(self) -> Player | None:
        return self.speakers.index(min(self.speakers)) if self.speakers else None

    @property
    def acts(self) -> tuple[Act, ...]:
        """What is clear enough to act on."""
        return self.meanings[0].acts if self.verdict == "act" else ()


def labelled(speaker: Player | None, players: int) -> tuple[float, ...]:
    """The speakers' costs for a typed line."""
    return () if speaker is None else tuple(MISLABELLED * (player != speaker) for player in range(players))


def understand_text(text: str, context: Context) -> Understood:
    parsed = parse(text, context)
    stray = (Meaning((parsed.stray,), STRAY_ANSWER),) if parsed.stray and not parsed.acts else ()
    return Understood(text, (Meaning(parsed.acts), *stray), "act" if parsed.acts else "ignore")
