"""Whatever is said to the referee gets an answer, and the right one."""

import re

import pytest

from companion.referee.host import Playback
from simulation.table import Table
from training.corpus import NAMES, corpus

both_ways = pytest.mark.usefixtures("both_ways")
TWO_ASKS = ["Leo, any twos?", "Go fish.", "Sam, any fives?", "Here's two."]
TO_THE_REFEREE = [
    "Ref, play some music.", "Ref, Leo is cheating.", "Ref, what's in Leo's hand?", "Ref, thank you.", "Ref, yes.",
    "Ref, are you there?", "Ref, Leo.", "Ref, what's the score?", "Ref, Leo, any twos?", "Ref, go fish.", "Ref.",
    "Ref, go on, Leo.", "Ref, Leo is driving.", "Ref, wibble the flange.", "Ref, undo.", "Ref, is it over?",
]  # fmt: skip


@both_ways
@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("What was the last ask?", "Leo asked Sam for fives."),
        ("What did Maya ask for?", "Maya asked Leo for twos."),
        (
            "What were the last moves?",
            "Maya asked Leo for twos. Go fish. Leo asked Sam for fives. Handed over two cards.",
        ),
    ],
)
def test_what_has_just_happened(line, answer):
    table = Table()
    assert table.say(line) == "Nothing has happened yet."
    assert table.say(*TWO_ASKS, line) == answer


@both_ways
def test_every_ask_is_said_again_for_as_long_as_that_is_wanted():
    Table().talk("""
        Sam: Ref, repeat every ask.
        Ref: I'll say each ask again.
        Maya: Leo, any twos?
        Ref: Maya asked Leo for twos.
        Leo: Go fish.
        Ref: Leo's turn.
        Sam: Ref, stop repeating the asks.
        Ref: I'll stop repeating the asks.
        Leo: Sam, any fives?
    """)


@pytest.mark.parametrize(("setting", "times"), [("true", 1), ("false", 0)])
def test_the_setting_that_repeats_asks(gofish, home, setting, times):
    home.mkdir()
    (home / "settings.toml").write_text(f"repeat-asks = {setting}\n")
    run = gofish("--input", "-", "--mute", "--json", "--players", "Maya,Leo", "--rules", "family", typed=TWO_ASKS[:2])
    assert run.json.count({"type": "said", "text": "Maya asked Leo for twos."}) == times


STAGES = {
    "set-up": (None, "family", []),
    "read back": (None, "family", ["Maya, Leo and Sam."]),
    "play": ("Maya Leo Sam", "family", []),
    "open ask": ("Maya Leo Sam", "family", ["Sam, any nines?"]),
    "roll call": ("Maya Leo Sam", "drinking", []),
    "fish pond": ("Maya Leo Sam", "fish-pond", []),
    "pause": ("Maya Leo Sam", "family", ["Ref, pause."]),
    "over": ("Maya Leo Sam", "family", ["Leo has a book of twos.", "Ref, let's stop here."]),
}


@both_ways
@pytest.mark.parametrize("stage", STAGES)
def test_nothing_that_is_said_to_the_referee_is_met_with_silence(stage):
    names, preset, before = STAGES[stage]
    assert [line for line in TO_THE_REFEREE if not Table(names, preset).say(*before, line)] == []


@both_ways
def test_a_pause_is_explained_to_whoever_speaks_to_the_referee_and_to_nobody_else():
    table = Table()
    assert table.say("Ref, pause.", "Ref, play some music.") == "Paused. Say, ref, carry on."
    assert (table.say("Play some music."), table.game.paused) == ("", True)


@both_ways
def test_ref_on_its_own_makes_one_line_addressed_if_it_comes_soon():
    table = Table(nudge_after=0, example_after=0)
    replies = [table.say(line) for line in ("Ref.", "Play some music.", "Play some music.")]
    assert replies == ["Yes?", "Sorry? Try, score, whose turn, undo, or help.", ""]
    table.say("Ref.", pause=12)
    assert table.say("Play some music.") == ""
    assert table.say("Ref.", "Pause.") == "Paused. Say, ref, carry on."


@both_ways
def test_a_complaint_about_a_player_changes_nothing():
    table = Table(preset="drinking", house=["books"])
    assert table.say("Ref, Leo is cheating.").startswith("I can't see the cards.")
    assert table.game.log.entries == []


@both_ways
def test_a_driver_who_is_noted_in_a_family_game_is_not_met_with_a_refusal():
    table = Table()
    reply = table.say("Ref, Leo is driving.")
    assert (table.game.dry, "sorry" in reply.lower()) == ({1}, False)


@both_ways
@pytest.mark.parametrize(
    "line", ["¿Hablas español?", "Hola, vamos a jugar a las cartas.", "Bonjour, je ne parle pas anglais."]
)
def test_another_language_is_neither_names_nor_a_move(line):
    table = Table(None)
    assert (table.say(line), table.referee.view.players) == ("Sorry, I only know English.", ())
    table = Table()
    assert (table.say(f"Ref, {line}"), table.game.log.entries) == ("Sorry, I only know English.", [])


@both_ways
def test_a_house_rule_in_passing():
    table = Table()
    assert (table.say("We just do pairs."), table.game.rules.set_size) == ("Go Fish, with pairs, got it.", 2)


@both_ways
@pytest.mark.parametrize(("line", "step"), [("Ref, speak up.", {"volume": 1.4}), ("Slow down.", {"speed": 0.85})])
def test_the_voice_is_changed(line, step):
    steps = []

    class Voice(Playback):
        def adjust(self, **change):
            steps.append(change)

    assert (Table(playback=Voice()).say(line), steps) == ("Like this?", [step])


@both_ways
def test_someone_who_has_arrived_is_dealt_in():
    table = Table()
    assert table.say("Nina's here, deal her in.") == "Welcome, Nina. Take seven cards from the pond."
    assert table.game.names == ("Maya", "Leo", "Sam", "Nina")


@both_ways
def test_not_yet_is_believed_until_something_has_changed():
    table = Table("Maya Leo", house=["mini"])
    table.say("Maya has a book of twos.", "Leo has a book of threes.", "Maya has a book of fours.")
    table.say("Leo has a book of fives.", "Maya has a book of sixes.")
    table.say("Leo, any sevens?", "Go fish.", "Maya, any sevens?", "Go fish.")
    assert table.wait(12).endswith("Is that all the cards?")
    table.say("Not yet.", "Leo, any sevens?", "Go fish.", pause=16)
    assert sum("Is that all the cards?" in line for line in table.said) == 1


@both_ways
def test_a_word_about_the_rules_is_not_the_end_of_the_game():
    table = Table()
    assert (table.say("Leo, any twos?", "You have to give it, that's the game."), table.turn) == ("", "Maya")


@both_ways
@pytest.mark.parametrize(
    ("preset", "price"),
    [
        ("drinking", "On a miss, the asker takes one sip."),
        ("get-drunk", "On a miss, the player who was asked drinks."),
        ("fish-pond", "Whoever draws and falls short takes one drink"),
    ],
)
def test_the_rules_of_a_drinking_game_say_who_drinks(preset, price):
    assert price in Table(preset=preset).say("What are the rules?")


@both_ways
def test_a_book_is_denied_without_a_name():
    table = Table()
    assert table.say("Leo has a book of twos.", "No, he hasn't got a book.") == "Got it. Leo has no books."


@both_ways
def test_is_it_over():
    assert Table().say("Is it over?") == "We're still playing. Maya's turn."


@both_ways
def test_a_one_is_an_ace():
    table = Table()
    table.say("Leo, do you have a one?")
    assert table.referee.view.last_move == "Maya asked Leo for aces"


@both_ways
def test_everybody_missed_in_fish_pond():
    table = Table(preset="fish-pond")
    table.say("It's a nine.", "Everybody missed.")
    assert table.sips == {"Maya": 1, "Leo": 1, "Sam": 1}


def test_a_family_game_never_says_a_drinking_word_whatever_is_said():
    """Some lines of every intent are tried, and more of those that speak of drink."""
    drink, tried, offences = re.compile(r"(?i)\bsip|drink|drunk|drank|water"), {}, []
    for line in corpus():
        tried.setdefault((line.intent, bool(drink.search(line.text))), []).append(line)
    for (intent, _), lines in tried.items():
        for line in lines[:: 1 + len(lines) // 8] if intent not in ("game", "choose") else ():
            table = Table(NAMES)
            table.say("Leo, any sevens?", pause=0.25)
            reply = table.say(line.text if line.text.startswith("Ref") else f"Ref, {line.text}", pause=1)
            if drink.search(reply) and not reply.startswith("Start a new game of"):
                offences.append((line.text, reply))
    assert offences == []


@pytest.mark.parametrize(
    ("line", "answered"),
    [("What shall we watch after this, Ref?", True), ("The ref on Saturday was a disgrace.", False)],
)
def test_talk_to_the_referee_is_told_from_talk_about_one(line, answered):
    assert bool(Table().say(line)) == answered
