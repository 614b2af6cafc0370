"""Putting things right by touch."""

import pytest
from playwright.sync_api import expect

from companion.store.games import Archive
from simulation.dealer import PLURAL
from simulation.table import Table
from tests.screens.pages import served

BOOKS = [("Maya", "7"), ("Leo", "2"), ("Sam", "3"), ("Maya", "4"), ("Leo", "5"), ("Sam", "6")]


def calls(books):
    return [f"{name} has a book of {PLURAL[rank]}" for name, rank in books]


@pytest.fixture
def archive(home):
    return Archive(home / "games", pytest.fail)


@pytest.fixture
def table(page, archive):
    table = Table(house=["mini"], archive=archive)
    with served(table) as url:
        page.goto(url)
        yield table
    table.referee.close()


@pytest.fixture
def tied(table, hand, page):
    table.say(*calls(BOOKS))
    table.count_up(dict.fromkeys(table.sets, 2))
    hand.sees("Sam", "wins!")
    expect(page.locator("#notes")).to_have_text("It was level, but Sam made the last book.")
    return table


def winners(archive):
    result = next(archive.games()).result
    return result and result.winners


@pytest.mark.parametrize("name", ["Maya", "Sam"])
def test_one_fewer_reopens_a_tied_game(tied, hand, archive, name):
    hand.tap(name, "One fewer")
    expect(hand.page.get_by_role("dialog")).to_contain_text("1 book")
    assert (tied.referee.view.phase, winners(archive)) == ("playing", None)
    hand.tap("Close", "Undo")
    hand.sees("Sam", "wins!")


def test_a_set_is_moved_at_a_tied_end(tied, hand, archive):
    hand.tap("Maya", "Maya\u2019s book of sevens", "It\u2019s Leo\u2019s")
    hand.sees("Leo", "wins!")
    hand.sees_sets(Maya="4", Leo="725", Sam="36")
    assert winners(archive) == ("Leo",)
    hand.tap("Undo")
    hand.sees("Sam", "wins!")
    hand.tap("Redo")
    hand.sees("Leo", "wins!")


def test_two_sets_change_places_and_the_last_still_breaks_the_tie(tied, hand):
    hand.tap("Sam", "Sam\u2019s book of sixes", "It\u2019s Maya\u2019s")
    hand.sees_sets(Maya="746")
    hand.tap("Maya", "Maya\u2019s book of sevens", "It\u2019s Sam\u2019s")
    hand.sees_sets(Maya="46", Leo="25", Sam="73")
    hand.sees("Maya", "wins!")


def test_a_set_is_taken_away_at_a_tied_end_then_added_and_named(tied, hand, archive):
    hand.tap("Leo", "Leo\u2019s book of twos", "Take it away")
    hand.sees_sets(Leo="5")
    assert (tied.referee.view.phase, winners(archive)) == ("playing", None)
    hand.tap("Maya", "One more")
    hand.tap("Maya\u2019s unnamed book", "Name it", "Twos")
    hand.sees_sets(Maya="742", Leo="5", Sam="36")
    hand.sees("Maya", "wins!")


def test_the_last_move_is_changed_at_a_tied_end(tied, hand, archive):
    hand.tap("Moves", "Change: Sam laid a book of sixes", "Leo", "Sixes")
    hand.sees("Leo", "wins!")
    hand.tap("Moves", "Remove: Leo laid a book of sixes")
    hand.sees_sets(Maya="74", Leo="25", Sam="3")
    assert winners(archive) is None


@pytest.mark.parametrize("order", [1, -1])
def test_with_one_book_to_go_the_order_of_more_and_fewer_does_not_matter(table, hand, order):
    table.say(*calls(BOOKS[:5]))
    hand.sees_sets(Leo="25")
    for name, step, shown in [("Leo", "One more", "3 books"), ("Maya", "One fewer", "1 book")][::order]:
        hand.tap(name, step)
        expect(hand.page.get_by_role("dialog")).to_contain_text(shown)
        hand.tap("Close")
    hand.sees_sets(Maya="7", Leo="245", Sam="3")
    assert table.referee.view.phase == "playing"


def test_an_ask_and_an_answer_are_changed(table, hand):
    table.say("Leo, any twos?", "Go fish")
    hand.sees("Leo")
    hand.tap("Moves", "Change: Go fish", "2 cards")
    hand.sees("Maya", "It's your turn")
    hand.tap("Moves", "Change: Maya asked Leo for twos", "Sam", "Maya", "Fives")
    hand.sees("Sam", "It's your turn")
    assert table.referee.view.last_move == "Maya gave Sam two fives"


def test_a_move_that_is_heard_while_it_is_being_tapped_counts_once(page, hand):
    table = Table(house=["pairs"])
    with served(table) as url:
        page.goto(url)
        hand.tap("Ask", "Leo")
        table.say("Leo, any twos?", "Go fish", "Maya has a pair of nines")
        expect(page.get_by_role("dialog")).to_have_count(0)
        hand.sees_sets(Maya="9")
        hand.tap("Pair", "Maya", "Nines", "No", "Pair", "Maya", "Nines", "It\u2019s another")
        hand.sees_sets(Maya="99")


def test_joining_leaving_counting_and_stopping(page, hand):
    table = Table("Maya Leo Sam", "drinking", ["books"])
    with served(table) as url:
        page.goto(url)
        hand.tap("More", "Someone joins")
        page.get_by_role("textbox").fill("Nina")
        hand.tap("Join")
        expect(page.get_by_role("status")).to_contain_text("Welcome, Nina. Take five cards from the pond.")
        hand.tap("Nina", "Not drinking")
        expect(hand.tile("Nina")).to_contain_text("on water")
        hand.tap("Nina", "Drinking again")
        expect(hand.tile("Nina")).to_contain_text("0 sips")
        hand.tap("Sam", "Leaving", "Sam is leaving")
        expect(hand.tile("Sam")).to_contain_text("has left")
        hand.tap("Leo", "It\u2019s Leo\u2019s turn")
        hand.sees("Leo")
        hand.tap("More", "Count up")
        hand.answer("Maya, how many books?", "1")
        hand.answer("Leo, how many books?", "Other")
        hand.tap("8")
        hand.answer("Nina, how many books?", "0")
        expect(hand.tile("Leo")).to_contain_text("8 books")
        hand.tap("More", "Stop early", "No", "More", "New game", "No")
        assert table.referee.view.phase == "playing"
        hand.tap("More", "Stop early", "Stop the game")
        hand.sees("Leo", "wins!")


def test_a_double_tap_acts_once(tied, hand, page):
    def double_tap(name):
        page.wait_for_timeout(450)
        box = page.get_by_role("button", name=name).bounding_box()
        page.evaluate(TWICE, [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    double_tap("Pause")
    hand.sees("Paused")
    double_tap("Carry on")
    hand.sees("Sam", "wins!")
    double_tap("New game")
    expect(hand.box(3)).to_have_value("Sam")
    double_tap("Deal")
    hand.sees("Maya", "It's your turn")
    assert (tied.referee.view.game, page.get_by_role("dialog").count()) == (2, 0)


# The second tap comes as soon as the first has changed the page, and says that it came 0.2 s later.
TWICE = """async ([clientX, clientY]) => {
  const taps = [0, 200].map((delay) => {
    const tap = new MouseEvent("click", { clientX, clientY, detail: 1, bubbles: true, cancelable: true });
    return Object.defineProperty(tap, "timeStamp", { value: performance.now() + delay });
  });
  const phase = { attributeFilter: ["data-phase"] };
  const changed = new Promise((done) => new MutationObserver(done).observe(document.body, phase));
  document.elementFromPoint(clientX, clientY).dispatchEvent(taps[0]);
  await changed;
  document.elementFromPoint(clientX, clientY).dispatchEvent(taps[1]);
  await new Promise((done) => setTimeout(done, 300));
}"""


def test_a_guess_is_shown_as_one_and_is_confirmed_by_a_tap(hand, page):
    table = Table(house=["pairs"])
    table.say("Leo has a pair of twos.", "Maya: Sam, any kings?", "Maya: Leo, any nines?", "Leo: Go fish.")
    with served(table) as url:
        page.goto(url)
        expect(hand.tile("Maya").locator(".facts")).to_have_text("probably 1 pair")
        hand.tap("Maya\u2019s pair of kings, a guess", "That\u2019s right")
        expect(hand.tile("Maya").locator(".facts")).to_have_text("1 pair")


def test_four_quick_taps_give_out_four_drinks(hand, page):
    table = Table(preset="fish-pond")
    table.say("Maya is out.")
    with served(table) as url:
        page.goto(url)
        hand.sees("Maya, give out four drinks.")
        page.locator("#answers").get_by_role("button", name="Leo").click(click_count=4)
        expect(hand.tile("Leo").locator(".facts")).to_have_text("4 drinks")
