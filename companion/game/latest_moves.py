"""The moves that have been made in a game, as they are now understood."""

from collections.abc import Iterable, Iterator
from itertools import islice, tee
from typing import NamedTuple

from companion.game.game import Game, Happening
from companion.game.moves import Ask, Book, Challenge, Give, GoFish, Move, Play

LISTED = 6


class Made(NamedTuple):
    happening: Happening
    place: int  # This is its index among the moves of its happening.
    move: Move
    is_an_echo: bool = False  # It only says again what an earlier move had already done.

    @property
    def entry(self) -> int:
        return self.happening.step.entry


def made_in(account: Iterable[Happening]) -> Iterator[Made]:
    """Yields the moves that were made with the cards, latest first."""
    moves: Iterator[Made] = (
        Made(happening, place, move)
        for happening in account
        for place, move in reversed(list(enumerate(happening.moves)))
        if isinstance(move, Play | Challenge)
    )
    while made := next(moves, None):
        moves, earlier = tee(moves)
        if isinstance(made.move, Play):
            yield made._replace(is_an_echo=_is_an_echo(made, earlier))


def _is_an_echo(made: Made, earlier: Iterable[Made]) -> bool:
    if isinstance(made.move, Book):
        return len(made.happening.after.table.sets) <= len(made.happening.before.table.sets)
    # Every real answer has an ask before it, heard or assumed. So an answer that follows an answer is a repeat.
    exchange = (each.move for each in earlier if isinstance(each.move, Ask | Challenge | Give | GoFish))
    return isinstance(made.move, Give | GoFish) and isinstance(next(exchange, None), Give | GoFish)


def latest_moves(game: Game) -> list[Made]:
    """Returns the moves that a screen lists for changing, latest first."""
    return list(islice((made for made in made_in(game.backwards()) if not made.is_an_echo), LISTED))
