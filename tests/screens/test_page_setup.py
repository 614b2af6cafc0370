"""Set-up is one form, shared by every screen and the voice."""

import pytest
from playwright.sync_api import expect

from companion.referee.inputs import Seating
from companion.screens.page.server import serve
from simulation.dealer import NAMES
from simulation.sound_card import eventually
from simulation.table import Table
from tests.screens.pages import Hand, served


def test_what_is_typed_tapped_and_spoken_lands_in_one_plan(table, hand, page, new_page):
    other = Hand(new_page())
    other.page.goto(page.url)
    hand.name("Maya")
    expect(other.box(1)).to_have_value("Maya")
    hand.box(2).press_sequentially("Oli")
    table.say("Let's play with pairs", "Add Grandma")
    expect(page.get_by_role("checkbox", name="Pairs")).to_be_checked()
    expect(hand.box(3)).to_have_value("Grandma")
    page.keyboard.type("ver")
    page.keyboard.press("Enter")
    expect(hand.box(3)).to_be_focused()
    expect(other.box(2)).to_have_value("Oliver")
    other.choose("Animals")
    expect(page.get_by_role("radio", name="Animals")).to_be_checked()
    assert table.referee.view.phase == "setup"
    table.say("We're ready")
    other.sees("Maya, how many pairs?")
    game = table.game
    assert (game.names, game.rules.house, game.rules.ranks[0]) == (("Maya", "Oliver", "Grandma"), ("pairs",), "cow")


def test_the_problem_that_is_shown_is_the_current_one(table, hand, page):
    hand.name("Maya", "Maia")
    hand.tap("Deal")
    page.reload()
    expect(page.get_by_role("status")).to_have_text("Maya and Maia sound alike to me. Give one of them a nickname.")
    expect(hand.box(2)).to_have_value("Maia")
    hand.box(2).fill("Leo")
    hand.tap("Deal")
    hand.sees("Maya", "It's your turn")
    hand.tap("More", "New game", "New game")
    hand.name("Maya", "Maia")
    expect(page.get_by_role("status")).to_contain_text("sound alike")
    hand.tap("Back to the game", "More", "New game", "New game")
    expect(hand.box(2)).to_have_value("Leo")
    expect(page.get_by_role("status")).to_have_text("")
    hand.name("Nina", "")
    hand.touch(page.get_by_role("button", name="Like last time"))
    expect(hand.box(2)).to_have_value("Leo")


def test_two_decks_come_and_go_with_the_seventh_player(page, hand):
    table = Table(NAMES[:7], "drinking")
    with served(table) as url:
        page.goto(url)
        hand.tap("More", "New game", "New game")
        expect(page.get_by_role("checkbox", name="Two decks")).to_be_checked()
        hand.name(*NAMES[:5], "", "")
        expect(page.get_by_role("checkbox", name="Two decks")).not_to_be_checked()
        hand.tap("Deal")
        hand.sees("Maya, how many pairs?")
    assert (len(table.game.names), table.game.rules.decks) == (5, 1)


def test_a_game_is_set_up_and_played_from_the_keyboard(table, hand, page):
    def press(name):
        target = page.get_by_role("button", name=name, exact=True).last
        expect(target).to_be_enabled()
        for _ in range(60):
            if target.evaluate("target => target === document.activeElement"):
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        return pytest.fail(f"{name} cannot be reached")

    expect(hand.box(1)).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.type("Maya\nLeo\n")
    for name in ("Deal", "Ask", "Sevens", "Go fish", "Book", "Leo", "Kings"):
        press(name)
    press("Leo\u2019s book of kings")
    press("It\u2019s Maya\u2019s")
    hand.sees_sets(Maya="K", Leo="")
    press("More")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="More")).to_be_focused()


def test_not_drinking_outlasts_the_mending_of_a_name(table, hand, page):
    table.say("The drinking game")
    hand.name("Maya", "Lei")
    hand.touch(page.get_by_role("switch", name="Lei"))
    hand.box(2).fill("Leo")
    hand.tap("Deal")
    expect(hand.tile("Leo")).to_contain_text("on water")


def test_the_switch_stays_with_the_person_and_not_with_the_box(table, hand, page):
    table.say("The drinking game")
    hand.name("Sarah", "Leo")
    hand.touch(page.get_by_role("switch", name="Sarah"))
    hand.name("Tom", "Sara")
    expect(sara := page.get_by_role("switch", name="Not drinking: Sara", exact=True)).to_be_checked()
    expect(page.get_by_role("switch", name="Tom")).not_to_be_checked()
    hand.touch(sara)
    hand.tap("Deal")
    hand.sees("Tom, how many pairs?")
    assert not table.game.dry


@pytest.mark.parametrize("size", [(360, 560), (844, 340)], ids=str)
def test_the_switches_come_into_view_when_a_drinking_game_is_chosen(table, hand, page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    hand.name("Maya", "Leo", "Sam", "Nina", "Oliver")
    hand.touch(page.get_by_text("For grown-ups"))
    hand.choose("Drinking Go Fish")
    for name in ("Maya", "Oliver"):
        expect(page.get_by_role("switch", name=name)).to_be_in_viewport(ratio=1)


def test_a_view_that_comes_late_does_not_empty_a_box(hand, page):
    table, sent = Table(names=None), []
    views = [table.referee.view]
    with serve(lambda: views[-1], sent.append, 0) as url:
        page.goto(url)
        hand.name("Jo", "Marcus")
        eventually(lambda: sum(isinstance(command, Seating) for command in sent) == 2)
        table.give(Seating(("Jo",)))
        views.append(table.referee.view)
        expect(hand.tile("Jo")).to_be_attached()
        expect(hand.box(2)).to_have_value("Marcus")
