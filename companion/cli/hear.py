"""The `gofish hear` command, which prints what it makes of each line or recording."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from companion import paths
from companion.cli import wiring
from companion.cli.hear_json import heard_line
from companion.errors import Problem
from companion.options.settings import Settings
from companion.referee.host import Host, Note
from companion.referee.inputs import Typed
from companion.referee.plan import Plan
from companion.referee.referee import Referee
from companion.runtime.loops import play_lines, play_recording
from companion.screens.printer import harmless, print_json, print_notice
from companion.store.night import Night
from companion.store.settings import load_rulebook
from companion.store.text import read_lines
from companion.understanding.meaning import Understood

Report = Callable[[Note], None]


def run(options: Namespace) -> int:
    settings, rulebook = wiring.settings_for(options), load_rulebook(paths.home())
    deck = wiring.deck_for(options, rulebook, "family")
    plan = Plan(tuple(options.players or settings.players), second_names=settings.aliases, deck=deck)
    if len(plan.names) < 2:
        raise Problem("I need to know who is playing. Add: --players Maya,Leo")
    plan.begin(rulebook)  # This raises a problem if the game cannot be dealt.

    def new_game(report: Report = lambda note: None) -> Referee:
        referee = Referee(Host(Night(), rulebook, settings, report=report))
        referee.start(plan)
        play_lines(referee, options.after)
        return referee

    names = new_game().context.names  # The lines of --after may have changed who is playing.
    games = ((new_game(), line) for line in read_lines(sys.stdin.buffer))
    typed = ([referee.take(Typed(line), referee.now).understood] for referee, line in games)
    status = 0
    for heard in _hear_files(options.files, settings, new_game) if options.files else typed:
        if isinstance(heard, Problem):
            print_notice(f"gofish: {heard}")
            line, status = {"text": "", "moves": [], "error": str(heard)}, 2
        else:
            line = heard_line(heard, names)
        if options.json:
            print_json(line)
        else:
            print(_plain(line))
    return status


def _hear_files(
    files: list[str], settings: Settings, new_game: Callable[[Report], Referee]
) -> Iterator[list[Understood] | Problem]:
    from companion.audio.files import read_blocks
    from companion.audio.utterances import cut
    from companion.runtime.recogniser import open_recogniser
    from companion.understanding.interpreter import Interpreter

    engine = open_recogniser(settings)

    def hear(file: str) -> list[Understood] | Problem:
        def warn(note: Note) -> None:
            if note.type == "notice":
                print_notice(f"gofish: {file}: {note.text}")

        try:
            return list(play_recording(new_game(warn), Interpreter(engine), cut(read_blocks(Path(file)))))
        except Problem as problem:
            return problem

    pool = ThreadPoolExecutor(min(2, os.cpu_count() or 1))
    try:
        yield from pool.map(hear, files)
    finally:
        pool.shutdown(cancel_futures=True)


def _plain(line: dict[str, Any]) -> str:
    moves = [" ".join(str(value) for value in move.values() if value is not None) for move in line["moves"]]
    return harmless(f"{line['text']}  ->  {', '.join(moves + line.get('requests', [])) or 'nothing'}")
