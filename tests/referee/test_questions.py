"""A question is answered, takes its default, or is withdrawn, and a reply that was meant for another does nothing."""

import subprocess
import sys

import pytest

from companion.game.moves import Stop
from companion.parsing.commands import Reply, Request
from companion.parsing.parser import Meaning
from companion.referee import match
from companion.referee.conversation import WAIT
from companion.referee.host import Host
from companion.referee.inputs import Typed
from companion.referee.plan import Plan
from companion.referee.referee import Referee
from companion.store.games import Archive
from companion.store.night import Night
from companion.understanding.meaning import Understood
from simulation.table import Table


@pytest.mark.parametrize(
    ("house", "lines", "about", "yes"),
    [
        (["face-tax"], ["None.", "None.", "None.", "Leo, any sevens?", "Go fish.", "I've got a pair."], "rank", True),
        ([], [], "sets", True),
        ([], ["I'm driving."], "speaker", False),
    ],
)
def test_a_reply_to_an_earlier_kind_of_question_is_dropped(house, lines, about, yes):
    table = Table(preset="drinking", house=house)
    table.say(*lines)
    before = table.game.table
    table.give(Understood("yes", (Meaning((Reply(yes=yes),)),), "act"))
    assert (table.referee.question.about, table.game.table) == (about, before)


def test_an_unanswered_question_about_drinking_leaves_the_player_on_water():
    table = Table(preset="drinking", dry=["Leo"])
    assert table.say("Leo is drinking again.").endswith("Leo, are you drinking again?")
    table.say("Maya: Who wants a biscuit?", pause=0)
    assert (table.wait(WAIT + 1), table.referee.question, table.game.dry) == ("", None, {1})


@pytest.mark.parametrize("in_set_up", [False, True])
def test_only_a_player_s_own_word_ends_their_water_at_any_stage(in_set_up):
    table = Table(None if in_set_up else "Maya Leo Sam", "drinking")
    table.say(*(["Maya, Leo and Sam.", "The drinking game."] if in_set_up else []), "Leo is driving.")
    assert table.say("Maya: Leo is drinking again.").startswith("I'll wait to hear that from Leo.")
    assert not table.referee.view.players[1].drinking
    table.say("Leo: Leo is drinking again.")
    assert table.referee.view.players[1].drinking


def test_fish_pond_has_no_sets_to_count():
    table = Table(preset="fish-pond")
    table.give(Request.COUNT_UP)
    assert (table.wait(1), table.referee.question) == ("Maya, flip.", None)


def test_a_fault_in_the_view_does_not_cancel_the_question_about_quitting(monkeypatch):
    table = Table(complain=lambda topic, text: None)
    monkeypatch.setattr(match, "game_view", lambda *_: 1 / 0)
    table.say("Ref, quit.")
    assert table.referee.view
    table.say("Yes.")
    assert table.referee.finished


def test_the_opening_count_of_a_rematch_is_kept_when_the_last_game_is_revisited():
    table = Table(house=["pairs"])
    table.say("One.", "None.", "None.", "Leo, any sevens?", "Here you go.")
    table.give(Stop())
    table.wait(4)
    table.count_up(table.sets)
    table.say("Same again.", "Two.")
    rematch = table.game
    table.say("Undo.")
    assert (table.game is not rematch, rematch.table.count(0)) == (True, 2)


def test_an_ask_that_resumes_a_game_is_read_with_its_second_names(tmp_path):
    archive = Archive(tmp_path, pytest.fail)
    table = Table(archive=archive)
    table.say("Ref, Daddy is Sam.", "Leo, any fours?", "Here's one.")
    table.referee.close()
    referee = Referee(Host(Night(), archive=archive))
    referee.welcome(Plan(("Maya", "Leo", "Sam")), names_given=True)
    referee.take(Typed("Daddy, any sevens?"), 0)
    assert referee.view.last_move == "Maya asked Sam for sevens"
    referee.close()


def test_the_referee_plays_in_a_host_that_has_no_threads_locks_or_sound():
    program = """
import _thread, sys, threading
from datetime import date
from types import SimpleNamespace

_thread.start_new_thread = threading.Thread.start = None
sys.modules |= dict.fromkeys(["filelock", "chardet", "sounddevice", "soundfile", "pyttsx3", "companion.store"])
from companion.referee.host import Host
from companion.referee.inputs import Typed
from companion.referee.plan import Plan
from companion.referee.referee import Referee

night = SimpleNamespace(date=date.min, not_drinking=frozenset(), add=list, remove=list, refresh=list)
referee = Referee(Host(night, report=lambda note: print(note.text)))
referee.start(Plan(("Maya", "Leo")))
referee.take(Typed("Leo, any sevens? Go fish."), 1)
referee.tick(9)
"""
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert said.endswith("Leo's turn.\n")
