"""Talk of a table's own deck, and of the cards in it."""

from dataclasses import replace

import pytest

from companion.cards.changes import ChooseDeck, DeckChange
from companion.game.deck import playing_cards
from companion.game.moves import Ask, Book, Give, GoFish, Tally
from companion.game.table import Asked
from companion.parsing.commands import Names, Reply, unchecked
from companion.parsing.parser import parse
from simulation.table import RULEBOOK, bare
from training.corpus import CONTEXTS

SEA = DeckChange("clownfish,hammerhead shark,sea turtle,box turtle,seahorse,crab,hippopotamus")
FARM = DeckChange("pig,rabbit,mouse,horse,banana,taco,cow (moo-moo)", each=2)
SOUNDS = DeckChange("cap,cat,key,tea,ring,wing")
WORDS = DeckChange("said,was,a,I,no,go,fish,book,Sam,to")
FAMILIES = DeckChange("Bun,Bones,Block,Chip")
NUMBERS = DeckChange("1,2,3,13,30,21,100")
LETTERS = DeckChange("a,b,c,j,k")
LIKES = DeckChange("pizza,rice,eggs,milk", question="Do you like")
ACTIONS = DeckChange("swim,ride a bike,ride a horse,speak French", question="Can you")
ROOMS = DeckChange(open=True, question="Is there a ... in your house?")
OPEN = DeckChange(open=True)
ANIMALS = DeckChange("animals")


def in_play(change, **state):
    deck = RULEBOOK.decks.changed(playing_cards(), change)
    return replace(CONTEXTS["turn"], own_deck=deck, ranks=deck.ranks, set_size=deck.each, drinking=False, **state)


@pytest.fixture(params=[str, bare])
def written(request):
    return request.param


@pytest.mark.parametrize(
    ("deck", "line", "rank"),
    [
        (SEA, "Leo, do you have a shark?", "hammerhead shark"),
        (SEA, "Leo, any sea horses?", "seahorse"),
        (SEA, "Leo, have you got a hippo?", "hippopotamus"),
        (SEA, "Leo, do you have a cwab?", "crab"),
        (SEA, "Leo, do you have a turtle?", None),
        (SEA, "Leo, do you have the box turtle?", "box turtle"),
        (FARM, "Leo, do you have a piggy?", "pig"),
        (FARM, "Leo, got a wabbit?", "rabbit"),
        (FARM, "Leo, any bunnies?", "rabbit"),
        (FARM, "Leo, can I have your mice?", "mouse"),
        (FARM, "Leo, do you have a moo-moo?", "cow"),
        (FARM, "Leo, do you have a big yellow banana?", "banana"),
        (FARM, "Do you have a picture of a taco, Leo?", "taco"),
        (FARM, "Leo, do you have a... um, horsey?", "horse"),
        (SOUNDS, "Leo, do you have a cat?", "cat"),
        (SOUNDS, "Leo, do you have a cap, for your head?", "cap"),
        (SOUNDS, "Leo, do you have a wing?", "wing"),
        (SOUNDS, "Leo, do you have a cab?", None),
        (SOUNDS, "Leo, do you have a cap or a cat?", None),
        (WORDS, "Leo, do you have the word said?", "said"),
        (DeckChange("have,you,do,the"), "Leo, do you have have?", "have"),
        (SOUNDS, "Leo, do you have a cup of tea?", "tea"),
        (DeckChange("piggy,cows", open=True), "Leo, do you have a pig?", "piggy"),
        (OPEN, "Leo, got a choo choo train?", "train"),
        (ACTIONS, "Leo, can you ride bicycle?", "ride a bike"),
        (WORDS, "Leo, do you have a?", "a"),
        (WORDS, "Leo, have you got no?", "no"),
        (WORDS, "Leo, do you have a fish?", "fish"),
        (WORDS, "Leo, do you have a book?", "book"),
        (WORDS, "Leo, do you have Sam?", "sam"),
        (WORDS, "Leo, do you have two?", "to"),
        (FAMILIES, "Leo, have you got Mrs Bones, the butcher's wife?", "bones"),
        (FAMILIES, "Leo, is Master Bun at home?", "bun"),
        (NUMBERS, "Leo, do you have thirteen?", "13"),
        (NUMBERS, "Leo, any thirties?", "30"),
        (NUMBERS, "Leo, do you have twenty-one?", "21"),
        (NUMBERS, "Leo, do you have a one?", "1"),
        (NUMBERS, "Leo, do you have 100?", "100"),
        (LETTERS, "Leo, do you have a B?", "b"),
        (LETTERS, "Leo, do you have an A?", "a"),
        (LETTERS, "Leo, any K's?", "k"),
        (LETTERS, "Leo, do you have the letter jay?", "j"),
        (LIKES, "Leo, do you like pizza?", "pizza"),
        (LIKES, "Do you like egg, Leo?", "eggs"),
        (LIKES, "Leo, do you have any rice?", "rice"),
        (ACTIONS, "Leo, can you ride a bicycle?", "ride a bike"),
        (DeckChange("make the bed,a,b,c", question="Did you"), "Did you make the bed yesterday, Leo?", "make the bed"),
        (ACTIONS, "Leo, can you ride?", None),
        (ROOMS, "Leo, is there a sofa in your house?", "sofa"),
        (OPEN, "Leo, got a narwhal?", "narwhal"),
        (OPEN, "Leo, do you have any little tow trucks, please?", "tow trucks"),
        (ANIMALS, "Leo, do you have a moose?", "moose"),
        (ANIMALS, "Leo, do you have a big brown cow?", "cow"),
    ],
)
def test_an_ask(deck, line, rank, written):
    assert parse(written(line), in_play(deck)).acts == (Ask(1, rank),)


@pytest.mark.parametrize(
    ("deck", "line"),
    [
        (FARM, "Leo, do you have a tissue?"),
        (FARM, "Do you like horses?"),
        (WORDS, "I said it was time to go."),
        (WORDS, "Do you have a minute?"),
        (ACTIONS, "Can you all speak up a little?"),
        (OPEN, "Do you have any idea?"),
        (OPEN, "Any more juice?"),
        (OPEN, "How about a sandwich?"),
        (WORDS, "I want Sam to sit down."),
        (OPEN, "Can I have a biscuit?"),
        (OPEN, "Do you have to shout?"),
        (OPEN, "Leo, do you have any shit?"),
    ],
)
def test_chatter_asks_for_nothing(deck, line, written):
    assert not any(isinstance(act, Ask) for act in parse(written(line), in_play(deck)).acts)


@pytest.mark.parametrize(
    ("deck", "line", "answer"),
    [
        (LIKES, "Yes, I like pizza.", Give),
        (LIKES, "No, I don't like it.", GoFish),
        (LIKES, "Yes, very much.", Give),
        (LIKES, "Not really.", GoFish),
        (ACTIONS, "Yes, I can.", Give),
        (ACTIONS, "I can't swim.", GoFish),
        (ROOMS, "No, there isn't.", GoFish),
        (FAMILIES, "Not at home.", GoFish),
        (WORDS, "No, go fish.", GoFish),
        (DeckChange("a,b,c,d", question="Hast du", yes="Ja", no="Leider nicht"), "Leider nicht.", GoFish),
    ],
)
def test_an_answer(deck, line, answer, written):
    rank = next(iter(in_play(deck).deck.ranks), "sofa")
    assert list(map(type, parse(written(line), in_play(deck, ask=Asked(0, 1, rank))).acts)) == [answer]


@pytest.mark.parametrize(
    ("deck", "line", "rank"),
    [
        (FARM, "I've got two piggies!", "pig"),
        (FARM, "Taco and taco.", "taco"),
        (WORDS, "Book of was!", "was"),
        (OPEN, "That's all four narwhals.", "narwhals"),
        (FAMILIES, "I've got the whole Bun family.", "bun"),
    ],
)
def test_a_set(deck, line, rank, written):
    assert parse(written(line), in_play(deck)).acts == (Book(rank=rank),)


@pytest.mark.parametrize(
    ("line", "change"),
    [
        ("We're using the dinosaur cards, there's forty-eight of them.", DeckChange(open=True, size=48)),
        ("We have picture cards, two of each.", DeckChange(None, 2, True)),
        ("Twelve pairs of word cards.", DeckChange(None, 2, True, kinds=12)),
        ("The cards are cows, pigs, sheep and ducks.", DeckChange(("cows", "pigs", "sheep", "ducks"))),
        ("It's the numbers one to five.", DeckChange(("1", "2", "3", "4", "5"))),
        ("Letters A through D.", DeckChange(("A", "B", "C", "D"))),
        ("The question is, is there a something in your bag.", DeckChange(question="is there a ... in your bag")),
        ("We've got food flashcards and we ask do you like.", DeckChange(open=True, question="do you like")),
    ],
)
def test_talk_of_the_deck(line, change, written):
    assert list(map(unchecked, parse(written(line), CONTEXTS["setup"]).acts)) == [ChooseDeck(change)]


@pytest.mark.parametrize(
    ("line", "cards"),
    [
        ("Our words this week are the, and, was, said, you.", "the,and,was,said,you"),
        ("There's a lion, a zebra, um, a hippo and a polar bear.", "lion,zebra,hippo,polar bear"),
        ("Our words: cat, hat, bat, mat.", "cat,hat,bat,mat"),
        ("The words are said was they come and where.", "said,was,they,come,where"),
        ("Only aces to fours.", "A,2,3,4"),
        ("The cards are feelings: happy, sad, angry and shy.", "happy,sad,angry,shy"),
        ("The cards are owl, fox, rabbit, no sorry, not rabbit, deer and goldfish.", "owl,fox,deer,goldfish"),
        ("The cards are aces, twos, threes and kings.", "A,2,3,K"),
    ],
)
def test_a_list(line, cards):
    assert unchecked(*parse(line, CONTEXTS["setup"]).acts) == ChooseDeck(DeckChange(tuple(cards.split(","))))


def test_what_follows_talk_of_the_deck_is_no_new_list_of_players():
    acts = parse("Four in each family, Mr, Mrs, Master and Miss.", CONTEXTS["setup"]).acts
    assert acts == (ChooseDeck(DeckChange(each=4)),)


def test_a_learners_question():
    assert parse("Leo, you like rice?", in_play(LIKES)).acts == (Ask(1, "rice"),)


@pytest.mark.parametrize(
    ("line", "counts"), [("Last pair!", []), ("I'm proud because I won.", []), ("Two pairs.", [2]), ("A couple.", [2])]
)
def test_words_that_only_sound_like_a_count(line, counts):
    acts = parse(line, CONTEXTS["how_many"]).acts
    assert [act.count for act in acts if isinstance(unchecked(act), Reply | Tally)] == counts


def test_the_names_and_the_deck_in_one_breath(written):
    context = replace(CONTEXTS["setup"], names=(), expects=None)
    names, deck = parse(written("Ellie and Noah, with the sea creature cards."), context).acts
    assert (names, deck) == (Names(("Ellie", "Noah"), closed=True), ChooseDeck(DeckChange("sea-creatures")))


@pytest.mark.parametrize(
    "line",
    [
        "The cards are on the table.",
        "The cards are old, bent and filthy.",
        "Picture cards are four sips.",
        "Two sips per card.",
        "Books of four.",
        "Two packs of cards tonight.",
        "We've got new cards.",
        "I packed six pairs of socks.",
        "Five, four, three, two, one!",
        "We have Tom, Jo, Nina and Tiger.",
        "You say, do you have any sevens.",
        "You say, can I have your sevens.",
        "Only five to eight cards each?",
        "We're playing cards with the kids.",
    ],
)
def test_other_talk_leaves_the_playing_cards_alone(line, written):
    assert not any(isinstance(unchecked(act), ChooseDeck) for act in parse(written(line), CONTEXTS["setup"]).acts)
