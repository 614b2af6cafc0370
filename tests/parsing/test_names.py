"""Any name can play. The first names are Faker's."""

import importlib
from functools import cache

import pytest

from companion.errors import Problem
from companion.game.moves import Ask, GoFish
from companion.game.table import Asked
from companion.parsing.commands import Names
from companion.parsing.context import Context
from companion.parsing.dictionary import pronunciation
from companion.parsing.names import checked, tidy
from companion.parsing.parser import parse
from simulation.table import Table, bare

COUNTRIES = ["en_US", "en_GB", "en_IN", "es_MX", "fr_FR", "it_IT", "pl_PL", "ja_JP", "yo_NG"]
OTHERS = ("Bartholomew", "Grandma")
SET_UP = Table(names=None).referee.context


@cache
def first_names(country):
    people = importlib.import_module(f"faker.providers.person.{country}").Provider
    return sorted(set(map(tidy, getattr(people, "first_romanized_names", people.first_names))) - set(OTHERS))[::2]


def faults(name):
    table = Context((OTHERS[0], name, OTHERS[1]), turn=0)
    asked = Context(table.names, turn=0, ask=Asked(0, 2, "7"))
    checked(table.names)
    expected = [
        (f"{name}, {OTHERS[0]} and Grandma.", SET_UP, (Names((name, *OTHERS), closed=True),)),
        (f"{OTHERS[0]}, {name} and Grandma.", SET_UP, (Names(table.names, closed=True),)),
        (f"{name}, any sevens?", table, (Ask(1, "7"),)),
        (f"Do you have a two, {name}?", table, (Ask(1, "2"),)),
        ("So, any sevens?", table, (Ask(None, "7"),)),
        ("Look, any sevens?", table, (Ask(None, "7"),)),
        ("No.", asked, (GoFish(),)),
    ]
    if name.isalpha():  # with no commas or hyphens, two words may well be two people
        expected += [(bare(line), context, acts) for line, context, acts in expected[1:4]]
    return [line for line, context, acts in expected if repr(parse(line, context).acts).lower() != repr(acts).lower()]


def test_there_are_enough_names():
    assert len({name for country in COUNTRIES for name in first_names(country)}) > 1200


@pytest.mark.parametrize("country", COUNTRIES)
def test_each_name_is_accepted_survives_a_list_and_can_be_asked(country):
    assert [line for name in first_names(country) for line in faults(name)] == []


@pytest.mark.parametrize(
    "name", ["Noah", "Zoe", "Luke", "Jack", "Ace", "Juan", "Wei", "Yu", "Em", "Li-Ling", "Mei-Mei", "Zo\u00eb"]
)
def test_names_that_sound_like_other_words(name):
    assert faults(name) == []


@pytest.mark.parametrize(
    "pair", ["Mary Marie", "Tim Tom", "Don Dawn", "Sara Zara", "Aaron Erin", "Ella Bella", "Mia Maya"]
)
def test_names_that_are_merely_alike_are_accepted_and_told_apart(pair):
    table = Context(checked(["Leo", *pair.split()]), turn=0)
    assert [parse(f"{name}, any twos?", table).acts for name in pair.split()] == [(Ask(1, "2"),), (Ask(2, "2"),)]


@pytest.mark.parametrize("pair", ["Sean Shawn", "Sara Sarah", "Jo-Ann Joanne", "Kiran kiran"])
def test_names_that_truly_sound_the_same_are_refused(pair):
    with pytest.raises(Problem, match="sound alike"):
        checked(pair.split())


def test_a_name_spelled_another_way_is_found_by_its_sound():
    assert parse("Shawn, any twos?", Context(("Leo", "Sean"))).acts == (Ask(1, "2"),)


@pytest.mark.parametrize(
    ("word", "phonemes"), [("'bout", "B AW1 T"), ("noah", "N OW1 AH0"), ("zywicki", "Z IH0 W IH1 K IY0"), ("zzz", "")]
)
def test_the_dictionary_from_end_to_end(word, phonemes):
    assert pronunciation(word) == tuple(phonemes.split())
