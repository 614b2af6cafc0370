"""The game may move on between a finger's coming down and its lifting."""

from contextlib import contextmanager
from dataclasses import replace

from playwright.sync_api import expect

from companion.referee.view import ChoiceView, Prompt
from companion.screens.page.server import serve
from simulation.table import Table

VIEW = Table().referee.view
LEOS_TURN = replace(VIEW, headline="Leo", turn=1)


@contextmanager
def holding(page, name, before, after):
    """Yields the button once `after` has been drawn. The page's clock stands still, however slow the machine."""
    views = [before]
    page.clock.install(time=0)
    page.clock.pause_at(60)
    with serve(lambda: views[-1], lambda pressed: None, 0) as url:
        page.goto(url)
        button = page.get_by_role("button", name=name, exact=True).element_handle()
        button.hover()
        page.mouse.down()
        views.append(replace(after, level=0.5))
        expect(page.locator("#level")).to_have_js_property("value", 0.5)
        yield button


def test_a_button_stays_under_the_finger_and_its_part_catches_up(page, hand):
    with holding(page, "Leo", VIEW, LEOS_TURN) as button:
        hand.sees("Leo")
        assert button.evaluate("(button) => button.isConnected")
        page.mouse.up()
        expect(page.get_by_role("dialog", name="Leo")).to_be_visible()
        page.clock.run_for(1)
        expect(hand.tile("Leo")).to_have_attribute("aria-current", "true")


def test_an_elbow_does_not_hold_the_scores_back(page, hand):
    with holding(page, "Leo", VIEW, LEOS_TURN):
        page.clock.run_for(3100)
        expect(hand.tile("Leo")).to_have_attribute("aria-current", "true")


def test_a_button_that_is_no_longer_offered_goes_at_once(page):
    with holding(page, "Yes", replace(VIEW, prompt=Prompt("Finished?", (ChoiceView("Yes"),), "over")), VIEW) as button:
        assert not button.evaluate("(button) => button.isConnected")


def test_a_book_that_shows_late_does_not_close_the_ask_that_follows_it(page, hand):
    views = [(table := Table()).referee.view]
    with serve(lambda: views[-1], lambda pressed: None, 0) as url:
        page.goto(url)
        hand.tap("Ask")
        table.say("Leo has a book of kings.")
        views.append(table.referee.view)
        hand.sees_sets(Leo="K")
        expect(page.get_by_role("dialog")).to_be_visible()
