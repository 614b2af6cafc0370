"""Random tables for the script: who is playing, and with which cards. Some names and cards are kept out of training."""

import random
import re
import string
from collections import Counter
from functools import cache
from pathlib import Path
from zlib import crc32

from faker import Faker
from rapidfuzz.distance import Levenshtein

from companion.game.deck import Deck, listing
from companion.parsing.context import Context
from companion.parsing.dictionary import pronunciation
from training.corpus import corpus

LOCALES = ["en_US", "en_US", "en_GB", "en_GB", "en_IE", "en_NZ", "en_IN", "es_MX", "it_IT", "de_DE", "yo_NG"]
FAMILY = [
    *("Mum", "Mom", "Mummy", "Mommy", "Mama", "Dad", "Daddy", "Papa", "Grandma", "Grandpa", "Granny", "Grandad"),
    *("Nana", "Gran", "Auntie", "Uncle"),
]
KEPT_FOR_TRIALS = {"Maya", "Leo", "Sam", "Priya", "Marcus", "Noah", "Zoe"}
QUESTIONS = [
    *(
        "Do you like ...?",
        "Do you like ...?",
        "Can you ...?",
        "Is there ...?",
        "Have you seen ...?",
        "Can you see ...?",
    ),
    *("Do you want ...?", "Do you have the word ...?", "Did you buy ...?", "Can you say ...?", "Where is the ...?"),
]
OWN_DECK, OWN_QUESTION = 0.27, 0.4  # This fraction of tables has its own deck, and this fraction of those a question.
COMMON = 5  # A word is in the vocabulary if the corpus has it this many times.


def table(chance: random.Random, unseen: bool = False) -> Context:
    """Return a random table. With `unseen`, it has only the held-out names and cards."""
    names: dict[str, None] = {}
    size = chance.choice([2, 3, 3, 4, 4, 4, 5, 6, 8])
    while len(names) < size:
        names[chance.choice(FAMILY if chance.random() < 0.15 else first_names(unseen))] = None
    return Context(tuple(names), own_deck=deck(chance, unseen) if chance.random() < OWN_DECK else None)


def deck(chance: random.Random, unseen: bool) -> Deck:
    size = chance.randint(6, 13)
    match chance.choices(["pictures", "words", "minimal pairs", "letters"], [5, 2, 3, 1])[0]:
        case "pictures":
            cards = chance.sample(nouns(unseen), size)
        case "words":
            cards = chance.sample(words(unseen), size)
        case "minimal pairs":
            pairs = chance.sample(minimal_pairs(unseen), size // 2)
            cards = list(dict.fromkeys(word for pair in pairs for word in pair))
        case _:
            cards = chance.sample(string.ascii_uppercase, size)
    return Deck(listing(cards), question=chance.choice(QUESTIONS) if chance.random() < OWN_QUESTION else "")


def held_out(word: str) -> bool:
    """Whether a name or a card is kept out of training, as about a quarter of them are."""
    return word in KEPT_FOR_TRIALS or (word not in FAMILY and crc32(word.encode()) % 4 == 0)


@cache
def first_names(unseen: bool) -> list[str]:
    faker = Faker(list(dict.fromkeys(LOCALES)))
    faker.seed_instance(0)
    names = [faker[locale].first_name() for locale in LOCALES * 400]
    return [name for name in names if re.fullmatch("[A-Z][a-z]{1,8}", name) and held_out(name) == unseen]


@cache
def nouns(unseen: bool) -> list[str]:
    listed = Path(__file__).with_name("nouns.txt").read_text(encoding="utf-8").split()
    return [noun for noun in listed if held_out(noun) == unseen]


@cache
def words(unseen: bool) -> list[str]:
    """Return everyday words, such as a teacher might write on cards."""
    used = Counter(word for line in corpus() if line.intent == "none" for word in line.text.split())
    common = (word for word, times in sorted(used.items()) if times >= COMMON and re.fullmatch("[a-z]{3,8}", word))
    return [word for word in common if pronunciation(word) and held_out(word) == unseen]


@cache
def minimal_pairs(unseen: bool) -> list[tuple[str, str]]:
    """Return the pairs of short words that differ in a single sound, such as "cap" and "cat"."""
    short = {word: sounds for word in words(unseen) if len(sounds := pronunciation(word)) <= 4}
    return [
        (one, other)
        for one in short
        for other in short
        if one < other and len(short[one]) == len(short[other]) and Levenshtein.distance(short[one], short[other]) == 1
    ]
