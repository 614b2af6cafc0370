import csv
import io

import pytest


def test_the_history_as_a_spreadsheet_keeps_names_as_text(gofish):
    names = "=SUM(A1),Zoë,May 5,True,Jo;@home,Leo"
    play = ["play", "--input", "-", "--mute", "--rules", "family", "--players"]
    gofish(*play, names, "--with", "quick", typed=["Leo has a book of kings", "Ref, let's stop here"])
    gofish(*play, "Maya,Leo", typed=["Leo, any twos?"])
    printed = gofish("history", "--csv").out
    header, *rows = csv.reader(io.StringIO(printed))
    assert header[:8] == ["\ufeffstarted", "game", "house rules", "player", "result", "sets", "sips", "finished drinks"]
    assert [row[1:8] for row in rows] == [
        *(["family", "", name, "unfinished", "", "", ""] for name in ("Maya", "Leo")),
        *(
            ["family", "quick", name, "lost", "0", "0", "0"]
            for name in ("'=SUM(A1)", "Zoë", "'May 5", "'True", "Jo,@home")
        ),
        ["family", "quick", "Leo", "won", "1", "0", "0"],
    ]


def test_it_is_not_also_json(gofish):
    run = gofish("history", "--csv", "--json")
    assert (run.status, run.out, "Choose one" in run.err) == (2, "", True)


def test_a_file_gets_the_very_bytes_that_would_be_printed(gofish, tmp_path):
    gofish("play", "--input", "-", "--mute", "--rules", "family", "--players", "Zoë,Leo", typed=["Leo, any twos?"])
    run = gofish("history", "--csv", tmp_path / "my games.csv")
    assert (run.status, run.out) == (0, "")
    assert (tmp_path / "my games.csv").read_bytes() == gofish("history", "--csv").out.encode()


@pytest.mark.parametrize(("name", "cure"), [("notes.txt", "end it with .csv"), ("notes.txt/games.csv", "name another")])
def test_a_file_that_cannot_be_the_spreadsheet_is_left_alone(gofish, tmp_path, name, cure):
    (tmp_path / "notes.txt").write_text("mine")
    run = gofish("history", "--csv", tmp_path / name)
    assert (run.status, cure in run.err, (tmp_path / "notes.txt").read_text()) == (2, True, "mine")
