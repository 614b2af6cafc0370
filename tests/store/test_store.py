"""Nothing is lost."""

import errno
import json
import os
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from companion.store.games import Archive, load
from companion.store.history import history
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
        (b'"format":7', b'"format":8', "from a newer gofish"),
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
    failures, sync = iter([False, False, True, True]), os.fsync

    def fsync(descriptor):
        if next(failures, False):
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
    past = history(Archive(FORMAT_1 / "games", pytest.fail), datetime(2026, 12, day, hour, tzinfo=UTC))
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
    assert "Maya's pair." in run.out and " sips" not in run.out.replace("Keep the sips small.", "")


def test_the_offer_is_made_again_after_another_question(gofish):
    gofish(*NEW, typed=OPENING)
    assert sets(gofish(*PLAY, typed=["Ref, quit", "No", "Help", "Yes"])) == [1, 0]


def test_a_game_outlives_the_file_of_its_preset(gofish, tmp_path):
    (preset := tmp_path / "ours.toml").write_text("hand = 4")
    gofish(*PLAY, "--players", "Maya,Leo", "--rules", preset, typed=[*OPENING, "Ref, let's stop here"])
    preset.unlink()
    assert "Four cards each" in gofish(*PLAY, typed=["Same again"]).out


def full_disk(monkeypatch):
    def fsync(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)


@pytest.mark.parametrize("then", [lambda table: table.wait(6), lambda table: table.referee.close()])
def test_what_a_full_disk_refused_is_saved_without_another_move(home, monkeypatch, then):
    with monkeypatch.context() as disk:
        full_disk(disk)
        table = Table(archive=Archive(home / "games", lambda topic, text: None))
        table.say(*OPENING)
    assert logs(home) == []
    then(table)
    assert len(load(logs(home)[0]).entries) == len(OPENING)
    table.referee.close()


def test_the_notice_of_a_full_disk_clears_once_the_game_is_saved(home, monkeypatch):
    notices = {}
    table = Table(archive=Archive(home / "games", notices.__setitem__))
    with monkeypatch.context() as disk:
        full_disk(disk)
        table.say(*OPENING)
    assert "free some space" in notices["disk"]
    table.wait(6)
    table.referee.close()
    assert notices == {"disk": None}


def test_a_damaged_game_with_a_rule_change_does_not_stop_the_history(gofish, home):
    gofish(*NEW, typed=[*OPENING, "Ref, let's stop here"])
    gofish(*NEW, typed=[*OPENING, "We meant the drinking game"])
    logs(home)[1].write_bytes(logs(home)[1].read_bytes().replace(b'"player":1', b'"player":7'))
    run = gofish("history", "--json")
    assert ([game["winners"] for game in run.json[0]["games"]], "damaged" in run.err) == ([["Maya"]], True)


@pytest.mark.parametrize(
    "saved_by_an_editor",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data + b"\n \n",
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.rstrip(),
    ],
    ids=["marked", "blank lines", "windows", "no last newline"],
)
def test_a_log_mended_by_hand_opens_and_goes_on(gofish, home, saved_by_an_editor):
    gofish(*NEW, typed=OPENING)
    logs(home)[0].write_bytes(saved_by_an_editor(logs(home)[0].read_bytes()))
    run = gofish(*PLAY, typed=["Yes", "Leo has a book of aces"])
    assert (sets(run), run.err, len(load(logs(home)[0]).entries)) == ([1, 1], "", len(OPENING) + 1)


@pytest.mark.parametrize(
    ("reply", "said", "scored"),
    [(["Yes"], "Carrying on.", [1, 1]), (["Carry on"], "Carrying on.", [1, 1]), (["Hmm"] * 3, "Still paused.", [0, 1])],
)
def test_a_paused_game_carries_on_when_it_is_asked_to(gofish, reply, said, scored):
    gofish(*NEW, typed=OPENING)
    gofish(*PLAY, "--players", "Ana,Ben", "--rules", "family", typed=["Ref, pause"])
    run = gofish(*PLAY, typed=[*reply, "Ana has a book of twos", "Ref, carry on", "Ben has a book of fours"])
    assert run.json[0]["text"] == "Carry on Go Fish with Ana and Ben?"
    assert (run.json[1]["text"].startswith(said), sets(run)) == (True, scored)


def test_a_game_that_was_only_dealt_hides_no_older_one_and_is_not_history(gofish):
    gofish(*NEW, typed=OPENING)
    gofish(*NEW, "--not-drinking", "Leo")
    assert sets(gofish(*PLAY, typed=["Yes"])) == [1, 0]
    assert len(gofish("history", "--json").json[0]["games"]) == 1


def test_the_latest_game_is_offered_after_the_clock_is_set_back(gofish, home):
    gofish(*NEW, typed=["Leo has a book of twos", "Ref, let's stop here"])
    logs(home)[0].rename(logs(home)[0].with_name("29990101T000000000000-0000.jsonl"))
    gofish(*NEW, typed=OPENING)
    assert sets(gofish(*PLAY, typed=["Yes"])) == [1, 0]


def test_a_game_stopped_before_any_score_is_finished_with_no_winner(gofish):
    gofish(*NEW, typed=["Ref, let's stop here"])
    printed = gofish("history").out
    assert ("no winner" in printed, "unfinished" in printed) == (True, False)


def started_with_hangups(handler):
    """A child inherits an ignored SIGHUP, as under nohup, so this command sets the handler before gofish starts."""
    start = f"import signal, sys; signal.signal(signal.SIGHUP, signal.{handler}); from companion.cli import main"
    return [sys.executable, "-c", f"{start}; sys.exit(main())", "--mute", "--json", *NEW[-4:]]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGHUP")
def test_under_nohup_play_goes_on_after_a_hangup():
    command = [*started_with_hangups("SIG_IGN"), "--input", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as referee:
        print("Leo has a book of twos", file=referee.stdin, flush=True)
        next(line for line in referee.stdout if "Twos for Leo" in line)
        referee.send_signal(signal.SIGHUP)
        summary = json.loads(referee.communicate("Maya has a book of nines\n")[0].splitlines()[-1])
    assert [player["sets"] for player in summary["players"]] == [1, 1]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither")
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
@pytest.mark.parametrize("source", [["--input", "-"], ["--no-mic"]])
def test_a_signal_gets_a_summary(name, source):
    command = [*started_with_hangups("SIG_DFL"), *source]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as referee:
        print("Leo has a book of twos", file=referee.stdin, flush=True)
        next(line for line in referee.stdout if "Twos for Leo" in line)
        time.sleep(0.3)  # Python misses a signal that comes just as it enters a read
        referee.send_signal(getattr(signal, name))
        summary = json.loads(referee.stdout.readlines()[-1])
    assert (referee.returncode, summary["players"][1]["sets"]) == (0, 1)
