"""What an utterance was taken to mean."""

from dataclasses import dataclass
from typing import Literal

from companion.game.moves import Player
from companion.parsing.commands import Act, Remark
from companion.parsing.context import Context
from companion.parsing.parser import Meaning, parse

MISLABELLED = 3.0  # the cost of a typed label being wrong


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
        return tuple(act for act in self.meanings[0].acts if self.verdict == "act" and not isinstance(act, Remark))


def labelled(speaker: Player | None, players: int) -> tuple[float, ...]:
    """The speakers' costs for a typed line."""
    return () if speaker is None else tuple(MISLABELLED * (player != speaker) for player in range(players))


def understand_text(text: str, context: Context) -> Understood:
    parsed = parse(text, context)
    return Understood(text, parsed.meanings, "act" if parsed.acts else "ignore")
