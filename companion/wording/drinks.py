"""Tells people to drink, and never those who are not drinking."""

from collections.abc import Iterator
from dataclasses import dataclass

from companion.game.game import Game
from companion.game.moves import Player
from companion.game.table import Table
from companion.vocabulary import counted, listed, noun_for, number
from companion.wording.lines import Lines, fragment


@dataclass
class Drinks:
    game: Game
    say: Lines
    sip: str  # This is the game's word for the smallest drink.

    def changes(self, told: Table, now: Table, repaired: bool) -> Iterator[str]:
        rules, names, dry = self.game.rules, self.game.names, self.game.dry
        if rules.drinks == "none":
            return
        if rules.drinks == "counted" and (giver := _owned_up(told, now)) is not None:
            yield self.say("sips-assigned", name=names[giver])
        if repaired and rules.drinks == "counted":
            for sips, players in _by_amount({player: -sips for player, sips in self._added(told, now).items()}):
                yield self.say("sips-back", sips=self._sips(sips), who=self._names(players))
        groups = _by_amount(self._owed(told, now, repaired))
        unassigned = 0 if repaired else now.unassigned_sips - told.unassigned_sips
        if groups:
            yield self._counted(groups, now) if rules.drinks == "counted" else self._called(groups, now)
        if unassigned > 0:
            key = "answerer-drinks" if rules.drinks != "counted" else "giver-more" if groups else "giver-sips"
            yield self.say(f"{key}-unless-dry" if dry else key, sips=self._sips(unassigned), count=number(unassigned))
        for player, name in enumerate(names):
            if now.finished_drinks[player] > told.finished_drinks[player] and player not in dry:
                yield self.say("finish-drink", name=name)

    def due(self, told: Table, now: Table, repaired: bool) -> dict[Player, str]:
        """Returns what `changes` tells each player to drink, in a word or two for the screens."""
        drinks = self.game.rules.drinks
        due = {
            player: f"{sips} {noun_for(sips, self.sip)}" if drinks == "counted" else fragment("drink-now")
            for player, sips in self._owed(told, now, repaired).items()
            if sips > 0 and drinks != "none"
        }
        finishing = (player for player, count in enumerate(now.finished_drinks) if count > told.finished_drinks[player])
        return due | {player: fragment("finish-now") for player in finishing if player not in self.game.dry}

    def _added(self, told: Table, now: Table) -> dict[Player, int]:
        added = {player: sips - told.sips[player] for player, sips in enumerate(now.sips)}
        if (giver := _owned_up(told, now)) is not None:  # Those sips were announced and drunk at the time.
            added[giver] -= told.unassigned_sips - now.unassigned_sips
        return {player: sips for player, sips in added.items() if player not in self.game.dry}

    def _owed(self, told: Table, now: Table, repaired: bool) -> dict[Player, int]:
        """Sips that a repair brings to light only go on the tally, so that nobody drinks twenty at once."""
        if not repaired:
            return self._added(told, now)
        closing = now.closing_sips if now.over and not told.over else ()
        return {player: sips for player, sips in enumerate(closing) if player not in self.game.dry}

    def tally(self, table: Table) -> str:
        names = enumerate(self.game.names)
        shares = [f"{name} {table.sips[player]}" for player, name in names if has_a_tally(self.game, player)]
        if not any(table.sips) and not table.unassigned_sips:
            return self.say("no-sips", sip=self.sip)
        line = self.say("sips-list", shares=fragment("tally-of-sips", sip=self.sip, shares=", ".join(shares)))
        return (
            f"{line} {self.say('unassigned', sips=self._sips(table.unassigned_sips))}"
            if table.unassigned_sips
            else line
        )

    def _counted(self, groups: list[tuple[int, list[Player]]], now: Table) -> str:
        """Returns a line such as "Maya, one sip", "Others two" or "Leo four, the rest two"."""
        spared = self._spared(groups, now)
        sips, players = groups[-1]
        # "The rest" is everyone but the scorer, and is never said with a non-drinker at the table.
        scorer_only = [now.sets[-1].player] if now.sets and not now.over else None
        crowd = len(players) > 1 and spared == scorer_only and not self.game.dry
        # Every miss costs one sip, so that line has many wordings to keep it from grating.
        if len(groups) == len(players) == sips == 1 and self.game.rules.has_sets:
            return self.say("one-sip", name=self._names(players))
        if len(groups) == 1 and not crowd:
            return self.say("sips", who=self._names(players), sips=self._sips(sips))
        shares = [f"{self._names(players)} {number(sips)}" for sips, players in groups]
        if crowd:
            shares[-1] = f"{fragment('others' if len(groups) == 1 else 'the-rest')} {number(sips)}"
        else:
            shares[0] = f"{self._names(groups[0][1])} {self._sips(groups[0][0])}"
        return self.say("sips-list", shares=", ".join(shares))

    def _called(self, groups: list[tuple[int, list[Player]]], now: Table) -> str:
        players, spared = sorted(player for _, players in groups for player in players), self._spared(groups, now)
        if not spared:
            return self.say("drinks-one", who=fragment("everyone"))
        if len(players) > len(spared) + 1:
            return self.say("drinks-one", who=fragment("everyone-but", name=self._names(spared)))
        return self.say("drinks-one" if len(players) == 1 else "drinks-many", who=self._names(players))

    def _spared(self, groups: list[tuple[int, list[Player]]], now: Table) -> list[Player]:
        drinking = {player for _, players in groups for player in players}
        return [player for player in range(len(self.game.names)) if player not in drinking | now.left]

    def _names(self, players: list[Player]) -> str:
        return listed(self.game.names[player] for player in players)

    def _sips(self, count: int) -> str:
        return counted(count, self.sip)


def has_a_tally(game: Game, player: Player) -> bool:
    """Someone on water keeps what they drank before they stopped."""
    return player not in game.dry or game.table.sips[player] > 0


def _owned_up(told: Table, now: Table) -> Player | None:
    """Returns the player who has turned out to owe the sips that were unassigned."""
    added = [sips - told.sips[player] for player, sips in enumerate(now.sips)]
    return added.index(max(added)) if 0 < told.unassigned_sips - now.unassigned_sips <= max(added) else None


def _by_amount(owed: dict[Player, int]) -> list[tuple[int, list[Player]]]:
    """Groups the players who owe the same number of sips, with the largest group last."""
    amounts = {sips for sips in owed.values() if sips > 0}
    groups = [(sips, [player for player in owed if owed[player] == sips]) for sips in amounts]
    return sorted(groups, key=lambda group: (len(group[1]), -group[0]))
