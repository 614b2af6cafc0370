"""The `gofish history` command, which prints past games as tables, JSON or CSV."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

import msgspec
from rich.console import Console
from rich.table import Table
from rich.text import Text

from companion import paths
from companion.errors import Problem, cure_for
from companion.game.log import Standing
from companion.screens.json_lines import Json
from companion.screens.printer import harmless, print_json, print_notice
from companion.screens.spreadsheet import Cell, as_csv
from companion.store.atomic import write_whole
from companion.store.games import Archive
from companion.store.history import History, PastGame, Totals, history
from companion.vocabulary import listed

SHOWN = 20  # The table lists only this many games, but the JSON and the CSV have them all.
# The page serves these documents.
# A damaged game is skipped silently, because a warning would print over the terminal's scoreboard.
DOCUMENTS = {
    "history.json": lambda: msgspec.json.encode(_as_json(_read(lambda text: None, practice_in=SHOWN))),
    "history.csv": lambda: as_csv(_rows(_read(lambda text: None, practice_in=sys.maxsize))),
}


def _read(warn: Callable[[str], None], practice_in: int) -> History:
    archive = Archive(paths.home() / "games", lambda topic, text: warn(text or ""))
    return history(archive, datetime.now().astimezone(), practice_in)


def run(options: Namespace) -> int:
    if options.csv is not None and options.json:
        raise Problem("The history can be printed as --csv or as --json. Choose one.")
    past = _read(print_notice, practice_in=sys.maxsize if options.csv is not None or options.json else 0)
    if options.csv == "-":
        sys.stdout.buffer.write(as_csv(_rows(past)))
    elif options.csv is not None:
        _save(as_csv(_rows(past)), Path(options.csv).expanduser())
    elif options.json:
        print_json(_as_json(past))
    elif not past.games:
        print("No games yet.")
    else:
        console = Console()
        console.print(
            _table("Games", ["when", "game", "winner", "players"], [_game(game) for game in past.games[:SHOWN]])
        )
        for name, totals in ("Tonight", past.tonight), ("All time", past.players):
            if totals:
                console.print(_totals(name, totals))
    return 0


def _save(spreadsheet: bytes, path: Path) -> None:
    if path.suffix.lower() != ".csv":  # A slip of the finger must not overwrite a file of another kind.
        raise Problem(f'"{path}" is no name for a spreadsheet; end it with .csv, as in: gofish history --csv games.csv')
    try:
        write_whole(path, spreadsheet)
    except OSError as error:
        cure = f"close it if it is open, {cure_for(error)}, or name another"
        raise Problem(f"Cannot write {path}: {error.strerror}; {cure}.") from error
    print_notice(f"The history is in {path}.")


def _as_json(past: History) -> Json:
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


def _game(game: PastGame) -> list[str]:
    scores = [f"{player.name} {player.sets}" for player in game.players if any(each.sets for each in game.players)]
    when = f"{game.started.astimezone():%a %d %b %Y %H:%M}"
    return [
        when,
        " + ".join([game.rules, *game.house]),
        listed(game.winners) or ("no winner" if game.over else "unfinished"),
        ", ".join(scores or game.names),
    ]


def _totals(name: str, totals: list[Totals]) -> Table:
    drunk = [key for key in ("sips", "finished_drinks") if any(getattr(total, key) for total in totals)]
    keys = ["name", "wins", "games", "sets", *drunk]
    columns = [key.replace("_", " ") for key in keys]
    return _table(name, columns, [[str(getattr(total, key)) for key in keys] for total in totals])


def _table(name: str, columns: list[str], rows: list[list[str]]) -> Table:
    table = Table(*columns, title=f"\n{name}", title_justify="left", title_style="bold", box=None, header_style="dim")
    for row in rows:
        table.add_row(*(Text(harmless(cell)) for cell in row))
    return table
