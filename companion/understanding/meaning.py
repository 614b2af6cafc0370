"""What an utterance was taken to mean."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Literal

from companion.game.moves import Ask, Give, GoFish, Move, Player
from companion.parsing.commands import Act, Remark
from companion.parsing.context import Context
from companion.parsing.parser import Meaning, parse

MISLABELLED = 6.0  # a typed label counts as a very clear voice; the deduction learns how often those are wrong
UNMISTAKABLE = 3.0  # nats


@dataclass(frozen=True)
class Understood:
    text: str
    meanings: tuple[Meaning, ...]  # likeliest first
    verdict: Literal["act", "ask", "ignore"]
    speakers: tuple[float, ...] = ()  # the cost of each player's having said it, if anything is known
    utterance: int | None = None  # its number, if its voice can be learned from

    @property
    def speaker(self) -> Player | None:
        return clearest(self.speakers, UNMISTAKABLE)

    @property
    def acts(self) -> tuple[Act, ...]:
        """What is clear enough to act on."""
        return tuple(act for act in self.meanings[0].acts if self.verdict == "act" and not isinstance(act, Remark))


def clearest(speakers: Sequence[float], lead: float) -> Player | None:
    """The speaker, if the voice puts them this far ahead of the other players, and is no visitor's."""
    likely = [player for player, cost in enumerate(speakers) if cost < lead]
    return likely[0] if len(likely) == 1 and not speakers[likely[0]] else None


def labelled(speaker: Player | None, players: int) -> tuple[float, ...]:
    """The speakers' costs for a typed line."""
    return () if speaker is None else tuple(MISLABELLED * (player != speaker) for player in range(players))


def understand_text(text: str, context: Context) -> Understood:
    parsed = parse(text, context)
    return Understood(text, parsed.meanings, "act" if parsed.acts else "ignore")


def by_speaker(understood: Understood) -> list[Understood]:
    """An ask or an answer, and whatever ran on from it, which was someone else's."""
    acts = understood.acts
    if len(acts) < 2 or not isinstance(acts[0], Ask | Give | GoFish) or not all(isinstance(act, Move) for act in acts):
        return [understood]
    return [_part(understood, slice(1)), _part(understood, slice(1, None))]


def _part(understood: Understood, which: slice) -> Understood:
    costs = {acts[which]: cost for acts, cost in reversed(understood.meanings)}  # the least for each
    return replace(understood, meanings=tuple(sorted(starmap(Meaning, costs.items()), key=lambda each: each.cost)))
