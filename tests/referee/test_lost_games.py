"""No slip of a finger, and no fault of the referee's own, costs the table its game."""

import pytest

from companion.deduction import search
from companion.game.moves import Ask, GoFish
from companion.parsing.commands import Request
from companion.store.games import Archive
from simulation.table import Table
from tests.referee.tapping import press

RANKS = ["twos", "threes", "fours", "fives", "sixes", "sevens"]
MAYA_WINS = [f"{name} has a book of {rank}." for name, rank in zip(["Leo", "Maya", "Maya"] * 2, RANKS, strict=True)]


@pytest.fixture
def archive(home):
    return Archive(home / "games", pytest.fail)


@pytest.fixture
def won(archive):
    table = Table("Maya Leo", house=["mini"], archive=archive)
    table.say(*MAYA_WINS)
    yield table
    table.referee.close()


def winners(gofish):
    return [game["winners"] for game in gofish("history", "--json").json[0]["games"]]


def test_same_again_on_two_screens_or_late_is_one_rematch(won, archive, gofish):
    view = press(won, Request.REMATCH, Request.REMATCH, Ask(1, "2"), GoFish(), Request.REMATCH)
    assert (view.headline, len(list(archive.games())), winners(gofish)) == ("Leo", 2, [[], ["Maya"]])


@pytest.mark.parametrize("repair", ["Wait, the sevens were Leo's.", "That's Leo's book.", "Leo has three books."])
def test_until_the_first_ask_a_repair_reaches_the_finished_game(won, gofish, repair):
    said = won.say("Same again.", repair)
    if said.endswith("last?"):
        said = won.say("Leo.")
    assert "Leo wins with three books!" in said and said.endswith("Now the new game. Five cards each. Maya first.")
    assert (won.sets, winners(gofish)) == ({"Maya": 0, "Leo": 0}, [["Leo"]])
    won.say("Leo, any twos?", "Go fish.", "The twos are Maya's.")
    assert (won.sets, winners(gofish)) == ({"Maya": 1, "Leo": 0}, [[], ["Leo"]])


def test_and_so_does_undo(won, gofish):
    view = press(won, Request.REMATCH, Request.UNDO)
    assert (view.over, won.sets) == (False, {"Maya": 3, "Leo": 2})
    won.say("Leo has a book of sevens.")
    assert (won.sets, winners(gofish)) == ({"Maya": 0, "Leo": 0}, [["Leo"]])


def test_same_again_after_that_goes_back_to_the_rematch(won, gofish):
    assert won.say("Same again.", "Undo.").startswith("Back to the last game.")
    assert won.say("Same again.").startswith("Now the new game.")
    assert won.sets == {"Maya": 0, "Leo": 0}


@pytest.mark.parametrize("lines", ["Yes, wait, no.", "Yes.|Ref, carry on.", "Yes.|Undo."])
def test_a_new_game_that_was_not_meant_leaves_the_old_one(lines):
    table = Table()
    table.say("Leo has a book of twos.", "Ref, new game.", *lines.split("|"))
    assert table.sets == {"Maya": 0, "Leo": 1, "Sam": 0}


def test_the_opening_pairs_of_a_rematch_are_its_own():
    table = Table("Maya Leo", "drinking")
    table.say("Maya has a pair of twos.", "Ref, let's stop here.")
    table.count_up(table.sets)
    table.say("Same again.", "Leo has two pairs.", "Maya has a pair of nines.", "The nines are Leo's.")
    assert table.sets == {"Maya": 0, "Leo": 3}


def broken(*_):
    raise ZeroDivisionError


def test_an_entry_that_fails_is_not_saved_and_play_goes_on(archive, monkeypatch):
    notices = {}
    table = Table(archive=archive, complain=notices.__setitem__)
    table.say("Leo, any twos?")
    before = table.game.table
    with monkeypatch.context() as fault:
        fault.setitem(search.EFFECTS, GoFish, broken)
        assert table.say("Go fish.").startswith("Sorry, something went wrong.")
    assert ("ZeroDivisionError" in notices["fault"], table.game.table) == (True, before)
    assert next(archive.games()).replay().table == before
    assert (table.say("Go fish."), notices["fault"]) == ("Leo's turn.", None)
    table.referee.close()


def test_an_announcement_that_fails_does_not_silence_the_rest(monkeypatch):
    table = Table(complain=lambda topic, text: None)
    table.say("Leo, any twos?")
    monkeypatch.setattr(table.referee._evening.match._keeper.announcer, "take_line", broken)
    assert table.say("Go fish.").count("something went wrong") == 1
    assert table.say("Sam, any fives?", "Go fish.") == "Sam's turn."
