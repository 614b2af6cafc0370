"""The cards that a game is played with: playing cards, or a table's own pictures, words, letters or numbers."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Rank = str  # A playing card's rank is one of RANKS. Any other card's is its name in lower case.
RANKS: tuple[Rank, ...] = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
COURT = frozenset("AJQK")
MOST_KINDS = 52
UNNAMED = "?"  # A rank that begins with this stands in for a kind of card that nobody has named yet.


class Kind(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str  # This is as the table wrote it or said it.
    called: tuple[str, ...] = ()  # People have these other names for it.


class Deck(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True, dict=True):
    cards: tuple[Kind, ...] = ()
    each: Literal[2, 4] = 4
    open: bool = False  # It may have cards that are not listed, and play will name them.
    size: int | None = None  # An open deck is said to have this many cards in all.
    kinds: int | None = None  # An open deck is said to have this many kinds of card.
    question: str = ""  # This is the table's own way to ask, with "..." in place of the card.
    yes: str = ""  # These are its answers, if they do not follow from the question.
    no: str = ""
    name: str = ""  # A deck has a name if it ships with gofish, or has been saved.
    suits: bool = False  # Its cards come from a pack of playing cards.

    @cached_property
    def of_playing_cards(self) -> bool:
        return self.suits and self.each == 4 and not (self.open or self.question)

    @cached_property
    def by_rank(self) -> dict[Rank, Kind]:
        return {kind.name if self.of_playing_cards else kind.name.lower(): kind for kind in self.cards}

    @cached_property
    def ranks(self) -> tuple[Rank, ...]:
        return tuple(self.by_rank)

    @property
    def total_kinds(self) -> int | None:
        """This is None if nobody knows how big the deck is."""
        return (self.kinds or (self.size and self.size // self.each)) if self.open else len(self.cards)

    @property
    def court(self) -> frozenset[Rank]:
        return COURT.intersection(self.ranks)

    def learning(self, rank: Rank) -> "Deck":
        """Adds a card to an open deck. One card too many shows that the deck is not the size that was thought."""
        deck = replace(self, cards=(*self.cards, Kind(rank)), name="")
        return deck if len(deck.cards) <= (self.total_kinds or 0) else replace(deck, size=None, kinds=None)


@cache
def playing_cards(ranks: tuple[Rank, ...] = RANKS) -> Deck:
    return Deck(listing(ranks), suits=True)


def listing(names: Iterable[str]) -> tuple[Kind, ...]:
    return tuple(map(Kind, names))


def if_named(rank: Rank | None) -> Rank | None:
    return None if rank is None or rank.startswith(UNNAMED) else rank
