"""Every command, flag, config key and JSON key of release 1.0.0 still works."""

import pytest

from companion.cli.arguments import parse

HEARING = "--engine vosk --model tiny"
SPEAKING = "--speaker a --voice b"
COMMANDS = [
    "",
    f"play --players A,B --rules r --with h --not-drinking A --input - --no-mic --page --share --port 1 {HEARING}",
    f"--mic m {SPEAKING} --mute --transcripts --json --engine auto",
    f"demo {HEARING} {SPEAKING} --mute --transcripts --json",
    "hear a.wav b.wav --players A,B --after x --after y --engine whisper --model tiny --json",
    "rules family --with mini",
    "history --json",
    "devices --json",
    f"doctor {HEARING} {SPEAKING} --mic m",
    *(f"models {action} base --json" for action in ("list", "fetch", "verify", "remove")),
]
SETTINGS = """
format = 1
players = ["Maya", "Leo", "Tom"]
aliases = { Daddy = "Tom" }
not-drinking = ["Leo"]
rules = "ours"
house-rules = ["shared-wins"]
engine = "vosk"
model = "base"
mic = "USB"
speaker = "Kitchen"
voice = "piper-cori"
speed = 1.5
volume = 0.5
talk = "less"
nudge-after = 0
example-after = 0
"""
PRESET = """
based-on = "drinking"
title = "Ours"
about = "Every key."
called = ["our"]
game = "go-fish"
ranks = ["2", "3", "4", "K"]
decks = 2
set-size = 2
min-players = 3
max-players = 4
hand = 3
big-hand = 4
big-hand-up-to = 3
starts = "youngest"
refill = 2
refill-when = "at-once"
after-miss = "asked"
ends = "dry-pond"
tie = "last-set"
drinks = "counted"
card-sips = 1
court-card-sips = 6
hand-over-payer = "giver"
miss-sips = 3
miss-payer = "asked"
set-sips = 2
court-set-sips = 7
set-payer = "maker"
closing-sips = false
shark-streak = 2
short-sips = 1
slowest-sips = 1
prize-sips = 1
"""
MOVES = {
    "Leo, any twos?": {"move": "ask", "player": "Leo", "rank": "2"},
    "Book of twos": {"move": "book", "player": None, "rank": "2"},
    "Here's two": {"move": "give", "count": 2},
    "Go fish": {"move": "go_fish"},
    "Lucky catch": {"move": "lucky"},
    "Undo": {"move": "undo"},
    "Redo": {"move": "redo"},
    "Score": {"move": "score"},
    "Whose turn?": {"move": "whose_turn"},
    "Say again": {"move": "repeat"},
    "The pond is empty": {"move": "pond_empty"},
    "Ref, let's stop here": {"move": "stop"},
    "Leo is out of cards": {"move": "out", "player": "Leo"},
    "It's Leo's turn": {"move": "turn", "player": "Leo"},
    "That's Leo's book": {"move": "owner", "player": "Leo"},
    "That was Leo": {"move": "giver", "player": "Leo"},
    "Leo is leaving": {"move": "leave", "player": "Leo"},
    "Leo has two books": {"move": "tally", "player": "Leo", "count": 2},
    "Two to Leo": {"move": "treat", "player": "Leo", "count": 2},
    "No, I said nines": {"move": "amend", "rank": "9", "player": None, "count": None},
    "Leo is driving": {"move": "dry", "player": "Leo", "dry": True},
    "Ref, Daddy is Leo": {"move": "alias", "player": "Leo", "word": "Daddy"},
}


@pytest.mark.parametrize("command", COMMANDS)
def test_commands_and_flags(command):
    named = command.split()[:1] if command[:1].isalpha() else ["play"]
    assert [parse(command.split()).command] == named


def test_config_keys_and_the_json_of_a_game(gofish, home):
    (home / "presets").mkdir(parents=True)
    (home / "settings.toml").write_text(SETTINGS)
    (home / "presets/ours.toml").write_text(PRESET)
    lines = ["Daddy, any kings?", "Yes", "Daddy, any twos?", "Go fish", "Ref, let's stop here"]
    *notes, summary = gofish("--input", "-", "--mute", "--json", typed=lines).json
    players = [
        {"name": "Maya", "sets": 1, "sips": 7},
        {"name": "Leo", "sets": 0, "sips": 0},
        {"name": "Tom", "sets": 0, "sips": 6 + 3},
    ]
    assert summary == {"type": "summary", "over": True, "winners": ["Maya"], "players": players}
    assert {(note["type"], *note) for note in notes} == {("said", "type", "text"), ("move", "type", "text")}
    (history,) = gofish("history", "--json").json
    assert history["games"][0].keys() >= {"started", "rules", "house", "over", "winners", "names", "players"}
    assert history["players"][0] == history["tonight"][0] == players[0] | {"games": 1, "wins": 1, "finished_drinks": 0}


def test_the_json_of_hear(gofish):
    heard = gofish("hear", "--players", "Maya,Leo", "--json", typed=[*MOVES, "Talk less"]).json
    for line, (text, move) in zip(heard, MOVES.items(), strict=False):
        assert (line["text"], len(line["moves"])) == (text, 1)
        assert line["moves"][0].items() >= move.items()
    assert heard[-1] == {"text": "Talk less", "moves": [], "requests": ["talk_less"]}


def test_the_json_of_models(gofish):
    assert gofish("models", "--json").json[0].keys() >= {"type", "name", "state", "bytes", "about", "licence"}
