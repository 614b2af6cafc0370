"""Past games, wins by player and tonight's tally, from the results that were announced."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from companion.errors import Problem
from companion.game.log import Standing
from companion.store.games import Archive, SavedGame
from companion.store.night import night_of


class PastGame(Struct):
    started: datetime
    rules: str
    house: tuple[str, ...]
    over: bool
    winners: tuple[str, ...]
    names: tuple[str, ...]
    players: tuple[Standing, ...]  # empty until the game is over


class Totals(Struct):
    name: str
    games: int = 0
    wins: int = 0
    sets: int = 0
    sips: int = 0


class History(Struct):
    games: list[PastGame]
    players: list[Totals]
    tonight: list[Totals]


def history(archive: Archive, now: datetime) -> History:
    games = []
    for saved in archive.games():
        try:
            games += [_past(saved)] if saved.entries else []  # dealt, and never played
        except Problem as problem:
            archive.warn(str(problem))
    tonight = [game for game in games if night_of(game.started.astimezone(now.tzinfo)) == night_of(now)]
    return History(games, _totals(games), _totals(tonight))


def _past(saved: SavedGame) -> PastGame:
    rules, result = saved.rules, saved.result
    winners, players = (result.winners, result.players) if result else ((), ())
    names = tuple(player.name for player in players) or saved.header.game.names
    return PastGame(saved.header.started, rules.name, rules.house, result is not None, winners, names, players)


def _totals(games: Iterable[PastGame]) -> list[Totals]:
    totals: dict[str, Totals] = {}
    for game in games:
        for player in game.players:
            total = totals.setdefault(player.name.casefold(), Totals(player.name))
            total.games += 1
            total.wins += player.name in game.winners
            total.sets += player.sets
            total.sips += player.sips
    return sorted(totals.values(), key=lambda total: (-total.wins, -total.sets))
