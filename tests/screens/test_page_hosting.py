"""What a host or a parent asks for, by touch: seats, names, sips, the table's own rules, and deleting a game."""

import json
from contextlib import ExitStack, suppress

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from companion.game.moves import Ask, Book, Stop
from companion.referee.inputs import Button, Seating
from companion.screens.page.messages import pressed
from companion.screens.page.server import serve
from companion.store.games import Archive
from simulation.table import Table
from tests.screens.pages import served

NAME = "Name, and how it\N{RIGHT SINGLE QUOTATION MARK}s said"
EVERYONES_LIMIT = "Everyone\N{RIGHT SINGLE QUOTATION MARK}s limit"
HARD_TO_TAP = """(scope) => [...document.querySelectorAll(`${scope} :is(button, input)`)].filter((part) => {
  if (!part.checkVisibility()) return false;
  const box = part.getBoundingClientRect();
  const frame = document.querySelector(scope).getBoundingClientRect();
  return Math.min(box.width, box.height) < 44 || box.bottom > Math.min(frame.bottom + 1, innerHeight) || box.top < 0
    || box.right > frame.right + 1 || part.matches(".broken");
}).map((part) => part.outerHTML.slice(0, 150))"""


@pytest.fixture
def archive(home):
    return Archive(home / "games", pytest.fail)


@pytest.fixture
def sit(page, archive):
    """Starts a table, and shows it on a small phone."""
    page.set_viewport_size({"width": 360, "height": 560})
    with ExitStack() as stack:

        def sit(names="Maya Leo Sam", preset="family", taps=()):
            table = Table(names, preset, archive=archive)
            stack.callback(table.referee.close)
            for tap in taps:
                table.give(tap)
                table.wait(1)
            page.goto(stack.enter_context(served(table)))
            return table

        yield sit


def box(page, label):
    return page.get_by_role("dialog").get_by_label(label, exact=True)


def save(hand, boxes):
    for label, value in boxes.items():
        box(hand.page, label).fill(str(value))
    hand.tap("Save")


def hears(page, words):
    expect(page.locator("#subtitles")).to_contain_text(words)


def sees_order(page, *names):
    expect(page.locator("#players .name")).to_have_text(list(names))


def test_seats_are_swapped_and_reversed_and_a_turn_is_skipped(sit, hand, page):
    sit("Maya Leo Sam Nina")
    hand.tap("Leo", "Swap seats", "Nina")
    sees_order(page, "Maya", "Nina", "Sam", "Leo")
    hand.tap("Nina", "Swap seats", "Sam")
    sees_order(page, "Maya", "Sam", "Nina", "Leo")
    hand.tap("More", "Reverse the order")
    sees_order(page, "Maya", "Leo", "Nina", "Sam")
    hand.tap("Leo", "Skip their turn")
    hears(page, "Leo will miss a turn.")
    hand.tap("Maya", "Skip their turn")
    hand.sees("Nina")


def test_a_player_is_renamed_and_the_name_is_said_their_way(sit, hand, page):
    table = sit()
    hand.tap("Leo", "Swap seats", "Sam")
    sees_order(page, "Maya", "Sam", "Leo")
    hand.tap("Leo", NAME)
    save(hand, {"Name": "Siobhan", "Said as": "Shivawn"})
    sees_order(page, "Maya", "Sam", "Siobhan")
    hand.tap("Siobhan", "Skip their turn")
    hears(page, "Siobhan will miss a turn.")
    assert "Shivawn will miss a turn." in " ".join(table.said)


def test_a_new_name_stays_text_and_a_taken_one_is_refused(sit, hand, page):
    sit()
    hand.tap("Leo", NAME)
    save(hand, {"Name": "Sam"})
    hears(page, "sound alike")
    hand.tap("Leo", NAME)
    save(hand, {"Name": (name := '<img src=x onerror="x()">')})
    hand.tap(name, NAME)
    expect(box(page, "Name")).to_have_value(name)
    assert page.evaluate("document.images.length") == 0


def test_a_name_is_pronounced_in_the_form(sit, hand, page):
    table = sit(None, taps=[Seating(("Maya", "Siobhan"))])
    hand.tap("How a name is said", "Siobhan")
    save(hand, {"Said as": "Shivawn"})
    hears(page, "Shivawn")
    hand.tap("Deal", "Siobhan", "Skip their turn")
    hears(page, "Siobhan will miss a turn.")
    assert "Shivawn will miss a turn." in " ".join(table.said)


@pytest.mark.parametrize(
    ("more", "fewer", "shown"), [("One sip more", "One sip fewer", 0), ("One more", "One fewer", 1)]
)
def test_quick_taps_each_count_once(sit, hand, page, more, fewer, shown):
    sit(preset="drinking")
    hand.tap("Leo")
    for label, taps, total in [(more, 7, 7), (fewer, 4, 3)]:
        spot = page.get_by_role("button", name=label, exact=True).bounding_box()
        for _ in range(taps):
            page.touchscreen.tap(spot["x"] + 20, spot["y"] + 20)
        expect(page.locator("output").nth(shown)).to_have_text(f"{total} {['sips', 'pairs'][shown]}")


def test_taps_that_outrun_the_referee_are_all_counted(hand, page):
    table, taps = Table(preset="drinking"), []
    view = table.referee.view
    with serve(lambda: view, taps.append, 0) as url:
        page.goto(url)
        hand.tap("Leo", *["One sip more"] * 3, *["One more"] * 2, "Close", "Pause")
        while len(taps) < 7:
            page.wait_for_timeout(20)
    for tap in taps:
        table.give(tap)
    assert (table.sips["Leo"], table.sets["Leo"]) == (3, 2)


def test_a_player_goes_on_water_at_their_limit(sit, hand, page):
    table = sit(preset="drinking")
    hand.tap("Leo", "Set a limit")
    save(hand, {"Limit": 2})
    hand.tap("Leo", "One sip more", "One sip more")
    expect(page.get_by_role("button", name="One sip more")).to_be_disabled()
    expect(hand.tile("Leo")).to_contain_text("on water")
    hand.tap("One sip fewer", "One sip fewer")
    expect(page.locator("output")).to_have_text(["0 sips", "0 pairs"])
    assert [player.limit for player in table.referee.view.players] == [None, 2, None]
    hand.tap("Limit: 2")
    save(hand, {"Limit": ""})
    hand.tap("Leo")
    expect(page.get_by_role("button", name="Set a limit")).to_be_visible()
    expect(page.locator("output")).to_have_text(["0 pairs"])


@pytest.mark.parametrize("in_the_form", [True, False])
def test_the_table_sets_its_own_rules(sit, hand, page, in_the_form):
    table = sit(preset="drinking", taps=[Button.SET_UP] * in_the_form)
    prices = {price.title: price.sips for price in table.referee.view.terms.prices}
    wanted = {"Cards dealt to each": 4, "A miss": 3, "A card": 5, EVERYONES_LIMIT: 12}
    hand.tap(*["More"] * (not in_the_form), "Our own rules")
    save(hand, wanted)
    hand.tap(*["Deal"] * in_the_form, "More", "Our own rules")
    for label, value in (prices | wanted).items():
        expect(box(page, label)).to_have_value(str(value))
    save(hand, {EVERYONES_LIMIT: ""})
    hears(page, "No limit.")


def test_a_number_that_will_not_do_is_refused(sit, hand, page):
    table = sit("Maya Leo Sam Nina Rosa", "drinking", [Button.SET_UP])
    before = table.referee.view.terms
    hand.tap("Our own rules")
    for label, value in [("A miss", -1), ("A miss", 1.5), ("A miss", ""), (EVERYONES_LIMIT, 0)]:
        save(hand, {"A miss": 2} | {label: value})
        expect(page.get_by_role("dialog")).to_be_visible()
    assert table.referee.view.terms == before
    save(hand, {EVERYONES_LIMIT: 9, "Cards dealt to each": 13})
    hears(page, "You can deal from one to ten cards each.")


def test_a_family_game_has_no_word_of_drinking(sit, hand, page):
    sit()
    for buttons in (["Leo"], ["More"], ["More", "Our own rules"], ["More", "New game", "New game", "Our own rules"]):
        hand.tap(*buttons)
        words = page.get_by_role("dialog").inner_text().lower()
        assert [word for word in ("sip", "drink", "limit", "water") if word in words] == []
        page.keyboard.press("Escape")


def test_asks_are_said_again_on_request_and_are_always_shown(sit, hand, page):
    table = sit()
    hand.tap("More", "Say every ask again")
    hears(page, "I'll say each ask again.")
    hand.tap("Ask", "Leo", "Sevens")
    expect(page.locator("#words")).to_contain_text("sevens")
    hand.tap("Moves")
    expect(page.get_by_role("dialog")).to_contain_text("Maya asked Leo for sevens")
    hand.tap("Close", "More", "Stop saying asks again")
    hears(page, "I'll stop repeating the asks.")
    assert "sevens" in " ".join(table.said)


def test_another_game_is_chosen(sit, hand, page):
    sit(preset="drinking", taps=[Ask(1, "7")])
    hand.tap("More", "New game", "New game")
    hand.choose("Fish Pond")
    hand.tap("Deal")
    expect(page.locator("#title")).to_have_text("Fish Pond")
    hand.tap("Leo")
    expect(page.get_by_role("button", name="Skip their turn")).to_be_disabled()


@pytest.mark.parametrize(
    ("then", "phase"),
    [([], "over"), (["Same again"], "playing"), (["Same again", "Pause"], "paused"), (["New game"], "setup")],
    ids=str,
)
def test_the_last_game_is_deleted_after_a_yes(sit, hand, page, archive, then, phase):
    table = sit(taps=[Book(1, "7"), Stop()])
    while table.referee.view.prompt:
        hand.sees(table.referee.view.prompt.text)
        hand.touch(page.locator("#answers button").first)
        page.wait_for_timeout(300)
    hand.tap(*then)
    # A finished game has a Game night button too, which must not be tapped as it goes.
    expect(page.locator("body")).to_have_attribute("data-phase", phase)
    for answer, reply, kept in [("No", "I'll keep it.", True), ("Yes", "Deleted.", False)]:
        hand.tap(*["More"] * (then != ["New game"]), "Game night", "Delete the last game")
        hand.sees("Delete the last game, which Leo won, from the history?")
        expect(page.locator("#headline")).to_be_in_viewport(ratio=0.99)
        assert page.evaluate(HARD_TO_TAP, "#stage") == []
        assert page.evaluate("parseFloat(getComputedStyle(headline).fontSize)") >= 13
        hand.tap(answer, within="#answers")
        hears(page, reply)
        assert any(game.result for game in archive.games()) == kept


def test_every_game_is_deleted_after_a_yes_but_the_one_in_play(sit, hand, page, archive, home):
    for _ in range(2):
        (earlier := Table(archive=archive)).say("Leo, any sevens?")
        earlier.referee.close()
    (home / "games/0-damaged.jsonl").write_text("")
    sit(taps=[Book(1, "7")])
    for answer, reply, left in [("No", "I'll keep it.", 4), ("Yes", "Deleted.", 1)]:
        hand.tap("More", "Game night", "Delete every game")
        hand.answer("Delete every past game from the history?", answer)
        hears(page, reply)
        assert len(list(home.glob("games/*.jsonl"))) == left
    assert [len(game.table.sets) for _, game in archive.newest_first()] == [1]


def test_each_sheet_fits_a_small_phone_and_axe_finds_no_fault(sit, hand, page):
    sit(preset="drinking", taps=[Book(1, "7")])
    for buttons in (["Leo"], ["Leo", NAME], ["Leo", "Set a limit"], ["More"], ["More", "Our own rules"]):
        hand.tap(*buttons)
        faults = [each["id"] for each in Axe().run(page).response["violations"]]
        assert (buttons, page.evaluate(HARD_TO_TAP, "dialog"), faults) == (buttons, [], [])
        page.keyboard.press("Escape")


BAD = [
    *({"command": "seats", "how": how, "player": 0, "other": 9} for how in ("swap", "after", "before", "sideways")),
    *({"command": "seats", "how": "swap", "player": seat, "other": 1} for seat in (-1, 3)),
    *({"command": "skipturn", "player": seat} for seat in (-1, 3)),
    *({"command": name, "player": seat, "word": "Zed"} for name in ("rename", "pronounce") for seat in (-1, 3)),
    *({"command": name, "player": 1, "word": word} for name in ("rename", "pronounce") for word in ("", " ", "?", 7)),
    *({"command": name, "player": 1, "word": "z" * 41} for name in ("rename", "pronounce")),
    {"command": "adjust", "what": "sips", "how": "add", "player": 3, "count": 1},
    *({"command": "adjust", "what": "sips", "how": "add", "player": 1, "count": count} for count in (-1, 100, None)),
    *({"command": "propose", "what": what, "count": -1} for what in ("deal", "limit", "miss")),
    *({"command": "propose", "what": what, "count": n} for what in ("deal", "miss", "price", "x") for n in (99, None)),
    {"command": "propose", "what": "limit", "count": 5, "player": 3},
]


@pytest.mark.parametrize("preset", ["family", "drinking", "fish-pond"])
@pytest.mark.parametrize("in_the_form", [True, False])
def test_bad_messages_change_nothing(preset, in_the_form):
    table = Table(preset=preset)
    if in_the_form:
        table.give(Button.SET_UP)
    before, entries = table.referee.view, len(table.game.log.entries)
    for message in BAD:
        command = Button.TOUCH
        with suppress(ValueError):
            command = pressed(json.dumps(message))
        table.give(command)
        said, view = table.wait(0.5), table.referee.view
        assert (message, view.players, view.terms) == (message, before.players, before.terms)
        assert (message, len(table.game.log.entries), "that way" in said) == (message, entries, False)
