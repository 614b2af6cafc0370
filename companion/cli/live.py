"""Wires up live play: microphone, speaker, keyboard and screens."""

import sys
import threading
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

from companion import paths
from companion.audio.devices import Kind
from companion.audio.room import Room
from companion.cli import output, wiring
from companion.errors import Complain, Problem
from companion.options.settings import Settings
from companion.referee.host import Note, Playback
from companion.referee.inputs import Typed
from companion.referee.referee import Referee
from companion.runtime.awake import staying_awake
from companion.runtime.live_loop import Inbox, play_live
from companion.runtime.recogniser import open_recogniser
from companion.runtime.recognition import Recognition
from companion.runtime.screen_feed import ScreenFeed
from companion.screens.keyboard import typing_guard
from companion.screens.page.link import has_desktop, open_unless_visited
from companion.store.text import read_lines
from companion.understanding.interpreter import Interpreter


def play(
    stack: ExitStack, options: Namespace, settings: Settings, feed: ScreenFeed, seat: Callable[[Playback], Referee]
) -> Referee:
    inbox = Inbox()
    page_asked_for = options.page or options.share
    page_offered = has_desktop() and not (options.json or options.no_page)
    link, code = _serve_page(stack, options, feed, inbox) if page_asked_for or page_offered else ("", "")
    interpreter = None if options.no_mic else _open_interpreter(settings, feed)
    wanted: dict[Kind, str | None] = {"input": settings.mic} if interpreter else {}
    wanted |= {} if options.mute else {"output": settings.speaker}
    room = stack.enter_context(Room(wanted, inbox.put, feed.complain))
    playback = None if options.mute else wiring.open_playback(stack, settings, room, feed)
    referee = seat(playback or Playback())
    feed.post(referee.view)

    if sys.stdin.isatty() and sys.stdout.isatty() and not options.json:
        from companion.screens.terminal import terminal

        feed.show = lambda note: None  # The scoreboard draws everything from the view.
        stack.enter_context(terminal(lambda: feed.view, inbox.put, feed.complain, link, code))
    else:
        # With nothing else to listen to, the end of the typing is the end of the game.
        lasts = bool(room.microphone or page_asked_for)
        threading.Thread(target=_forward_typing, args=(inbox, lasts, feed.complain), daemon=True).start()
    stack.enter_context(staying_awake())
    own_words = playback.said_during if playback else lambda start, end: ""
    recognition = None
    if interpreter:
        worker = stack.enter_context(ThreadPoolExecutor(1))
        recognition = Recognition(interpreter, worker, own_words, lambda: inbox.put("recognised"), room.end_early)

    def ear() -> tuple[bool, float | None]:
        return room.talking, round(room.health.level, 2) if room.microphone else None

    with suppress(KeyboardInterrupt):
        play_live(referee, inbox, feed, ear, recognition, output.state_printer(options, referee))
    return referee


def _open_interpreter(settings: Settings, feed: ScreenFeed) -> Interpreter | None:
    try:
        return Interpreter(
            open_recogniser(settings, warn=lambda text: feed.complain(text, text), progress=feed.progress)
        )
    except Problem as problem:
        feed.complain("model", f"{problem} Until then, type the moves.")
        return None


def _serve_page(stack: ExitStack, options: Namespace, feed: ScreenFeed, inbox: Inbox) -> tuple[str, str]:
    """Returns the page's link, and a QR code for it if it is shared."""
    from companion.runtime.history import DOCUMENTS
    from companion.screens.page.door import Door
    from companion.screens.page.link import home_address, qr_code
    from companion.screens.page.server import serve
    from companion.store.page_secret import page_secret

    shared_at, local = home_address() if options.share else None, Door(page_secret(paths.home()))
    page = serve(lambda: feed.view, inbox.put, options.port, shared_at, DOCUMENTS, local, feed.complain)
    link = stack.enter_context(page)
    feed.report(Note("notice", f"The table page is at {link}"))
    if options.page and has_desktop():
        open_unless_visited(local.ticket, local.visited)
    if code := qr_code(link) if options.share else "":
        print(code, file=sys.stderr)
    return link, code


def _forward_typing(inbox: Inbox, lasts: bool, complain: Complain) -> None:
    guard = typing_guard(complain)

    def forward() -> None:
        # Unbuffered: a daemon thread that holds the lock of sys.stdin would abort the interpreter at exit.
        with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stream:
            for line in read_lines(stream):
                inbox.put(Typed(line))
                guard.went_well()

    guard.retry_until_done(forward)
    if not lasts:
        inbox.put(None)
