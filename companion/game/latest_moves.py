"""The moves of a game as they are now understood, and the one way to change one, by voice or by touch."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile, tee
from typing import NamedTuple

from msgspec.structs import replace

from companion.game.game import Game, Happening
from companion.game.log import Amend
from companion.game.moves import Ask, Book, Challenge, Give, GoFish, Lucky, Move, Play, Treat

LISTED = 6


class Made(NamedTuple):
    happening: Happening
    place: int  # among the moves of its happening
    move: Move
    is_an_echo: bool = False  # it only says again what an earlier move had done

    @property
    def entry(self) -> int:
        return self.happening.step.entry


def made_in(account: Iterable[Happening]) -> Iterator[Made]:
    """What was done with the cards, latest first."""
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
    # An answer follows its ask, heard or not, unless it is the last answer said again.
    exchange = (each.move for each in earlier if isinstance(each.move, Ask | Challenge | Give | GoFish))
    return isinstance(made.move, Give | GoFish) and isinstance(next(exchange, None), Give | GoFish)


def latest_moves(game: Game) -> list[Made]:
    """Latest first."""
    return list(islice((made for made in made_in(game.backwards()) if not made.is_an_echo), LISTED))


def amendment(made: Made, later: Sequence[Made], moves: Sequence[Move]) -> Amend:
    """Puts these moves, or none, in the place of one. `later` are the moves since, in order.

    What only followed from the old move goes with it. Everything else stands, and the next ask keeps its asker.
    """
    happening, place, old, _ = made
    if isinstance(old, Treat):  # the same drinks, for someone else
        moves = [replace(move, count=old.count) if isinstance(move, Treat) else move for move in moves]
    exchange = list(takewhile(lambda each: not isinstance(each.move, Ask), later))
    orphans = [each for each in exchange if _is_orphaned(each, old, moves)]
    beside = {each.place for each in orphans if each.entry == made.entry}
    rest = (move for at, move in enumerate(happening.moves) if at > place and at not in beside)
    drops = (each.entry for each in orphans if each.happening.moves == (each.move,))
    next_ask = None
    match later[len(exchange) :]:
        case [Made(move=Ask(asker=int(asker))) as ask, *_] if ask.entry != made.entry and _moves_the_turn(old, moves):
            next_ask = ask.entry, asker
    return Amend(made.entry, (*happening.moves[:place], *moves, *rest), tuple(drops), next_ask)


def _is_orphaned(later: Made, old: Move, new: Sequence[Move]) -> bool:
    same_kind = [move for move in new if type(move) is type(old)]
    match later.move:
        case Give() | GoFish():  # an answer needs its ask, and a repeat the answer that it repeats
            return not same_kind if isinstance(old, Ask) else later.is_an_echo and isinstance(old, Give | GoFish)
        case Lucky():
            return isinstance(old, Ask | GoFish) and not same_kind
        case Book():  # a set that its own call laid is still on the table
            still_made = same_kind and getattr(same_kind[0], "rank", None) == getattr(old, "rank", None)
            return later.is_an_echo and not still_made
    return False


def _moves_the_turn(old: Move, new: Sequence[Move]) -> bool:
    return isinstance(old, Ask | Give | GoFish | Lucky) and [type(move) for move in new] != [type(old)]
