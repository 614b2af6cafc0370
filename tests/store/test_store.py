"""Nothing is lost."""

import errno
import os
import shutil
import subprocess
import sys
import typing
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pytest

from companion.game.log import Entry
from companion.game.moves import Move
from companion.store.games import Archive, load
from companion.store.history import history
from companion.store.settings import load_settings, recall
from simulation.crash import kill_at_a_random_moment
from simulation.table import Table

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"
PLAY = ["play", "--input", "-", "--mute", "--json"]
NEW = [*PLAY, "--players", "Maya,Leo", "--rules", "family"]
OPENING = ["Leo, any twos?", "Here's three.", "Leo, any fives?", "Go fish."]


def logs(home):
    return sorted((home / "games").glob("*.jsonl"))


def sets(run):
    return [player["sets"] for player in run.json[-1]["players"]]


def test_the_next_start_offers_to_carry_on(gofish, home):
    gofish(*NEW, typed=OPENING)
    run = gofish(*PLAY, typed=["Yes", "Maya, any nines?", "Here's three.", "Undo", "Undo", "Undo"])
    said = [line["text"] for line in run.json if line["type"] == "said"]
    assert said[:2] == ["Carry on Go Fish with Maya and Leo?", "Carrying on. Maya has one book, Leo none. Leo's turn."]
    assert (sets(run), len(logs(home))) == ([1, 0], 1)


def test_simply_playing_on_resumes(gofish):
    gofish(*NEW, typed=OPENING)
    assert sets(gofish(*PLAY, typed=["Maya, any nines?", "Here's three."])) == [1, 1]


def test_declining_leaves_the_game_and_same_again_keeps_the_table(gofish, home):
    gofish(*NEW, "--with", "mini", typed=OPENING)
    before = logs(home)[0].read_bytes()
    run = gofish(*PLAY, typed=["No", "Same again", "Leo has a book of sixes"])
    assert (sets(run), logs(home)[0].read_bytes()) == ([0, 1], before)
    assert load(logs(home)[1]).header.game.rules.house == ("mini",)


@pytest.mark.parametrize("tail", [b'{"type":"heard","readi', b"\0" * 40])
def test_a_torn_last_line_is_dropped(gofish, home, tail):
    gofish(*NEW, typed=OPENING)
    with logs(home)[0].open("ab") as file:
        file.write(tail)
    run = gofish(*PLAY, typed=["Yes", "Leo has a book of aces"])
    assert (sets(run), run.err) == ([1, 1], "")
    assert len(load(logs(home)[0]).entries) == len(OPENING) + 1


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (b'"give"', b'"gi\xff', "line 3 cannot be read"),
        (b'"format":1', b'"format":2', "from a newer gofish"),
        (b'"player":1', b'"player":7', "do not fit its players"),
    ],
)
def test_a_bad_log_is_reported_and_left_and_the_others_open(gofish, home, old, new, complaint):
    gofish(*NEW, typed=[*OPENING, "Ref, let's stop here"])
    gofish(*NEW, typed=OPENING)
    spoiled = logs(home)[1].read_bytes().replace(old, new, 1)
    logs(home)[1].write_bytes(spoiled)
    run = gofish(*PLAY, typed=["Sam and Nina", "Yes"])
    assert complaint in run.err and logs(home)[1].name in run.err
    assert (run.status, logs(home)[1].read_bytes()) == (0, spoiled)
    assert gofish("history", "--json").json[0]["games"][-1]["winners"] == ["Maya"]


def test_a_full_disk_gets_one_warning_and_the_moves_are_saved_once_there_is_room(gofish, home, monkeypatch):
    failures, sync = iter([False, True, True, False]), os.fsync

    def fsync(descriptor):
        if next(failures):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        sync(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)
    run = gofish(*NEW, typed=OPENING)
    assert (run.status, sets(run), run.err.count("No space left"), run.err.count("\n")) == (0, [1, 0], 1, 1)
    assert len(load(logs(home)[0]).entries) == len(OPENING)


def test_a_home_that_cannot_be_written_gets_one_warning(gofish, home):
    home.write_text("a file, which not even root can make a folder in")
    run = gofish(*NEW, typed=OPENING)
    assert (run.status, sets(run), run.err.count("Cannot save"), run.err.count("\n")) == (0, [1, 0], 1, 1)


def test_two_referees_never_write_to_one_game(home):
    archive = Archive(home / "games", pytest.fail)
    first = Table(archive=archive)
    first.say(*OPENING)
    command = [sys.executable, "-m", "companion", *PLAY]
    second = subprocess.run(
        command, input="Same again\nLeo has a book of aces\n", capture_output=True, text=True, check=True
    )
    assert "Carry on" not in second.stdout
    assert [len(load(path).entries) for path in logs(home)] == [len(OPENING), 1]
    first.referee.close()


@pytest.mark.parametrize("seed", range(6))
def test_a_kill_loses_no_move_that_was_announced(seed, home):
    announced, kept = kill_at_a_random_moment(seed, home)
    assert announced and kept[: len(announced)] == announced


def test_files_of_format_1_open_whole(gofish, home):
    shutil.copytree(FORMAT_1, home)
    run = gofish("history", "--json")
    assert run.err == ""
    games = run.json[0]["games"]
    assert [(game["rules"], game["house"], game["winners"]) for game in games] == [
        ("fish-pond", [], ["Jo"]),
        ("drinking", ["shark", "face-tax"], ["Maya"]),
    ]
    for saved in Archive(home / "games", pytest.fail).games():
        assert saved.replay().result() == saved.result
    assert (recall(home).mic, load_settings(home).players) == ("Yeti", ("Maya", "Leo", "Tom"))


def test_the_fixtures_hold_every_kind_of_entry_and_move_and_each_is_written_as_it_was_read():
    lines = [line for path in logs(FORMAT_1) for line in path.read_bytes().splitlines()[1:]]
    for kind in (*typing.get_args(Entry), *typing.get_args(Move)):
        assert any(f'"type":"{kind.__struct_config__.tag}"'.encode() in line for line in lines), kind
    assert [msgspec.json.encode(msgspec.json.decode(line, type=Entry)) for line in lines] == lines


def test_history_reads_the_announced_result_and_tallies_the_night(gofish, home):
    for winner in ("Maya", "Leo", "Leo"):
        gofish(*NEW, typed=[f"{winner} has a book of twos", "Ref, let's stop here"])
    gofish(*NEW, typed=["Maya has a book of twos", "Ref, let's stop here", "Undo"])
    first = logs(home)[0]
    first.write_text(first.read_text().replace('"type":"book","player":0', '"type":"book","player":1'))
    past = gofish("history", "--json").json[0]
    assert [game["winners"] for game in past["games"]] == [[], ["Leo"], ["Leo"], ["Maya"]]
    assert [(each["name"], each["wins"], each["games"]) for each in past["players"]] == [("Leo", 2, 3), ("Maya", 1, 3)]
    assert "unfinished" in gofish("history").out


@pytest.mark.parametrize(("day", "hour", "games"), [(1, 23, 2), (2, 3, 2), (2, 9, 0)])
def test_tonight_lasts_into_the_small_hours(day, hour, games):
    past = history(Archive(FORMAT_1 / "games", pytest.fail).games(), datetime(2026, 12, day, hour, tzinfo=UTC))
    assert sum(each.wins for each in past.tonight) == games


DRINKING = [*PLAY, "--players", "Maya,Leo", "--rules", "drinking"]


@pytest.mark.parametrize("flags", [["--rules", "family"], ["--players", "Ann,Bob"]])
def test_a_saved_game_never_overrides_the_flags(gofish, flags):
    gofish(*DRINKING, typed=OPENING)
    run = gofish(*PLAY, *flags, typed=["Same again", "Any twos?", "Go fish"])
    assert ("Carry on" in run.out, " sip" in run.out, "turn" in run.out) == (False, False, True)


@pytest.mark.parametrize("start", [["Yes"], ["No", "Same again"]])
def test_not_drinking_holds_in_a_game_carried_over(gofish, start):
    gofish(*DRINKING, typed=["Leo, any twos?"])
    run = gofish(*PLAY, "--not-drinking", "Leo", typed=[*start, "Leo, any twos?", "Yes"])
    assert "Maya's pair." in run.out and " sips" not in run.out


def test_the_offer_is_made_again_after_another_question(gofish):
    gofish(*NEW, typed=OPENING)
    assert sets(gofish(*PLAY, typed=["Ref, quit", "No", "Help", "Yes"])) == [1, 0]


def test_a_game_outlives_the_file_of_its_preset(gofish, tmp_path):
    (preset := tmp_path / "ours.toml").write_text("hand = 4")
    gofish(*PLAY, "--players", "Maya,Leo", "--rules", preset, typed=[*OPENING, "Ref, let's stop here"])
    preset.unlink()
    assert "Four cards each" in gofish(*PLAY, typed=["Same again"]).out
