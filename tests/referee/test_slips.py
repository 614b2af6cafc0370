"""Things that a table may say which are easily applied to the wrong people, or to the wrong entry."""

import pytest

from companion.cards.changes import DeckChange
from companion.errors import Problem
from companion.referee.plan import Plan
from companion.store.games import Archive
from simulation.table import RULEBOOK, Table


def test_every_name_in_a_long_list_is_meant(both_ways):
    table = Table("Maya Leo Sam Grandma", "drinking")
    table.say("Ref, add a sip to Maya and Leo and Sam")
    assert (table.sips, table.game.table.seating) == ({"Maya": 1, "Leo": 1, "Sam": 1, "Grandma": 0}, (0, 1, 2, 3))
    table.say("Ref, Maya and Leo and Sam are not drinking")
    assert set(table.game.dry) == {0, 1, 2}


@pytest.mark.parametrize(
    ("line", "drinkers"),
    [
        ("Everyone except Leo failed", ["Maya", "Sam"]),
        ("Everybody but Leo missed", ["Maya", "Sam"]),
        ("Everyone beat it except Sam", ["Sam"]),
        ("Nobody failed except Leo", ["Leo"]),
        ("No one missed except Leo", ["Leo"]),
        ("Nobody beat it except Leo", ["Maya", "Sam"]),
        ("Leo failed but Sam didn't", ["Leo"]),
    ],
)
def test_an_exception_in_fish_pond_is_the_other_way_about(line, drinkers, both_ways):
    table = Table(preset="fish-pond")
    table.say("A seven", line)
    assert [name for name, sips in table.sips.items() if sips] == drinkers


def test_a_limit_of_zero_does_not_lift_the_limit():
    table = Table(preset="drinking")
    table.say("Ref, a limit of ten sips", "Ref, a limit of zero sips")
    assert table.game.limits == {None: 10}


def test_a_driver_who_says_so_in_a_family_game_is_spared_in_the_next():
    table = Table("Maya Leo")
    table.say("Maya: Ref, I'm not drinking tonight", "Ref, let's play the drinking game", "Yes")
    table.say("Leo, any sevens?", "Go fish")
    assert (table.game.rules.name, table.sips["Maya"]) == ("drinking", 0)


def test_taking_back_an_ask_keeps_a_join_that_came_after_it():
    table = Table()
    table.say("Leo, any sevens?", "Ref, Tom is joining", "Here you go", "Ref, undo", "Sam, any fours?", "Go fish")
    assert "Tom" in table.sets
    table = Table("Maya Leo", deck=DeckChange(("cat", "dog", "key", "sun", "hat", "pig", "bed", "cup")))
    table.say("Leo, do you have a cat?", "You mean key, try again", "Ref, Tom is joining", "Leo, do you have a key?")
    assert "Tom" in table.sets


@pytest.fixture
def offered(home):
    """A drinking game that was left with an ask open to Leo is being offered."""
    (earlier := Table("Maya Leo", "drinking", archive=Archive(home, print))).say("Leo, any sevens?")
    earlier.referee.close()
    return Table(None, archive=Archive(home, print))


def test_naming_a_non_drinker_carries_the_saved_game_on(offered):
    offered.say("Leo is not drinking")
    assert (offered.referee.view.phase, offered.referee.view.card, set(offered.game.dry)) == ("playing", "7", {1})


def test_a_player_who_owed_an_answer_can_decline_the_saved_game(offered):
    offered.referee.close()
    offered.referee.welcome(Plan(("Maya", "Leo")))
    offered.say("Leo: No")
    assert (offered.referee.view.phase, offered.referee.view.offered) == ("setup", None)


def test_whoever_went_out_is_not_said_to_have_drunk_least():
    table = Table(preset="fish-pond")
    table.say("It's a nine", "Sam fell short", "Leo is out", "Maya was last", "Sam drinks four")
    assert "least" not in table.say("No, Sam went out first")
    assert table.result.winners == ("Sam",)


def test_a_table_can_switch_to_pictures_after_an_ask_for_kings():
    table = Table("Maya Leo")
    table.say("Leo, any kings?", "Go fish", "Ref, we have picture cards", "Yes", "Maya, do you have a goat?")
    assert table.referee.view.card == "goat"


def test_a_rule_that_a_large_table_cannot_have_is_refused_with_the_reason():
    with pytest.raises(Problem, match="A table of 7 needs two-decks, which contradicts pairs"):
        RULEBOOK.rules("drinking", ["pairs"], players=7)


def test_a_preset_in_capitals_keeps_the_standing_house_rules(gofish, home):
    home.mkdir()
    (home / "settings.toml").write_text('house-rules = ["pairs"]')
    assert "pairs" in gofish("--players", "Maya,Leo", "--rules", "Family", "--input", "-", "--mute").out


def test_hear_knows_a_player_who_joined_and_prints_who_made_the_last_book(gofish):
    flags = ["--players", "Maya,Leo", "--after", "Ref, Zoe is joining", "--after", "Yes", "--json"]
    ask, last = gofish("hear", *flags, typed=["Zoe, any sevens?", "Ref, Leo got the last book"]).json
    assert (ask["moves"][0]["player"], last["requests"]) == ("Zoe", ["last_set"])


def test_saving_a_deck_as_it_is_leaves_its_file_alone(gofish, home):
    (home / "decks").mkdir(parents=True)
    (home / "decks/zoo.toml").write_text(
        mine := '# Mine\ncalled = ["the zoo box"]\ncards = ["lion", "bear", "seal", "wolf"]'
    )
    assert gofish("--cards", "zoo", "--save-deck", "zoo", "--input", "-", "--mute").status == 0
    assert (home / "decks/zoo.toml").read_text() == mine
