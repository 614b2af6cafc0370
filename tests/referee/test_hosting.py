"""What a host asks for in the middle of a game: seats, skipped turns, names and scores."""

import pytest

from companion.referee.host import Playback
from simulation.table import Table

pytestmark = pytest.mark.usefixtures("both_ways")
FOUR = "Maya Leo Sam Nina"


def order(table):
    return " ".join(player.name for player in table.referee.view.players)


@pytest.mark.parametrize(
    ("line", "seated", "read_back"),
    [
        ("Swap Leo and Sam.", "Maya Sam Leo Nina", "Maya, Sam, Leo and Nina"),
        ("Ref, swap Maya and Sam.", "Sam Leo Maya Nina", "Sam, Leo, Maya and Nina"),
        ("Nina sits after Maya.", "Maya Nina Leo Sam", "Maya, Nina, Leo and Sam"),
        ("Ref, Nina sits before Sam.", "Maya Leo Nina Sam", "Maya, Leo, Nina and Sam"),
        ("Ref, reverse the order.", "Maya Nina Sam Leo", "Maya, Nina, Sam and Leo"),
    ],
)
def test_new_seats_change_who_is_next_and_nothing_else(line, seated, read_back):
    table = Table(FOUR, "drinking", ["books"])
    table.say("Leo has a book of twos.")
    assert table.say(line) == f"The order is {read_back}."
    assert (order(table), table.turn) == (seated, "Maya")
    shown = {each.name: (each.sets, each.sips) for each in table.referee.view.players}
    assert shown == {"Maya": ((), 2), "Leo": (("2",), 0), "Sam": ((), 2), "Nina": ((), 2)}
    table.say("Leo, any fives?", "Go fish.")
    assert table.turn == seated.split()[seated.split().index("Maya") + 1]
    table.say("Undo.", "Undo.", "Undo.")
    assert (order(table), table.turn, table.sets["Leo"]) == (FOUR, "Maya", 1)


def test_a_rematch_keeps_the_new_seats():
    table = Table()
    table.say("Leo has a book of twos.", "Swap Leo and Sam.", "Ref, let's stop here.", "Same again.")
    assert (order(table), table.sets["Leo"]) == ("Maya Sam Leo", 0)


def test_seats_are_swapped_at_set_up():
    assert Table(None).say("Maya, Leo and Sam.", "Swap Leo and Sam.") == "Maya, Sam and Leo. Go Fish. Ready?"


def test_the_player_who_is_up_is_skipped_at_once_and_it_can_be_undone():
    table = Table()
    assert (table.say("Skip Maya."), table.turn) == ("Skipping Maya. Leo's turn.", "Leo")
    table.say("Undo.")
    assert table.turn == "Maya"


def test_a_later_player_misses_one_turn_even_if_a_lucky_catch_comes_between():
    table = Table()
    assert (table.say("Skip Leo."), table.turn) == ("Leo will miss a turn.", "Maya")
    turns = []
    for lines in (
        ["Sam, any fives?", "Go fish."],
        ["Lucky catch!"],
        ["Sam, any twos?", "Go fish."],
        ["Maya, any nines?", "Go fish."],
        ["Leo, any threes?", "Go fish."],
    ):
        table.say(*lines)
        turns.append(table.turn)
    assert turns == ["Sam", "Maya", "Sam", "Maya", "Leo"]


def test_in_fish_pond_only_the_leader_can_be_skipped():
    table = Table(preset="fish-pond")
    assert (table.say("Skip Leo."), table.turn) == ("Everyone plays at once.", "Maya")
    assert (table.say("Skip Maya."), table.turn) == ("Skipping Maya. Leo, flip.", "Leo")


@pytest.mark.parametrize("line", ["Ref, don't skip Maya.", "Ref, don't swap Leo and Sam."])
def test_a_change_that_is_forbidden_is_not_made(line):
    table = Table()
    table.say(line)
    assert (order(table), table.turn) == ("Maya Leo Sam", "Maya")


def test_a_new_name_keeps_the_score_and_is_heard_and_can_be_undone():
    table = Table()
    assert table.say("Leo has a book of twos.", "Ref, rename Leo to Hugo.") == "Leo is now Hugo."
    assert table.sets == {"Maya": 0, "Hugo": 1, "Sam": 0}
    table.say("Hugo, any fives?")
    assert table.referee.view.last_move == "Maya asked Hugo for fives"
    table.say("Undo.", "Undo.")
    assert table.sets == {"Maya": 0, "Leo": 1, "Sam": 0}


def test_a_new_name_is_in_the_summary_and_the_history(gofish):
    play = ["--input", "-", "--mute", "--json", "--players", "Maya,Leo", "--rules", "family"]
    summary = gofish(*play, typed=["Leo has a book of twos", "Ref, rename Leo to Hugo", "Ref, let's stop here"]).json[
        -1
    ]
    assert (summary["winners"], [each["name"] for each in summary["players"]]) == (["Hugo"], ["Maya", "Hugo"])
    (history,) = gofish("history", "--json").json
    assert (history["games"][0]["winners"], history["games"][0]["names"]) == (["Hugo"], ["Maya", "Hugo"])
    assert {each["name"]: each["wins"] for each in history["players"]} == {"Hugo": 1, "Maya": 0}


def test_someone_on_water_stays_on_it_under_a_new_name_and_in_the_next_game():
    table = Table(preset="drinking", house=["books"], dry=["Leo"])
    table.say("Ref, rename Leo to Hugo.", "Sam has a book of aces.")
    assert table.sips == {"Maya": 2, "Hugo": 0, "Sam": 0}
    table.say("Ref, let's stop here.", "Same again.", "Maya has a book of twos.")
    assert table.sips == {"Maya": 0, "Hugo": 0, "Sam": 2}


@pytest.mark.parametrize(("name", "other"), [("Sam", "Sam"), ("Mya", "Maya")])
def test_a_new_name_that_is_taken_or_sounds_like_another_is_refused(name, other):
    table = Table()
    reply = table.say(f"Ref, rename Leo to {name}.")
    reply = table.say("Yes.") if table.referee.question else reply
    assert reply == f"{other} and {name} sound alike to me. Give one of them a nickname."
    assert order(table) == "Maya Leo Sam"


class Voice(Playback):
    def __init__(self):
        self.lines = []

    def say(self, text):
        self.lines.append(text)


def test_a_pronunciation_is_spoken_and_heard_and_never_shown():
    voice = Voice()
    table = Table("Siobhan Leo", playback=voice)
    assert table.say("Ref, Siobhan is pronounced Shivawn.") == "Shivawn. I'll say it that way."
    assert (table.say("Whose turn is it?"), voice.lines[-1]) == ("Shivawn's turn.", "Shivawn's turn.")
    view = table.referee.view
    assert (order(table), view.said, view.players[0].said_as) == ("Siobhan Leo", "Siobhan's turn.", "Shivawn")
    table.say("Shivawn has a book of twos.")
    assert table.sets == {"Siobhan": 1, "Leo": 0}


def test_it_asks_whose_name_a_pronunciation_is_if_it_sounds_like_nobody_s():
    table = Table()
    assert table.say("Ref, it's pronounced Shivawn.") == "Whose name is that?"
    assert table.say("Sam.") == "Shivawn. I'll say it that way."
    assert [player.said_as for player in table.referee.view.players] == ["", "", "Shivawn"]


def test_a_pronunciation_survives_a_restart(gofish):
    play = ["--input", "-", "--mute", "--json", "--players", "Siobhan,Leo", "--rules", "family"]
    gofish(*play, typed=["Ref, Siobhan is pronounced Shivawn"])
    notes = gofish(*play, typed=["Leo, any twos?"]).json
    assert notes[:2] == [
        {"type": "said", "text": "Seven cards each. Shivawn first."},
        {"type": "move", "text": "Siobhan asked Leo for twos"},
    ]


def test_sets_are_added_and_taken_away():
    table = Table()
    assert table.say("Give Leo a point.", "Ref, give Leo another point.") == "Got it. Leo has two books."
    assert table.say("Take a point off Leo.") == "Got it. Leo has one book."
    assert table.say("Take a point off Sam.") == "Sam has no books."
    assert (table.sets, table.turn) == ({"Maya": 0, "Leo": 1, "Sam": 0}, "Maya")


def test_sips_are_added_taken_away_and_set_and_never_go_below_none():
    table = Table(preset="drinking", house=["books"])
    assert table.say("Ref, add three sips for Sam.") == "Three more for Sam. That's three sips."
    assert table.say("Ref, take one sip off Sam.") == "One sip off for Sam."
    assert table.say("Ref, Leo's sips should be ten.") == "Ten more for Leo. That's ten sips."
    assert table.sips == {"Maya": 0, "Leo": 10, "Sam": 2}
    table.say("Undo.", "Ref, take five sips off Sam.")
    assert table.sips == {"Maya": 0, "Leo": 0, "Sam": 0}


@pytest.mark.parametrize(
    ("preset", "refusal"),
    [
        ("drinking", "Sam is on water."),
        ("get-drunk", "This game calls the drinks, and never counts them."),
        ("family", "That isn't part of this game."),
    ],
)
def test_sips_are_added_only_to_a_tally_that_is_being_kept(preset, refusal):
    table = Table(preset=preset, house=["books"] * (preset != "family"), dry=["Sam"])
    assert (table.say("Ref, add two sips for Sam."), table.sips["Sam"]) == (refusal, 0)


@pytest.mark.parametrize("line", ["Ref, rename Leo to Daddy.", "Ref, Leo is pronounced Sam."])
def test_nobody_may_be_called_what_someone_else_is(line):
    table = Table(aliases={"Daddy": "Sam"})
    table.say("Ref, Daddy is Sam.")
    reply = table.say(line)
    assert (table.say("Yes.") if table.referee.question else reply) == "That would sound like Sam. Try something else."
    assert order(table) == "Maya Leo Sam"


@pytest.mark.parametrize("line", ["Ref, add two sips for Leo.", "Swap Leo and Sam.", "Skip Leo."])
def test_someone_who_has_left_is_left_alone(line):
    table = Table(FOUR, "drinking", ["books"])
    assert table.say("Leo is leaving.", line) == "Leo has left the game."


def test_a_point_that_is_given_after_same_again_goes_to_the_finished_game():
    table = Table()
    table.say("Leo has a book of twos.", "Ref, let's stop here.", "Same again.")
    assert table.say("Give Leo a point.").startswith("Back to the last game.")
    assert table.sets == {"Maya": 0, "Leo": 0, "Sam": 0}
