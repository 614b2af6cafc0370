"""The rules of one game, as a frozen value. Its field names are the keys of a preset."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from companion.game.deck import COURT, MOST_KINDS, RANKS, UNNAMED, Deck, Rank, playing_cards

GameName = Literal["go-fish", "fish-pond"]
MAX_PLAYERS = 10
Players = Annotated[int, Meta(ge=2, le=MAX_PLAYERS)]
MAX_HAND = 13
Cards = Annotated[int, Meta(ge=1, le=MAX_HAND)]
MAX_PRICE = 20
Sips = Annotated[int, Meta(ge=0, le=MAX_PRICE)]
# Each of these has a field of the rules, which is its name followed by "_sips".
Priced = Literal["miss", "card", "court_card", "set", "court_set", "short", "slowest", "prize"]
# A deck of unknown size is taken to have about this many cards, and always a few kinds that are still to be named.
USUAL_SIZE, STILL_TO_NAME = 40, 3


class Rules(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    name: str = "family"
    title: str = "Go Fish"
    house: tuple[str, ...] = ()
    game: GameName = "go-fish"

    ranks: tuple[Rank, ...] = RANKS  # In an open deck, the last of these stand in for cards that have no name yet.
    own_deck: Deck | None = None
    decks: Literal[1, 2] = 1
    set_size: Literal[2, 4] = 4
    min_players: Players = 2
    max_players: Players = 6
    hand: Cards = 5
    big_hand: Cards = 7
    big_hand_up_to: Annotated[int, Meta(ge=0, le=MAX_PLAYERS)] = 0
    starts: Literal["youngest", "left-of-dealer"] = "youngest"

    refill: Cards = 5
    refill_when: Literal["at-once", "own-go"] = "at-once"
    after_miss: Literal["left", "asked"] = "left"
    ends: Literal["all-sets", "dry-pond"] = "all-sets"
    tie: Literal["last-set", "shared"] = "last-set"

    drinks: Literal["none", "counted", "called"] = "none"
    card_sips: Sips = 0
    court_card_sips: Sips = 0
    hand_over_payer: Literal["giver", "others"] = "giver"
    miss_sips: Sips = 0
    miss_payer: Literal["asker", "asked"] = "asker"
    set_sips: Sips = 0
    court_set_sips: Sips = 0
    set_payer: Literal["others", "maker", "giver"] = "others"
    closing_sips: bool = False
    shark_streak: Annotated[int, Meta(ge=0, le=9)] = 0

    short_sips: Sips = 0
    slowest_sips: Sips = 0
    prize_sips: Sips = 0

    @property
    def copies(self) -> int:
        return self.deck.each * self.decks

    @property
    def deck(self) -> Deck:
        return self.own_deck or playing_cards(self.ranks)

    def with_deck(self, deck: Deck) -> "Rules":
        kinds = deck.total_kinds or max(USUAL_SIZE // deck.each, len(deck.cards) + STILL_TO_NAME)
        stand_ins = (f"{UNNAMED}{place}" for place in range(len(deck.cards), kinds))
        return replace(self, own_deck=deck, ranks=(*deck.ranks, *stand_ins))

    def can_learn(self, rank: Rank | None) -> bool:
        deck = self.own_deck
        if rank and rank != rank.lower():  # This is a king or the like, from before the table switched to pictures.
            return False
        return bool(rank and deck and deck.open and rank not in self.ranks and len(deck.cards) < MOST_KINDS)

    def has_rank(self, rank: Rank) -> bool:
        return rank in self.deck.by_rank or self.can_learn(rank)

    @property
    def size_is_known(self) -> bool:
        return self.own_deck is None or self.own_deck.total_kinds is not None

    @property
    def deck_size(self) -> int:
        """This is only a guess unless the size is known."""
        return len(self.ranks) * self.copies

    @property
    def total_sets(self) -> int:
        """A deck of unknown size may hold as many sets as the largest deck does."""
        return (len(self.ranks) if self.size_is_known else MOST_KINDS) * self.copies // self.set_size

    @property
    def has_sets(self) -> bool:
        """Players ask each other for cards and collect sets. House rules and other decks need such a game."""
        return self.game == "go-fish"

    @property
    def plays_pairs(self) -> bool:
        return self.has_sets and self.set_size == 2

    def hand_size(self, players: int) -> int:
        return self.big_hand if players <= self.big_hand_up_to else self.hand

    def dealing(self, cards: int) -> "Rules":
        return replace(self, hand=cards, big_hand=cards)

    @property
    def prices(self) -> dict[Priced, int]:
        """The prices that a table may set for itself in this game."""
        priced: list[Priced] = ["short", "slowest", "prize"]
        if self.has_sets:
            priced = ["miss", "card", "court_card", "set", "court_set"] if self.deck.court else ["miss", "card", "set"]
        return {each: getattr(self, f"{each}_sips") for each in priced if self.drinks == "counted"}

    def pricing(self, of: Priced, sips: int) -> "Rules":
        """A price for a card is for any card. A set that was taxed stays twice as dear as the others."""
        if of not in self.prices:
            return self
        taxed = self.court_set_sips > self.set_sips
        court = {"card": {"court_card_sips": sips}, "set": {"court_set_sips": min(MAX_PRICE, sips * (1 + taxed))}}
        return replace(self, **{f"{of}_sips": sips}, **court.get(of, {}))

    def card_price(self, rank: Rank | None) -> int:
        return self.court_card_sips if rank in COURT else self.card_sips

    def set_price(self, rank: Rank | None) -> int:
        return self.court_set_sips if rank in COURT else self.set_sips
