"""Who has been told to drink, and what is owed by someone as yet unknown."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from companion.game.deck import Rank
from companion.game.moves import Player


class Debt(NamedTuple):
    """Sips that one of `suspects` owes."""

    sips: int
    rank: Rank | None
    suspects: frozenset[Player]
    undrawn: frozenset[Player]  # those of them who have not drawn since


class Tab(NamedTuple):
    sips: tuple[int, ...] = ()
    finished_drinks: tuple[int, ...] = ()
    debts: tuple[Debt, ...] = ()

    def with_newcomers(self, count: int = 1) -> "Tab":
        return Tab(self.sips + (0,) * count, self.finished_drinks + (0,) * count, self.debts)

    def charge(self, players: Iterable[Player], sips: int) -> "Tab":
        return self._replace(sips=_added(self.sips, players, sips)) if sips else self

    def charge_one_of(self, suspects: frozenset[Player], sips: int, rank: Rank | None) -> "Tab":
        if len(suspects) == 1 or not sips:
            return self.charge(suspects, sips)
        return self._replace(debts=(*self.debts, Debt(sips, rank, suspects, suspects)))

    def finish_drink(self, player: Player) -> "Tab":
        return self._replace(finished_drinks=_added(self.finished_drinks, [player], 1))

    def after_draw(self, player: Player) -> "Tab":
        if not self.debts:
            return self
        return self._replace(debts=tuple(debt._replace(undrawn=debt.undrawn - {player}) for debt in self.debts))

    def after_ask(self, player: Player, rank: Rank) -> "Tab":
        """Whoever asks for a rank, and has not drawn since it was handed over, was not its giver."""
        tab = self._replace(debts=()) if self.debts else self
        for debt in self.debts:
            suspects = debt.suspects - {player} if debt.rank == rank and player in debt.undrawn else debt.suspects
            if len(suspects) == 1:
                tab = tab.charge(suspects, debt.sips)
            else:
                tab = tab._replace(debts=(*tab.debts, debt._replace(suspects=suspects)))
        return tab

    def own_up(self, player: Player) -> "Tab":
        """The latest hand-over was this player's. It can have left two debts: the cards, and the set that they made."""
        tab = self
        while tab.debts and tab.debts[-1][1:] == self.debts[-1][1:]:
            tab = tab._replace(debts=tab.debts[:-1]).charge([player], tab.debts[-1].sips)
        return tab


def _added(counts: Sequence[int], players: Iterable[Player], amount: int) -> tuple[int, ...]:
    changed = list(counts)
    for player in players:
        changed[player] += amount
    return tuple(changed)
