"""A page that cannot hear the referee says so, takes no taps, and finds it again."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from companion.referee.view import View
from companion.screens.page.door import Door
from companion.screens.page.server import serve
from simulation.table import Table
from tests.screens.pages import served
from tests.screens.relay import relayed

LOST = "Looking for the referee…"


def test_a_line_that_falls_silent_is_noticed_and_no_tap_is_played_late(page, hand):
    with served(table := Table()) as url, relayed(url) as wifi:
        page.goto(wifi.url)
        hand.sees("Maya")
        page.get_by_role("button", name="Ask").focus()
        wifi.in_range.clear()
        page.evaluate("document.getElementById('pause').click()")
        expect(page.get_by_role("alert")).to_have_text(LOST)
        page.keyboard.press("Enter")
        assert page.get_by_role("dialog").count() == 0
        assert wifi.hung_up.wait(30)
        wifi.in_range.set()
        expect(page.get_by_role("alert")).to_have_text("")
        hand.tap("Ask", "Leo", "Twos")
        hand.sees("Maya", "is asking Leo for twos")
        assert not table.game.paused


def test_a_quiet_game_is_not_taken_for_a_silent_line(page, hand):
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket))
    with served(Table()) as url:
        page.goto(url)
        hand.sees("Maya")
        for _ in range(6):  # more beats than the page would wait for
            sockets[0].wait_for_event("framereceived", lambda frame: "beat" in frame)
        assert (len(sockets), page.get_by_role("alert").inner_text()) == (1, "")


def test_a_name_that_never_arrived_does_not_stay_in_the_form(page, hand):
    with served(Table(names=None)) as url, relayed(url) as wifi:
        page.goto(wifi.url)
        expect(hand.box(1)).to_be_visible()
        wifi.in_range.clear()
        hand.box(1).fill("Maya")
        hand.box(1).press("Enter")
        expect(page.get_by_role("alert")).to_have_text(LOST)
        assert wifi.hung_up.wait(30)
        wifi.in_range.set()
        expect(page.get_by_role("alert")).to_have_text("")
        expect(hand.box(1)).to_have_value("")


def test_no_socket_is_tried_until_the_referee_replies(page, hand):
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket))
    with serve(View, print, 0, local=Door("kept")) as url:
        page.goto(url)
        expect(page.locator("body")).to_have_attribute("data-phase", "setup")
    for _ in range(3):
        page.wait_for_event("requestfailed")
    with serve(View, print, urlsplit(url).port, local=Door("kept")):
        expect(page.get_by_role("alert")).to_have_text("")
        assert len(sockets) == 2


def test_a_fault_in_the_view_is_told_in_a_sentence_and_the_page_does_not_look_live(page, hand, caplog):
    views, notices = [Table().referee.view], {}
    with serve(lambda: views[0], print, 0, complain=notices.__setitem__) as url:
        page.goto(url)
        hand.sees("Maya")
        view = views.pop()
        expect(page.get_by_role("alert")).to_have_text(LOST)
        assert "it cannot show the game (IndexError" in notices["page: the game"]
        views.append(view)
        expect(page.get_by_role("alert")).to_have_text("")
    assert (any(notices.values()), caplog.records) == (False, [])
