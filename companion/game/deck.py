"""The cards that a game is played with."""

from typing import NamedTuple

Rank = str
RANKS: tuple[Rank, ...] = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
COURT = frozenset("AJQK")


class Deck(NamedTuple):
    ranks: tuple[Rank, ...] = RANKS
    copies: int = 4  # The deck has this many cards of each rank.

    @property
    def size(self) -> int:
        return len(self.ranks) * self.copies

    @property
    def pictures(self) -> tuple[Rank, ...]:
        """The ranks of a picture deck. Playing cards have none."""
        return () if self.ranks[0] in RANKS else self.ranks

    @property
    def court(self) -> frozenset[Rank]:
        return COURT.intersection(self.ranks)
