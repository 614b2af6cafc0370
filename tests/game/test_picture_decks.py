"""Cards with pictures on them."""

import re

import numpy as np
import pytest
import soundfile

from companion.parsing.hints import phrasings
from companion.sampling import RATE
from simulation.dealer import PLURAL, Deal
from simulation.speech import silence
from simulation.table import Table

PLAY = ["--input", "-", "--mute", "--json", "--players", "Maya,Leo,Sam", "--rules"]
PICTURES = {"2": "cow", "3": "sheep", "4": "mouse", "5": "polar bear", "6": "octopus", "7": "puppy"}
PLURALS = ["cows", "sheep", "mice", "polar bears", "octopuses", "puppies"]


def said(run):
    return " ".join(line["text"] for line in run.json if line["type"] == "said")


@pytest.mark.parametrize("seed", range(3))
def test_a_whole_game_with_any_nouns(gofish, seed):
    deal, nouns = Deal(seed, 3, house=["mini"], loose=True), dict(zip(map(PLURAL.get, PICTURES), PLURALS, strict=True))
    lines = [re.sub("|".join(nouns), lambda found: nouns[found[0]], words) for words in deal.words]
    run = gofish(*PLAY, "family", "--with", "mini", "--cards", ",".join(PICTURES.values()), typed=lines)
    assert {player["name"]: player["sets"] for player in run.json[-1]["players"]} == deal.sets
    assert all(noun in said(run).lower() for noun in PLURALS)


def test_a_small_deck_is_dealt_so_as_to_leave_a_pond(gofish):
    assert said(gofish(*PLAY, "family", "--cards", "a,b,c,d,e")).startswith("Six cards each.")


@pytest.mark.parametrize("cards", ['"colours"', '["Red", "blue", "green", "pink", "grey"]'])
def test_a_presets_cards_are_kept_for_a_resumed_game(gofish, home, cards):
    (home / "presets").mkdir(parents=True)
    (home / "presets/ours.toml").write_text(f"cards = {cards}")
    gofish(*PLAY, "ours", typed=["Leo, do you have a red?"])
    assert "Reds for Maya." in said(gofish("--input", "-", "--mute", "--json", typed=["Yes", "Here's three."]))


@pytest.mark.parametrize(
    ("line", "first", "count"),
    [
        ("Maya and Leo, with the sea creature cards.", "whale", 10),
        ("Maya and Leo. The cards are cows, a pig, sheep, ducks and horses.", "cow", 5),
        ("Maya and Leo. The cards are animals.", "cow", 10),
    ],
)
def test_set_up_by_voice(both_ways, line, first, count):
    table = Table(names=None)
    table.say(line, "Yes.", "Ref, let's stop here.", "Same again.")
    assert (table.game.names, table.game.rules.ranks[0], len(table.game.rules.ranks)) == (("Maya", "Leo"), first, count)
    assert f"Leo, any {first}s?" in phrasings(table.referee.context)  # which are Vosk's grammar


@pytest.mark.parametrize("line", ["The cards are shuffled.", "The cards are on the table.", "The cards are s"])
def test_other_talk_of_the_cards_is_no_deck(both_ways, line):
    table = Table(names=None)
    assert table.say("Maya and Leo.", line, pause=2).lower().count("ready") == 1
    view = table.referee.view
    assert ([player.name for player in view.players], view.form.deck) == (["Maya", "Leo"], "")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("family --cards cow,pig", "5 to 26 pictures, not 2"),
        ("family --cards animls", 'Did you mean "animals"?'),
        ("family --cards cow,pig,cows,hen,dog", "listed twice"),
        ("family --cards cow,pig,<b>,hen,dog", "cannot be called"),
        ("fish-pond --cards animals", "needs playing cards"),
        ("drinking --cards animals --with face-tax", "no jacks"),
    ],
)
def test_a_deck_that_will_not_do(gofish, arguments, complaint):
    run = gofish(*PLAY, *arguments.split())
    assert (run.status, complaint in run.err) == (2, True)


def test_pictures_by_ear(whisper, gofish, speakers, tmp_path):
    asks = {
        "Leo, do you have any dolphins?": "dolphin",
        "Leo, have you got a shark?": "shark",
        "Leo, any whales?": "whale",
    }
    for number, words in enumerate(asks):
        soundfile.write(tmp_path / f"{number}.wav", np.concatenate([silence(0.5), speakers.say(words, 1)]), RATE)
    hear = ["hear", "--players", "Maya,Leo", "--cards", "sea-creatures", "--engine", "whisper", "--json"]
    assert [line["moves"] for line in gofish(*hear, *sorted(tmp_path.glob("?.wav"))).json] == [
        [{"move": "ask", "player": "Leo", "rank": rank}] for rank in asks.values()
    ]
