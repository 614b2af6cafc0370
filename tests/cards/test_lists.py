"""A list gives the same deck however it was written."""

import pytest

from companion.cards.changes import DeckChange
from companion.cards.lists import cards_in
from companion.errors import Problem
from companion.game.deck import Kind, playing_cards
from simulation.table import RULEBOOK

CARDS = ["cat", "ice cream", "don't", "T-rex", "caf\u00e9"]


@pytest.mark.parametrize(
    "text",
    [
        "cat,ice cream,don't,T-rex,caf\u00e9",
        "cat, ice cream, don't, T-rex and caf\u00e9.",
        "Week 3: cat; ice cream; don\u2019t; T-rex; cafe\u0301",
        "\ufeffcat\r\nice\u00a0cream\r\n\r\ndon't\u200b\r\nT-rex\r\ncaf\u00e9\r\n",
        "cat\rice cream\rdon't\rT-rex\rcaf\u00e9",
        "cat\tice cream\tdon't\nT-rex\tcaf\u00e9\t",
        "Spelling words:\n1. cat\n2. ice cream\n3) don't\n4. T-rex\n5.\tcaf\u00e9",
        "At the shop\n1. cat\n2. ice cream\n3. don't\n4. T-rex\n5. caf\u00e9",
        "1. cat 2. ice cream 3. don't 4. T-rex 5. caf\u00e9",
        "a) cat\nb) ice cream\nc) don't\nd) T-rex\ne) caf\u00e9",
        "\u2022\tcat\n\uf0b7\tice cream\n- don't\n* T-rex\n\u25e6 caf\u00e9",
        "No\tWord\n1\tcat\n2\tice cream\n3\tdon't\n4\tT-rex\n5\tcaf\u00e9",
        '"cat","ice cream","don\'t","T-rex","caf\u00e9"',
        "| cat | ice cream | don't | T-rex | caf\u00e9 |",
        "cat / ice cream\ndon't - T-rex\ncaf\u00e9",
        "cat \U0001f431, ice cream, don't, T-rex, \u2615\ufe0f caf\u00e9",
        "cat   ice cream   don't   T-rex   caf\u00e9",
    ],
)
def test_any_separator(text):
    assert [kind.name for kind in cards_in(text)] == CARDS


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("the and was said you", ["the", "and", "was", "said", "you"]),
        ("the, and, was, a, I", ["the", "and", "was", "a", "I"]),
        ("no\nyes\ngo\ncard", ["no", "yes", "go", "card"]),
        ("card\npen\nbag\ndesk", ["card", "pen", "bag", "desk"]),
        ("Week 3 words\n1 cat\n2 dog\n3 pig", ["cat", "dog", "pig"]),
        ("cat: gato\ndog: perro\npig: cerdo", ["cat", "dog", "pig"]),
        ("a b c\nd e f\ng h j\nk", list("abcdefghjk")),
        ("1\n2\n3\n4\n5", ["1", "2", "3", "4", "5"]),
        ("pie,soup,rice,fish and chips", ["pie", "soup", "rice", "fish and chips"]),
        ("swim\nride a bike\nstand on one leg\nMr. Bun", ["swim", "ride a bike", "stand on one leg", "Mr. Bun"]),
    ],
)
def test_what_could_pass_for_a_separator(text, cards):
    assert [kind.name for kind in cards_in(text)] == cards


def test_other_names_go_in_brackets():
    assert cards_in("rabbit (bunny, hare), cow") == [Kind("rabbit", ("bunny", "hare")), Kind("cow")]


@pytest.mark.parametrize(("cards", "playing"), [("2,3,4,5,6", False), ("a,j,k,b", False), ("a,2,3,k", True)])
def test_playing_cards_are_told_from_numbers_and_letters(cards, playing):
    assert RULEBOOK.decks.changed(playing_cards(), DeckChange(cards)).of_playing_cards == playing


def test_a_sheet_with_every_card_twice_has_two_of_each():
    deck = RULEBOOK.decks.changed(playing_cards(), DeckChange("cat\tcat\ndog\tdog\npig\tpig\ncow\tcow"))
    assert (deck.ranks, deck.each) == (("cat", "dog", "pig", "cow"), 2)


@pytest.mark.parametrize("name", ["<b>", "=SUM(A1)", "{0}", "[[slnc 9000]]x y]z", "a" * 31, "\U0001f404", "(cow)"])
def test_a_name_that_cannot_be_said_is_refused(name):
    with pytest.raises(Problem, match="cannot be called"):
        cards_in(f"cat\n{name}\ndog\npig")
