"""The `gofish history` command, which prints past games as tables, JSON or CSV."""

import sys
from argparse import Namespace
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from companion.errors import Problem, cure_for
from companion.runtime.history import as_json, as_spreadsheet, read_history
from companion.screens.printer import harmless, print_json, print_notice
from companion.store.atomic import write_whole
from companion.store.history import PastGame, Totals
from companion.vocabulary import listed

SHOWN = 20  # The table lists only this many games, but the JSON and the CSV have them all.


def run(options: Namespace) -> int:
    if options.csv is not None and options.json:
        raise Problem("The history can be printed as --csv or as --json. Choose one.")
    past = read_history(print_notice, practice_in=sys.maxsize if options.csv is not None or options.json else 0)
    if options.csv == "-":
        sys.stdout.buffer.write(as_spreadsheet(past))
    elif options.csv is not None:
        _save(as_spreadsheet(past), Path(options.csv).expanduser())
    elif options.json:
        print_json(as_json(past))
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
    if not path.parent.is_dir():
        raise Problem(f"There is no folder called {path.parent}; make it first, or name another.")
    try:
        write_whole(path, spreadsheet)
    except OSError as error:
        cure = f"close it if it is open, {cure_for(error)}, or name another"
        raise Problem(f"Cannot write {path}: {error.strerror}; {cure}.") from error
    print_notice(f"The history is in {path}.")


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
