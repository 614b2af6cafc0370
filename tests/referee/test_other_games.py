"""Changing to another game, and deleting the last one from the history."""

import pytest

from companion.store.games import Archive
from simulation.table import Table

pytestmark = pytest.mark.usefixtures("both_ways")
DELETE, NOTHING = "Ref, delete the last game.", "There is no earlier game to delete."
DELETED, KEPT = "Deleted. Who's playing? Or say, same again.", "I'll keep it."


@pytest.fixture
def table(tmp_path):
    table = Table(archive=Archive(tmp_path, pytest.fail))
    yield table
    table.referee.close()


@pytest.fixture
def winners(tmp_path):
    """Lists the winners of each saved game, the newest first."""
    return lambda: [saved.result and saved.result.winners for saved in Archive(tmp_path, pytest.fail).games()]


def won_by(name):
    return f"{name} has a book of twos.", "Ref, let's stop here."


@pytest.mark.parametrize(("answer", "game"), [("Yes.", "fish-pond"), ("No.", "family"), ("Pass the crisps.", "family")])
def test_another_game_needs_a_yes(table, answer, game):
    assert table.say("Leo, any twos?", "Let's play Fish Pond now.") == "Start a new game of Fish Pond?"
    table.say(answer, pause=15)
    assert (table.game.rules.name, table.game.names) == (game, ("Maya", "Leo", "Sam"))


@pytest.mark.parametrize(("line", "reply"), [("Start a new game.", "Start a new game?"), ("Start again.", "")])
def test_only_the_plainest_words_offer_a_new_game_without_ref(line, reply):
    assert Table().say("Leo, any twos?", line) == reply


def test_the_game_in_play_is_not_started_again_by_its_name():
    table = Table(preset="fish-pond")
    assert table.say("Let's play Fish Pond now.").startswith("We're playing Fish Pond already.")


def test_there_may_be_nothing_to_delete_and_the_game_in_play_never_is(table, winners):
    assert Table().say(DELETE) == NOTHING
    assert table.say("Leo, any twos?", "Go fish.", DELETE) == NOTHING
    assert winners() == [None]


@pytest.mark.parametrize(
    ("answer", "reply", "left"), [("Yes.", DELETED, []), ("No.", KEPT, [("Leo",)]), ("", KEPT, [("Leo",)])]
)
def test_the_last_game_is_deleted_only_after_a_yes(table, winners, answer, reply, left):
    assert table.say(*won_by("Leo"), DELETE) == "Delete the last game, which Leo won, from the history?"
    assert (table.say(answer, pause=15), winners()) == (reply, left)


def test_only_the_game_before_the_one_in_play_is_deleted(table, winners):
    table.say(*won_by("Leo"), "Same again.", *won_by("Sam"), "Same again.", "Leo, any fives?", "Go fish.")
    assert table.say(DELETE) == "Delete the last game, which Sam won, from the history?"
    assert table.say("Yes.", "Who won last time?") == "Leo won last time."
    table.say(*won_by("Maya"))
    table.count_up({"Maya": 1, "Leo": 0, "Sam": 0})
    assert winners() == [("Maya",), ("Leo",)]


def test_a_deleted_game_that_is_still_on_show_cannot_be_played_on_unsaved(table, winners):
    table.say(*won_by("Leo"), DELETE, "Yes.", "Undo.", pause=6)
    assert (table.referee.game, winners()) == (None, [])
    table.say("Same again.", *won_by("Sam"))
    assert winners() == [("Sam",)]


def test_a_game_of_an_earlier_evening_is_deleted_at_set_up(gofish):
    play = ["--input", "-", "--mute"]
    gofish(*play, "--players", "Maya,Leo", "--rules", "family", typed=won_by("Leo"))
    assert "Deleted." in gofish(*play, typed=[DELETE, "Yes."]).out
    assert gofish("history", "--json").json[0]["games"] == []
