"""The history of past games as JSON and as a spreadsheet, for the command line and for the page."""

import sys
from collections.abc import Callable, Iterator
from datetime import datetime

import msgspec

from companion import paths
from companion.game.log import Standing
from companion.screens.json_lines import Json
from companion.screens.spreadsheet import Cell, as_csv
from companion.store.games import Archive
from companion.store.history import History, PastGame, Totals, history

RECENT = 20  # The page shows who asked for what in at most this many games.
# The page asks for these documents.
# A damaged game is skipped silently, because a warning would print over the terminal's scoreboard.
DOCUMENTS = {
    "history.json": lambda: msgspec.json.encode(as_json(read_history(lambda text: None, practice_in=RECENT))),
    "history.csv": lambda: as_spreadsheet(read_history(lambda text: None, practice_in=sys.maxsize)),
}


def read_history(warn: Callable[[str], None], practice_in: int) -> History:
    archive = Archive(paths.home() / "games", lambda topic, text: warn(text or ""))
    return history(archive, datetime.now().astimezone(), practice_in)


def as_json(past: History) -> Json:
    def drunk(by: Standing | Totals) -> Json:
        return {"sips": by.sips, "finished_drinks": by.finished_drinks}

    def game(game: PastGame) -> Json:
        return {
            "started": msgspec.to_builtins(game.started),
            "rules": game.rules,
            "house": game.house,
            "over": game.over,
            "winners": game.winners,
            "names": game.names,
            "players": [{"name": each.name, "sets": each.sets, **drunk(each)} for each in game.players],
            "practice": [
                {
                    "name": each.name,
                    "turns": each.turns,
                    "asked": [{"card": card.card, "times": card.times} for card in each.asked],
                }
                for each in game.practice
            ],
        }

    def totals(of: Totals) -> Json:
        return {"name": of.name, "games": of.games, "wins": of.wins, "sets": of.sets, **drunk(of)}

    return {
        "type": "history",
        "games": list(map(game, past.games)),
        "players": list(map(totals, past.players)),
        "tonight": list(map(totals, past.tonight)),
    }


def as_spreadsheet(past: History) -> bytes:
    return as_csv(_rows(past))


def _rows(past: History) -> Iterator[list[Cell]]:
    yield [
        "started",
        "game",
        "house rules",
        "player",
        "result",
        "sets",
        "sips",
        "finished drinks",
        "turns",
        "asked for",
    ]
    for game in past.games:
        played: list[Cell] = [game.started, game.rules, " ".join(game.house)]
        for player in game.players:
            result = "won" if player.name in game.winners else "lost" if game.winners else "no winner"
            outcome: list[Cell] = [result, player.sets] if game.over else ["unfinished", None]
            yield [*played, player.name, *outcome, player.sips, player.finished_drinks, *_practice(game, player.name)]
        for name in game.names if not game.players else ():
            yield [*played, name, "unfinished", None, None, None, *_practice(game, name)]


def _practice(game: PastGame, name: str) -> list[Cell]:
    for each in game.practice:
        if each.name == name:
            return [each.turns, ", ".join(card.card + f" ({card.times})" * (card.times > 1) for card in each.asked)]
    return [None, None]
