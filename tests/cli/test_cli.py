"""The command line, with files as people save them and input that is wrong."""

import json
import os
import subprocess
import sys

import pytest

from companion import __version__
from companion.screens.printer import harmless
from companion.voice.voices import speakable
from simulation.dealer import Deal

PLAY = ["play", "--mute", "--json", "--players", "Zoë,Leo", "--rules", "family", "--input"]
TRANSCRIPT = (
    "Leo, any 7\u2019s?\n\nHere\u2019s three.\nLEO, ANY TWOS?\nGo fish.\nZoë, any kings?\nI\u2019ve got three\n"
)
SAVED_AS = {
    "utf-8": lambda text: text.encode(),
    "marked": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-be"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("windows-1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
}


def python(code, *arguments, typed="", **env):
    command = [sys.executable, "-c", f"import sys; from companion.cli import main; {code}", *arguments]
    return subprocess.run(command, input=typed, env=os.environ | env, capture_output=True, text=True, check=False)


def test_a_typed_game_ends_with_its_summary(gofish):
    deal = Deal(5, 3, "drinking", ["mini"], loose=True)
    run = gofish(
        "--input",
        "-",
        "--players",
        "Maya,Leo,Sam",
        "--rules",
        "drinking",
        "--with",
        "mini",
        "--mute",
        "--json",
        typed=deal.words,
    )
    players = [{"name": name, "sets": deal.sets[name], "sips": deal.final_sips[name]} for name in deal.names]
    assert run.json[-1] == {"type": "summary", "over": True, "winners": deal.winners, "players": players}


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("how", SAVED_AS)
def test_transcripts_as_people_save_them(gofish, tmp_path, how, piped):
    (path := tmp_path / "game.txt").write_bytes(SAVED_AS[how](TRANSCRIPT))
    run = gofish(*PLAY, "-", typed=path.read_bytes()) if piped else gofish(*PLAY, path)
    assert [line["text"] for line in run.json if line["type"] == "move"][-2:] == [
        "Leo asked Zoë for kings",
        "Zoë gave Leo three kings. Leo laid a book of kings",
    ]
    assert [player["sets"] for player in run.json[-1]["players"]] == [1, 1]


@pytest.mark.parametrize("how", SAVED_AS)
def test_presets_and_settings_as_people_save_them(gofish, home, how):
    (home / "presets").mkdir(parents=True)
    preset = 'Based-On = \u201cDrinking\u201d\n\nMISS_SIPS = 3\nclosing-sips = false\nranks = [2, 3, 4, 5, 6, "k"]\n'
    preset += 'title = "Zoë\u2019s \u201crules\u201d"\n'
    (home / "presets" / "Ours.toml").write_bytes(SAVED_AS[how](preset))
    (home / "settings.toml").write_bytes(SAVED_AS[how]("Players = [\u201cZoë\u201d, 'Leo']\nrules = \u2018ours\u2019"))
    run = gofish("--input", "-", "--mute", "--json", typed=["Leo, any kings?", "Go fish"])
    assert run.json[-1]["players"][0] == {"name": "Zoë", "sets": 0, "sips": 3}
    assert "the asker takes three sips" in gofish("rules", "ours").out


@pytest.mark.parametrize(
    ("file", "text", "complaint"),
    [
        ("presets/ours.toml", "set-sise = 2", 'no key "set-sise". Did you mean "set-size"?'),
        ("presets/ours.toml", 'tie = "shard"', '"tie" cannot be \'shard\'. Did you mean "shared"?'),
        ("presets/ours.toml", "set-size = 3", '"set-size" cannot be 3. Choose from: 2, 4.'),
        ("presets/ours.toml", "hand = 0", '"hand" cannot be 0'),
        ("presets/ours.toml", 'based-on = "drinkin"', 'Did you mean "drinking"?'),
        ("presets/ours.toml", 'ranks = ["2", "1"]', '"ranks" cannot have "1"'),
        ("presets/ours.toml", "miss-sips = 1", '"miss-sips" does nothing while "drinks" is "none"'),
        ("presets/ours.toml", "tie = shared", "line 1"),
        ("presets/ours.toml", "closing-sips = True", "true or false in lower case"),
        ("settings.toml", "nudge = 3", 'no key "nudge". Did you mean "nudge-after"?'),
        ("settings.toml", 'speed = "fast"', '"speed" cannot be'),
        ("settings.toml", 'rules = "famly"', '"rules"'),
        ("settings.toml", "format = 2", "newer gofish"),
    ],
)
def test_a_mistake_in_a_file_names_the_file_and_the_key(gofish, home, file, text, complaint):
    (home / "presets").mkdir(parents=True)
    (home / file).write_text(text, encoding="utf-8")
    run = gofish("--input", "-", "--mute", *(["--rules", "ours"] if "presets" in file else []))
    assert (run.status, run.out) == (2, "")
    assert complaint in run.err and str(home / file) in run.err


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--rules famly", 'Did you mean "family"?'),
        ("--with shrak", 'Did you mean "shark"?'),
        ("--with face-tax", "face-tax does not go with the family game"),
        ("--rules get-drunk --with giver-pays", "a tally that this game does not keep"),
        ("--rules drinking --with books --with pairs", "contradict each other"),
        ("--rules drinking --with mini --with face-tax", "no jacks, queens, kings or aces"),
        ("--rules fish-pond --with quick", "takes no house rules"),
        ("--players Maya", "at least two players"),
        ("--players Maya,Leo,Sam,Nina --with mini", "is for 2 to 3 players, not 4"),
        ("--players a1,b2,c3,d4,e5,f6,g7,h8,i9,j0,k1", "10 is the most"),
        ("--players Maya,maya", "sound alike"),
        ("--players Maya,Undo", "sounds like a call"),
        ("--players Maya,\N{FISH}", "Give it some letters"),
        (f"--players Maya,{'x' * 41}", "over 40 characters"),
        ("--players Maya,Leo --not-drinking Loe", 'Did you mean "Leo"?'),
        ("--input nowhere.txt", "No such file"),
        ("--input nowhere.wav", "No such file"),
        ("--page", "Leave out --input"),
    ],
)
def test_what_makes_no_sense_is_refused_with_the_reason(gofish, home, arguments, complaint):
    run = gofish("--input", "-", "--mute", *arguments.split())
    assert (run.status, run.out, run.err.count("\n"), home.exists()) == (2, "", 1, False)
    assert complaint in run.err


def test_limits_on_files_and_lines(gofish, tmp_path):
    (path := tmp_path / "game.txt").write_text("la " * 1000 + "\nLeo has a book of twos\n")
    run = gofish(*PLAY, path)
    assert ("over 2000 characters was skipped" in run.err, run.json[-1]["players"][1]["sets"]) == (True, 1)
    path.write_bytes(b"x" * 10_000_001)
    assert "over 10 MB" in gofish(*PLAY, path).err
    path.write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    assert "is not text" in gofish(*PLAY, path).err


@pytest.mark.parametrize("data", [b"", b"<html>Not found</html>"])
def test_a_recording_that_failed_to_save_is_not_played_as_text(gofish, tmp_path, data):
    (path := tmp_path / "game.WAV").write_bytes(data)
    run = gofish(*PLAY, path)
    assert (run.status, "is damaged" in run.err) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no /dev/stdin")
def test_a_pipe_that_is_given_by_its_path_loses_nothing():
    run = python("main()", *PLAY, "/dev/stdin", typed="Leo has a book of twos\n")
    assert json.loads(run.stdout.splitlines()[-1])["players"][1]["sets"] == 1


def test_hear_gives_one_line_for_each_and_saves_nothing(gofish, home):
    lines = [
        "go fish, oh wait, I do have one",
        "",
        "Sam has a book of tens",
        "any more chips?",
        "louder",
        "Go fish. Leo, any 4s?",
    ]
    run = gofish("hear", "--players", "Maya,Leo,Sam", "--after", "Leo, any sevens?", "--json", typed=lines)
    assert [line["moves"] for line in run.json] == [
        [{"move": "give", "count": 1}],
        [],
        [{"move": "book", "player": "Sam", "rank": "10"}],
        [],
        [],
        [{"move": "go_fish"}, {"move": "ask", "player": "Leo", "rank": "4"}],
    ]
    assert ([line["text"] for line in run.json], run.json[4]["requests"], home.exists()) == (lines, ["louder"], False)


def test_a_strange_name_stays_text(gofish, home):
    name = '[b]<i>{0}Zoë"\N{FISH}'
    players = ["--players", f"{name}\x1b\x01,Leo", "--rules", "family"]
    run = gofish("--input", "-", "--mute", *players, typed=["Book of twos", "Ref, let's stop here"])
    assert f"{name} wins with one book!" in run.out and "\x1b" not in run.out
    assert json.loads(next((home / "games").glob("*.jsonl")).read_text().splitlines()[0])["game"]["names"][0] == name
    assert name in gofish("history").out
    assert (speakable(f"<x>[[{name}]]\x01 wins!"), harmless("a\x1b[2J\u202eb")) == ("x b i 0 Zoë wins!", "a [2J b")


def test_rules_are_explained_from_the_data(gofish):
    assert "all 13 books are down" in gofish("rules", "family").out
    taxed = " ".join(gofish("rules", "drinking", "--with", "face-tax").out.split())
    assert "everyone else takes two sips, or four for jacks" in taxed and "From 7 players" in taxed
    assert "gives out four drinks" in gofish("rules", "fish-pond").out
    assert "turn-to-asked" in gofish("rules").out


def test_typed_input_loads_no_model_and_help_loads_nothing():
    heavy = "print([name for name in ('onnx', 'onnxruntime', 'vosk', 'sounddevice') if name in sys.modules])"
    assert python(f"main(); {heavy}", *PLAY, "-", "--engine", "whisper").stdout.endswith("[]\n")
    version = python("import atexit; atexit.register(lambda: print('msgspec' in sys.modules)); main()", "--version")
    assert version.stdout == f"gofish {__version__}\nFalse\n"


NO_PORTAUDIO = "import ctypes.util; ctypes.util.find_library = lambda name: None; "


@pytest.mark.parametrize(
    ("sabotage", "arguments", "complaint"),
    [
        (NO_PORTAUDIO, ["--no-mic"], "sudo apt install libportaudio2"),
        ("", [], "No microphone was found"),
        ("", ["--model", "nowhere"], "Until then, type the moves"),
        ("", ["--no-mic", "--voice", "nobody at all"], "leave out --voice"),
    ],
)
def test_play_goes_on_with_what_is_left(whisper, tmp_path, sabotage, arguments, complaint):
    (tmp_path / "alsa.conf").write_text("pcm.absent { type hw card 99 }")
    table = ["--players", "Maya,Leo", "--rules", "family", "--engine", "whisper"]
    typed, no_cards = "Leo has a book of twos\n", str(tmp_path / "alsa.conf")
    run = python(f"{sabotage}sys.exit(main())", *table, *arguments, typed=typed, ALSA_CONFIG_PATH=no_cards)
    assert (run.returncode, run.stderr.count(complaint), "Traceback" in run.stderr) == (0, 1, False)
    assert "Twos for Leo." in run.stdout


def test_an_accent_survives_an_ascii_locale():
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert json.loads(python("main()", *PLAY, "-", **ascii_only).stdout.splitlines()[-1])["players"][0]["name"] == "Zoë"


def test_hear_uses_the_aliases_in_the_settings(gofish, home):
    home.mkdir()
    (home / "settings.toml").write_text('aliases = { Daddy = "Tom" }')
    (line,) = gofish("hear", "--players", "Maya,Leo,Tom", "--json", typed=["Daddy, any twos?"]).json
    assert line["moves"] == [{"move": "ask", "player": "Tom", "rank": "2"}]
