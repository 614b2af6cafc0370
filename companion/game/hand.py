"""What a listener knows of one hand."""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from companion.game.deck import Rank
from companion.game.table import NONE, Span

FEW = 0.3  # cards: what is left hidden in a hand that could hold more than it has shown
FORMERLY_SHOWN = 8.0  # room for a rank that was in the hand, and probably still is


class Hand(Struct, frozen=True):
    room: Mapping[Rank, float]  # how many of its hidden cards could be each rank
    size: Span = NONE
    holds: tuple[Rank, ...] = ()  # cards known to be in the hand, sorted
    hidden: float = 0.0  # how many others it is likely to have
    unchecked: float = 0.0  # sets that its draws are likely to have made since it was counted, if it calls none
    streak: int = 0  # lucky catches running
    left: bool = False

    @classmethod
    def empty(cls, ranks: Iterable[Rank]) -> "Hand":
        return cls(dict.fromkeys(ranks, 0.0))

    @property
    def space(self) -> int:
        """The most cards that it can have besides those known."""
        return self.size.most - len(self.holds)

    def emptied(self) -> "Hand":
        return replace(self, size=NONE, holds=(), hidden=0.0, room=dict.fromkeys(self.room, 0.0))

    def drawing(self, cards: float, size: Span) -> "Hand":
        room = {rank: room + cards for rank, room in self.room.items()}
        return replace(self, size=size, hidden=self.hidden + cards, room=room)

    def revealing(self, cards: float) -> "Hand":
        """So many of its hidden cards have turned out to be something, and leave less room for anything else."""
        hidden = self.hidden
        cards = min(cards, hidden - FEW)
        if cards <= 0:
            return self
        kept = 1 - cards / hidden
        room = {rank: room - cards if room > hidden else room * kept for rank, room in self.room.items()}
        return replace(self, hidden=hidden - cards, room=room)

    def with_room(self, rank: Rank, room: float) -> "Hand":
        return replace(self, room={**self.room, rank: room})

    def holding(self, rank: Rank, count: int) -> "Hand":
        holds = tuple(sorted([held for held in self.holds if held != rank] + [rank] * count))
        return replace(self, holds=holds, size=self.size.at_least(len(holds)))

    def lacking(self, rank: Rank) -> "Hand":
        return replace(self, holds=tuple(held for held in self.holds if held != rank), room={**self.room, rank: 0.0})

    def blurred(self, *ranks: Rank) -> "Hand":
        """Cards have left it, and they may have been of these ranks."""
        holds = tuple(held for held in self.holds if held not in ranks)
        room = {**self.room, **{rank: FORMERLY_SHOWN for rank in ranks if rank in self.holds}}
        return replace(self, holds=holds, hidden=self.hidden + len(self.holds) - len(holds), room=room)

    def sized(self, size: Span) -> "Hand":
        """With as many hidden cards as that size allows."""
        hand = replace(self, size=size)
        if hand.space < 0:
            hand = hand.blurred(*hand.holds)
        if not hand.space:
            return replace(hand, hidden=0.0, room=dict.fromkeys(hand.room, 0.0))
        fewest = max(FEW, size.fewest - len(hand.holds))
        if hand.hidden < fewest:
            return hand.drawing(fewest - hand.hidden, size)
        return hand.revealing(hand.hidden - hand.space)
