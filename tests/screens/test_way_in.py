"""Finding the page: on a desktop, after a restart, and from another computer."""

import os
import subprocess
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from companion.runtime.screen_feed import ScreenFeed
from companion.screens.page.door import Door
from companion.screens.page.server import serve
from simulation.phone import CHROMIUM, QUIET
from simulation.sound_card import eventually
from simulation.table import Table
from tests.screens.pages import Hand, running


def script(path, line):
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)
    return str(path)


def test_with_a_desktop_it_says_where_the_page_is_and_opens_it_on_request(page, tmp_path):
    opened = tmp_path / "opened"
    desktop = {"DISPLAY": ":99", "BROWSER": script(tmp_path / "browser", f'echo "$1" >> {opened}')}
    with (
        running("--no-mic", "--port", "0", **desktop) as (plain, _),
        running("--no-mic", "--page", "--port", "0", **desktop) as (_, url),
    ):
        eventually(lambda: opened.exists() and opened.read_text())
        plain.stdin.close()
        assert plain.wait() == 0
        (ticket,) = opened.read_text().splitlines()
        assert urlsplit(url).path not in ticket  # Any account can read a command line.
        page.goto(ticket)
        assert page.url == url


@pytest.mark.parametrize("shared_at", [None, "127.0.0.2"])
def test_this_computer_offers_to_add_a_screen_only_if_the_page_is_shared(page, hand, shared_at):
    view = Table().referee.view
    with serve(lambda: view, print, 0, shared_at, local=(local := Door())):
        page.goto(local.link)
        hand.tap("More")
        expect(page.get_by_role("button", name="Stop early")).to_be_visible()
        expect(page.get_by_role("button", name="Add a screen")).to_have_count(1 if shared_at else 0)


def test_a_tab_whose_secret_could_not_be_kept_is_told_where_the_new_link_is(page, hand, home):
    home.touch()
    with running("--no-mic", "--page", "--port", "0", "--players", "Maya,Leo") as (_, url):
        page.goto(url)
        hand.sees("Maya")
    with running("--no-mic", "--page", "--port", str(urlsplit(url).port)):
        expect(page.locator("#subtitles")).to_contain_text("the new one in its terminal")


@pytest.mark.parametrize(("display", "flags"), [("", []), (":99", ["--no-page"]), (":99", ["--json"])])
def test_otherwise_there_is_no_page(display, flags):
    command = [sys.executable, "-m", "companion", "--no-mic", "--mute", *flags]
    environment = os.environ | {"DISPLAY": display, "WAYLAND_DISPLAY": ""}
    run = subprocess.run(command, env=environment, input="", capture_output=True, text=True, check=True)
    assert ("playing" in run.stdout, run.stderr) == (True, "")


def test_a_download_is_in_the_view_while_it_lasts():
    feed = ScreenFeed(print, transcripts=False)
    with feed.progress("Whisper", 200) as advance:
        advance(30)
        advance(50)
        assert (feed.view.loading.title, feed.view.loading.percent) == ("Fetching Whisper", 40)
    assert feed.view.loading.percent is None


def test_a_page_that_is_left_open_carries_on_after_a_kill(page, hand):
    flags = ["--no-mic", "--page", "--port"]
    with running(*flags, "0", "--players", "Maya,Leo") as (_, url):
        page.goto(url)
        hand.tap("Book", "Leo", "Kings")
        hand.sees_sets(Leo="K")  # An ask that is begun before the book shows would be overtaken by it.
        hand.tap("Ask", "Twos", "Go fish")
        hand.sees("Leo")
    expect(page.get_by_role("alert")).to_contain_text("Looking for the referee")
    with running(*flags, str(urlsplit(url).port)):
        hand.answer("Carry on Go Fish with Maya and Leo?", "New game")
        hand.sees_sets(Maya="", Leo="K")
        hand.tap("No", "Carry on")
        hand.sees("Leo", "It's your turn")
        expect(page.get_by_role("alert")).to_have_text("")
    with running(*flags, str(urlsplit(url).port)):
        hand.answer("Carry on Go Fish with Maya and Leo?", "New game")
        hand.tap("New game")
        expect(page.get_by_role("button", name="Like last time")).to_contain_text("Maya and Leo")
        expect(page.get_by_role("checkbox", name="Mini")).to_be_visible()
        hand.tap("Back to the game")
        hand.sees("Leo", "It's your turn")


@pytest.fixture
def network():
    """A laptop with a virtual machine's adapter, and a tablet. Gives the start of a command for each."""
    laptop, tablet = (f"gofish-{os.getpid()}-{name}" for name in ("laptop", "tablet"))
    with ExitStack() as stack:
        for name in (laptop, tablet):
            try:
                subprocess.run(["ip", "netns", "add", name], check=True, capture_output=True)
            except (OSError, subprocess.CalledProcessError):
                pytest.skip("Network namespaces need Linux, iproute2 and root")
            stack.callback(subprocess.run, ["ip", "netns", "delete", name], check=True)
        for name, commands in {
            laptop: [
                "link add name vboxnet0 type veth peer name guest",
                "address add 192.168.56.1/24 dev vboxnet0",
                f"link add name wifi type veth peer name wifi netns {tablet}",
                "address add 10.77.0.1/24 dev wifi",
                *(f"link set dev {device} up" for device in ("lo", "vboxnet0", "guest", "wifi")),
                "route add default via 10.77.0.2",
            ],
            tablet: ["address add 10.77.0.2/24 dev wifi", "link set dev wifi up"],
        }.items():
            for command in commands:
                subprocess.run(["ip", "-n", name, *command.split()], check=True)
        yield [["ip", "netns", "exec", name] for name in (laptop, tablet)]


def test_a_shared_page_is_reached_from_another_computer(network, playwright, tmp_path):
    laptop, tablet = network
    chromium = script(tmp_path / "chromium", f'exec {" ".join(tablet)} {CHROMIUM} "$@"')
    with playwright.chromium.launch(executable_path=chromium, args=[*QUIET, "--no-proxy-server"]) as browser:
        hand = Hand(page := browser.new_page(has_touch=True))
        with running("--no-mic", "--share", "--players", "Maya,Leo", inside=laptop) as (_, url):
            assert urlsplit(url).hostname == "10.77.0.1"
            page.goto(url.rstrip("/"))
            hand.tap("Ask", "Twos")
            hand.sees("Maya", "is asking Leo for twos")
            hand.tap("More", "Add a screen")
            expect(page.get_by_role("img", name="QR code")).not_to_have_js_property("naturalWidth", 0)
            hand.tap("Close")
        with running("--no-mic", "--share", inside=laptop):
            expect(page.get_by_role("alert")).to_have_text("Scan the code again")
