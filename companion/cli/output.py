"""What commands print: notes as they come, the summary, and progress."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec

from companion.referee.board import Board
from companion.referee.referee import Referee
from companion.screens.printer import harmless, print_json, print_note


def printing_board(options: Namespace) -> Board:
    return Board(lambda note: print_note(note.type, note.text, options.json), options.transcripts)


def print_summary(referee: Referee, as_json: bool) -> None:
    result, view = referee.result, referee.view
    if as_json:
        players = msgspec.to_builtins(result.players)
        print_json({"type": "summary", "over": result.over, "winners": result.winners, "players": players})
        return
    for player, shown in zip(result.players, view.players, strict=False):
        tallies = [(player.sets, view.set_word), (shown.sips, view.sip_word)]
        counts = [f"{count} {word}{'s' * (count != 1)}" for count, word in tallies if word and count is not None]
        print(harmless(f"{player.name}{': ' * bool(counts)}{', '.join(counts)}{' (winner)' * shown.winner}"))


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    columns = ("{task.description}", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(f"Fetching {title}", total=total)
        yield lambda count: bar.advance(task, count)
