"""Faults on the threads that read the keys and draw the scoreboard, in a real process on a real terminal."""

import os
import subprocess
import sys
import threading
from contextlib import suppress

import pytest

from simulation.sound_card import eventually

pty = pytest.importorskip("pty")
PLAY = ["--players", "Maya,Leo", "--rules", "family", "--no-mic", "--mute", "--no-page"]
SABOTAGE = """
import sys
from companion.cli import live, main
from companion.screens import keyboard, terminal

def sabotaged(real, when):
    return lambda *given: 1 / 0 if when(*given) else real(*given)

live.Typed = keyboard.Typed = sabotaged(live.Typed, lambda line: line == "boom")
terminal.scoreboard = sabotaged(terminal.scoreboard, lambda view, typing, *_: typing == "crack")
sys.exit(main())
"""
COMMAND = [sys.executable, "-c", SABOTAGE, *PLAY]


def test_typing_through_a_pipe_goes_on_after_a_fault():
    with subprocess.Popen(COMMAND, text=True, **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)) as game:
        print("boom", file=game.stdin, flush=True)
        assert game.stderr.readline().startswith("A fault lost some of what was typed")
        out, err = game.communicate("Leo has a book of sevens\n")
    assert (game.returncode, err, out.splitlines()[-1]) == (0, "", "Leo: 1 book")


def test_the_keyboard_and_the_scoreboard_go_on_after_a_fault():
    (ours, theirs), screen = pty.openpty(), bytearray()

    def watch():
        with suppress(OSError):
            while data := os.read(ours, 1 << 16):
                screen.extend(data)

    def latest_frame():
        return b"".join(screen.split(b"\x1b[H")[-2:-1])

    env = os.environ | {"TERM": "xterm", "COLUMNS": "150", "LINES": "30"}
    game = subprocess.Popen(COMMAND, stdin=theirs, stdout=theirs, stderr=theirs, env=env)
    os.close(theirs)
    (watcher := threading.Thread(target=watch)).start()
    try:
        eventually(lambda: b"Maya" in latest_frame())
        for keys, notice in (b"boom\r", b"what was typed"), (b"crack", b"drawing the scoreboard"):
            os.write(ours, keys)
            eventually(lambda notice=notice: notice in latest_frame())
        os.write(ours, b"\x15Leo has a book of sevens\r")
        eventually(lambda: b"Maya" in latest_frame() and b"A fault" not in latest_frame())
        os.write(ours, b"\x04")
        assert game.wait(60) == 0
    finally:
        game.kill()
        watcher.join()
        os.close(ours)
    assert b"Leo: 1 book" in screen and b"Traceback" not in screen
