"""What could be said now: all that the parser and the recognisers are told about the game."""

from dataclasses import dataclass
from typing import Literal

from companion.game.deck import RANKS, Deck, Rank, playing_cards
from companion.game.moves import Player
from companion.game.table import Asked
from companion.parsing.grammar import Mode

Expected = Literal["yes", "player", "count", "rank", "name", "ready", "request"]


@dataclass(frozen=True)
class Context:
    names: tuple[str, ...] = ()
    mode: Mode = "go-fish"
    aliases: tuple[tuple[str, Player], ...] = ()
    games: tuple[tuple[str, str], ...] = ()  # Each pair is what a preset is called aloud, and its name.
    house_rules: tuple[tuple[str, str], ...] = ()
    decks: tuple[tuple[str, str], ...] = ()
    own_deck: Deck | None = None  # It has the cards that are known so far. With playing cards, it is None.
    set_size: int = 4
    drinking: bool = False
    prize: bool = False  # The winner has drinks to give out.
    turn: Player | None = None
    ask: Asked | None = None
    fishing: Asked | None = None  # This ask missed, and its draw may yet prove a lucky catch.
    missed: bool = False  # The latest answer was "go fish".
    uncounted: bool = False  # Cards have just been handed over, and nobody said how many.
    ranks: tuple[Rank, ...] = RANKS
    expects: Expected | None = None  # The referee's own question calls for this kind of reply.

    @property
    def deck(self) -> Deck:
        """Every card that could be named."""
        return self.own_deck or playing_cards()
