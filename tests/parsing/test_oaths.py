"""Whatever becomes a name is read aloud to children."""

from dataclasses import replace

import pytest

from companion.cards.changes import ChooseDeck, DeckChange
from companion.game.moves import Ask
from companion.parsing.commands import Names
from companion.parsing.context import Context
from companion.parsing.parser import parse
from simulation.table import Table, bare

SET_UP = Table(names=None).referee.context
SWEARING = [
    "Shit", "Shiiit", "Fuck", "Fucking", "Motherfucker", "Mother Fucker", "Bollocks", "Wanker", "Cunt", "Twats",
    "Arsehole", "Dickhead", "Dick Head", "Shit-Face", "Bell-End", "Bastard", "Bitches", "Crap", "Yikes",
]  # fmt: skip
STARRED = ["F***", "Sh*t", "F***ing"]


def names(line, context=SET_UP):
    return [name for act in parse(line, context).acts if isinstance(act, Names) for name in act.names]


@pytest.mark.parametrize("oath", SWEARING + STARRED)
def test_an_oath_is_left_out_of_a_list(oath):
    forms = "Maya and Leo. {}.", "{}! Maya and Leo.", "Maya, {} and Leo.", "Maya and Leo, {}.", "Maya and Leo. {} too."
    lines = [form.format(oath) for form in forms]
    lines += [] if oath in STARRED else map(bare, lines[:4])
    assert [line for line in lines if names(line) != ["Maya", "Leo"]] == []


@pytest.mark.parametrize("oath", SWEARING)
def test_an_oath_is_no_new_name_second_name_or_joiner(oath):
    at_set_up = [
        "I'm {}.", "My name is {}.", "Add {}.", "And Uncle {}.", "Change Leo to {}.", "No, it's {}, not Leo.",
        "We call Leo {}.", "Leo is also {}.", "Maya, Leo {} and Sam.", "{} is playing instead of Leo.",
    ]  # fmt: skip
    in_play = ["{} is joining.", "Deal {} in.", "Ref, add {}.", "Ref, we call Leo {}."]
    (seating := Table(names=None)).say("Maya and Leo.", pause=1)
    for context, forms in (seating.referee.context, at_set_up), (Table().referee.context, in_play):
        for form in forms:
            assert "Priya" in repr(parse(form.format("Priya"), context).acts)
            assert oath[:3] not in repr(parse(form.format(oath), context).acts), form


def test_an_oath_does_not_answer_what_is_your_name(both_ways):
    table = Table(names=None)
    table.say("Finn, Nana and me.", "Shit.", "Tiger.", "Yes.")
    assert table.game.names == ("Finn", "Nana", "Tiger")


@pytest.mark.parametrize(
    "listed",
    [
        "cows, pigs, shit, sheep and ducks.",
        "cows, fucking pigs, sheep and ducks.",
        "cows, pigs, sheep and ducks. Oh, crap.",
        "cows, pigs, sheep and ducks. Crikey.",
        "cows pigs bollocks sheep and ducks",
    ],
)
def test_an_oath_is_no_picture(listed):
    assert parse(f"The cards are {listed}", SET_UP).acts == (
        ChooseDeck(DeckChange(("cows", "pigs", "sheep", "ducks"))),
    )


@pytest.mark.parametrize(
    "cry",
    ["Crikey.", "Fantastic!", "Sugar.", "Jesus.", "Oh, Christ!", "Holy shit.", "Fuck me.", "Goodness. Wonderful."],
)
def test_a_cry_after_a_closed_list_is_no_player(cry):
    assert parse(f"Maya and Leo. {cry}", SET_UP).acts == (Names(("Maya", "Leo"), closed=True),)


@pytest.mark.parametrize(
    ("line", "third"),
    [
        ("Maya and Leo. Tiger too.", "Tiger"),
        ("Maya and Leo. And Tiger.", "Tiger"),
        ("Maya. Leo. Tiger.", "Tiger"),
        ("Maya and Leo. Priya.", "Priya"),
        ("Maya, Leo and Jesus.", "Jesus"),
        ("Maya and Leo. Jesus too.", "Jesus"),
    ],
)
def test_an_afterthought_still_plays(line, third):
    assert names(line) == ["Maya", "Leo", third]


@pytest.mark.parametrize("name", ["Dick", "Fanny", "Willy", "Harshit", "Shital", "Titus", "Cassie", "Phuc", "Jack"])
def test_a_real_name_is_no_oath(name):
    assert names(f"Maya, Leo and {name}.") == names(f"Maya and Leo. {name}.") == ["Maya", "Leo", name]


def test_a_name_that_was_given_in_writing_is_left_alone():
    assert parse("Bastard, any twos?", Context(("Maya", "Bastard"), turn=0)).acts == (Ask(1, "2"),)
    assert names("Bastard and Maya.", replace(SET_UP, names=("Maya", "Bastard"))) == ["Bastard", "Maya"]
