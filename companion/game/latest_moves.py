"""The last few moves, as they are now understood, and what it takes to change one."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from companion.game.game import Game, Happening
from companion.game.log import Amend
from companion.game.moves import Ask, Give, GoFish, Lucky, Move, Play

LISTED = 6


class Made(NamedTuple):
    happening: Happening
    place: int  # among the moves of its happening
    move: Play


def latest_moves(game: Game) -> list[Made]:
    """Latest first."""
    return list(islice(_backwards(game), LISTED))


def _backwards(game: Game) -> Iterator[Made]:
    for happening in game.backwards():
        for place, move in reversed(list(enumerate(happening.moves))):
            if isinstance(move, Play):
                yield Made(happening, place, move)


def replacement(game: Game, entry: int, place: int, moves: Sequence[Move]) -> Amend | None:
    """Puts these moves, or none, in the place of one. None if that one is no longer among the latest."""
    made = latest_moves(game)[::-1]
    at = next((at for at, each in enumerate(made) if (each.happening.step.entry, each.place) == (entry, place)), None)
    if at is None:
        return None
    old, was = made[at].move, made[at].happening.moves
    exchange = takewhile(lambda each: not isinstance(each.move, Ask), made[at + 1 :])
    orphans = [each for each in exchange if _is_orphaned(each.move, old, moves)]
    beside = {each.place for each in orphans if each.happening.step.entry == entry}
    rest = (move for number, move in enumerate(was) if number > place and number not in beside)
    drops = (each.happening.step.entry for each in orphans if each.happening.moves == (each.move,))
    return Amend(entry, (*was[:place], *moves, *rest), tuple(drops))


def _is_orphaned(later: Move, old: Move, new: Sequence[Move]) -> bool:
    """An answer needs its ask, and a lucky catch its miss. A set stays, since it is there on the table."""
    if isinstance(old, Ask | GoFish) and not any(isinstance(move, type(old)) for move in new):
        return isinstance(later, Lucky) or (isinstance(old, Ask) and isinstance(later, Give | GoFish))
    return False
