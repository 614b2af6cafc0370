"""Chooses what follows the play in each kind of game. presenters/ makes the same choice for the words."""

from collections.abc import Iterable

from companion.deduction.deduction import Deduction
from companion.game.fish_pond import FishPond
from companion.game.game import Game, State
from companion.game.log import Begin, Entry
from companion.game.rules import Rules

STATES: dict[str, type[Deduction | FishPond]] = {"go-fish": Deduction, "fish-pond": FishPond}


def open_game(begin: Begin, entries: Iterable[Entry] = ()) -> Game:
    return Game(_dealt, begin, entries)


def _dealt(rules: Rules, players: int) -> State:
    return STATES[rules.game].dealt(rules, players)
