"""Whole games on the real program, from set-up to the winner, without a word."""

import re
from itertools import count

import pytest
from playwright.sync_api import expect

from simulation.dealer import PLURAL, Deal
from tests.screens.pages import running

COUNTS = {"one": "1 card", "two": "2 cards", "three": "3 cards"}


@pytest.fixture(autouse=True)
def referee(page):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    with running("--no-mic", "--page", "--port", "0") as (_, url):
        page.goto(url)
        yield
    assert requested and all(each.startswith(url) for each in requested)


def play_out(hand, deal, first=0):
    """Taps what the table would have said."""
    page, laid, word = hand.page, dict.fromkeys(deal.names, 0), deal.word
    for number, (speaker, words) in enumerate(deal.lines):
        cards = next((name for name in PLURAL.values() if name in words), "")
        if number in deal.checkpoints:
            target = next(name for name in deal.names if name in words)
            hand.sees(speaker, "It's your turn")
            hand.tap("Ask", *[target] * (len(deal.names) > 2), cards.capitalize())
            hand.sees(speaker, f"is asking {target} for {cards}")
            expect(page.locator("#picture .large-card")).to_be_visible()
        elif words == "Go fish!":
            hand.tap("Go fish")
            expect(page.get_by_role("button", name="Go fish")).to_be_disabled()
        elif words.startswith("Yes"):
            hand.tap("Hand over", *[COUNTS[words.split()[-1][:-1]]] * (word == "book"))
            expect(page.get_by_role("button", name="Go fish")).to_be_disabled()
        elif "wish" in words:
            hand.tap("Lucky")
            expect(page.get_by_role("button", name="Lucky")).to_be_disabled()
        else:
            laid[speaker] += 1
            if number >= first and hand.tile(speaker).locator(".set").count() < laid[speaker]:
                hand.tap(word.capitalize(), speaker, cards.capitalize())
                hand.tap(*["It\u2019s another"] * page.get_by_role("dialog").count())
            expect(hand.tile(speaker).locator(".set").nth(laid[speaker] - 1)).to_be_visible()


def count_up(hand, deal):
    headline = hand.page.get_by_role("heading", level=1)
    expect(hand.page.locator("#answers button").first).to_be_visible()
    while "?" in (question := headline.inner_text()):
        name = question.partition(",")[0]
        hand.answer(question, str(deal.sets[name]) if name in deal.names else "Yes")
        expect(headline).not_to_have_text(question)


def test_a_family_game(hand, page):
    deal = next(deal for seed in count() if "wish" in str((deal := Deal(seed, 3, house=["mini"])).words))
    hand.name(*deal.names)
    hand.choose("Mini")
    hand.tap("Deal")
    expect(page.locator("#notes")).to_have_text("Five cards each.")
    play_out(hand, deal)
    count_up(hand, deal)
    hand.sees(deal.winners[0], "wins!")
    for name, sets in deal.sets.items():
        expect(hand.tile(name).locator(".set")).to_have_count(sets)
    assert not re.search("(?i)sip|drink|drunk", page.locator("body").inner_text())

    hand.tap("More", "Game night")
    expect(page.get_by_role("table", name="Tonight").get_by_role("row").nth(1)).to_contain_text(f"{deal.winners[0]}11")
    with page.expect_download() as download:
        hand.touch(page.get_by_role("button", name="spreadsheet"))
    assert f"family,mini,{deal.winners[0]},won" in download.value.path().read_text(encoding="utf-8-sig")
    hand.tap("Close", "Same again")
    hand.sees("Maya", "It's your turn")
    expect(page.locator(".set")).to_have_count(0)


def test_a_drinking_game(hand, page):
    deal = Deal(3, 3, "drinking", house=["mini"])
    hand.name(*deal.names)
    hand.touch(page.get_by_text("For grown-ups"))
    hand.choose("Drinking Go Fish")
    hand.choose("Mini")
    hand.touch(page.get_by_role("switch", name=deal.names[2]))
    hand.tap("Deal")
    opening = [speaker for speaker, _ in deal.lines[: min(deal.checkpoints)]]
    for name in deal.names:
        hand.answer(f"{name}, how many pairs?", str(opening.count(name)))
    play_out(hand, deal, first=len(opening))
    count_up(hand, deal)
    hand.sees(" and ".join(deal.winners))
    for name in ("Maya", "Leo"):
        expect(hand.tile(name)).to_contain_text(f"{deal.sets[name]} pairs {deal.final_sips[name]} sips")
    expect(hand.tile("Sam").locator(".facts")).to_have_text(f"{deal.sets['Sam']} pairs on water")


def test_fish_pond(hand, page):
    hand.name("Jo", "Marcus", "Priya")
    hand.touch(page.get_by_text("For grown-ups"))
    hand.choose("Fish Pond")
    hand.tap("Deal")
    hand.sees("Jo", "Flip a card")
    hand.tap("Flip", "Nines")
    hand.sees("Who was highest?", "Nine to beat")
    hand.tap("Fell short", "Jo")
    expect(hand.tile("Jo").locator(".drinks-now")).to_have_text("1 drink")
    hand.answer("Who was highest?", "Marcus")
    hand.answer("Who was last?", "Priya")
    expect(hand.tile("Priya").locator(".drinks-now")).to_have_text("2 drinks")
    hand.answer("Any king?", "Yes")
    hand.sees("Marcus", "Flip a card")
    expect(page.locator("#notes")).to_have_text("A king! Pass your hands to the right.")
    hand.tap("Flip", "Aces")
    hand.answer("Who was highest?", "Nobody")
    hand.answer("Who was last?", "Nobody")
    hand.answer("Any king?", "No")
    hand.sees("Marcus", "Flip a card")
    hand.tap("Out", "Marcus")
    for left, name in {"four drinks": "Jo", "three drinks": "Jo", "two drinks": "Priya", "one drink": "Jo"}.items():
        hand.answer(f"Marcus, give out {left}.", name)
    hand.sees("Marcus", "wins!")
    expect(page.locator(".facts")).to_have_text(["4 drinks", "0 drinks", "3 drinks"])
