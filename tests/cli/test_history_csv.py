import csv
import io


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
