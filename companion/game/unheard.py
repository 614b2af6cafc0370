"""What may have happened before a move without the referee hearing it."""

from collections.abc import Callable, Iterator
from functools import partial
from math import log
from typing import Any, NamedTuple

from msgspec.structs import replace

from companion.game import answering, asking
from companion.game.habits import SLIP, Habit
from companion.game.moves import Ask, Book, Challenge, Correction, Give, GoFish, Lucky, Move, TurnTalk
from companion.game.position import Outcomes, Position
from companion.game.turns import out_of_turn

# The habit of leaving each move unheard
UNHEARD: dict[type[Move], Habit] = {
    Ask: Habit.LOST_LINE,
    GoFish: Habit.LOST_LINE,
    Give: Habit.SILENT_GIVE,
    Lucky: Habit.SILENT_CATCH,
    Challenge: Habit.FIB,
}


class Assumption(NamedTuple):
    """Worked out only if it comes to that."""

    least: float  # that it can cost
    outcomes: Callable[[], Outcomes]
    last: bool = False  # nothing more may be assumed on top


def assumptions(position: Position, heard: Move) -> Iterator[Assumption]:
    if isinstance(heard, Correction) or position.stopped:
        return
    rates, draw = position.habits.rates, position.draw

    def unheard(move: Move, effect: Callable[[Position, Any], Outcomes]) -> Assumption:
        return Assumption(-log(rates[UNHEARD[type(move)]]), partial(_unheard, position, move, effect))

    if isinstance(heard, Ask | Book) and (index := guess_in_the_way(position, heard)) is not None:
        yield Assumption(-log(SLIP), partial(never_laid, position, index))
    if position.ask:
        yield unheard(Give(), answering.give)
        yield unheard(GoFish(), answering.go_fish)
        return
    if draw and draw.possible and not draw.caught and not isinstance(heard, Book | Lucky):
        yield unheard(Lucky(), answering.lucky)
    if draw and isinstance(heard, Give):
        yield unheard(Challenge(), answering.challenge)
    if isinstance(heard, Ask | TurnTalk):  # this also stands for whole turns that went unheard
        others = position.others(position.turn)
        for player in others:
            least = -log(rates[Habit.OUT_OF_TURN] / len(others))
            yield Assumption(least, partial(_out_of_turn, position, player), last=True)
    elif not isinstance(heard, Challenge):
        yield unheard(Ask(rank=heard.rank if isinstance(heard, Book | Lucky) else None), asking.ask)


def _unheard(position: Position, move: Move, effect: Callable[[Position, Any], Outcomes]) -> Outcomes:
    before = replace(position, voices=(), gaps=position.gaps + 1)
    before.did(UNHEARD[type(move)])
    for now in effect(before, move):
        now.voices, now.events, known = position.voices, position.events, len(position.sets)
        now.sets = (*now.sets[:known], *(laid._replace(certainty=now.guess, dated=False) for laid in now.sets[known:]))
        now.take_as(move)
        yield now


def _out_of_turn(position: Position, player: int) -> Outcomes:
    yield out_of_turn(position, player)


def guess_in_the_way(position: Position, heard: Ask | Book) -> int | None:
    """The latest guessed set, of those that leave no cards for this move."""
    all_down = len(position.sets) >= position.rules.total_sets
    if not all_down and (heard.rank is None or position.in_play(heard.rank) > 0):
        return None
    guessed = [index for index, laid in enumerate(position.sets) if laid.guessed]
    of_the_rank = [index for index in guessed if position.sets[index].rank == heard.rank]
    return max(of_the_rank or (guessed if all_down else []), default=None)


def never_laid(position: Position, index: int) -> Outcomes:
    now = replace(position, disputed=True)
    now.weigh(SLIP)
    now.pick_up(index)
    for player, hand in enumerate(now.hands):  # its cards could be anywhere
        if not hand.left:
            now.resize(player, hand.size._replace(fewest=len(hand.holds), most=hand.size.most + now.rules.set_size))
    yield now
