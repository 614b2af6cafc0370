"""The ledger of sips: what each player was due while drinking, and what is owed by someone as yet unknown."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf
from types import MappingProxyType
from typing import NamedTuple

from companion.game.deck import Rank
from companion.game.moves import AddSips, Limit, Player, Water

Limits = Mapping[Player | None, int | None]  # A player's own limit outranks everyone's, which is filed under None.
NO_LIMITS: Limits = MappingProxyType({})


def limits_after(limits: Limits, move: Limit) -> Limits:
    """A limit for everyone leaves a lower one that a player already has. Lifting it lifts theirs too."""
    if move.player is not None:
        return {**limits, move.player: move.sips}
    lower = {player: most for player, most in limits.items() if most is not None and most < (move.sips or 0)}
    return {**lower, None: move.sips}


def limit_of(player: Player, limits: Limits) -> float:
    most = limits.get(player, limits.get(None))
    return inf if most is None else most


class Debt(NamedTuple):
    """Sips that are owed by one of `suspects`, until play or the table shows which."""

    sips: int
    rank: Rank | None
    suspects: frozenset[Player]
    undrawn: frozenset[Player]  # These suspects have not drawn a card since.
    drinkers: frozenset[Player]  # These suspects were drinking at the time.


class Tab(NamedTuple):
    sips: tuple[int, ...] = ()
    finished_drinks: tuple[int, ...] = ()
    debts: tuple[Debt, ...] = ()
    on_water: Mapping[Player, float] = MappingProxyType({})  # Each player's tally may not go above this.
    spared_in_play: frozenset[Player] = frozenset()  # These players have been on water for some of the play.
    limits: Limits = NO_LIMITS

    def with_newcomers(self, count: int = 1) -> "Tab":
        return self._replace(sips=self.sips + (0,) * count, finished_drinks=self.finished_drinks + (0,) * count)

    def after(self, move: Water | Limit | AddSips) -> "Tab":
        match move:
            case Limit():
                return self._replace(limits=limits_after(self.limits, move))
            case AddSips(player, count) if count > 0:
                return self.charge([player], count)
            case AddSips(player, count):
                return self.refund([-count if each == player else 0 for each in range(len(self.sips))])
        assert isinstance(move, Water)
        on_water = {player: most for player, most in self.on_water.items() if player != move.player}
        if move.dry:
            on_water[move.player] = inf if move.sips is None else move.sips
        return self._replace(on_water=on_water)._with_sips(self.sips)

    def drinking(self, players: Iterable[Player]) -> frozenset[Player]:
        return frozenset(players).difference(self.on_water)

    def charge(self, players: Iterable[Player], sips: int) -> "Tab":
        """Charges those of the players who are drinking now."""
        return self.backdate(self.drinking(players), sips)

    def backdate(self, players: Iterable[Player], sips: int) -> "Tab":
        """Charges for something that happened earlier, while all of these players were drinking."""
        return self._with_sips(_added(self.sips, players, sips)) if sips else self

    def paid_since(self, earlier: "Tab") -> tuple[int, ...]:
        return tuple(now - then for now, then in zip(self.sips, earlier.sips, strict=True))

    def refund(self, paid: Sequence[int]) -> "Tab":
        """`paid` may be shorter than the tab, if someone has joined since."""
        left = (max(0, sips - back) for sips, back in zip(self.sips, paid, strict=False))
        return self._replace(sips=(*left, *self.sips[len(paid) :]))

    def _with_sips(self, sips: tuple[int, ...]) -> "Tab":
        if self.on_water:
            sips = tuple(int(min(count, self.on_water.get(player, inf))) for player, count in enumerate(sips))
        if self.limits:  # A limit that comes late takes back nothing that has been drunk.
            most = (max(drunk, limit_of(player, self.limits)) for player, drunk in enumerate(self.sips))
            sips = tuple(map(int, map(min, sips, most)))
        return self._replace(sips=sips)

    def charge_one_of(
        self, suspects: frozenset[Player], sips: int, rank: Rank | None, drinkers: frozenset[Player] | None = None
    ) -> "Tab":
        """For something that happened earlier, `drinkers` are the players who were drinking then."""
        drinkers = self.drinking(suspects) if drinkers is None else drinkers & suspects
        if len(suspects) == 1 or not (sips and drinkers):
            return self.backdate(drinkers, sips)
        return self._replace(debts=(*self.debts, Debt(sips, rank, suspects, suspects, drinkers)))

    def finish_drink(self, player: Player) -> "Tab":
        return self._replace(finished_drinks=_added(self.finished_drinks, self.drinking([player]), 1))

    def after_play(self) -> "Tab":
        return self._replace(spared_in_play=self.spared_in_play.union(self.on_water)) if self.on_water else self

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
                tab = tab.backdate(suspects & debt.drinkers, debt.sips)
            else:
                tab = tab._replace(debts=(*tab.debts, debt._replace(suspects=suspects)))
        return tab

    def own_up(self, player: Player) -> "Tab":
        """Charges this player for the latest hand-over, which can have left a debt for the cards and one for a set."""
        tab = self
        while tab.debts and (debt := tab.debts[-1])[1:] == self.debts[-1][1:]:
            spared = player in (debt.suspects - debt.drinkers if player in debt.suspects else self.on_water)
            tab = tab._replace(debts=tab.debts[:-1]).backdate([] if spared else [player], debt.sips)
        return tab


def _added(counts: Sequence[int], players: Iterable[Player], amount: int) -> tuple[int, ...]:
    changed = list(counts)
    for player in players:
        changed[player] += amount
    return tuple(changed)
