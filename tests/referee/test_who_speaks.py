"""The same words mean different things in different voices, and answers come in sentences."""

import pytest

from companion.game.log import Dry
from companion.parsing.commands import Unsure
from companion.parsing.parser import Meaning
from companion.understanding.meaning import Understood, labelled
from simulation.table import Table

pytestmark = pytest.mark.usefixtures("both_ways")


def spoken(table, *lines):
    """Says "Name: words" lines, each in that player's voice, and returns the last reply."""
    words = table.transcribe
    table.transcribe = str
    replies = [table.say(f"{line.partition(': ')[0]}: {words(line.partition(': ')[2])}") for line in lines]
    table.transcribe = words
    return replies[-1]


def hint_about_leo(speaker):
    table = Table(preset="drinking", house=["books"])
    table.give(Understood("a hint", (Meaning((Unsure(Dry(1)),)),), "act", labelled(speaker, 3)))
    assert table.wait(1) == "Leo, are you still drinking?"
    return table


@pytest.mark.parametrize(("answer", "dry"), [("Leo: No.", {1}), ("Leo: Yes.", set()), ("Sam: ", set())])
def test_someone_else_s_hint_spares_nobody_until_it_is_answered(answer, dry):
    table = hint_about_leo(speaker=0)
    assert table.game.dry == set()
    spoken(table, answer)
    table.wait(12)
    assert table.game.dry == dry


@pytest.mark.parametrize(
    ("answer", "dry"), [("Leo: No.", {1}), ("Leo: Yes.", set()), ("Sam: Yes.", {1}), ("Sam: ", {1})]
)
def test_one_s_own_hint_spares_at_once_and_only_one_s_own_yes_ends_it(answer, dry):
    table = hint_about_leo(speaker=1)
    assert table.game.dry == {1}
    spoken(table, answer)
    table.wait(12)
    assert table.game.dry == dry


def test_someone_who_feels_sick_is_spared_and_not_charged():
    table = Table(preset="drinking", house=["books"])
    assert spoken(table, "Maya: Sam, any twos?", "Sam: I'm going to be sick.") == "Sam is on water."
    assert table.sips == {"Maya": 0, "Leo": 0, "Sam": 0}


@pytest.mark.parametrize("line", ["Maya: No.", "Maya: No, twos!", "Leo: Did you say eights?"])
def test_these_are_no_answer_to_an_ask(line):
    table = Table(preset="drinking", house=["books"])
    assert (spoken(table, "Maya: Leo, any twos?", line), table.turn) == ("", "Maya")
    spoken(table, "Leo: Here's two.")
    assert (table.sips, table.referee.view.last_move) == ({"Maya": 0, "Leo": 4, "Sam": 0}, "Leo gave Maya two twos")


def test_the_same_no_from_the_player_who_was_asked_is_a_miss():
    table = Table()
    assert spoken(table, "Maya: Leo, any twos?", "Leo: No.") == "Leo's turn."


def test_a_groan_is_a_hand_over():
    table = Table(house=["pairs"])
    spoken(table, "Maya: Leo, any twos?", "Leo: Oh no, not my twos!")
    assert (table.sets["Maya"], table.turn) == (1, "Maya")


def test_talk_of_one_s_own_hand_is_no_ask():
    table = Table()
    assert (spoken(table, "Maya: I've got three kings."), table.referee.view.moves) == ("", ())


@pytest.mark.parametrize(("answer", "turn"), [("Go fish.", "Leo"), ("Yes.", "Maya")])
def test_a_child_asks_by_pointing(answer, turn):
    table = Table()
    table.say("Sam, do you have this one?", answer)
    assert (table.turn, table.say("What was the last ask?")) == (turn, "Maya asked Sam for a card.")


def test_counts_come_in_sentences():
    table = Table()
    replies = [table.say(line) for line in ("Count up.", "I've got two.", "He's got one.", "I haven't got any.")]
    assert replies[:3] == ["Maya, how many books?", "Leo?", "Sam?"]
    assert (table.sets, table.referee.question) == ({"Maya": 2, "Leo": 1, "Sam": 0}, None)


def test_a_count_out_of_turn_is_its_speaker_s_or_the_named_player_s():
    table = Table()
    assert spoken(table, "Leo: Count up.", "Sam: I've got four.") == "Maya?"
    spoken(table, "Sam: Leo has two.", "Maya: Three.")
    assert (table.sets, table.referee.question) == ({"Maya": 3, "Leo": 2, "Sam": 4}, None)


@pytest.mark.parametrize("before", [[], ["Count up."]])
def test_several_scores_in_one_breath(before):
    table = Table()
    table.say(*before, "Maya has two books, Leo has three and Sam has one.")
    assert (table.sets, table.referee.question) == ({"Maya": 2, "Leo": 3, "Sam": 1}, None)


def test_who_goes_first_may_come_with_its_reason():
    reply = Table(None).say("Maya, Leo and Ellie.", "Ellie's four, so she goes first.")
    assert reply == "Ellie, Maya and Leo. Go Fish. Ready?"


def test_a_name_answers_who_said_that_at_set_up():
    table = Table(None)
    assert table.say("Maya, Leo and Sam.", "The drinking game.", "I'm driving.") == "Who said that?"
    table.say("Leo.", "Yes.")
    assert table.game.dry == {1}


def test_who_said_that_is_asked_again_if_something_comes_between():
    table = Table(preset="drinking", house=["books"])
    assert table.say("I'm driving.", "Skip Sam.") == "Sam will miss a turn. Who said that?"
    assert table.say("Leo.") == "Leo is on water."


def test_the_player_who_owes_an_answer_is_not_answering_a_question_for_someone_else():
    table = Table(preset="drinking", house=["books"])
    spoken(table, "Maya: Leo, any twos?", "Sam: Ref, new game.", "Leo: Yes.")
    assert (table.referee.view.phase, table.referee.view.last_move) == ("playing", "Leo gave Maya some twos")


@pytest.mark.parametrize(("word", "turn"), [*((word, "Maya") for word in ("Yes", "Yeah", "Yep")), ("Nope", "Leo")])
def test_a_bare_word_answers_an_open_ask(word, turn):
    table = Table()
    table.say("Leo, any twos?", f"{word}.")
    assert (table.game.table.ask, table.turn) == (None, turn)


def test_a_count_in_the_wrong_voice_is_taken_back_when_the_right_player_gives_it():
    table = Table()
    replies = [
        spoken(table, line) for line in ("Maya: Count up.", "Sam: Four.", "Maya: Four.", "Leo: Two.", "Sam: One.")
    ]
    assert replies[:4] == ["Maya, how many books?", "Maya?", "Leo?", "Sam?"]
    assert table.sets == {"Maya": 4, "Leo": 2, "Sam": 1}


def test_anyone_may_say_whether_to_count_up():
    table = Table()
    assert spoken(table, "Maya: Leo, any twos?", "Sam: That's all the cards.", "Leo: Yes.").startswith(
        "Time to count up."
    )


def test_a_plain_hand_over_after_a_miss_is_no_correction_of_it():
    table = Table()
    table.say("Leo, any twos?", "Go fish.", "Here's two.")
    assert [type(entry).__name__ for entry in table.game.log.entries] == ["Heard"] * 3
