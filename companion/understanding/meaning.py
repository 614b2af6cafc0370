"""What an utterance was taken to mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Literal, Protocol

from companion.game.moves import Ask, Give, GoFish, Move, Player
from companion.parsing.commands import Act, Remark
from companion.parsing.context import Context
from companion.parsing.parser import Meaning, parse

MISLABELLED = 6.0  # A typed label counts as a voice that leads by this many nats.
UNMISTAKABLE = 3.0  # A voice that leads every other by this many nats identifies its speaker.


class Voice(Protocol):
    """The sound of one utterance, as the host remembers it. The referee teaches it whose voice it was."""

    def belongs_to(self, chances: Mapping[str, float]) -> None: ...

    def costs(self, names: Sequence[str]) -> tuple[float, ...]:
        """Returns the cost in nats of each player's being the speaker. If none is 0, it is more likely a visitor."""


@dataclass(frozen=True)
class Understood:
    text: str
    meanings: tuple[Meaning, ...]  # The likeliest comes first.
    verdict: Literal["act", "ask", "ignore"]
    speakers: tuple[float, ...] = ()  # Each is the cost in nats of that player's having said it, if known.
    voice: Voice | None = None
    addressed: bool = False  # It was said to the referee, which must therefore answer.

    @property
    def speaker(self) -> Player | None:
        return clearest(self.speakers, UNMISTAKABLE)

    @property
    def acts(self) -> tuple[Act, ...]:
        """The acts of the likeliest meaning, if it is clear enough to act on."""
        return tuple(act for act in self.meanings[0].acts if self.verdict == "act" and not isinstance(act, Remark))


SILENCE = Understood("", (Meaning(()),), "ignore")


def clearest(speakers: Sequence[float], lead: float) -> Player | None:
    """Returns the player whose voice leads all the others by this many nats, unless it sounds like a visitor's."""
    likely = [player for player, cost in enumerate(speakers) if cost < lead]
    return likely[0] if len(likely) == 1 and not speakers[likely[0]] else None


def labelled(speaker: Player | None, players: int) -> tuple[float, ...]:
    """Returns the speakers' costs for a typed line that begins with a name."""
    return () if speaker is None else tuple(MISLABELLED * (player != speaker) for player in range(players))


def understand_text(text: str, context: Context) -> Understood:
    parsed = parse(text, context)
    return Understood(text, parsed.meanings, "act" if parsed.acts else "ignore", addressed=parsed.addressed)


def by_speaker(understood: Understood) -> list[Understood]:
    """Splits an ask or an answer from any move that ran on from it, since that was someone else speaking."""
    acts = understood.acts
    if len(acts) < 2 or not isinstance(acts[0], Ask | Give | GoFish) or not all(isinstance(act, Move) for act in acts):
        return [understood]
    return [_part(understood, slice(1)), _part(understood, slice(1, None))]


def _part(understood: Understood, which: slice) -> Understood:
    costs = {acts[which]: cost for acts, cost in reversed(understood.meanings)}  # Each keeps its least cost.
    return replace(understood, meanings=tuple(sorted(starmap(Meaning, costs.items()), key=lambda each: each.cost)))
