"""What a listener can work out."""

import pytest

from simulation.table import Table

pytestmark = pytest.mark.usefixtures("both_ways")


def test_an_uncounted_hand_over_is_a_range():
    table = Table()
    table.say("Leo, any sevens?", "Here you go.")
    assert table.game.table.hands == ((8, 10), (4, 6), (7, 7))


def test_an_unnamed_giver_is_not_guessed():
    table = Table()
    table.say("Any sevens?", "Here's one.")
    assert table.game.table.hands == ((8, 8), (6, 7), (6, 7))
    assert table.referee.view.last_move == "Someone gave Maya a seven"


def test_a_late_book_goes_to_whoever_last_asked_for_its_rank():
    table = Table()
    table.say(
        "Leo, any sevens?", "Yes.", "Sam, any twos?", "Go fish.", "Sam, any kings?", "Go fish.", "Book of sevens!"
    )
    assert table.sets == {"Maya": 1, "Leo": 0, "Sam": 0}


def test_a_book_of_an_unheard_rank_is_the_drawers_and_a_name_outranks_that():
    table = Table()
    table.say("Leo, any sevens?", "Go fish.", "Book of twos!", "Sam has a book of fours.")
    assert (table.sets, table.turn) == ({"Maya": 1, "Leo": 0, "Sam": 1}, "Leo")


def test_a_book_of_the_asked_rank_implies_a_lucky_catch():
    table = Table()
    table.say("Leo, any sevens?", "Go fish.", "Book of sevens!")
    assert (table.sets["Maya"], table.turn) == (1, "Maya")


def test_a_lucky_catch_is_accepted_until_the_next_ask_is_answered():
    table = Table()
    table.say("Leo, any sevens?", "Go fish.", "Maya, any twos?", "I fished my wish!")
    assert (table.turn, table.game.table.ask) == ("Maya", None)


def test_another_card_from_the_pond_is_no_lucky_catch():
    table = Table()
    table.say("Leo, any sevens?", "Go fish.", "I drew a five.")
    assert table.turn == "Leo"
    table.say("Sam, any twos?", "Go fish.", "I got a two!")
    assert table.turn == "Leo"


def test_nobody_asks_themselves():
    table = Table()
    table.say("Leo, any sevens?", "Maya, any twos?", "Go fish.")
    assert (table.turn, table.referee.view.pond) == ("Sam", (29, 29))


def test_a_repeated_ask_is_one_ask():
    table = Table(preset="drinking")
    table.say("Leo, any sevens?", "Any sevens?", "Yes.")
    assert table.sips == {"Maya": 0, "Leo": 4, "Sam": 2}


def test_what_follows_mends_a_lost_answer():
    table = Table("Maya Leo Sam Nina", "drinking")
    table.say("Sam, any sevens?", "Nina, any twos?", "Go fish.", "Leo, any kings?", "Go fish.", "Sam, any aces?")
    assert (table.turn, table.sips) == ("Nina", {"Maya": 1, "Leo": 1, "Sam": 1, "Nina": 0})


def test_bare_answers_are_chatter_with_no_ask_open():
    table = Table(preset="drinking")
    table.say("Leo, any twos?", "Go fish.")
    before = table.game.table
    assert [table.say(line) for line in ("Yes.", "No.", "Two.", "Here you go.")] == [""] * 4
    assert (table.game.table.turn, table.game.table.sips) == (before.turn, before.sips)


def test_a_clear_go_fish_shows_a_missed_ask():
    assert Table().say("Go fish!") == "Leo's turn."


def test_refills_go_to_the_asker_first_and_the_empty_are_skipped():
    table = Table(house=["mini"])
    table.say("Leo, any twos?", "Here's three.", "Leo, any threes?", "Here's two.")
    assert table.said[-1].endswith("Leo, draw five.")
    table.say("Book of threes!")
    assert table.game.table.hands == ((2, 2), (5, 5), (5, 5))
    assert table.game.table.pond == (4, 4)


def test_the_impossible_gets_one_gentle_ruling():
    Table().talk("""
        Sam: Sam has a book of kings.
        Ref: Kings for Sam.
        Maya: Leo, any kings?
        Ref: The kings are already down.
        Maya: Leo, any kings?
        Maya: Leo, any twos?
        Leo: Go fish.
        Ref: Leo's turn.
    """)


def test_a_fifth_card_is_queried():
    assert Table(preset="drinking").say("Leo, any kings?", "Here's three.").startswith("That's more than there can be.")


def test_a_doubtful_go_fish_is_queried_once_and_then_believed():
    Table().talk("""
        Maya: Sam, any sevens?
        Sam: Go fish.
        Ref: Leo's turn.
        Leo: Maya, any sevens?
        Maya: Go fish.
        Ref: Have another look, Maya. Your turn, Sam.
        Sam: Maya, any twos?
        Maya: Go fish.
        Ref: Maya's turn.
    """)
