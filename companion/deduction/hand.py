"""What a listener knows of one hand."""

from collections.abc import Iterable, Mapping
from itertools import chain, repeat

from msgspec import Struct
from msgspec.structs import replace

from companion.deduction import likelihood
from companion.game.deck import Rank
from companion.game.table import NONE, Span


class Hand(Struct, frozen=True):
    """Some of its cards are known, because their owner asked for them or was given them. The rest are hidden.

    A rank's weight is roughly how many of the hidden cards could be of that rank. It is 0 straight after a "go fish"
    for the rank, and grows by 1 with each card drawn. odds.py places the unseen cards in proportion to these weights.
    """

    weights: Mapping[Rank, float]
    size: Span = NONE
    known: tuple[Rank, ...] = ()  # These are kept sorted, so that equal hands compare equal.
    hidden: float = 0.0  # This is the expected number of hidden cards.
    drawn_sets: float = 0.0  # Its draws are expected to have made this many sets, if its owner calls none.
    streak: int = 0  # Its owner has made this many lucky catches running.

    @classmethod
    def empty(cls, ranks: Iterable[Rank]) -> "Hand":
        return cls(dict.fromkeys(ranks, 0.0))

    @property
    def most_hidden(self) -> int:
        return self.size.most - len(self.known)

    def with_ranks(self, ranks: Iterable[Rank]) -> "Hand":
        """Each rank takes the weight of the one that had its place. Any hidden card may be of an added rank."""
        return replace(self, weights=dict(zip(ranks, chain(self.weights.values(), repeat(self.hidden)), strict=False)))

    def emptied(self) -> "Hand":
        return replace(self, size=NONE, known=(), hidden=0.0, weights=dict.fromkeys(self.weights, 0.0))

    def drawing(self, cards: float, size: Span) -> "Hand":
        weights = {rank: weight + cards for rank, weight in self.weights.items()}
        return replace(self, size=size, hidden=self.hidden + cards, weights=weights)

    def revealing(self, cards: float) -> "Hand":
        """This many hidden cards have come to light, so fewer are left that could be of any other rank."""
        hidden = self.hidden
        cards = min(cards, hidden - likelihood.FEWEST_HIDDEN)
        if cards <= 0:
            return self
        kept = 1 - cards / hidden
        weights = {rank: weight - cards if weight > hidden else weight * kept for rank, weight in self.weights.items()}
        return replace(self, hidden=hidden - cards, weights=weights)

    def reweighted(self, rank: Rank, weight: float) -> "Hand":
        return replace(self, weights={**self.weights, rank: weight})

    def holding(self, rank: Rank, count: int) -> "Hand":
        known = tuple(sorted([held for held in self.known if held != rank] + [rank] * count))
        return replace(self, known=known, size=self.size.at_least(len(known)))

    def lacking(self, rank: Rank) -> "Hand":
        known = tuple(held for held in self.known if held != rank)
        return replace(self, known=known, weights={**self.weights, rank: 0.0})

    def unsure_of(self, *ranks: Rank) -> "Hand":
        """Cards of these ranks may have left the hand, so they count as hidden again."""
        known = tuple(held for held in self.known if held not in ranks)
        weights = {**self.weights, **{rank: likelihood.FORMERLY_KNOWN for rank in ranks if rank in self.known}}
        return replace(self, known=known, hidden=self.hidden + len(self.known) - len(known), weights=weights)

    def resized(self, size: Span) -> "Hand":
        """Brings the known and hidden cards into line with a new size."""
        hand = replace(self, size=size)
        if hand.most_hidden < 0:
            hand = hand.unsure_of(*hand.known)
        if not hand.most_hidden:
            return replace(hand, hidden=0.0, weights=dict.fromkeys(hand.weights, 0.0))
        fewest = max(likelihood.FEWEST_HIDDEN, size.fewest - len(hand.known))
        if hand.hidden < fewest:
            return hand.drawing(fewest - hand.hidden, size)
        return hand.revealing(hand.hidden - hand.most_hidden)

    def shrunk_to(self, size: Span) -> "Hand":
        """Cards have left the hand. Those that are still known to be in it stay known, if the new size allows."""
        return self.resized(size.at_least(len(self.known)) if size.most >= len(self.known) else size)
