"""A table's own cards: listing them, playing with them, and seeing who asked for what."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from companion.cards.changes import DeckChange
from companion.game.moves import Ask, Book, GoFish
from companion.referee.view import CardView, DeckForm, Option
from companion.screens.page.server import serve
from simulation.sound_card import eventually
from simulation.table import Table
from tests.referee.tapping import press
from tests.screens.pages import faults, running, served

WORDS = ["the", "said", "because", "rabbit (bunny)", "ice cream", "where", "was", "come", "little", "they"]
PASTED = (
    "1. the\t2. said\n3. because\t4. rabbit (bunny)\r\n5. ice cream\n\n6) where\n7. was\n8. come\n9. little\n10. they\n"
)
HOSTILE = '<img src=x onerror="x()">'


@pytest.fixture
def program(page):
    """Decks are saved only by the real program, since simulated tables share one rulebook."""
    with running("--no-mic", "--page", "--port", "0") as (_, url):
        page.goto(url)
        yield


def use(hand, cards, **boxes):
    hand.page.get_by_label("Type or paste the cards").fill(cards)
    for label, text in boxes.items():
        hand.page.get_by_role("dialog").get_by_label(label).fill(text)
    hand.tap("Use these cards")


def found(page):
    return page.get_by_role("list", name="The cards that were found").get_by_role("listitem")


def type_card(hand, name):
    hand.page.get_by_label("Name of the card").fill(name)
    hand.tap("OK")


def rows(table):
    expect(table).to_be_visible()
    return [row.get_by_role("cell").all_inner_texts() for row in table.get_by_role("row").all()[1:]]


def test_a_pasted_word_list_is_saved_played_and_summed_up(program, hand, page):
    def ask(asker, card, answer):
        hand.sees(asker, "It's your turn")
        hand.tap("Ask", card)
        expect(page.locator("#picture")).to_have_text(card.lower())
        hand.tap(answer)
        expect(page.get_by_role("button", name="Go fish")).to_be_disabled()

    hand.name("Maya", "Leo")
    hand.tap("Your own cards")
    hand.touch(page.get_by_text("Two of each"))
    use(hand, PASTED, question="Can you say ...?", save="Week 3")
    expect(found(page)).to_have_text(WORDS)
    expect(page.locator("#outcome")).to_contain_text("2 of each, 20 in all")
    expect(page.locator("#outcome")).to_contain_text("Can you say ...?")
    expect(page.locator("#outcome")).to_contain_text("Saved as Week 3.")
    assert faults(page) == []
    hand.tap("Done", "Our own rules")
    page.get_by_label("Cards dealt to each").fill("7")
    hand.tap("Save", "Deal")

    # Both hold the, said, because and rabbit. Maya has ice cream, where and was, and Leo has come, little and they.
    for name in ("Maya", "Leo"):
        hand.answer(f"{name}, how many pairs?", "0")
    for card in ("The", "Said", "Because"):
        ask("Maya", card, "Hand over")
    ask("Maya", "Ice cream", "Go fish")  # She draws come.
    ask("Leo", "Rabbit", "Hand over")
    ask("Leo", "Come", "Hand over")
    ask("Leo", "Little", "Go fish")  # He draws ice cream.
    ask("Maya", "Ice cream", "Hand over")
    ask("Maya", "Where", "Go fish")  # She draws little.
    ask("Leo", "They", "Go fish")  # He draws where.
    ask("Maya", "Where", "Hand over")
    ask("Maya", "Was", "Go fish")  # She draws they.
    ask("Leo", "Little", "Hand over")
    ask("Leo", "They", "Hand over")  # He draws the last card.
    ask("Leo", "Was", "Hand over")
    hand.sees("Leo", "wins!")
    hand.sees_sets(
        Maya=["the", "said", "because", "ice cream", "where"], Leo=["rabbit", "come", "little", "they", "was"]
    )

    hand.tap("Game night", within="#answers")
    summary = [
        ["Maya", "3", "the, said, because, ice cream\u00a0\u00d72, where\u00a0\u00d72, was"],
        ["Leo", "3", "rabbit, come, little\u00a0\u00d72, they\u00a0\u00d72, was"],
    ]
    assert rows(page.get_by_role("table", name="The latest game")) == summary
    hand.tap("Close", "New game")
    expect(page.get_by_role("radio", name="Week 3")).to_be_checked()
    hand.choose("Playing cards")
    hand.tap("Deal", "Ask", "Sevens", "Go fish", "More", "Stop early", "Stop the game")
    expect(page.get_by_role("button", name="Ask")).to_be_disabled()
    hand.tap("More", "Game night")
    expect(page.get_by_role("table", name="The latest game")).to_contain_text("Maya17")
    expect(folded := page.locator("dialog details table")).to_be_hidden()
    hand.touch(page.locator("dialog summary"))
    assert (rows(folded), faults(page)) == (summary, [])


def test_another_deck_is_replaced_only_after_a_yes(program, hand, page, home):
    def saved():
        return "".join(file.read_text() for file in home.rglob("week-3.*"))

    outcome = page.locator("#outcome")
    hand.tap("Your own cards")
    use(hand, "cow, pig, duck, goat", save="Week 3")
    expect(outcome).to_contain_text("Saved as Week 3.")
    use(hand, "cow, pig, duck, horse")
    expect(outcome).to_contain_text("There is a deck called Week 3 already. Replace it?")
    hand.tap("No")
    expect(outcome).to_contain_text("They are not saved under that name.")
    assert "goat" in saved()
    hand.tap("Use these cards")
    expect(outcome).to_contain_text("Replace it?")
    hand.tap("Close")
    hand.answer("There is a deck called Week 3 already. Replace it?", "Yes")
    expect(page.get_by_role("radio", name="Week 3 cow, pig, duck, horse")).to_be_checked()
    assert "horse" in saved()


def test_an_unlisted_deck_learns_typed_cards_and_is_counted_up(table, hand, page):
    hand.name("Maya", "Leo")
    hand.tap("Your own cards", "Use these cards", "Done", "Deal", "Ask")
    type_card(hand, "Gruffalo")
    expect(page.locator("#picture")).to_have_text("gruffalo")
    expect(page.locator("#pond")).to_be_hidden()
    hand.tap("Hand over", "2 cards", "Book", "Maya")
    expect(page.get_by_role("dialog").get_by_role("button")).to_have_text(["Close", "Another card", "gruffalo"])
    hand.touch(page.get_by_role("dialog").get_by_text("gruffalo"))
    hand.sees_sets(Maya=["gruffalo"])
    hand.tap("Book", "Maya", "Another card")
    assert faults(page) == []
    type_card(hand, "moomin")
    hand.sees_sets(Maya=["gruffalo", "moomin"])
    hand.touch(page.locator(".set").last)
    hand.tap("Wrong card", "Another card")
    type_card(hand, "totoro")
    hand.sees_sets(Maya=["gruffalo", "totoro"])
    hand.tap("Ask", "Another card")
    type_card(hand, "pikachu")
    expect(page.locator("#picture")).to_have_text("pikachu")
    hand.tap("Moves", "Change: Maya asked Leo for pikachu", "Maya", "Another card")
    type_card(hand, "elmo")
    expect(page.locator("#picture")).to_have_text("elmo")
    hand.tap("Go fish", "More", "Count up")
    hand.answer("Maya, how many books?", "2")
    hand.answer("Leo, how many books?", "5")
    hand.answer("That makes seven. Is the game over?", "Yes")
    hand.sees("Leo", "wins!")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("cow, pig\nduck", "A deck has 4 to 52 kinds of card, not 3."),
        ("cow, pig, duck, goat, cow", 'The card "cow" is listed twice.'),
        ("\N{FISH}" * 5000, "That is too much text for a list of cards."),
    ],
    ids=["short", "twice", "huge"],
)
def test_a_refused_list_keeps_the_plan_and_the_text(table, hand, page, text, why):
    hand.name("Maya", "Leo")
    hand.choose("Mini")
    hand.tap("Your own cards")
    use(hand, "red, tree, cup, hat, bus")
    expect(found(page)).to_have_count(5)
    plan = table.referee.view.form.own_deck
    use(hand, text)
    expect(page.locator("#outcome")).to_contain_text(why)
    expect(found(page)).to_have_count(0)
    assert (table.referee.view.form.own_deck, table.referee.view.house, faults(page)) == (plan, ("mini",), [])
    hand.tap("Close", "Your own cards")
    expect(page.get_by_label("Type or paste the cards")).to_have_value(text)
    use(hand, "cow, pig, duck, goat")
    expect(found(page)).to_have_text(["cow", "pig", "duck", "goat"])


def test_a_deck_is_filled_in_for_editing_and_its_size_goes_with_its_list(table, hand, page):
    hand.choose("Animals")
    eventually(lambda: table.referee.view.form.deck == "animals")
    table.say("The question is, do you like")
    expect(page.get_by_role("radio", name="Your cards")).to_be_checked()
    hand.tap("Your own cards")
    expect(page.get_by_label("question")).to_have_value("Do you like ...?")
    expect(size := page.get_by_label("in all")).to_have_value("40")
    hand.touch(page.get_by_text("Two of each"))
    expect(size).to_have_value("20")
    hand.touch(page.get_by_text("Its answers"))
    use(hand, "rice, bread, milk, soup", Yes="Yum")
    expect(found(page)).to_have_count(4)
    cards = "rice\nbread\nmilk\nsoup"
    assert table.referee.view.form.own_deck == DeckForm(cards, 2, True, None, "Do you like ...?", "Yum")
    hand.touch(page.get_by_text("There may be other cards too"))
    use(hand, cards, question="", Yes="")
    expect(page.locator("#outcome")).to_contain_text("8 in all")
    assert table.referee.view.form.own_deck == DeckForm(cards, 2)


def test_last_times_cards_can_be_chosen_again(page, hand):
    table = Table("Maya Leo", deck=DeckChange("cow, pig, duck, goat, cat, dog, hen"))
    with served(table) as url:
        page.goto(url)
        hand.tap("More", "New game", "New game")
        hand.choose("Playing cards")
        expect(page.get_by_role("radio", name="Your cards")).to_have_count(0)
        hand.choose("Last time's cards")
        hand.tap("Deal")
        hand.sees("Maya", "It's your turn")
    assert (table.referee.view.game, table.game.deck.ranks[-1]) == (2, "hen")


@pytest.mark.parametrize(
    ("cards", "drawings"),
    [
        ("playing-cards", 2),
        ("2, 3, 4, 5, 11, 12, 20", 0),
        ("J, Q, K, A, B, C, D", 0),
        ("fish, the, said, was, of, they, because", 0),
    ],
)
def test_only_playing_cards_have_pips_and_a_word_to_read_has_no_picture(page, cards, drawings):
    table = Table("Maya Leo", deck=DeckChange(cards))
    card = table.referee.view.cards[1 if drawings else 0]
    press(table, Ask(1, card.rank))
    with served(table) as url:
        page.goto(url)
        expect(page.locator("#picture text").first).to_have_text(card.written)
        expect(page.locator(".large-card use")).to_have_count(drawings)


def test_markup_that_is_typed_is_refused_as_text(table, hand, page):
    hand.tap("Your own cards")
    use(hand, f"cow, pig, duck, {HOSTILE}")
    expect(page.locator("#outcome")).to_contain_text('A card cannot be called "<img src=x')
    use(hand, "cow, pig, duck, goat", save=HOSTILE)
    expect(page.locator("#outcome")).to_contain_text(f'not saved under that name. A deck cannot be called "{HOSTILE}"')
    assert page.evaluate("document.images.length") == 0


def test_markup_that_reaches_the_page_stays_text(page, hand):
    view = press(Table("Maya Leo", deck=DeckChange(open=True)), Book(0, "zog"), Ask(1, "elmo"), GoFish())
    views = [replace(view, card="zog", cards=(CardView("zog", HOSTILE, HOSTILE, "", True),))]
    practice = '[{"name": "Maya", "turns": 1, "asked": [{"card": "<img src=x>", "times": 1}]}]'
    history = f'{{"tonight": [], "games": [{{"winners": [], "practice": {practice}}}]}}'
    with serve(lambda: views[-1], lambda pressed: None, 0, None, {"history.json": history.encode}) as url:
        page.goto(url)
        expect(page.locator("#picture")).to_have_text(HOSTILE)
        hand.sees_sets(Maya=[HOSTILE])
        for buttons, shown in (["Ask"], HOSTILE), (["More", "Game night"], "<img src=x>"):
            hand.tap(*buttons)
            expect(page.get_by_role("dialog")).to_contain_text(shown)
            hand.tap("Close")
        blank = Table(names=None).referee.view
        decks = (Option("own", HOSTILE, HOSTILE, False, ("family",)),)
        views.append(replace(blank, form=replace(blank.form, deck="own", decks=decks, own_deck=DeckForm(HOSTILE))))
        expect(page.locator("#decks b")).to_have_text(HOSTILE)
        hand.tap("Your own cards", "Use these cards")
        expect(found(page)).to_have_text([HOSTILE])
        assert page.evaluate("document.images.length") == 0
