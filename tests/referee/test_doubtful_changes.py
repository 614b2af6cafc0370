"""A change that may not have been asked for is asked about first."""

from math import inf

import pytest

from companion.game import moves
from companion.game.log import Alias, Dry, Rename
from companion.game.repairs import Edit
from companion.parsing.commands import Adjust, Choose, Newcomer, Pronounce, Propose, Request, Seats, SkipTurn, Unsure
from companion.parsing.intents import INTENTS
from companion.parsing.parser import Meaning
from companion.understanding.meaning import Understood
from simulation.table import Table

CHECKS = [
    (moves.Turn(2), "Is it Sam's turn?"),
    (moves.Tally(1, 2), "Should Leo have two books?"),
    (moves.Owner(1, "A"), "Are the aces Leo's?"),
    (moves.Owner(1), "Was the last book Leo's?"),
    (moves.Deny("A"), "Take away the book of aces?"),
    (moves.Deny(), "Take away the last book?"),
    (moves.LastSet(1), "Did Leo make the last book?"),
    (moves.Giver(2), "Was that Sam?"),
    (moves.Leave(2), "Sam, are you leaving the game?"),
    (moves.Stop(), "Stop the game here?"),
    (Edit(rank="9"), "Change that to nines?"),
    (Edit(player=2), "Change that to Sam?"),
    (Edit(count=2), "Change that to two?"),
    (Edit(answer=moves.Give(1)), "Change that to a hand-over?"),
    (Edit(answer=moves.GoFish()), "Change that to a miss?"),
    (Adjust("sets", "add", 1, 1), "Add one book for Leo?"),
    (Adjust("sets", "remove", 2, 1), "Take one book off Sam?"),
    (Adjust("sips", "add", 1, 2), "Add two sips for Leo?"),
    (Adjust("sips", "remove", 1, 2), "Take two sips off Leo?"),
    (Adjust("sips", "make", 1, 9), "Should Leo have nine sips?"),
    (SkipTurn(1), "Skip Leo?"),
    (SkipTurn(), "Skip this turn?"),
    (Seats("swap", 1, 2), "Are Leo and Sam swapping seats?"),
    (Seats("after", 1, 2), "Does Leo sit after Sam?"),
    (Seats("before", 2, 1), "Does Sam sit before Leo?"),
    (Seats("reverse"), "Play the other way round?"),
    (Newcomer("Nina"), "Is Nina joining?"),
    (Rename(1, "Hugo"), "Shall I call Leo Hugo?"),
    (Alias(1, "Daddy"), "Is Leo also called Daddy?"),
    (Pronounce(1, "Layo"), "Shall I say it as Layo?"),
    (Propose("deal", 4), "Was the deal four cards each?"),
    (Propose("limit", 20), "A limit of twenty?"),
    (Propose("limit", 20, 2), "A limit of twenty for Sam?"),
    (Propose("limit", None), "No limit?"),
    (Propose("miss", 3), "Make it three for a miss?"),
    (Propose("set", 3), "Make it three for a book?"),
    (Choose(rule="face-tax"), "Play with face tax?"),
    (Choose(rule="books", wanted=False), "Play without books?"),
    (Request.UNDO, "Undo the last move?"),
    (Request.REDO, "Redo what I undid?"),
    (Request.PAUSE, "Shall I pause?"),
    (Request.NEW_GAME, "Start a new game?"),
    (Request.QUIT, "Switch me off?"),
]
SLOTS = {
    "player": 1,
    "other": 2,
    "after": 0,
    "rank": "9",
    "count": 2,
    "word": "Hugo",
    "game": "fish-pond",
    "rule": "quick",
}


def under_way():
    table = Table(preset="drinking", house=["books"])
    table.say("Sam has a book of aces.", "Leo, any twos?", "Here's one.")
    return table


def hear(table, act):
    table.give(Understood("mumble", (Meaning((act,)),), "act"))
    return table.wait(1)


def state(table):
    view = table.referee.view
    return list(table.game.log.entries), view.phase, [each.said_as for each in view.players], table.referee.finished


@pytest.mark.parametrize(("act", "question"), CHECKS, ids=[question for _, question in CHECKS])
def test_it_asks_and_a_yes_does_just_what_plain_words_would_have_done(act, question):
    table, told = under_way(), under_way()
    before = state(table)
    assert (hear(table, Unsure(act)), state(table)) == (question, before)
    table.say("Yes.", pause=1)
    hear(told, act)
    assert state(table) == state(told)


@pytest.mark.parametrize("answer", ["No.", ""])
@pytest.mark.parametrize("name", [name for name, intent in INTENTS.items() if intent.lead > -inf and name != "start"])
def test_every_intent_that_needs_a_lead_waits_for_a_yes(name, answer):
    table, intent = under_way(), INTENTS[name]
    if name == "wet":
        hear(table, Dry(1))
    before = state(table)
    assert hear(table, Unsure(intent.make(**{slot: SLOTS[slot] for slot in intent.slots}))).endswith("?")
    refusal = "Yes." if name == "dry" else "No."  # The question is whether they are still drinking.
    table.say(answer and refusal, pause=12)
    assert state(table) == before


@pytest.mark.parametrize("how", ["add", "remove", "make"])
def test_a_family_game_does_not_ask_about_sips(how):
    assert "sip" not in hear(Table(), Unsure(Adjust("sips", how, 2, 3)))


@pytest.mark.parametrize(("answer", "phase"), [("Yes.", "playing"), ("No.", "setup")])
def test_a_doubtful_start_is_asked_about(answer, phase):
    table = Table(None)
    table.say("Maya and Leo.")
    assert (hear(table, Unsure(Request.START)), table.referee.view.phase) == ("Ready?", "setup")
    table.say(answer)
    assert table.referee.view.phase == phase
