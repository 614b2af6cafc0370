"""Reminders, and when the referee speaks."""

import re

import pytest

from companion.game.moves import Ask, GoFish
from companion.parsing.parser import Meaning
from companion.referee.host import Playback
from companion.referee.inputs import Typed
from companion.understanding.meaning import Understood
from simulation.dealer import Deal
from simulation.table import Table

pytestmark = pytest.mark.usefixtures("both_ways")


class Recorder(Playback):
    busy = False

    def __init__(self):
        self.cues, self.steps, self.hushed = [], [], 0

    def cue(self, name):
        self.cues.append(name)

    def hush(self):
        self.hushed, self.busy = self.hushed + 1, False

    def adjust(self, **step):
        self.steps.append(step)


def test_reminders_nudge_then_show_then_stop():
    Table().talk("""
        Silence: 19 seconds
        Silence: 2 seconds
        Ref: Maya, it's your turn.
        Silence: 25 seconds
        Ref: Maya, pick a card in your hand, and ask for it like this: Leo, any aces?
        Silence: 300 seconds
        Maya: Sam, any fours?
        Grandma: Who wants tea?
        Silence: 15 seconds
        Ref: Sam, do you have any fours?
        Silence: 25 seconds
        Ref: If you have some, hand them over and say, here you go. If not, say, go fish.
    """)


def test_reminders_wait_for_quiet_and_follow_the_settings():
    table = Table(nudge_after=5, example_after=0)
    assert table.wait(30, talking=True) == ""
    assert table.wait(200) == "Maya, it's your turn."


def test_an_ask_gets_a_tick_and_chatter_gets_nothing():
    table = Table(playback=(playback := Recorder()))
    assert [table.say("Any more chips?"), table.say("Leo, any twos?")] == ["", ""]
    table.say("Yes.", "Leo, any fours?", "Go fish.")
    assert playback.cues == ["tick", "rise", "tick", "splash"]


def test_the_next_turn_waits_two_seconds_and_is_dropped_if_overtaken():
    table = Table()
    assert table.say("Leo, any twos?", "Go fish.", pause=1.5) == ""
    assert table.wait(1) == "Leo's turn."
    table.say("Sam, any fours?", "Go fish.", "Maya, any nines?", pause=1)
    assert table.wait(5) == ""


def test_owed_sips_are_carried_into_the_next_line():
    table = Table(preset="drinking")
    table.say("Leo, any twos?", "Go fish.", "Sam, any fours?", pause=1)
    assert table.say("Yes.") == "Leo's pair. Sam four sips, Maya three."


def test_sips_wait_four_seconds_at_most_for_a_gap():
    table = Table(preset="drinking")
    table.say("Leo, any twos?")
    table.give(Typed("Yes."))
    assert table.wait(3.75, talking=True) == ""
    assert table.wait(0.5, talking=True) == "Maya's pair. Leo four sips, Sam two."


def test_a_move_stops_the_voice_and_its_sips_are_not_lost():
    table = Table(preset="drinking", playback=(playback := Recorder()))
    table.say("Leo, any twos?")
    table.give(Typed("Yes."))
    table.referee.tick(table.referee.now)
    playback.busy = True
    table.give(Typed("Sam, any fours?"))
    assert playback.hushed == 1
    assert table.say("Go fish.") == "Maya's pair. Leo four sips, Sam two, Maya one. Leo's up."


def test_talking_less_and_more():
    Table(playback=(playback := Recorder())).talk("""
        Sam: Talk more.
        Ref: Okay, more.
        Maya: Leo, any twos? Here's one.
        Ref: Leo gave Maya a two. Ask again, Maya.
        Sam: Just keep score.
        Ref: Just the score.
        Maya: Leo, any fives? Go fish.
        Maya: Book of twos.
        Ref: Twos for Maya.
        Silence: 60 seconds
        Sam: Talk more.
        Ref: Okay, more.
        Sam: Talk more.
        Ref: Okay, more.
        Sam: Talk less.
        Ref: Okay, less.
        Leo: Sam, any nines? Here's one.
        Sam: Louder.
        Ref: Like this?
        Sam: Slower.
        Ref: Like this?
    """)
    assert playback.steps[0]["volume"] > 1 > playback.steps[1]["speed"]


def doubt(table, *moves):
    table.give(Understood("mumble", tuple(Meaning((move,), n / 10) for n, move in enumerate(moves)), "ask"))
    return table.wait(1)


def test_doubt_leads_to_a_question_and_not_to_a_move():
    table = Table()
    assert doubt(table, Ask(1, "9"), Ask(1, "5")) == "Nines or fives?"
    assert table.game.table.ask is None
    table.say("Fives.")
    assert table.referee.view.last_move == "Maya asked Leo for fives"


def test_at_most_one_question_in_thirteen_asks():
    table = Table()
    assert doubt(table, Ask(1, "9"), Ask(2, "9")) == "Leo or Sam?"
    assert table.say("Go fish.") == "Leo's turn."  # the doubtful ask is borne out
    assert doubt(table, Ask(0, "2"), GoFish()) == ""
    for rank in ("twos", "threes", "fours", "fives", "sixes", "sevens", "eights") * 2:
        assert doubt(table, Ask(0, "2"), GoFish()) in ("", "Say again?")
        table.say(f"Any {rank}?", "Go fish.")
    assert table.said.count("Say again?") == 1


def test_a_turn_that_the_table_has_just_named_is_not_named_again():
    table = Table()
    table.say("Leo, any twos?", "Go fish.", pause=0.5)
    assert table.say("Go on, Leo, your go.") == ""
    assert table.say("Sam, any fives?", "Go fish.") == "Sam's turn."


def test_a_drinking_game_does_not_repeat_itself():
    deal = Deal(3, 4, "drinking")
    table = Table(deal.names, "drinking")
    table.say(*deal.words)
    said = " ".join(table.said)
    assert deal.words.count("Go fish!") > 3 * said.count("one sip") > 0
    assert "draw one and ask" in said and not re.search(r"(\w+)'s (up|go)\. \1, draw", said)
