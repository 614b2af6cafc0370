"""Every phase on every screen: nothing is cut off, no button moves, and axe finds no fault."""

import re
from contextlib import contextmanager
from dataclasses import replace
from itertools import product

import pytest
from playwright.sync_api import expect

from companion.cards.changes import DeckChange
from companion.runtime.history import DOCUMENTS
from companion.screens.page.server import STATIC, serve
from simulation.table import Table
from tests.screens.pages import faults, served
from tests.screens.scenes import LONG_NAMES, scenes

pytestmark = pytest.mark.xdist_group("scenes")  # The games behind the scenes are then played only once.
CUT_OFF = """() => [...document.querySelectorAll("button, .fit, .tile, .large-card, .card, dialog")].filter((part) => {
  const box = part.getBoundingClientRect();
  const frame = (part.parentElement.closest(".tile, #stage") ?? document.body).getBoundingClientRect();
  const outside = box.left < frame.left - 1 || box.right > frame.right + 1
    || (!part.closest(innerHeight < 600 ? "#setup, #sheet-body" : "#setup")
      && (box.top < frame.top - 1 || box.bottom > frame.bottom + 1));
  const squeezed = part.matches(".broken") || (part.matches(".fit") && parseFloat(getComputedStyle(part).fontSize) < 9);
  return box.width && (outside || squeezed);
}).map((part) => part.outerHTML.slice(0, 150))"""
PLACES = """() => [...document.querySelectorAll("#pad button, #controls button, #players li")]
  .map((part) => JSON.stringify(part.getBoundingClientRect()))"""
SMALLEST = """(parts) => Math.min(...[...document.querySelectorAll(parts)]
  .map((part) => parseFloat(getComputedStyle(part).fontSize) * (part.getScreenCTM?.().a ?? 1)))"""
SPILT = """() => [...document.querySelectorAll("svg text, #sheet-body, #sheet-body button, #setup")].filter((part) => {
  if (!part.ownerSVGElement) return part.scrollWidth > part.clientWidth;
  const [box, card] = [part.getBoundingClientRect(), part.ownerSVGElement.getBoundingClientRect()];
  return box.left < card.left || box.right > card.right || box.top < card.top - 1 || box.bottom > card.bottom + 1;
}).map((part) => part.textContent)"""
TOO_SMALL = """() => [...document.querySelectorAll(".set, #pad button")]
  .filter((part) => part.offsetWidth && !part.closest("[inert]") && Math.min(part.offsetWidth, part.offsetHeight) < 44)
  .map((part) => part.ariaLabel ?? part.textContent)"""
COVERED = """() => [...document.querySelectorAll(".tile:has(.drinks-now) :is(.name, .facts span)")].filter((part) => {
  const [one, other] = [part, part.closest(".tile").querySelector(".drinks-now")].map((e) => e.getBoundingClientRect());
  return Math.min(one.right, other.right) - Math.max(one.left, other.left) > 1
    && Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1;
}).map((part) => part.textContent)"""
PHONES = [(360, 560), (844, 340)]
SIZES = [*PHONES, (390, 720), (960, 540), (1024, 768), (1920, 1080)]
ONE_GAME = ["deal", "turn", "ask", "drink", "who", "count", "paused", "over"]


@contextmanager
def showing(page):
    shown = [scenes(2)["loading"]]

    def show(view):
        shown[0] = view = replace(view, level=(shown[0].level + 0.01) % 1)  # the sign that it has been drawn
        expect(page.locator("#level")).to_have_js_property("value", view.level)

    with serve(lambda: shown[0], lambda pressed: None, 0, None, DOCUMENTS) as url:
        page.goto(url)
        yield show


@pytest.mark.parametrize(
    ("size", "players"),
    [*product(SIZES, [2, 10]), ((390, 720), 5), ((360, 560), 3), ((667, 320), 4), ((960, 540), 6), ((1280, 720), 10)],
    ids=str,
)
def test_nothing_is_cut_off_and_no_button_moves(page, hand, size, players):
    page.set_viewport_size(dict(zip(["width", "height"], size, strict=True)))
    places = set()
    with showing(page) as show:
        for name, view in scenes(players).items():
            show(view)
            assert (name, page.evaluate(CUT_OFF)) == (name, [])
            places |= {tuple(page.evaluate(PLACES))} if name in ONE_GAME else set()
        show(scenes(players)["turn"])
        for button in ("Ask", "Leo", "Moves", "More"):
            hand.tap(button)
            assert (button, page.evaluate(CUT_OFF)) == (button, [])
            page.keyboard.press("Escape")
    assert (len(places), page.evaluate("document.documentElement.scrollHeight")) == (1, size[1])


@pytest.mark.parametrize("size", PHONES, ids=str)
def test_on_a_phone_sets_are_a_tap_away_and_a_drink_hides_no_score(page, hand, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    with showing(page) as show:
        for players, name in product([2, 10], ["turn", "drink", "over", "family-over", "pictures", "pass"]):
            show(scenes(players)[name])
            assert (name, page.evaluate(TOO_SMALL), page.evaluate(COVERED)) == (name, [], [])
        show(view := scenes(2)["family-over"])
        hand.tap(view.players[0].name)
        expect(page.locator("dialog .set")).to_have_count(len(view.players[0].sets))
        expect(page.locator("dialog .set").first).to_be_in_viewport(ratio=1)
        assert page.evaluate(TOO_SMALL) == []
        page.keyboard.press("Escape")
        show(scenes(10)["who"])
        hand.tap("Choose")
        expect(page.locator("#sheet-body .creature")).to_have_count(10)


def test_the_page_keeps_clear_of_a_notch(page):
    page.set_viewport_size({"width": 844, "height": 340})
    insets = {"insets": {"left": 47, "right": 47, "bottom": 21}}
    page.context.new_cdp_session(page).send("Emulation.setSafeAreaInsetsOverride", insets)
    with showing(page) as show:
        show(scenes(2)["ask"])
        for part in ("header", "main", "footer"):
            box = page.locator(part).bounding_box()
            assert (box["x"], box["x"] + box["width"]) == (47, 844 - 47)
        assert page.evaluate(CUT_OFF) == []


def test_a_child_who_cannot_read_is_shown_who_is_meant(page):
    def pictures(part):
        return page.locator(f"{part} use").evaluate_all("(all) => all.map((use) => use.href.baseVal.split('#')[1])")

    table = Table()
    with showing(page) as show:
        table.say("Sam, any sevens?")
        show(table.referee.view)
        assert pictures("#who") == ["fish", "ask", "turtle"]
        assert pictures("#pad") == ["ask", "go-fish", "hand-over", "lucky", "set"]
        table.say("Go fish")
        show(table.referee.view)
        assert (pictures("#picture"), pictures("#notes")) == (["whale"], ["fish", "draw"])
        show(scenes(2)["count"])
        assert pictures("#picture") == ["fish"]
        show(scenes(2)["who"])
        assert pictures("#answers") == ["fish", "whale"]
        show(scenes(2)["ready"])
        assert pictures("#answers") == ["yes", "no"]


def test_brown_is_not_drawn_red(page):
    table = Table(deck=DeckChange("colours"))
    table.say("Leo, any browns?")
    with showing(page) as show:
        show(table.referee.view)
        expect(page.locator(".large-card circle")).to_have_css("fill", "rgb(139, 69, 19)")


def test_fifty_two_long_names_can_be_read_and_reached_on_a_phone(page, hand):
    page.set_viewport_size({"width": 360, "height": 720})
    with showing(page) as show:
        show(scenes(2)["long-ask"])
        expect(page.locator("#picture")).to_have_text(LONG_NAMES[7])
        assert page.evaluate(SMALLEST, "#picture text") >= 16
        assert page.evaluate(SMALLEST, ".set text") >= 9
        assert page.evaluate(SPILT) == []
        show(scenes(2)["long-turn"])
        hand.tap("Ask")
        cards = page.locator("#sheet-body button")
        expect(cards).to_have_text(sorted(LONG_NAMES, key=str.lower))
        assert page.evaluate(SMALLEST, "#sheet-body button") >= 15
        assert page.evaluate(SPILT) == []
        assert min(cards.evaluate_all("(cards) => cards.map((card) => card.offsetHeight)")) >= 44
        assert page.locator("#sheet-body").evaluate("(list) => list.scrollHeight") < 3 * 720
        cards.last.scroll_into_view_if_needed()
        expect(cards.last).to_be_in_viewport(ratio=0.9)
        page.keyboard.press("Escape")
        show(scenes(2)["long-set-up"])
        hand.tap("Your own cards", "Use these cards")
        expect(page.locator("#outcome li")).to_have_text(list(LONG_NAMES))
        expect(page.get_by_role("button", name="Done")).to_be_in_viewport()
        assert page.evaluate(SPILT) == []


def test_axe_finds_no_fault(page, hand):
    with showing(page) as show:
        for name in ("loading", "ready", "set-up", "offered", "turn", "drink", "count", "family-over", "to-beat"):
            show(scenes(10)[name])
            assert (name, faults(page)) == (name, [])
        show(scenes(10)["turn"])
        for buttons in (["Book", "Leo"], ["Leo"], ["Moves"], ["More", "Someone joins"], ["More", "Game night"]):
            hand.tap(*buttons)
            expect(page.get_by_role("dialog")).to_be_visible()
            assert (buttons, faults(page)) == (buttons, [])
            page.keyboard.press("Escape")
        show(scenes(10)["long-turn"])
        hand.tap("Book", "Leo")
        expect(page.locator("#sheet-body button")).to_have_count(52)
        assert faults(page) == []


def test_a_floor_a_drink_and_a_download_are_shown(page, hand):
    with showing(page) as show:
        show(scenes(2)["loading"])
        expect(page.get_by_role("progressbar", name="Fetching Whisper base")).to_have_js_property("value", 40)
        view = scenes(2)["turn"]
        show(replace(view, players=(replace(view.players[0], sets=("2", None), at_least=True), view.players[1])))
        expect(page.locator(".facts").first).to_contain_text("at least 2 pairs")
        show(scenes(2)["drink"])
        expect(page.locator(".drinks-now")).to_have_text(["1 sip"])


def test_it_keeps_still_on_request_and_shows_names_as_text(page, hand):
    name = '<img src=x onerror="x()">Zoë\N{FISH}WWWWWWWW'
    page.set_viewport_size({"width": 360, "height": 740})
    with served(Table([name, "Leo", "Sam", "Nina", "Oliver", "Rosa"])) as url:
        page.goto(url)
        hand.sees(name)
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
