"""Picture decks, both those that ship with gofish and those that a user lists."""

import re
from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from companion.config_files import read_config
from companion.errors import Problem
from companion.game.deck import Rank
from companion.options.keys import nearest, slug
from companion.vocabulary import plural

FEWEST, MOST, LONGEST = 5, 26, 30  # A deck has from FEWEST to MOST pictures, each named in at most LONGEST characters.


class PictureDeck(Struct, frozen=True, forbid_unknown_fields=True):
    called: tuple[str, ...]
    cards: tuple[Rank, ...]


@cache
def shipped_decks() -> dict[str, PictureDeck]:
    return read_config("decks.toml", dict[str, PictureDeck])


def pictures(cards: Sequence[str]) -> tuple[Rank, ...]:
    """Return the ranks of a picture deck, given either the deck's name or a list of its pictures."""
    if len(cards) == 1:
        if (name := slug(cards[0])) not in shipped_decks():
            raise Problem(f'There is no deck called "{name}". {nearest(name, shipped_decks())} Or list its pictures.')
        return shipped_decks()[name].cards
    names = [" ".join(card.lower().split()) for card in cards]
    for name in names:
        if len(name) > LONGEST or not re.fullmatch(r"[^\W\d_]+(?:[ '-][^\W\d_]+){0,2}", name):
            raise Problem(f'A picture cannot be called "{name[:LONGEST]}". Give it a name of up to three words.')
        if sum(other in (name, plural(name)) for other in names) > 1:
            raise Problem(f'The picture "{name}" is listed twice. List each once: the deck has four of each.')
    if not FEWEST <= len(names) <= MOST:
        raise Problem(f"A picture deck has {FEWEST} to {MOST} pictures, not {len(names)}. List them all.")
    return tuple(names)
