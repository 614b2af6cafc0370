"""gofish hear"""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import msgspec

from companion.cli import wiring
from companion.errors import Problem
from companion.game.log import Amend
from companion.game.moves import Book, Give, Lucky, Record
from companion.parsing.commands import Act, Request
from companion.referee.plan import Plan
from companion.referee.referee import Referee
from companion.referee.speech_queue import Mute
from companion.runtime.loops import play_lines, play_recording
from companion.screens.printer import harmless, print_json, print_notice
from companion.store.rulebook import Rulebook
from companion.store.settings import Settings
from companion.store.text import read_lines
from companion.understanding.meaning import Understood

REPORTED = {Request.SCORE, Request.WHOSE_TURN, Request.REPEAT}  # as moves; other requests go under their own key


def run(options: Namespace) -> int:
    settings, rulebook = wiring.settings_for(options), Rulebook()
    plan = Plan(tuple(options.players or settings.players), aliases=settings.aliases)
    if len(plan.names) < 2:
        raise Problem("I need to know who is playing. Add: --players Maya,Leo")
    names = plan.begin(rulebook).names

    def new_game() -> Referee:
        referee = Referee(rulebook, settings, Mute(), lambda note: None)
        referee.start(plan)
        play_lines(referee, options.after)
        return referee

    typed = ([new_game().read(line)] for line in read_lines(sys.stdin.buffer))
    status = 0
    for heard in _hear_files(options.files, settings, new_game) if options.files else typed:
        if isinstance(heard, Problem):
            print_notice(f"gofish: {heard}")
            line, status = {"text": "", "moves": [], "error": str(heard)}, 2
        else:
            line = _line(heard, names)
        print_json(line) if options.json else print(_plain(line))
    return status


def _hear_files(
    files: list[str], settings: Settings, new_game: Callable[[], Referee]
) -> Iterator[list[Understood] | Problem]:
    from companion.audio.files import read_blocks
    from companion.audio.utterances import cut
    from companion.runtime.recogniser import open_recogniser
    from companion.understanding.interpreter import Interpreter

    engine = open_recogniser(settings)

    def hear(file: str) -> list[Understood] | Problem:
        try:
            return list(play_recording(new_game(), Interpreter(engine), cut(read_blocks(Path(file)))))
        except Problem as problem:
            return problem

    pool = ThreadPoolExecutor(min(2, os.cpu_count() or 1))
    try:
        yield from pool.map(hear, files)
    finally:
        pool.shutdown(cancel_futures=True)


def _line(heard: list[Understood], names: tuple[str, ...]) -> dict[str, Any]:
    acts = _net(act for understood in heard for act in understood.acts)
    line: dict[str, Any] = {
        "text": " ".join(understood.text for understood in heard if understood.text),
        "moves": [_move(act, names) for act in acts if isinstance(act, Record) or act in REPORTED],
    }
    requests = [act.value.replace("-", "_") for act in acts if isinstance(act, Request) and act not in REPORTED]
    return line | ({"requests": requests} if requests else {})


def _net(acts: Iterable[Act]) -> list[Act]:
    """The acts net of self-correction, which may have come after a pause."""
    net: list[Act] = []
    for act in acts:
        if isinstance(act, Amend) and net and (edited := act.edit(net[-1])):
            net[-1] = edited
        else:
            net.append(act.answer if isinstance(act, Amend) and act.answer else act)
    return net


def _move(act: Act, names: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(act, Record):
        return {"move": str(act).replace("-", "_")}
    hidden = {Book: "another", Give: "player", Lucky: "rank"}.get(type(act))
    fields = {key: value for key, value in msgspec.structs.asdict(act).items() if key not in (hidden, "answer")}
    if fields.get("player") is not None:
        fields["player"] = names[fields["player"]]
    return {"move": act.__struct_config__.tag, **fields}


def _plain(line: dict[str, Any]) -> str:
    moves = [" ".join(str(value) for value in move.values() if value is not None) for move in line["moves"]]
    return harmless(f"{line['text']}  ->  {', '.join(moves + line.get('requests', [])) or 'nothing'}")
