"""Upgrades a saved game of format 6 or earlier, in which a deck of pictures was only a list of ranks."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.game.deck import RANKS, Deck, listing
from companion.game.log import Begin, Entry, Recast
from companion.game.rules import Rules


def upgrade(begin: Begin, entries: Sequence[Entry]) -> tuple[Begin, list[Entry]]:
    upgraded = [Recast(_with_its_deck(entry.rules)) if isinstance(entry, Recast) else entry for entry in entries]
    return replace(begin, rules=_with_its_deck(begin.rules)), upgraded


def _with_its_deck(rules: Rules) -> Rules:
    return rules if set(rules.ranks) <= set(RANKS) else rules.with_deck(Deck(listing(rules.ranks)))
