"""The rules of one game, as a frozen value. Its field names are the keys of a preset."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from companion.game.deck import COURT, RANKS, Deck, Rank

GameName = Literal["go-fish", "fish-pond"]
MAX_PLAYERS = 10
Players = Annotated[int, Meta(ge=2, le=MAX_PLAYERS)]
MAX_HAND = 13
Cards = Annotated[int, Meta(ge=1, le=MAX_HAND)]
MAX_PRICE = 20
Sips = Annotated[int, Meta(ge=0, le=MAX_PRICE)]
# Each of these has a field of the rules, which is its name followed by "_sips".
Priced = Literal["miss", "card", "court_card", "set", "court_set", "short", "slowest", "prize"]


class Rules(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    name: str = "family"
    title: str = "Go Fish"
    house: tuple[str, ...] = ()
    game: GameName = "go-fish"

    ranks: tuple[Rank, ...] = RANKS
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
        return 4 * self.decks

    @property
    def deck(self) -> Deck:
        return Deck(self.ranks, self.copies)

    @property
    def total_sets(self) -> int:
        return len(self.ranks) * self.copies // self.set_size

    @property
    def has_sets(self) -> bool:
        """Players ask each other for cards and collect sets. House rules and picture decks need such a game."""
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
