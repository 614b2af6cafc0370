"""Any card is spoken of in good English."""

import lemminflect
import pytest

from companion.cards.changes import DeckChange
from companion.cards.english import answers, asking_for, card_name
from companion.cards.inflections import lemmas, plurals
from companion.game.deck import playing_cards
from companion.paths import CONFIG
from simulation.table import RULEBOOK


def deck_of(cards, **keys):
    return RULEBOOK.decks.changed(playing_cards(), DeckChange(cards, **keys))


@pytest.mark.parametrize(
    ("card", "many", "one"),
    [
        ("cow", "cows", "a cow"),
        ("wolf", "wolves", "a wolf"),
        ("wolves", "wolves", "a wolf"),
        ("taxis", "taxis", "a taxi"),
        ("leaves", "leaves", "a leaf"),
        ("mice", "mice", "a mouse"),
        ("buses", "buses", "a bus"),
        ("octopus", "octopuses", "an octopus"),
        ("unicorn", "unicorns", "a unicorn"),
        ("seahorses", "seahorses", "a seahorse"),
        ("polar bear", "polar bears", "a polar bear"),
        ("China", "China", "a China card"),
        ("ring", "rings", "a ring"),
        ("rice", "rice", "a rice card"),
        ("ice cream", "ice cream", "an ice cream card"),
        ("sheep", "sheep", "a sheep"),
        ("clownfish", "clownfish", "a clownfish"),
        ("scissors", "scissors", "a scissors card"),
        ("swimming", "swimming", "a swimming card"),
        ("ride a bike", "ride a bike", "a ride a bike card"),
        ("gruffalo", "gruffalo", "a gruffalo card"),
        ("triceratops", "triceratops", "a triceratops card"),
        ("11", "elevens", "an eleven"),
        ("20", "twenties", "a twenty"),
        ("q", "the letter Q", "the letter Q"),
    ],
)
def test_a_card_among_pictures(card, many, one):
    name = card_name(card.lower(), deck_of([card, "lamp", "sofa", "piano", "elephant", "kitten"]))
    assert (name.many, name.one) == (many, one)


@pytest.mark.parametrize(
    "words", ["said,was,they,come,little,cat", "swim,run,jump,dance,cook", "happy,sad,angry,shy,I"]
)
def test_words_to_read_and_things_to_do_are_said_as_they_were_given(words):
    deck = deck_of(words)
    assert [card_name(rank, deck).many for rank in deck.ranks] == words.split(",")


def test_animals_that_are_also_verbs_are_things():
    assert card_name("cat", deck_of("cat,dog,fish,duck,bear,fly")).many == "cats"


@pytest.mark.parametrize(
    ("question", "card", "asked", "yes"),
    [
        ("do you like", "carrot", "do you like carrots?", "Yes, I do"),
        ("Do you like\u2026?", "rice", "do you like rice?", "Yes, I do"),
        ("Can you ___?", "fly", "can you fly?", "Yes, I can"),
        ("Is there a ... in your house?", "oven", "is there an oven in your house?", "Yes, there is"),
        ("Is there a shop near here?", "bank", "is there a bank near here?", "Yes, there is"),
        ("Do you like pizza?", "rice", "do you like rice?", "Yes, I do"),
        ("Can you fly?", "fly", "can you fly?", "Yes, I can"),
        ("Do you like to", "fly", "do you like to fly?", "Yes, I do"),
        ("Have you got a", "milk", "have you got a milk card?", "Yes, I have"),
        ("Do you have a red ...?", "hat", "do you have a red hat?", "Yes, I do"),
        ("Do you like eating ...?", "rice", "do you like eating rice?", "Yes, I do"),
        ("Can you swim?", "fly", "can you fly?", "Yes, I can"),
        ("Is there", "bank", "is there a bank?", "Yes, there is"),
        ("Where is the", "bank", "where is the bank?", ""),
    ],
)
def test_a_card_fits_into_the_tables_own_question(question, card, asked, yes):
    deck = deck_of([card, "lamp", "sofa", "piano"], question=question)
    assert (asking_for(card, deck), answers(deck)[0]) == (asked, yes)


def test_the_tables_are_read_as_their_own_library_reads_them():
    words = [*(CONFIG / "ordinary-words.txt").read_text().split()[6::7], "geese", "soap", "any", "", "a,b", "cow\ncat"]
    assert [word for word in words if lemmas(word) != lemminflect.getAllLemmas(word)] == []
    differing = {word for word in words if plurals(word) != lemminflect.getAllInflections(word).get("NNS", ())}
    assert differing <= {"can", "dare", "must", "will"}  # The library forgets that these are nouns too.
