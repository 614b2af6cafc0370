"""A table that changes."""

import json
from datetime import date

import pytest

from simulation.table import Table

pytestmark = pytest.mark.usefixtures("both_ways")
PLAY = ["play", "--input", "-", "--mute", "--rules", "drinking", "--with", "books", "--players"]


def seating(table):
    return [player.name for player in table.referee.view.players]


def test_a_newcomer_sits_last_draws_a_hand_and_starts_sober():
    table = Table(preset="drinking").talk("""
        Maya: Leo, any twos?
        Leo: Go fish.
        Ref: Maya, one sip. Leo's up.
        Leo: Nina is joining.
        Ref: Welcome, Nina. Take five cards from the pond.
        Leo: Nina, any fives?
        Nina: Yes.
        Ref: Leo's pair. Nina four, the rest two.
    """)
    assert (table.sips, table.referee.view.pond) == ({"Maya": 3, "Leo": 0, "Sam": 2, "Nina": 4}, (52 - 20 - 1,) * 2)
    table.say("Any sixes?", "Go fish.", "Any sevens?", "Go fish.")
    assert table.turn == "Nina"


def test_a_newcomer_can_sit_between_two_players_and_stays_there():
    table = Table()
    table.say("Ref, Nina is joining, after Maya.", "Leo, any twos?", "Go fish.")
    assert (table.turn, seating(table)) == ("Nina", ["Maya", "Nina", "Leo", "Sam"])
    table.say("Ref, let's stop here.", "Same again.")
    assert table.game.names == ("Maya", "Nina", "Leo", "Sam")


@pytest.mark.parametrize(
    ("names", "preset", "house", "before"),
    [
        ("Maya Leo Sam", "family", ["mini"], []),
        ("Maya Leo Sam Ana Ben Kofi", "drinking", [], []),
        ("Maya Leo Sam", "family", [], ["The pond is empty."]),
    ],
    ids=["full", "it would need two decks", "no pond"],
)
def test_with_no_room_a_newcomer_waits(names, preset, house, before):
    table = Table(names, preset, house)
    assert table.say(*before, "Deal Nina in.").startswith("Nina is in the next game.")
    assert ("Nina" in seating(table), table.game.waiting) == (False, ("Nina",))


def test_a_newcomer_in_fish_pond():
    table = Table("Tom Jo", "fish-pond")
    table.say("Nina wants to join.", "It's a nine.", "Nina failed.")
    assert table.sips == {"Tom": 0, "Jo": 0, "Nina": 1}


def test_someone_who_has_left_gets_a_gentle_ruling_and_can_come_back():
    table = Table()
    table.say("Leo is leaving.")
    assert [table.say("Leo, any twos?"), table.say("Leo has a book of aces.")] == ["Leo has left the game."] * 2
    assert (table.game.table.ask, table.sets["Leo"]) == (None, 0)
    table.say("Ref, Leo is back.", "Sam, any twos?", "Go fish.")
    assert (table.turn, table.game.table.hands[1]) == ("Leo", (7, 7))


def test_someone_who_has_left_fish_pond_is_not_told_to_drink():
    table = Table("Tom Jo Sam", "fish-pond")
    assert table.say("Jo is leaving.", "It's a nine.", "Jo and Sam failed.").startswith(
        "Jo has left the game. Sam, one drink."
    )


def test_drinks_given_to_someone_on_water_are_offered_again():
    table = Table("Tom Jo Sam", "fish-pond", dry=["Sam"])
    assert table.say("Jo is out.", "Four to Sam.") == "Sam is on water. Pick someone else."
    assert table.say("Four to Tom.") == "Tom, four drinks."


def test_not_drinking_lasts_through_a_game_sat_out():
    table = Table(preset="drinking", house=["books"])
    table.say("Sam is driving.", "Ref, new game.", "Yes.", "Maya and Leo.", "Yes.", "Ref, new game.", "Yes.")
    table.say("Sam, Maya and Leo.", "Yes.", "Leo, any twos?", "Go fish.")
    assert (table.game.dry, table.said[-1]) == ({0}, "Maya's up.")


def test_not_drinking_lasts_through_restarts_until_they_say_so_or_the_night_ends(gofish, home):
    def told_to_drink(*first):
        return "Sam, one sip" in gofish(*PLAY, "Sam,Leo", typed=[*first, "Leo, any twos?", "Go fish."]).out

    gofish(*PLAY, "Sam,Leo", typed=["Sam is driving."])
    gofish(*PLAY, "Maya,Leo", typed=["Leo, any twos?"])
    assert [told_to_drink(), told_to_drink("Leo: Sam is drinking again.")] == [False, False]
    assert [told_to_drink("Sam: Sam is drinking again."), told_to_drink()] == [True, True]
    assert not told_to_drink("Sam is driving.")
    night = json.loads((home / "night.json").read_text())
    (home / "night.json").write_text(json.dumps(night | {"night": str(date(2020, 1, 1))}))
    assert told_to_drink()
