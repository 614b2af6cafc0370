"""Set-up, as people say it. The dialogues are model-written."""

import pytest

from companion.game.moves import Ask
from companion.parsing.parser import Meaning
from companion.understanding.meaning import Understood
from simulation.table import Table

pytestmark = pytest.mark.usefixtures("both_ways")


def seated(lines):
    table = Table(names=None)
    table.say(*lines.split("|"))
    return table


def test_set_up_by_voice():
    table = Table(names=None).talk("""
        Ref: Who's playing? Say your names in order, whoever starts first.
        Tom: Pass the crisps.
        Ref: Just say the names, like this: Maya, Leo and Grandma.
        Tom: Maya, Leo and Tom.
        Ref: Maya, Leo and Tom. Go Fish. Ready?
        Mia: No, it's Mia, not Maya.
        Ref: Mia, Leo and Tom. Go Fish. Ready?
        Tom: Add Uncle Bob.
        Ref: Mia, Leo, Tom and Uncle Bob. Go Fish. Ready?
        Tom: Daddy is Tom.
        Ref: Daddy is Tom. Mia, Leo, Tom and Uncle Bob. Go Fish. Ready?
        Tom: Leo goes first.
        Ref: Leo, Tom, Uncle Bob and Mia. Go Fish. Ready?
        Tom: Yes.
        Ref: Five cards each. Leo first.
    """)
    for call, name in ("Daddy", "Tom"), ("Bob", "Uncle Bob"), ("Tommy", "Tom"):
        table.say(f"{call}, any twos?")
        assert table.game.names[table.referee.view.asked] == name


def test_rules_by_voice_and_a_rematch():
    table = Table(names=None).talk("""
        Tom: Face tax.
        Ref: face-tax does not go with the family game: it changes a tally that this game does not keep. Leave it out.
        Tom: Tom, Jo and Sam, the drinking game with books and face tax.
        Ref: Tom, Jo and Sam. Drinking Go Fish, with books and face tax. Ready?
        Tom: Sam is driving.
        Ref: Sam is on water. Tom, Jo and Sam. Drinking Go Fish, with books and face tax. Ready?
        Silence: 8 seconds
        Ref: Keep the sips small. Five cards each. Tom first.
    """)
    first = table.game
    assert table.say("Jo has a book of aces.", "Ref, let's stop here.", "Same again!") == "Five cards each. Tom first."
    assert (table.game.rules, table.game.dry, table.sets["Jo"]) == (first.rules, {2}, 0)


def test_players_called_jack_and_ace():
    table = Table(names=None)
    table.say("Jack, Ace and Will.", "Will, any jacks?", "Go fish.", "Jack, do you have an ace?", "Here's one.")
    assert table.referee.view.last_move == "Jack gave Ace an ace"
    table.say("Jack's got a book of twos.", "Got any jacks, Will?")
    assert (table.sets["Jack"], table.referee.view.last_move) == (1, "Ace asked Will for jacks")


@pytest.mark.parametrize("names", ["Jon, John and Sam", "Jo, Sam and Joe", "Sam, Maya, Maia"])
def test_names_that_sound_alike_are_caught(names):
    table = Table(names=None)
    assert table.say(names).endswith("sound alike to me. Give one of them a nickname.")
    assert table.wait(20) == ""


def test_who_is_not_drinking_survives_changes_to_the_names():
    table = Table(names=None)
    table.say("Ann, Bob, Sam and Dee.", "Remove Ann, Sam is driving.", "Change Sam to Priya.", "Drinking game.", "Yes.")
    assert (table.game.names, table.game.dry) == (("Bob", "Priya", "Dee"), {1})


@pytest.mark.parametrize(
    ("lines", "players"),
    [
        ("Noah, Zoe and Luke.|Yes.", "Noah Zoe Luke"),
        ("Ana, Ben, Kofi.|Yes, that's all of us.", "Ana Ben Kofi"),
        ("Right, tonight we've got Jin and Oscar playing.|Let's go!", "Jin Oscar"),
        ("I'm Rosa.|And I'm Hugo.|Nina.|That's everyone.|Yes.", "Rosa Hugo Nina"),
        ("Rosa, Hugo,|Nina,|and Grandpa.|Ready.", "Rosa Hugo Nina Grandpa"),
        ("My name's Ruby and I'm five.|Myself Deepak.|Okay.", "Ruby Deepak"),
        ("Me, my brother Finn and Nana.|It's Tiger.|Yes.", "Tiger Finn Nana"),
        ("Finn, Nana and me.|Tiger.|Yes.", "Finn Nana Tiger"),
        ("It'll be Finn, Nana and I.|Rosa.|Absolutely.", "Finn Nana Rosa"),
        ("Tom, Jo and Pumpkin.|Yes.", "Tom Jo Pumpkin"),
        ("Will, May, Juan and Hope.|Yes.", "Will May Juan Hope"),
        ("Tom and Jo, and Jo goes first.|Yes.", "Jo Tom"),
        ("Tom and Jo.|Oh, and Freya's playing too.|Yes.", "Tom Jo Freya"),
        ("Tom, Jo and Mum.|Mum's not playing, she's making the tea.|Yes.", "Tom Jo"),
        ("Maya and Leo.|No, Mia.|Yes.", "Mia Leo"),
        ("Maya and Leo.|No.|Tom and Jo.|Yes.", "Tom Jo"),
        ("Maya, Leo and Sam.|Maya, Leo and Pam.|Yes.", "Maya Leo Pam"),
        ("Emma and Tom.|Tom and Emma.|Emmer goes first.|Yes.", "Emma Tom"),
        ("Where's the box?|Pass the crisps.|Tom and Jo are late.|Ana and Ben.|Yes.", "Ana Ben"),
    ],
)
def test_who_is_playing(lines, players):
    assert seated(lines).game.names == tuple(players.split())


@pytest.mark.parametrize(
    "mishearing", ["Maya and Keens.", "Sam, Annie Jinks.", "Leo and sixes", "Grandma!", "Leo, sit down.", "No."]
)
def test_a_mishearing_never_replaces_the_players(mishearing):
    assert seated(f"Leo, Maya and Sam.|{mishearing}|We're ready.").game.names == ("Leo", "Maya", "Sam")


def test_a_shorter_list_is_believed_the_second_time():
    table = seated("Leo, Maya and Sam.")
    assert table.say("Maya and Nina.") == "To change the names, say no. Leo, Maya and Sam. Go Fish. Ready?"
    assert table.say("Maya and Nina.") == "Maya and Nina. Go Fish. Ready?"


def test_names_of_several_words_stay_whole():
    names = seated("Mary Jane, Dr. Okafor, Auntie Rose and Jean-Luc.|Yes.").game.names
    assert [name.replace("-", " ").replace(".", "") for name in names] == [
        "Mary Jane",
        "Dr Okafor",
        "Auntie Rose",
        "Jean Luc",
    ]


def test_names_and_rules_in_one_breath():
    game = seated("Um, so there's Ana, Ben and Kofi, and we want face tax and the drinking one.|Yep.").game
    assert (game.names, game.rules.name, game.rules.house) == (("Ana", "Ben", "Kofi"), "drinking", ("face-tax",))


def test_a_rule_that_is_refused_does_not_cost_the_names():
    assert seated("Ana and Ben, with the shark rule.|Yes.").game.names == ("Ana", "Ben")


def test_me_is_asked_for_a_name_and_keeps_a_seat_without_one():
    table = Table(names=None)
    assert table.say("Leo, me and Grandma.") == "And what's your name?"
    assert table.wait(30) == ""
    table.say("Grandma, any twos?")
    assert table.game.names == ("Leo", "Player 2", "Grandma")


@pytest.mark.parametrize("go", ["Okay, now we're all ready.", "Let's start.", "Ben, any twos?"])
def test_not_yet_holds_the_start(go):
    table = seated("Ana and Ben.")
    assert table.say("Hang on, I haven't dealt.") == "I'll wait. Say, ready, or just ask for a card."
    table.say("Okay.", "Is the oven off?", "Yes.", "Are you ready?", "Nearly ready.", "Add Kofi.")
    table.wait(60)
    assert table.referee.view.phase == "setup"
    table.say(go)
    assert table.game.names == ("Ana", "Ben", "Kofi")


def test_it_says_what_would_work_twice_and_then_leaves_the_table_to_talk():
    table, chatter = (
        Table(names=None),
        ("Pass the crisps.", "Is the oven off?", "Sit down, darling.", "I love this song."),
    )
    hint, last = (
        "Just say the names, like this: Maya, Leo and Grandma.",
        "I'll leave you to talk. When you want me, say, ref.",
    )
    assert [table.say(line) for line in chatter] == [hint, hint, last, ""]
    assert table.say("Ref, play some music.") == f"Sorry? {hint}"
    table.say("Ana and Ben.")
    assert table.say("Pass the crisps.", pause=1).startswith("Say, ready, to start.")


@pytest.mark.parametrize("line", ["Mummy is Sarah.", "Sarah is Mummy.", "We call Mummy Sarah."])
def test_a_second_name_either_way_round(line):
    assert seated(f"Leo, Maya and Mummy.|{line}|Yes.|Sarah, any twos?").referee.view.asked == 2


def test_a_first_ask_that_was_matched_by_sound_counts():
    table = seated("Maya and Leo.")
    table.give(Understood("Leo and kinks", (Meaning((Ask(1, "K"),)),), "act"))
    assert table.referee.view.last_move == "Maya asked Leo for kings"
