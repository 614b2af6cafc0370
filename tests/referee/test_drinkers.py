"""Who drinks, and the ledger of their sips."""

import csv
import errno
import io
import os
from datetime import datetime, timedelta

import pytest

from companion.game.log import Dry
from companion.game.moves import Ask, GoFish, Lucky
from companion.parsing.commands import Choose, Request
from companion.referee.inputs import Seating
from companion.store.night import Night
from simulation.table import Table
from tests.referee.tapping import press

HIT = "Leo, any fives?|Yes."  # costs Leo four, and Sam two
STOP = "Ref, let's stop here."
PLAY = ["play", "--input", "-", "--mute", "--rules", "drinking", "--players"]


def played(lines, names="Maya Leo Sam", preset="drinking", **more):
    table = Table(names, preset, **more)
    for line in lines.split("|"):
        table.say(line)
        if line == STOP:
            table.count_up(table.sets)
    return table


def on_water(table):
    return [player.name for player in table.referee.view.players if not player.drinking]


@pytest.mark.parametrize(
    ("lines", "leo", "sam"),
    [
        (f"{HIT}|Leo's had enough.|Leo, any twos?|Yes.", 4, 4),
        (f"Sam is driving.|{HIT}|Sam: I'm drinking again.|Leo, any twos?|Yes.", 8, 2),
        (f"{HIT}|Leo's had enough.|Undo.", 0, 0),
        (f"{HIT}|Leo's had enough.|Undo.|Redo.", 4, 2),
        (f"{HIT}|Leo's had enough.|{STOP}", 4, 3),
        (f"{HIT}|{STOP}|Leo's had enough.", 5, 3),
        (f"Leo is driving.|{HIT}|{STOP}|Leo: I'm drinking again.", 0, 3),
        ("Leo, any fives?|Go fish.|Leo's had enough.|Oh wait, I do have one.", 0, 2),
        (f"Sam is driving.|{HIT}|Sam: I'm drinking again.|Leo, any twos?|Yes.|The fives aren't down yet.", 6, 2),
        (f"Sam is driving.|{HIT}|Sam: I'm drinking again.|The fives are Leo's.", 2, 0),
        (f"{HIT}|Sam's had enough.|The fives are Leo's.", 2, 2),
        (f"Sam is driving.|{HIT}|Sam: I'm drinking again.|Maya has three pairs.", 8, 0),
        ("Sam is driving.|Any fives?|Yes.|Sam: I'm drinking again.|That was Sam.", 2, 0),
    ],
)
def test_what_was_drunk_stays_and_what_was_spared_never_counts(lines, leo, sam):
    table = played(lines)
    assert (table.sips["Leo"], table.sips["Sam"]) == (leo, sam)
    assert [player.sips or 0 for player in table.referee.view.players[1:]] == [leo, sam]


@pytest.mark.parametrize(
    "lines",
    [
        f"{HIT}|{STOP}|Leo's had enough.|Maya has three pairs.",
        f"{HIT}|{STOP}|Leo's had enough.|Leo: I'm drinking again.|Maya has three pairs.|Leo's had enough.",
    ],
)
def test_drinking_again_after_the_end_brings_no_more_closing_sips(lines):
    table = played(lines)
    before = table.sips
    table.say("Leo: I'm drinking again.")
    assert (on_water(table), table.result.over, table.sips) == ([], True, before)


def test_the_tally_of_someone_who_has_stopped_is_still_told():
    assert played(f"{HIT}|Leo's had enough.").say("Sips?") == "Sips: Maya 0, Leo 4, Sam 2."


def test_undo_passes_over_water_even_for_someone_whose_joining_it_takes_back():
    table = played("Leo, any twos?|Go fish.|Nina is joining.|Nina is driving.|Undo.|Zara is joining.")
    assert on_water(table) == []
    table.say("Nina is joining.")
    assert on_water(table) == ["Nina"]


@pytest.mark.parametrize(
    ("lines", "drinks"),
    [
        ("Sam: I'm drinking again.", True),
        ("Sam is drinking again.|Yes.", True),
        ("Sam is drinking again.", False),
        ("Sam is drinking again.|Leo: Yes.", False),
        ("Leo: Sam is drinking again.|Yes.", False),
        ("Undo.|Undo.", False),
        ("Sam: I'm never drinking again.", False),
        ("Sam: I'm back on the water.", False),
        ("Sam: Am I drinking again?", False),
        ("I'm drinking again.|Leo: Sam.", False),
    ],
)
def test_only_their_own_word_ends_it(lines, drinks):
    assert on_water(played(f"{HIT}|Sam is driving.|{lines}")) == ([] if drinks else ["Sam"])


@pytest.mark.parametrize(
    ("lines", "spared"),
    [
        ("Leo and Sam are not drinking.", ["Leo", "Sam"]),
        ("Maya: Sam and I are driving.", ["Maya", "Sam"]),
        ("Leo, Sam is driving.", ["Sam"]),
        ("Sam: I feel sick.", ["Sam"]),
        ("Sam: I'm sick of losing.", []),
        ("Ref, pause.|Leo: Ref, I'm not drinking.|Sam is driving.", ["Leo", "Sam"]),
        (f"{STOP}|Nina is joining.|Nina is driving.|Same again.", ["Nina"]),
    ],
)
def test_everyone_who_says_so_is_spared(lines, spared):
    assert on_water(played(f"{HIT}|{lines}")) == spared


def test_several_may_be_spared_in_one_breath_at_set_up():
    table = Table(names=None)
    table.say("Maya, Jo and Sam, the drinking game.", "Jo and Sam are not drinking.")
    assert on_water(table) == ["Jo", "Sam"]


@pytest.mark.parametrize(("reply", "spared"), [("Yes.", []), ("No.", ["Sam"])])
def test_at_set_up_too(reply, spared):
    table = Table(names=None, dry=["Sam"])
    assert table.say("Maya and Sam, the drinking game.", "Sam is drinking again.") == "Sam, are you drinking again?"
    table.say(reply)
    assert on_water(table) == spared


def test_a_stopped_fish_pond_is_not_won_on_water():
    lines = "It's a nine.|Maya failed.|Maya was last.|Leo failed.|Ref, let's stop here."
    assert played(lines, preset="fish-pond", dry=["Sam"]).result.winners == ("Leo",)
    everyone = played(lines, preset="fish-pond", dry=["Maya", "Leo", "Sam"])
    assert (everyone.result.over, everyone.said[-1]) == (True, "We stopped with no winner.")


@pytest.mark.parametrize(
    ("names", "listed", "aliases", "spared"),
    [
        ("Maya,Tom", ["Daddy"], {"Daddy": "Tom"}, ["Tom"]),
        ("Maya,Daddy", ["Tom"], {"Daddy": "Tom"}, ["Daddy"]),
        ("Maya,Daddy", ["Papa"], {"Papa": "Tom", "Daddy": "Tom"}, ["Daddy"]),
        ("Maya,Tom,Leo", ["Tom, leo"], {}, ["Tom", "Leo"]),
        ("Maya,Sara", ["Sarah"], {}, ["Sara"]),
        ("Maya,Uncle Bob", ["Bob"], {}, ["Uncle Bob"]),
        ("Maya,Bob", ["Uncle Bob"], {}, ["Bob"]),
        ("Mary,Mary Jane", ["Mary"], {}, ["Mary"]),
        ("Mr Lee,Mrs Lee", ["Mrs Lee"], {}, ["Mrs Lee"]),
    ],
)
def test_one_rule_says_whether_two_names_are_one_person(names, listed, aliases, spared):
    table = Table(names.split(","), "drinking", not_drinking=tuple(listed), aliases=aliases)
    assert (on_water(table), "nobody here" in table.opening) == (spared, False)
    press(table, *(Dry(names.split(",").index(name), dry=False) for name in spared))
    table.say(STOP)
    table.count_up(table.sets)
    assert (press(table, Request.REMATCH).phase, on_water(table)) == ("playing", [])


def test_a_name_that_matches_nobody_is_mentioned_at_the_deal():
    assert (
        "Tim is not drinking, but nobody here has that name" in Table(preset="drinking", not_drinking=("Tim",)).opening
    )
    assert "drinking" not in Table(not_drinking=("Tim",)).opening


def test_a_second_name_is_spared_in_a_game_that_never_heard_of_it(home):
    played("Sam is driving.|Ref, Daddy is Sam.", night=Night(home))
    assert on_water(Table("Maya Daddy", "drinking", night=Night(home))) == ["Daddy"]


def test_so_is_one_that_was_given_at_set_up(home):
    Table(names=None, night=Night(home)).say("Maya and Tom, the drinking game.", "Tom is driving.", "Daddy is Tom.")
    assert on_water(Table("Maya Daddy", "drinking", night=Night(home))) == ["Daddy"]


def test_marys_word_does_not_put_mary_jane_back_on_drink(home):
    table = Table(["Mary", "Leo"], "drinking", dry=["Mary Jane"], night=Night(home))
    press(table, Dry(0, dry=False), Ask(1, "2"))
    assert on_water(table) == []
    assert on_water(Table(["Mary Jane", "Leo"], "drinking", night=Night(home))) == ["Mary Jane"]


def test_in_the_form_the_switch_stays_with_the_person():
    table = Table(names=None)
    press(table, Choose("drinking"), Seating(("Sarah", "Leo")), Dry(0))
    for names, spared in (("Tom", "Leo"), []), (("Leo", "Sara"), ["Sara"]):
        press(table, Seating(names))
        assert on_water(table) == spared
    press(table, Dry(1, dry=False), Request.START)
    assert (table.referee.view.phase, on_water(table)) == ("playing", [])


def test_a_misheard_name_keeps_its_water():
    table = Table(names=None)
    table.say("Maya and Leo, the drinking game.", "Maya is driving.", "It's Mia, not Maya.")
    assert on_water(table) == ["Mia"]


def test_it_ends_with_the_night_but_not_in_mid_game_nor_for_those_in_the_settings(home):
    now = [datetime(2026, 12, 2, 4, 50)]
    table = played("Leo is driving.", night=Night(home, clock=lambda: now[0]), not_drinking=("Sam",))
    now[0] += timedelta(minutes=20)
    table.say(*HIT.split("|"), STOP)
    table.count_up(table.sets)
    assert on_water(table) == ["Leo", "Sam"]
    table.say("Same again.")
    assert on_water(table) == ["Sam"]


def test_same_again_on_the_next_night_does_not_carry_it_over(gofish, home):
    gofish(*PLAY, "Maya,Leo", typed=["Maya is driving.", "Leo, any twos?", "Go fish."])
    (home / "night.json").write_text('{"format": 1, "night": "2020-01-01", "not_drinking": ["Maya"]}')
    assert "Maya, one sip" in gofish(*PLAY[:4], typed=["No.", "Same again.", "Leo, any twos?", "Go fish."]).out


def test_two_copies_lose_nobody(home):
    one, other = (Table(preset="drinking", night=Night(home)) for _ in range(2))
    one.say("Leo is driving.")
    other.say("Sam is driving.")
    one.say(*HIT.split("|"))
    assert (Night(home).not_drinking, set(one.sips.values())) == ({"Leo", "Sam"}, {0})


def test_a_full_disk_is_reported_and_the_name_is_saved_once_there_is_room(home, monkeypatch):
    def fsync(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    notices = {}
    table = Table(preset="drinking", night=Night(home, notices.__setitem__))
    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", fsync)
        table.say("Leo is driving.")
    assert (on_water(table), "No space left" in notices["night"]) == (["Leo"], True)
    table.say("Leo, any twos?")
    assert (Night(home).not_drinking, notices["night"]) == ({"Leo"}, None)


def test_a_damaged_list_is_reported(gofish, home):
    home.mkdir()
    (home / "night.json").write_text("{")
    run = gofish(*PLAY, "Maya,Leo", typed=["Leo is driving."])
    assert (run.err.count("Cannot read who is not drinking"), Night(home).not_drinking) == (1, {"Leo"})


def test_the_shark_is_not_offered_someone_who_has_just_stopped():
    table = Table(preset="drinking", house=["shark", "books"])
    press(table, *(move for rank in "234" for move in (Ask(1, rank), GoFish(), Lucky())))
    assert [choice.label for choice in press(table, Dry(1)).prompt.choices] == ["Maya", "Sam", "Nobody"]


def test_the_history_has_finished_drinks_and_the_sips_of_an_abandoned_game(gofish):
    catches = [
        line for ranks in ("twos", "fives", "nines") for line in (f"Leo, any {ranks}?", "Go fish.", "Lucky catch!")
    ]
    gofish(*PLAY, "Maya,Leo", "--with", "shark,books", typed=[*catches, "Leo.", "Leo's had enough."])
    tonight = gofish("history", "--json").json[0]["tonight"]
    assert [(each["name"], each["games"], each["sips"], each["finished_drinks"]) for each in tonight] == [
        ("Maya", 0, 3, 0),
        ("Leo", 0, 0, 1),
    ]
    rows = [row[3:8] for row in csv.reader(io.StringIO(gofish("history", "--csv").out))]
    assert rows[1:] == [["Maya", "unfinished", "", "3", "0"], ["Leo", "unfinished", "", "0", "1"]]
