"""Ways to serve the page, and a hand to tap it with."""

import math
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from companion.runtime.history import DOCUMENTS
from companion.screens.page.server import serve

DOUBLE_TAP = 0.45  # seconds
expect.set_options(timeout=10_000)


@contextmanager
def served(table, port=0, shared_at=None):
    """A second passes after each press. The test may talk to the table too."""
    lock, wait = threading.RLock(), table.wait

    def view():
        with lock:
            return table.referee.view

    def send(command):
        with lock:
            table.give(command)
            wait(1)

    def say(*lines, **options):
        with lock:
            return type(table).say(table, *lines, **options)

    table.say = say
    with serve(view, send, port, shared_at, DOCUMENTS) as url:
        yield url


@contextmanager
def running(*flags, inside=(), **environment):
    """The real program, with no sound and no desktop. Yields it and its link."""
    command = [*inside, sys.executable, "-m", "companion", "--mute", *flags]
    environment = os.environ | {"DISPLAY": "", "WAYLAND_DISPLAY": ""} | environment
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as process:
        try:
            yield process, next(found[0] for line in process.stderr if (found := re.search("http://.*", line)))
        finally:
            process.kill()


def faults(page):
    """What axe finds wrong with the page as it stands."""
    return [(each["id"], each["nodes"][0]["html"]) for each in Axe().run(page).response["violations"]]


class Hand:
    def __init__(self, page):
        self.page, self._tapped_at = page, {}

    def tap(self, *names, within=None):
        """Buttons, one after another: in the dialog, if it is open."""
        for name in names:
            scope = self.page.locator(within or "dialog[open], body:not(:has(dialog[open]))")
            self.touch(scope.get_by_role("button", name=name, exact=True).last)

    def touch(self, target):
        target.wait_for()
        # A short screen scrolls. The part is measured in the same step, since the next view may redraw it.
        box = target.evaluate(
            "(part) => { part.scrollIntoView({ block: 'nearest' }); return part.getBoundingClientRect().toJSON(); }"
        )
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        # The page overlooks a tap on a label, so the taps before the last can make a double tap too.
        latest = max((at for earlier, at in self._tapped_at.items() if math.dist(spot, earlier) < 50), default=0)
        time.sleep(max(0, latest + DOUBLE_TAP - time.monotonic()))
        target.tap()
        self._tapped_at[spot] = time.monotonic()

    def choose(self, title):
        self.touch(label := self.page.locator("label", has=self.page.locator(f'b:text-is("{title}")')))
        expect(label.locator("input")).to_be_enabled()

    def name(self, *names):
        for number, name in enumerate(names, start=1):
            self.box(number).fill(name)
            self.box(number).press("Enter")

    def box(self, number):
        return self.page.get_by_role("textbox", name=f"Player {number}", exact=True)

    def answer(self, question, label):
        self.sees(question)
        self.tap(label, within="#answers")

    def sees(self, headline, caption=None):
        expect(self.page.get_by_role("heading", level=1)).to_have_text(headline)
        if caption is not None:
            expect(self.page.locator("#caption")).to_have_text(caption)

    def tile(self, name):
        return self.page.locator("#players li", has=self.page.locator(f'.name:text-is("{name}")'))

    def sees_sets(self, **sets):
        for name, ranks in sets.items():
            expect(self.tile(name).locator(".set")).to_have_text(list(ranks))
