"""Past games, wins by player and tonight's tally, from the results that were announced."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

from msgspec import Struct

from companion.game.log import Recast, Standing
from companion.store.games import SavedGame

NIGHT_ENDS = timedelta(hours=5)  # a game at one in the morning belongs to the evening before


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


class History(Struct, tag="history"):
    games: list[PastGame]
    players: list[Totals]
    tonight: list[Totals]


def history(saved: Iterable[SavedGame], now: datetime) -> History:
    games = [_past(game) for game in saved]
    tonight = [game for game in games if _night(game.started.astimezone(now.tzinfo)) == _night(now)]
    return History(games, _totals(games), _totals(tonight))


def _night(moment: datetime) -> date:
    return (moment - NIGHT_ENDS).date()


def _past(saved: SavedGame) -> PastGame:
    begin, result = saved.header.game, saved.result
    recast = any(isinstance(entry, Recast) for entry in saved.entries)
    rules = saved.replay().rules if recast else begin.rules
    winners, players = (result.winners, result.players) if result else ((), ())
    return PastGame(saved.header.started, rules.name, rules.house, result is not None, winners, begin.names, players)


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
