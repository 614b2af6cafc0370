"""Tells people to drink, and never those who are not drinking."""

from collections.abc import Iterator
from dataclasses import dataclass

from companion.game.game import Game
from companion.game.moves import Seat
from companion.game.table import Table
from companion.vocabulary import counted, listed, number
from companion.wording.descriptions import sip_word
from companion.wording.lines import Lines, fragment


@dataclass
class Drinks:
    game: Game
    say: Lines

    def changes(self, told: Table, now: Table, refunds: bool) -> Iterator[str]:
        rules, names, dry = self.game.rules, self.game.names, self.game.dry
        if rules.drinks == "none":
            return
        owed = {seat: now.sips[seat] - told.sips[seat] for seat in range(len(names))}
        unassigned = now.unassigned_sips - told.unassigned_sips
        if unassigned < 0 and owed[giver := max(owed, key=owed.__getitem__)] >= -unassigned:
            owed[giver] += unassigned  # they were called, and drunk, at the time
            if rules.drinks == "counted":
                yield self.say("sips-assigned", name=names[giver])
        owed = {seat: sips for seat, sips in owed.items() if seat not in dry}
        if refunds and rules.drinks == "counted":
            for sips, seats in _by_amount({seat: -sips for seat, sips in owed.items()}):
                yield self.say("sips-back", sips=self._sips(sips), who=self._names(seats))
        if unassigned > 0:
            key = "giver-sips" if rules.drinks == "counted" else "answerer-drinks"
            yield self.say(f"{key}-unless-dry" if dry else key, sips=self._sips(unassigned))
        if groups := _by_amount(owed):
            yield self._counted(groups, now) if rules.drinks == "counted" else self._called(groups, now)
        for seat, name in enumerate(names):
            if now.finished_drinks[seat] > told.finished_drinks[seat]:
                yield self.say("finish-dry" if seat in dry else "finish-drink", name=name)

    def tally(self, table: Table) -> str:
        shares = [
            f"{name} {table.sips[seat]}" for seat, name in enumerate(self.game.names) if seat not in self.game.dry
        ]
        if not any(table.sips) and not table.unassigned_sips:
            return self.say("no-sips", sip=sip_word(self.game.rules))
        line = self.say(
            "sips-list", shares=fragment("tally-of-sips", sip=sip_word(self.game.rules), shares=", ".join(shares))
        )
        return (
            f"{line} {self.say('unassigned', sips=self._sips(table.unassigned_sips))}"
            if table.unassigned_sips
            else line
        )

    def _counted(self, groups: list[tuple[int, list[Seat]]], now: Table) -> str:
        """ "Maya, one sip." "Others two." "Leo four, the rest two." """
        spared = self._spared(groups, now)
        sips, seats = groups[-1]
        # "The rest" is everyone but the scorer, and is never said with a non-drinker at the table.
        scorer_only = [now.sets[-1].player] if now.sets and not now.over else None
        crowd = len(seats) > 1 and spared == scorer_only and not self.game.dry
        if len(groups) == 1 and not crowd:
            return self.say("sips", who=self._names(seats), sips=self._sips(sips))
        shares = [f"{self._names(seats)} {number(sips)}" for sips, seats in groups]
        if crowd:
            shares[-1] = f"{fragment('others' if len(groups) == 1 else 'the-rest')} {number(sips)}"
        else:
            shares[0] = f"{self._names(groups[0][1])} {self._sips(groups[0][0])}"
        return self.say("sips-list", shares=", ".join(shares))

    def _called(self, groups: list[tuple[int, list[Seat]]], now: Table) -> str:
        seats, spared = sorted(seat for _, seats in groups for seat in seats), self._spared(groups, now)
        if not spared:
            return self.say("drinks-one", who=fragment("everyone"))
        if len(seats) > len(spared) + 1:
            return self.say("drinks-one", who=fragment("everyone-but", name=self._names(spared)))
        return self.say("drinks-one" if len(seats) == 1 else "drinks-many", who=self._names(seats))

    def _spared(self, groups: list[tuple[int, list[Seat]]], now: Table) -> list[Seat]:
        drinking = {seat for _, seats in groups for seat in seats}
        return [seat for seat in range(len(self.game.names)) if seat not in drinking | now.left]

    def _names(self, seats: list[Seat]) -> str:
        return listed(self.game.names[seat] for seat in seats)

    def _sips(self, count: int) -> str:
        return counted(count, sip_word(self.game.rules))


def _by_amount(owed: dict[Seat, int]) -> list[tuple[int, list[Seat]]]:
    """Those who owe the same together, the largest group last."""
    amounts = {sips for sips in owed.values() if sips > 0}
    groups = [(sips, [seat for seat in owed if owed[seat] == sips]) for sips in amounts]
    return sorted(groups, key=lambda group: (len(group[1]), -group[0]))
