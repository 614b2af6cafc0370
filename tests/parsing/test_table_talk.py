"""The learned model. These lines are regression cases, not a measure of it."""

import numpy as np
import pytest

from companion.parsing.classifier import FILE, Sparse
from companion.parsing.intents import INTENTS
from simulation.dealer import RANKS
from simulation.table import RULEBOOK, Table
from training.corpus import CONTEXTS, NAMES, corpus
from training.table_talk import fingerprint


def test_the_shipped_model_was_fitted_to_this_corpus_and_these_features():
    with np.load(FILE) as saved:
        assert saved["fingerprint"] == fingerprint(corpus()), "run: python -m training.table_talk"
    assert FILE.stat().st_size < 4_000_000


def test_the_corpus_is_large_and_over_a_third_of_it_asks_for_nothing():
    lines = corpus()
    assert len(lines) >= 10_000 and sum(line.label in ("none", "unclear") for line in lines) > len(lines) / 3


def is_a_value_of(slot, value):
    if value is None or value in slot.unsaid:  # Any slot may be labelled as not said.
        return True
    if slot.mention == "count":
        return isinstance(value, int) and value >= 0
    known = {"player": range(len(NAMES)), "rank": RANKS, "game": RULEBOOK.presets, "rule": RULEBOOK.house_rules}
    return value in known[slot.mention] if slot.mention in known else isinstance(value, str)


def test_every_label_names_an_intent_and_fills_its_slots():
    lines = corpus()
    assert {line.context for line in lines} <= CONTEXTS.keys()
    assert {line.intent for line in lines} <= INTENTS.keys()
    wrong = set()
    for line in lines:
        slots = INTENTS[line.intent].slots
        values = ((slots[name], value) for name, values in line.slots.items() for value in values)
        if len(line.label.split()) != 1 + len(slots) or not all(is_a_value_of(*each) for each in values):
            wrong.add(line.label)
    assert sorted(wrong) == []


@pytest.mark.parametrize(
    ("before", "line", "meaning"),
    [
        ("", "Leo, have you got the four of clubs?", {"move": "ask", "player": "Leo", "rank": "4"}),
        ("", "Sam, do you have a black nine?", {"move": "ask", "player": "Sam", "rank": "9"}),
        ("", "Sam, you have eight?", {"move": "ask", "player": "Sam", "rank": "8"}),
        ("", "Leo, can I have the lady one?", {"move": "ask", "player": "Leo", "rank": "Q"}),
        ("", "Leo, do you... no, Sam, do you have any tens?", {"move": "ask", "player": "Sam", "rank": "10"}),
        ("Leo, any jacks?", "Have I got any jacks? Nope.", {"move": "go_fish"}),
        ("Leo, any jacks?", "Oh, you rotter. Yes, two.", {"move": "give", "count": 2}),
        ("", "Ask Sam for sixes, darling.", "coaching"),
        ("Leo, any jacks?", "Tell her to go fish, Leo.", "coaching"),
        ("Leo, any jacks?", "Leo, she wants your jacks.", "relayed_ask"),
        ("", "Off you go, Sam, your turn.", "turn_talk"),
        ("", "One, two, three, four, five.", "counting"),
        ("", "Sam's on the orange juice from now on.", {"move": "dry", "player": "Sam", "dry": True}),
        ("", "Sam has to go home now.", {"move": "leave", "player": "Sam"}),
    ],
)
def test_kinds(gofish, before, line, meaning):
    (heard,) = gofish("hear", "--players", "Maya,Leo,Sam", "--after", before, "--json", typed=[line]).json
    assert heard["moves"] + heard.get("remarks", []) == [meaning]


def test_someone_who_has_probably_stopped_is_asked_and_not_told_to_drink_meanwhile():
    table = Table(preset="drinking", house=["books"])
    assert table.say("Leo: I think I need to slow down a bit.") == "Leo, are you still drinking?"
    assert table.say("Leo, any twos?", "Here's one.") == ""
    table = Table(preset="drinking", house=["books"])
    assert table.say("Leo: I think I need to slow down a bit.", "Yes.") == "Leo is back in."


def test_an_unknown_speaker_is_asked_for():
    table = Table(preset="drinking", house=["books"])
    assert [table.say("I'm not drinking any more."), table.say("Sam.")] == ["Who said that?", "Sam is on water."]
    assert table.say("Sam: I'm drinking again.") == "Sam is back in."


def test_someone_who_may_be_leaving_is_asked():
    table = Table()
    assert table.say("Sam: I should probably get going soon.") == "Sam, are you leaving the game?"
    assert table.say("Yes.").startswith("Bye, Sam.")


def test_fish_pond_as_it_is_called():
    table = Table("Tom Jo Sam", "fish-pond")
    table.say("Okay, flipping, it's a four.", "All of us failed.", "Sam: I was last.", "Jo's ten is the highest.")
    assert (table.sips, table.turn) == ({"Tom": 1, "Jo": 1, "Sam": 3}, "Jo")


@pytest.mark.parametrize("line", ["Sam, you're last.", "You were the slowest, Sam."])
def test_the_slowest_may_be_told_so(line):
    table = Table("Tom Jo Sam", "fish-pond")
    table.say("It's a four.", "Nobody failed.", line, "Jo's ten is the highest.")
    named = Table("Tom Jo Sam", "fish-pond")
    named.say("It's a four.", "Nobody failed.", "Sam was last.", "Jo's ten is the highest.")
    assert table.sips == named.sips
    assert table.sips["Sam"] > 0


def test_questions_to_the_referee():
    table = Table(preset="drinking", house=["books"])
    table.say("Leo, any twos?", "Go fish.")
    assert "the asker takes one sip" in table.say("Why do I have to drink?")
    assert table.say("How much have I had?") == "Sips: Maya 1, Leo 0, Sam 0."
    assert table.say("Ref, that's wrong.").startswith("Here's what I have. Maya asked Leo for twos")
    assert table.say("Ref, wibble the flange.") == "Sorry? Try, score, whose turn, undo, or help."
    assert table.say("That's all the cards.") == "Finished? Shall we count up?"
    assert table.say("Sam has a book of aces.", "Ref, let's stop here.", "So who won?") == "Sam won."


def test_who_won_last_time(gofish):
    play = ["--input", "-", "--mute", "--players", "Maya,Leo", "--rules", "family"]
    gofish(*play, typed=["Leo has a book of twos", "Ref, let's stop here"])
    assert "Leo won last time." in gofish(*play, typed=["Who won last time?"]).out


@pytest.mark.parametrize(("house", "sets"), [([], 0), (["pairs"], 1)])
def test_two_of_a_kind_is_a_set_only_in_pairs(house, sets):
    table = Table(house=house)
    table.say("Leo, any fours?", "Go fish.", "I've got two kings!")
    assert sum(table.sets.values()) == sets


def test_a_hit_can_become_a_miss():
    table = Table()
    table.say("Leo, any fours?", "Yes.", "Oh wait, no, go fish.")
    assert (table.turn, table.game.table.hands[0]) == ("Leo", (8, 8))


def test_a_command_that_is_denied_is_not_obeyed():
    assert "Paused" not in Table().say("Ref, do not pause.")


def test_a_roll_call_takes_a_sentence_or_a_count_aloud():
    table = Table()
    table.say("Count up.", "I've got four books.", "Let's see, one, two, three, four, five.", "None.")
    assert table.sets == {"Maya": 4, "Leo": 5, "Sam": 0}


@pytest.mark.parametrize("count", [0, 1, 30])
def test_compressed_rows_add_up_as_plain_ones_do(count):
    chance = np.random.default_rng(count)
    matrix = (chance.integers(-127, 128, (50, 7)) * (chance.random((50, 7)) < 0.2)).astype(np.int8)
    rows = chance.choice(50, count, replace=False)
    assert Sparse.of(matrix).sum_of(rows, 7).tolist() == matrix[rows].sum(axis=0).tolist()
