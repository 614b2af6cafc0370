"""Games with a table's own deck."""

import csv
import io
from itertools import permutations

import numpy as np
import pytest
import soundfile

from companion.cards.changes import DeckChange
from companion.game.moves import Ask
from companion.parsing.hints import phrasings, table_words
from companion.sampling import RATE
from companion.understanding.candidates import alike
from simulation.speech import silence
from simulation.table import Table

PLAY = ["--input", "-", "--mute", "--json"]
TWO = [*PLAY, "--players", "Ben,Kim", "--rules", "family"]
SOUNDS = DeckChange("cap,cat,key,tea,car,tar,cape,tape,coast,toast", each=2)
PICTURES = DeckChange("pictures")


def said(run):
    return " ".join(line["text"] for line in run.json if line["type"] == "said")


def asks(table):
    return [move.rank for each in table.game.backwards() for move in each.moves if isinstance(move, Ask)]


# An open deck


def test_a_card_is_learnt_once_its_ask_is_answered_and_the_recogniser_is_told(both_ways):
    table = Table("Ben Kim", deck=PICTURES)
    table.say("Kim, do you have any otters?")
    assert table.game.deck.ranks == ()
    table.say("Go fish.", "Ben, do you have an otter?", "Here's one.")
    assert table.game.deck.ranks == ("otters",)
    assert "Ben, any otters?" in phrasings(table.referee.context)
    assert table_words(table.referee.context) == "Ben, Kim. Otters."
    table.say(*["Undo"] * 3)
    assert table.game.deck.ranks == ()


def test_the_pond_of_a_deck_of_unknown_size_is_never_spoken_of():
    table = Table("Ben Kim", deck=PICTURES)
    for turn in range(30):
        table.say(f"Do you have a {['whale', 'shark', 'crab'][turn % 3]}?", "Go fish.")
    assert (table.referee.view.pond, "pond" in " ".join(table.said)) == (None, False)


def test_a_pause_early_in_a_deck_of_unknown_size_is_not_taken_for_the_end():
    table = Table("Ben Kim", deck=PICTURES)
    table.say("Do you have a whale?", "Here's three.", "Book of whales!")
    assert "all the cards" not in table.wait(60)


def test_a_deck_of_unknown_size_ends_only_on_the_tables_word_and_a_count():
    table = Table("Ben Kim", deck=DeckChange("pictures", each=2))
    table.say("None.", "None.", "Kim, do you have a whale?", "Yes.", "Count up.", "Seventeen.")
    assert table.say("Nine.").endswith("That makes 26. Is the game over?")
    assert not table.result.over
    assert table.say("Yes.").startswith("Ben wins with seventeen pairs!")


def test_a_part_of_the_name_of_a_card_that_is_down_is_a_new_card():
    table = Table("Ben Kim", deck=DeckChange("pictures", each=2))
    table.say("Do you have a sea lion?", "Yes.", "Do you have a lion?", "Yes.")
    assert [laid.rank for laid in table.game.table.sets] == ["sea lion", "lion"]


def test_one_card_too_many_stops_the_count_of_the_pond():
    table = Table("Ben Kim", deck=DeckChange("animals"))
    table.say("Kim, do you have a cow?", "Go fish.")
    assert table.referee.view.pond == (25, 25)
    table.say("Ben, do you have a llama?", "Go fish.")
    assert (table.referee.view.pond, table.game.deck.ranks[-1]) == (None, "llama")


def test_the_deck_that_was_learnt_is_offered_next_time(gofish):
    gofish(*TWO, "--cards", "pictures", typed=["Kim, do you have a narwhal?", "Go fish.", "Ref, let's stop here."])
    run = gofish(*PLAY, typed=["Ana and Leo.", "The same cards.", "Yes.", "Leo, narwhals, please.", "Ref, why?"])
    assert "For last time's cards, say, the same cards." in said(run)
    assert "Ana asked Leo for narwhal" in said(run)


# Changing the deck in play


def test_it_notices_other_cards_and_loses_none_of_the_play(both_ways):
    table = Table("Ben Kim", house=["pairs"])
    table.say("None.", "None.", "Kim, do you have a whale?", "Go fish.", "Ben, have you got any sharks?")
    assert "Shall I learn your cards" in table.say("Yes, here you go.")
    table.say("Yes.")
    assert (table.game.deck.ranks, table.sets, table.turn) == (("whale", "sharks"), {"Ben": 0, "Kim": 1}, "Kim")


def test_a_switch_of_deck_keeps_someone_who_joined_meanwhile():
    table = Table("Ben Kim")
    table.say("Kim, do you have a whale?", "Go fish.", "Nina is joining.", "Ben, any sharks?", "Go fish.", "Yes.")
    assert (table.game.deck.open, table.game.names) == (True, ("Ben", "Kim", "Nina"))


def test_a_table_that_asks_for_ranks_is_never_offered_pictures():
    table = Table("Ben Kim")
    table.say(*(line for rank in ("twos", "fives", "kings") for line in (f"Any {rank}?", "Go fish.")))
    table.say("Do you have a pencil?", "No.", "Have you got any crisps?", "No.", "We have picture cards.")
    assert "learn" not in " ".join(table.said)


def test_a_card_that_was_left_off_the_list_is_added_in_play():
    table = Table("Ben Kim", deck=SOUNDS)
    table.say("Kim, do you have a cat?", "Yes.", "Ref, we also have a llama.", "Yes.", "Do you have a llama?", "Yes.")
    assert table.sets == {"Ben": 2, "Kim": 0}


def test_a_complaint_about_a_hand_changes_no_deck():
    table = Table("Ben Kim")
    assert (table.say("These are terrible cards."), table.say("Yeah."), table.game.rules.own_deck) == ("", "", None)


def test_the_table_says_in_play_that_it_has_two_of_each():
    table = Table("Ben Kim", deck=DeckChange(SOUNDS.cards))
    table.say("Kim, do you have a cat?", "Yes.")
    assert table.say("Ref, there are two of each.").endswith("two of each. Is that right?")
    table.say("Yes.")
    assert table.sets == {"Ben": 1, "Kim": 0}


# An ask that is corrected


@pytest.mark.parametrize("correction", ["You mean key, try again.", "Try that again, with your back sound."])
def test_an_ask_that_is_corrected_and_said_again_is_one_ask(correction, both_ways):
    table = Table("Ben Kim Jo", deck=SOUNDS)
    table.say("Jo, do you have a tea?")
    assert table.say(correction) == ""
    table.say("Do you have a key?", "Yes.")
    assert (asks(table), table.sets["Ben"]) == (["key"], 1)
    assert table.referee.view.last_move.startswith("Jo gave Ben a key")


def test_praise_that_names_another_card_corrects_nothing():
    table = Table("Ben Kim", deck=SOUNDS)
    table.say("Kim, do you have a key?", "Good, it's a key, not a tea.", "Yes.")
    assert [laid.rank for laid in table.game.table.sets] == ["key"]


def test_an_answer_straight_after_the_correction_is_about_the_card_that_was_meant():
    table = Table("Ben Kim", deck=SOUNDS)
    table.say("Kim, do you have a tea?", "You mean key.", "Yes.")
    assert [laid.rank for laid in table.game.table.sets] == ["key"]


# Set-up


def test_the_prompts_use_the_tables_own_question():
    table = Table("Ben Kim", deck=DeckChange("swim,ski,sing,cook,draw,dance", question="Can you"))
    assert table.wait(50).endswith("like this: Kim, can you swim?")
    table.say("Kim, can you ski?")
    assert table.referee.view.caption == "is asking Kim: can you ski?"
    assert table.wait(50) == (
        "Kim, can you ski? If you have that card, hand it over and say: Yes, I can. If not, say: No, I can't."
    )


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("The cards are lion and tiger.", "4 to 52 kinds of card, not 2"),
        ("Three of each.", "two or four of each card, not 3"),
        ("The cards are lion, tiger, bear, lion and wolf.", '"lion" is listed twice'),
        ("We have picture cards, forty-one of them.", "41 cards do not make sets"),
        ("There are forty cards.", "come to 8, not 40"),
        ("Books of four.", "this deck has two of each"),
        ("Fish Pond.", "needs playing cards"),
    ],
)
def test_a_deck_that_cannot_be_played_leaves_the_plan_as_it_was(line, complaint):
    table = Table(names=None)
    table.say("Ben and Kim.", "The cards are cow, pig, duck and hen, two of each.")
    assert complaint in table.say(line)
    assert table.say("Ready.").startswith("Three each.")
    assert (table.game.names, table.game.deck.ranks) == (("Ben", "Kim"), ("cow", "pig", "duck", "hen"))


@pytest.mark.parametrize(
    "line",
    [
        "We're using waterproof cards.",
        "There's beer, wine, cider and gin.",
        "The cards are old, greasy, bent and sticky.",
    ],
)
def test_talk_that_only_may_be_of_another_deck_changes_nothing_without_a_yes(line):
    for answer, playing_cards in ("No.", True), ("", True), ("Yes.", False):
        table = Table(names=None)
        assert table.say("Ben and Kim.", line).endswith("?")
        table.say(answer)
        table.wait(30)
        assert table.game.deck.of_playing_cards == playing_cards


def test_the_parts_of_a_deck_may_be_given_in_any_order():
    lines = [
        "The question is, can you.",
        "Two of each.",
        "The cards are swim, ski, sing and cook.",
        "They're word cards.",
    ]
    for order in permutations(lines):
        table = Table(names=None)
        table.say("Ben and Kim.", *order, "Yes.", "Ready.")
        deck = table.game.deck
        assert (deck.ranks, deck.each, deck.question) == (("swim", "ski", "sing", "cook"), 2, "Can you ...?"), order


def test_normal_playing_cards_are_no_house_rule():
    table = Table(names=None)
    table.say("Ben and Kim, the drinking game.", "We've taken out the kings.", "Normal playing cards.", "Yes.")
    assert (len(table.game.rules.ranks), table.game.rules.house) == (13, ())


def test_a_presets_deck_of_pairs_leaves_other_decks_their_books(gofish, home):
    (home / "presets").mkdir(parents=True)
    (home / "presets/ours.toml").write_text('cards = "a,b,c,d"\neach = 2')
    assert "Four of a kind make a book" in gofish("rules", "ours", "--cards", "playing-cards").out


@pytest.mark.parametrize(
    "lines",
    [
        ["The cards are cow, pig, duck, hen,", "sheep and goat.", "We also have a llama."],
        ["The cards are cow.", "Pig, duck, hen, sheep, goat and llama, two of each."],
        ["The cards are cow, pig,", "duck, hen, sheep, goat and llama."],
        ["We've got cow, pig, duck and hen,", "sheep and goat, and then llama."],
    ],
)
def test_a_list_that_is_cut_by_a_pause_is_one_list(lines):
    table = Table(names=None)
    table.say("Ben and Kim.", *lines, "Yes.")
    deck = table.game.deck
    assert (deck.ranks, deck.open) == (("cow", "pig", "duck", "hen", "sheep", "goat", "llama"), False)


def test_cards_that_it_cannot_follow_are_flagged_before_the_deal():
    opening = Table("Ben Kim", deck=DeckChange("sea,see,um,fish,go,yes")).opening
    assert opening.startswith("I can't tell sea and see apart by ear, so I may mix them up. I may not catch um.")


def test_ranks_can_be_taken_out_and_stay_out_for_a_rematch(both_ways):
    table = Table(names=None)
    table.say("Ben and Kim.", "We've taken out the picture cards.", "Yes.", "Ref, let's stop here.", "Same again.")
    assert (table.game.rules.ranks[-1], table.referee.view.pond) == ("10", (26, 26))


def test_the_largest_deck(gofish):
    cards = ",".join(map(str, range(1, 53)))
    run = gofish(*TWO, "--cards", cards, "--each", "2", typed=["Kim, do you have fifty-two?", "Yes."])
    assert "Fifty-twos for Ben." in said(run)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--cards cow,pig", "4 to 52 kinds of card, not 2"),
        ("--cards animls", 'Did you mean "animals"?'),
        ("--cards cow,pig,<b>,hen,dog", "cannot be called"),
        ("--cards pictures --each 3", "two or four"),
        ("--cards pictures --deck-size 0", "not 0"),
        ("--cards pictures --deck-size 400", "not 100"),
        ("--deck-size 40", "playing cards come to 52"),
        ("--question ???", "will not do"),
        ("--cards animals --save-deck ../x", "cannot be called"),
        ("--cards a,b,c,d --save-deck animals", "One of my own decks"),
        ("--cards animals --rules fish-pond", "needs playing cards"),
        ("--cards animals --rules drinking --with face-tax", "no jacks"),
    ],
)
def test_flags_that_will_not_do(gofish, arguments, complaint):
    run = gofish(*TWO, *arguments.split())
    assert (run.status, complaint in run.err) == (2, True)


def test_a_preset_has_a_deck_which_a_resumed_game_keeps(gofish, home):
    (home / "presets").mkdir(parents=True)
    keys = 'cards = ["Rice", "eggs (omelette)", "milk", "pizza", 7]\neach = 2\nquestion = "Do you like"'
    (home / "presets/ours.toml").write_text(keys)
    gofish(*PLAY, "--players", "Ben,Kim", "--rules", "ours", typed=["Kim, do you like omelette?"])
    (home / "presets/ours.toml").unlink()
    assert "Eggs for Ben." in said(gofish(*PLAY, typed=["Yes", "Yes, I do."]))


# Saved decks


def test_a_deck_is_saved_by_voice_and_chosen_by_its_name(gofish):
    set_up = [
        "The cards are swim, ski, sing and cook, two of each.",
        "We ask, can you.",
        "Save this deck as week three.",
    ]
    assert "Saved as week three." in said(gofish(*PLAY, typed=set_up))
    assert "can you swim?" in said(gofish(*PLAY, typed=["Ben and Kim, with the week three deck."]))
    assert "two of each" in gofish("rules", "--cards", "Week Three").out


def test_a_saved_deck_is_never_replaced_without_a_yes(gofish):
    gofish(*TWO, "--cards", "a,b,c,d", "--save-deck", "Ours")
    assert "Another deck is called" in gofish(*TWO, "--cards", "w,x,y,z", "--save-deck", "ours").err
    for answer, cards in ("No.", "a, b, c, d"), ("Yes.", "W, X, Y, Z"):
        gofish(*PLAY, typed=["Letters W to Z.", "Save this deck as ours.", answer])
        assert cards in gofish("rules").out


def test_a_damaged_deck_is_named_and_stops_no_other_game(gofish, home):
    (home / "decks").mkdir(parents=True)
    (home / "decks/ours.toml").write_text('card = ["a", "b"]')
    assert 'ours.toml: there is no key "card". Did you mean "cards"?' in gofish(*TWO, "--cards", "ours").err
    assert gofish(*TWO).status == 0


# Afterwards


def test_the_history_shows_who_practised_what(gofish):
    lines = [
        *("Kim, do you have said?", "Do you have said?", "Yes.", "Do you have I?", "No."),
        *("Ben, do you have was?", "No.", "Kim, do you have I?", "Go fish."),
    ]
    gofish(*TWO, "--cards", "said,was,I,they,come,where,here,look,see,the", "--each", "2", typed=lines)
    assert gofish("history", "--json").json[0]["games"][0]["practice"] == [
        {"name": "Ben", "turns": 2, "asked": [{"card": "said", "times": 1}, {"card": "I", "times": 2}]},
        {"name": "Kim", "turns": 1, "asked": [{"card": "was", "times": 1}]},
    ]
    rows = list(csv.reader(io.StringIO(gofish("history", "--csv").out)))
    assert [row[-2:] for row in rows] == [["turns", "asked for"], ["2", "'said, I (2)"], ["1", "was"]]


# By ear


def test_an_unlisted_deck_is_played_to_its_winner_by_ear(whisper, gofish, speakers, tmp_path):
    maya, leo = 0, 1
    script = [
        (maya, "Maya and Leo."),
        (maya, "We have picture cards, two of each."),
        (maya, "Yes."),
        (maya, "Leo, do you have a dolphin?"),
        (leo, "Yes, here you go."),
        (maya, "Leo, do you have any penguins?"),
        (leo, "Go fish."),
        (leo, "Maya, have you got a tiger?"),
        (maya, "Yes, here you go."),
        (leo, "Maya, do you have a monkey?"),
        (maya, "No, go fish."),
        (maya, "Leo, have you got a penguin?"),
        (leo, "Yes, here you go."),
        (maya, "Leo, do you have any monkeys?"),
        (leo, "Yes, here you go."),
        (maya, "That's all the cards."),
        (maya, "Yes."),
        (maya, "I have five."),
        (leo, "I have three."),
    ]
    sounds = [sound for voice, words in script for sound in (speakers.say(words, voice), silence(3))]
    soundfile.write(tmp_path / "game.wav", np.concatenate([silence(1), *sounds]), RATE)
    run = gofish("--input", tmp_path / "game.wav", "--mute", "--json", "--engine", "whisper")
    (winner,), players = run.json[-1]["winners"], run.json[-1]["players"]
    assert [(player["name"], player["sets"]) for player in players] == [(winner, 5), ("Leo", 3)]
    assert alike(winner, "Maya") > 0.6  # A new name's spelling cannot be heard, and "Meier" sounds much the same.
    asked = gofish("history", "--json").json[0]["games"][0]["practice"]
    assert [[each["card"] for each in player["asked"]] for player in asked] == [
        ["dolphin", "penguins", "monkey"],
        ["tiger", "monkey"],
    ]
