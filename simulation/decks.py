"""The decks that a table brings in place of playing cards.

Their English is spelled out in decks.toml instead of being taken from the referee, so that it checks the referee's.
"""

import tomllib
from pathlib import Path
from typing import NamedTuple

import msgspec


class Card(NamedTuple):
    rank: str  # This is what is written on it, such as "goose".
    asked: str  # An example is "geese".
    one: str  # An example is "a goose".


class OwnDeck(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    group: str
    set_up: tuple[str, ...]  # The table says these lines before the game. They are all that the referee is told.
    each: int
    cards: tuple[Card, ...]
    question: str = ""
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()

    def card(self, rank: str) -> Card:
        return next(card for card in self.cards if card.rank == rank)

    def rank_called(self, name: str) -> str:
        """Returns the rank that a player would take this name for. A name that is no card's comes back as it is."""
        return next((card.rank for card in self.cards if name in card), name)


_FILE = tomllib.loads(Path(__file__).with_name("decks.toml").read_text(encoding="utf-8"))
DECKS = msgspec.convert(_FILE["decks"], dict[str, OwnDeck])
OWN_WORDINGS: dict[str, list[str]] = _FILE["wordings"]
