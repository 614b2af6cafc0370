"""What may have happened just before a move without the referee hearing it."""

from collections.abc import Callable, Iterator
from functools import partial
from math import log
from typing import Any, NamedTuple

from msgspec.structs import replace

from companion.deduction import answers, asks, likelihood
from companion.deduction.hypothesis import Hypothesis, Outcomes
from companion.deduction.likelihood import Habit
from companion.deduction.turns import out_of_turn
from companion.game.moves import Ask, Book, Challenge, Correction, Give, GoFish, Lucky, Move, TurnTalk
from companion.game.table import Span

Effect = Callable[[Hypothesis, Any], Outcomes]

# Each of these moves can go unheard, through the habit beside it.
UNHEARD: dict[type[Move], Habit] = {
    Ask: Habit.LOST_LINE,
    GoFish: Habit.LOST_LINE,
    Give: Habit.SILENT_GIVE,
    Lucky: Habit.SILENT_CATCH,
    Challenge: Habit.FIB,
}


class Assumption(NamedTuple):
    """Its outcomes are worked out only if the search finds nothing cheaper than its least cost."""

    least_cost: float
    outcomes: Callable[[], Outcomes]
    final: bool = False  # No second assumption may be made on top of this one.


def assumptions(before: Hypothesis, heard: Move) -> Iterator[Assumption]:
    if isinstance(heard, Correction) or before.stopped:
        return
    rates, draw = before.habits.rates, before.draw

    def unheard(move: Move, effect: Effect) -> Assumption:
        return Assumption(-log(rates[UNHEARD[type(move)]]), partial(_play_unheard, before, move, effect))

    if isinstance(heard, Ask | Book) and (index := guess_in_the_way(before, heard)) is not None:
        yield Assumption(-log(likelihood.GUESSED_SET_IS_WRONG), partial(never_laid, before, index))
    if before.ask:
        yield unheard(Give(), answers.give)
        yield unheard(GoFish(), answers.go_fish)
        return
    if draw and draw.possible and not draw.caught and not isinstance(heard, Book | Lucky):
        yield unheard(Lucky(), answers.lucky)
    if draw and isinstance(heard, Give):
        yield unheard(Challenge(), answers.challenge)
    if isinstance(heard, Ask | TurnTalk):  # Asking out of turn also stands in for whole turns that went unheard.
        others = before.others(before.turn)
        for player in others:
            least_cost = -log(rates[Habit.OUT_OF_TURN] / len(others))
            yield Assumption(least_cost, partial(out_of_turn, before, player), final=True)
    elif not isinstance(heard, Challenge):
        yield unheard(Ask(rank=heard.rank if isinstance(heard, Book | Lucky) else None), asks.ask)


def _play_unheard(before: Hypothesis, move: Move, effect: Effect) -> Outcomes:
    """A move that nobody heard has no voice and is not announced, and any set that it makes is only a guess."""
    silent, old = replace(before, voices=(), assumptions=before.assumptions + 1), len(before.sets)
    silent.did(UNHEARD[type(move)])
    for now in effect(silent, move):
        now.voices, now.events = before.voices, before.events
        now.sets = (*now.sets[:old], *(laid._replace(certainty=now.guess, dated=False) for laid in now.sets[old:]))
        now.take_as(move)
        yield now


def guess_in_the_way(now: Hypothesis, heard: Ask | Book) -> int | None:
    """If the sets that are down leave no cards for this move, returns the index of the latest guess to blame."""
    if now.can_lay(heard.rank):
        return None
    guessed = [index for index, laid in enumerate(now.sets) if laid.guessed]
    of_the_rank = [index for index in guessed if now.sets[index].rank == heard.rank]
    return max(of_the_rank or (guessed if now.all_sets_are_down else []), default=None)


def never_laid(before: Hypothesis, index: int) -> Outcomes:
    """Takes back a guessed set. Its cards could then be in any hand."""
    now = replace(before, just_corrected=True)
    now.weigh(likelihood.GUESSED_SET_IS_WRONG)
    now.pick_up(index)
    for player in now.present:
        hand = now.hands[player]
        now.resize_hand(player, Span(len(hand.known), hand.size.most + now.rules.set_size))
    yield now
