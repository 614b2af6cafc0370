"""The last few moves, as they are now understood, and what it takes to change one."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from companion.game.game import Game, Happening
from companion.game.log import Amend
from companion.game.moves import Ask, Book, Give, GoFish, Lucky, Move, Play, Treat

LISTED = 6


class Made(NamedTuple):
    happening: Happening
    place: int  # among the moves of its happening
    move: Play

    @property
    def is_an_echo(self) -> bool:
        """The call of a set that an earlier move had already made."""
        before, after = self.happening.before.table, self.happening.after.table
        return isinstance(self.move, Book) and len(after.sets) <= len(before.sets)


def latest_moves(game: Game) -> list[Made]:
    """Latest first."""
    return list(islice((made for made in _backwards(game) if not made.is_an_echo), LISTED))


def _backwards(game: Game) -> Iterator[Made]:
    for happening in game.backwards():
        for place, move in reversed(list(enumerate(happening.moves))):
            if isinstance(move, Play):
                yield Made(happening, place, move)


def replacement(game: Game, entry: int, place: int, moves: Sequence[Move]) -> Amend | None:
    """Puts these moves, or none, in the place of one. None if that one is no longer there."""
    since = list(takewhile(lambda made: (made.happening.step.entry, made.place) >= (entry, place), _backwards(game)))
    if not since or (since[-1].happening.step.entry, since[-1].place) != (entry, place):
        return None
    (happening, _, old), *later = reversed(since)
    if isinstance(old, Treat):  # the same drinks, for someone else
        moves = [replace(move, count=old.count) if isinstance(move, Treat) else move for move in moves]
    exchange = takewhile(lambda made: not isinstance(made.move, Ask), later)
    orphans = [made for made in exchange if _is_orphaned(made, old, moves)]
    beside = {made.place for made in orphans if made.happening.step.entry == entry}
    rest = (move for at, move in enumerate(happening.moves) if at > place and at not in beside)
    drops = (made.happening.step.entry for made in orphans if made.happening.moves == (made.move,))
    return Amend(entry, (*happening.moves[:place], *moves, *rest), tuple(drops))


def _is_orphaned(later: Made, old: Move, new: Sequence[Move]) -> bool:
    """An answer needs its ask, and a lucky catch its miss. A set that its own call laid is still on the table."""
    if isinstance(old, Ask | GoFish) and not any(isinstance(move, type(old)) for move in new):
        needed_it = Lucky | Give | GoFish if isinstance(old, Ask) else Lucky
        return isinstance(later.move, needed_it) or later.is_an_echo
    return later.is_an_echo
