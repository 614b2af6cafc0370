"""Who practised what: each player's turns, and the cards that they asked for. It is all read from the log."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from companion.game.deck import Rank
from companion.game.game import Game
from companion.game.moves import Ask, Give, GoFish, Player
from companion.game.repairs import made_in


class Practice(NamedTuple):
    turns: int
    asked: Counter[Rank]  # The cards are in the order in which they were first asked for.


def practice(game: Game) -> dict[Player, Practice]:
    """An ask counts once it is answered, so that one which is said twice counts once."""
    asks: list[Ask] = []
    waiting: Ask | None = None
    for made in reversed(list(made_in(game.backwards()))):
        if isinstance(made.move, Ask):
            waiting = made.move
        elif isinstance(made.move, Give | GoFish) and waiting:
            asks, waiting = [*asks, waiting], None
    turns = Counter(asker for asker, _ in groupby(ask.asker for ask in asks))
    return {
        player: Practice(turns[player], Counter(ask.rank for ask in asks if ask.asker == player and ask.rank))
        for player in game.table.seating
    }
