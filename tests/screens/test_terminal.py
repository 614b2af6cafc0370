"""The terminal scoreboard."""

import io
import re
from dataclasses import replace

import pytest
from prompt_toolkit.input import create_pipe_input
from rich.console import Console

from companion.screens.keyboard import Keyboard
from companion.screens.page.link import qr_code
from companion.screens.scoreboard import big, scoreboard
from simulation.dealer import NAMES
from simulation.table import Table


def drawn(view, columns=80, rows=30, code=""):
    console = Console(file=io.StringIO(), width=columns)
    console.print(scoreboard(view, "any sev", columns, rows, "A hint\nA link", code))
    return console.file.getvalue()


def test_the_scoreboard():
    table = Table(["[red]Zoë", "Leo"], "drinking")
    table.say("Leo, any kings?", "Yes", "Leo, any twos?", "Go fish")
    screen = drawn(replace(table.referee.view, level=0.5))
    assert big("Leo", 80).splitlines()[0].strip() in screen
    assert re.search(r"\[red\]Zoë +1 .*K.* 1", screen) and re.search(r"\u25b6 +Leo +0 +5", screen)
    for part in ("pond: 37", "asked Leo for twos, and went fishing", "\u2588" * 10 + "\u2591" * 10, "> any sev"):
        assert part in screen
    assert "LEO IT'S YOUR TURN" in drawn(table.referee.view, columns=40, rows=12)


def type_on(keyboard, text):
    with create_pipe_input() as keys:
        keys.send_text(text)
        for pressed in keys.read_keys():
            keyboard.press(pressed.key)


def test_the_keyboard_edits_a_line():
    type_on(Keyboard((sent := []).append), "oops\x15go fisk\x7fh\ryez\bs\n\x04")
    assert [sent[0].text, sent[1].text, sent[2]] == ["go fish", "yes", None]


def test_special_keys_type_nothing():
    up, f1, delete, ctrl_right, escape = "\x1b[A", "\x1bOP", "\x1b[3~", "\x1b[1;5C", "\x1b"
    type_on(keyboard := Keyboard(pytest.fail), f"{up}T{f1}o{delete}m{ctrl_right}à\t{escape}s")
    assert keyboard.line == "Tomàs"


def test_ctrl_c_interrupts():
    with pytest.raises(KeyboardInterrupt):
        type_on(Keyboard(pytest.fail), "\x03")


def test_the_whole_qr_code_fits_a_small_terminal_beside_ten_players():
    code = qr_code(f"http://192.168.100.100:58765/{'x' * 16}/")
    screen = drawn(Table(NAMES, "drinking").referee.view, 80, 24, code).splitlines()
    assert len(screen) <= 24
    assert [line[-len(row) :] for line, row in zip(screen, code.splitlines(), strict=False)] == code.splitlines()
