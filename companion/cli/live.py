"""Wires up live play: microphone, speaker, keyboard and screens."""

import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, suppress

from companion.audio.devices import Kind
from companion.audio.room import Room
from companion.cli import wiring
from companion.cli.awake import staying_awake
from companion.cli.recogniser import open_recogniser
from companion.errors import Problem
from companion.referee.board import Board
from companion.referee.floor import Mouth, Mute, Note
from companion.referee.inbox import Typed
from companion.referee.loops import Inbox, play_live
from companion.referee.referee import Referee
from companion.store.settings import Settings
from companion.store.text import read_lines
from companion.understanding.ear import Ear


def play(
    stack: ExitStack, options: Namespace, settings: Settings, board: Board, seat: Callable[[Mouth], Referee]
) -> Referee:
    inbox = Inbox()
    link = _serve_page(stack, options, board, inbox) if options.page or options.share else ""
    ear = None if options.no_mic else _open_ear(settings, board)
    wanted: dict[Kind, str | None] = {"input": settings.mic} if ear else {}
    wanted |= {} if options.mute else {"output": settings.speaker}
    room = stack.enter_context(Room(wanted, inbox.put, board.complain))
    mouth = None if options.mute else wiring.open_mouth(stack, settings, room, board)
    referee = seat(mouth or Mute())
    board.post(referee.view)

    if sys.stdin.isatty() and sys.stdout.isatty() and not options.json:
        from companion.screens.terminal import terminal

        board.show = lambda note: None  # the scoreboard draws everything from the view
        stack.enter_context(terminal(lambda: board.view, inbox.put, link))
    else:
        # With nothing else to listen to, the end of the typing is the end of the game.
        lasts = bool(room.microphone or link)
        threading.Thread(target=_forward_typing, args=(inbox, lasts), daemon=True).start()
    stack.enter_context(staying_awake())
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        play_live(referee, inbox, board, room, ear, mouth.said_during if mouth else lambda start, end: "")
    return referee


def _open_ear(settings: Settings, board: Board) -> Ear | None:
    try:
        return Ear(open_recogniser(settings, warn=lambda text: board.complain(text, text)))
    except Problem as problem:
        board.complain("model", f"{problem} Until then, type the moves.")
        return None


def _serve_page(stack: ExitStack, options: Namespace, board: Board, inbox: Inbox) -> str:
    from companion.screens.page.link import home_address, qr_code
    from companion.screens.page.server import serve

    url = stack.enter_context(
        serve(lambda: board.view, inbox.put, options.port, home_address() if options.share else None)
    )
    board.report(Note("notice", f"The table page is at {url}"))
    code = qr_code(url) if options.share else ""
    print(code, file=sys.stderr)
    return f"Table page: {url}\n{code}".rstrip()


def _forward_typing(inbox: Inbox, lasts: bool) -> None:
    # Unbuffered: a daemon thread that holds the lock of sys.stdin would abort the interpreter at exit.
    with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stream:
        for line in read_lines(stream):
            inbox.put(Typed(line))
    if not lasts:
        inbox.put(None)
