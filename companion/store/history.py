"""Past games, wins by player and tonight's tally, from the results that were announced."""

from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from companion.errors import Problem
from companion.game.log import Standing
from companion.game.practice import practice
from companion.store.games import Archive, SavedGame, load
from companion.store.night import night_of


class Asked(Struct):
    card: str
    times: int


class Practised(Struct):
    name: str
    turns: int
    asked: tuple[Asked, ...]


class PastGame(Struct):
    started: datetime
    rules: str
    house: tuple[str, ...]
    over: bool
    winners: tuple[str, ...]
    names: tuple[str, ...]
    players: tuple[Standing, ...]  # An unfinished game has standings only if it was a drinking game.
    practice: tuple[Practised, ...] = ()


class Totals(Struct):
    name: str
    games: int = 0
    wins: int = 0
    sets: int = 0
    sips: int = 0
    finished_drinks: int = 0


class History(Struct):
    games: list[PastGame]
    players: list[Totals]
    tonight: list[Totals]


def history(archive: Archive, now: datetime, practice_in: int = 0) -> History:
    """Who asked for what is found by playing a game again, which is slow. So only the latest `practice_in` have it."""
    games: list[PastGame] = []
    for saved in archive.games():
        try:
            if game := _past(saved):
                wanted = len(games) < practice_in and (saved.outline().rules.own_deck or _is_tonight(game, now))
                games.append(replace(game, practice=_practice(saved.path, saved.length)) if wanted else game)
        except Problem as problem:
            archive.warn(problem)
    return History(games, _totals(games), _totals(game for game in games if _is_tonight(game, now)))


def _is_tonight(game: PastGame, now: datetime) -> bool:
    return night_of(game.started.astimezone(now.tzinfo)) == night_of(now)


@lru_cache(maxsize=256)
def _practice(path: Path, length: int) -> tuple[Practised, ...]:
    """A game's file only ever grows, so its length shows whether the answer still holds."""
    saved = load(path)
    if not (saved and saved.outline().rules.has_sets):
        return ()
    game = saved.replay()
    written = {rank: kind.name for rank, kind in game.deck.by_rank.items()}
    return tuple(
        Practised(
            game.names[player], turns, tuple(Asked(written.get(rank, rank), times) for rank, times in asked.items())
        )
        for player, (turns, asked) in practice(game).items()
    )


def _past(saved: SavedGame) -> PastGame | None:
    """Summarise a saved game, or return None if it was dealt but never played."""
    game, result = saved.outline(), saved.result
    if not game.begun:
        return None
    rules, winners, players = game.rules, result.winners if result else (), result.players if result else ()
    if not result and rules.drinks != "none":  # The sips of an abandoned game still count.
        players = saved.replay().result().players
    names = tuple(player.name for player in players) or game.names
    return PastGame(saved.header.started, rules.name, rules.house, result is not None, winners, names, players)


def _totals(games: Iterable[PastGame]) -> list[Totals]:
    totals: dict[str, Totals] = {}
    for game in games:
        for player in game.players:
            total = totals.setdefault(player.name.casefold(), Totals(player.name))
            total.games += game.over
            total.wins += player.name in game.winners
            total.sets += player.sets * game.over
            total.sips += player.sips
            total.finished_drinks += player.finished_drinks
    listed = (total for total in totals.values() if total.games or total.sips or total.finished_drinks)
    return sorted(listed, key=lambda total: (-total.wins, -total.sets))
