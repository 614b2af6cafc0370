"""The terminal scoreboard, and the page in real Chromium."""

import asyncio
import io
import re
import shutil
import threading
from contextlib import contextmanager
from dataclasses import replace

import aiohttp
import pytest
from playwright.sync_api import expect, sync_playwright
from rich.console import Console

from companion.screens.big_letters import big
from companion.screens.keyboard import Keyboard
from companion.screens.page.link import qr_code
from companion.screens.page.server import STATIC, serve
from companion.screens.scoreboard import scoreboard
from simulation.table import Table

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def drawn(view, columns=80, rows=30):
    console = Console(file=io.StringIO(), width=columns)
    console.print(scoreboard(view, "any sev", columns, rows))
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


def test_the_keyboard_edits_a_line():
    keyboard = Keyboard((sent := []).append)
    for key in "oops\x15go fisk\x7fh\r\x04":
        keyboard.press(key)
    assert [sent[0].text, sent[1]] == ["go fish", None]


@contextmanager
def served(table, port=0, shared_at=None):
    lock = threading.Lock()

    def view():
        with lock:
            return table.referee.view

    def send(pressed):
        with lock:
            table.referee.press(pressed.command)
            table.wait(1)

    with serve(view, send, port, shared_at) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(viewport={"width": 1180, "height": 820}), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []


def test_touch_sets_up_plays_and_repairs(page):
    table, requested = Table(names=None), []
    page.on("request", lambda request: requested.append(request.url))
    with served(table) as url:
        page.goto(url)
        for number, name in enumerate(["Maya", "Maia"], start=1):
            page.get_by_label(f"Player {number}").fill(name)
        page.get_by_label("Mini").check()
        page.get_by_role("button", name="Deal").click()
        expect(page.get_by_role("status")).to_contain_text("sound alike")
        page.get_by_label("Player 2").fill("Leo")
        page.get_by_role("button", name="Deal").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Maya")

        page.get_by_role("button", name="Leo").click()
        page.get_by_label("One more").click()
        expect(page.get_by_role("dialog")).to_contain_text("1 book")
        page.get_by_role("button", name="It\u2019s Leo\u2019s turn").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Leo")
        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Maya")
        page.get_by_role("button", name="Pause").click()
        page.get_by_role("button", name="Carry on").click()
        expect(page.locator("#pond")).to_have_text("14 in the pond")
        assert (table.sets, table.game.rules.house) == ({"Maya": 0, "Leo": 1}, ("mini",))

        table.say("Ref, let's stop here")
        expect(page.locator("#caption")).to_have_text("wins!")
        expect(page.locator("#confetti i")).not_to_have_count(0)
        assert not re.search("(?i)sip|drink|drunk", page.locator("body").inner_text())
        page.get_by_role("button", name="Same again").click()
        expect(page.locator(".card")).to_have_count(0)
    assert requested and all(each.startswith(url) for each in requested)


def test_it_reconnects_by_itself(page):
    table = Table()
    with served(table) as url:
        page.goto(url)
        expect(page.get_by_role("heading", level=1)).to_have_text("Maya")
    expect(page.get_by_role("alert")).to_contain_text("Looking for the referee")
    table.say("Leo, any twos?", "Go fish")
    with served(table, port=int(url.split(":")[2].strip("/"))):
        expect(page.get_by_role("heading", level=1)).to_have_text("Leo")
        expect(page.get_by_role("alert")).to_have_text("")


def test_it_fits_a_phone_keeps_still_on_request_and_shows_names_as_text(page):
    name = '<img src=x onerror="x()">Zoë\N{FISH}WWWWWWWW'
    table = Table([name, "Leo", "Sam", "Nina", "Oliver", "Rosa"], "drinking")
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(reduced_motion="reduce")
    with served(table) as url:
        page.goto(url)
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
        assert page.evaluate(
            "[document.documentElement.scrollWidth, document.images.length, document.getAnimations().length]"
        ) == [360, 0, 0]


def test_every_colour_of_text_has_contrast():
    def luminance(colour):
        parts = [int(colour[at : at + 2], 16) / 255 for at in (0, 2, 4)]
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    style = (STATIC / "page.css").read_text()
    colours, (tile,) = re.findall(r"--(?:colour|soft|ink): #(\w{6})", style), re.findall(r"--glass: #(\w{6})", style)
    assert len(colours) > 10
    assert min((luminance(colour) + 0.05) / (luminance(tile) + 0.05) for colour in colours) >= 4.5


def converse(talk):
    async def run():
        async with aiohttp.ClientSession() as session:
            return await talk(session)

    # On a thread of its own, since Playwright keeps an event loop running on this one.
    results = []
    (thread := threading.Thread(target=lambda: results.append(asyncio.run(run())))).start()
    thread.join()
    return results[0]


def status(url, **headers):
    async def get(session):
        async with session.get(url, headers=headers) as response:
            return response.status

    return converse(get)


def test_host_and_origin_are_checked():
    with served(Table()) as url:
        assert url.startswith("http://127.0.0.1:")
        assert [status(url), status(url, Host="other.example"), status(f"{url}server.py")] == [200, 403, 404]
        assert status(f"{url}socket", Origin="http://other.example") == 403


def test_a_shared_page_needs_its_secret_link():
    with served(Table(), shared_at="127.0.0.2") as url:
        front_door = url.rsplit("/", 2)[0]
        assert [status(url), status(f"{front_door}/"), status(f"{front_door}/{'x' * 16}/socket")] == [200, 404, 404]
        assert len(qr_code(url).splitlines()) > 12


def test_bad_messages_are_refused_and_change_nothing():
    table = Table()

    async def talk(session):
        async with session.ws_connect(f"{url}socket") as socket:
            await socket.receive_json()
            replies = []
            for text in ("nonsense", '{"command": "quit"}', '{"command": "tally", "count": -1}'):
                await socket.send_str(text)
                replies.append("error" in await socket.receive_json())
            await socket.send_json({"command": "turn", "player": 9})
            await socket.send_str("x" * 5000)
            return replies, (await socket.receive()).data

    with served(table) as url:
        assert converse(talk) == ([True] * 3, aiohttp.WSCloseCode.MESSAGE_TOO_BIG)
    assert not table.game.begun
