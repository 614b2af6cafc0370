"""Puts any card into good English. When in doubt, a card is said just as it was given."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from companion.cards.inflections import lemmas, plurals
from companion.config_files import read_config
from companion.game.deck import RANKS, Deck, Rank
from companion.vocabulary import NUMBERS, capitalised, plural, singular, with_article

BLANK = "..."  # The card takes this place in a table's own question.
WORDY = 0.25  # A deck is of words to read if at least this share of its cards are not nouns.


class CardWords(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    uncountable: str
    little_words: str
    same_in_the_plural: str
    actions: str
    colours: str
    describing: str
    not_cards: str
    headings: str
    alike: list[str]
    before_one: tuple[str, ...]
    before_many: tuple[str, ...]
    short_answers: dict[str, tuple[str, str]]


@cache
def card_words() -> CardWords:
    return read_config("card-words.toml", CardWords)


@cache
def word_list(
    name: Literal[
        "uncountable", "same_in_the_plural", "actions", "little_words", "colours", "describing", "not_cards", "headings"
    ],
) -> frozenset[str]:
    return frozenset(getattr(card_words(), name).split())


class CardName(NamedTuple):
    """Each field is the name in one kind of sentence. The examples are for "cow" and for "rice"."""

    written: str
    many: str  # Maya asked for "cows", or for "rice".
    cards: str  # The "cows", or the "rice cards", are down.
    one: str  # Leo gave her "a cow", or "a rice card".

    @property
    def countable(self) -> bool:
        return self.many == self.cards


@lru_cache(maxsize=1024)
def card_name(rank: Rank, deck: Deck) -> CardName:
    if deck.of_playing_cards:
        return CardName(rank, plural(rank), plural(rank), with_article(singular(rank)))
    name = deck.by_rank[rank].name if rank in deck.by_rank else rank
    if name.isdecimal() and 0 < int(name) < len(NUMBERS):
        number = NUMBERS[int(name)].replace(" ", "-")
        return CardName(name, plural(number), plural(number), with_article(number))
    if _is_a_letter(name, deck):
        return CardName(name, f"the letter {name.upper()}", f"{name.upper()} cards", f"the letter {name.upper()}")
    if forms := _counted(name, deck):
        return CardName(name, forms[1], forms[1], with_article(forms[0]))
    return CardName(name, name, f"{name} cards", with_article(f"{name} card"))


def _is_a_letter(name: str, deck: Deck) -> bool:
    """Among words, "a" and "I" are words too."""
    words = any(len(rank) > 2 for rank in deck.ranks)
    return len(name) == 1 and name.isalpha() and not (words and name.lower() in word_list("little_words"))


def _counted(name: str, deck: Deck) -> tuple[str, str] | None:
    """Returns the singular and the plural, if the card is a thing that can be counted."""
    head = re.split(r"[\W\d_]", name)[-1]
    start, word = name.removesuffix(head), head.lower()
    is_a_phrase = not word_list("little_words").isdisjoint(name.lower().split())
    is_a_proper_name = head != word and (start or not all(kind.name[0].isupper() for kind in deck.cards))
    is_a_doing = word.endswith("ing") and word not in lemmas(word).get("VERB", [word])
    if is_of_words(deck) or is_a_phrase or is_a_proper_name or is_a_doing or word in word_list("uncountable"):
        return None
    if word in word_list("same_in_the_plural") or word.endswith("fish"):
        return name, name
    one = singular_of(word)
    many = word if one != word else next(iter(plurals_of(word)), word)
    keep_case = str if head == word else capitalised
    return (start + keep_case(one), start + keep_case(many)) if one != many else None


@lru_cache(maxsize=16)
def is_of_words(deck: Deck) -> bool:
    """Tells whether the cards are words to read or things to do, and not pictures of things."""
    if deck.question and not (_takes_one(deck.question) or _takes_many(deck.question)):
        return True
    return sum(map(_is_no_thing, deck.ranks)) >= WORDY * len(deck.ranks) > 0


def _is_no_thing(word: str) -> bool:
    is_no_noun = bool(lemmas(word)) and "NOUN" not in lemmas(word)
    return is_no_noun or word in word_list("little_words") | word_list("actions")


# The dictionary


def is_a_noun(word: str) -> bool:
    return "NOUN" in lemmas(_last_noun_in(word)[1]) and "ADJ" not in lemmas(word)


def is_an_adjective(word: str) -> bool:
    return "ADJ" in lemmas(word)


def _last_noun_in(word: str) -> tuple[str, str]:
    """Divides a compound that the dictionary lacks, such as "seahorse", before its last noun."""
    for at in range(3, len(word) - 2) if not lemmas(word) else ():
        if lemmas(word[:at]) and "NOUN" in lemmas(word[at:]):
            return word[:at], word[at:]
    return "", word


@lru_cache(maxsize=1024)
def singular_of(word: str) -> str:
    """Returns the word itself, unless the dictionary knows it as a plural."""
    start, noun = _last_noun_in(word)
    singulars = lemmas(noun).get("NOUN", ())
    # "Taxis" is also a singular, and "leaves" the plural of "leave", but not on any card.
    is_singular = noun in singulars and noun.removesuffix("s") not in set(singulars) - {noun}
    others = sorted((each for each in singulars if each != noun), key=lambda each: not each.endswith("f"))
    return word if is_singular or not others else start + others[0]


@lru_cache(maxsize=1024)
def plurals_of(word: str) -> tuple[str, ...]:
    """Returns the plurals that the dictionary has, with the most usual first."""
    start, noun = _last_noun_in(word)
    return tuple(start + each for each in plurals(noun))


# The question


def _opening(question: str) -> str:
    return question.partition(BLANK)[0].strip().lower()


def _takes_many(question: str) -> bool:
    endings = tuple(f" {ending}" for ending in card_words().before_many)
    return f" {_opening(question)}".endswith(endings) and _opening(question) not in card_words().before_one


def _takes_one(question: str) -> bool:
    return _opening(question).startswith(card_words().before_one) or _opening(question).endswith((" a", " an"))


def asking_for(rank: Rank, deck: Deck) -> str:
    """Returns the question that this table would ask, such as "do you have any cows?" or "can you swim?"."""
    name = card_name(rank, deck)
    if not deck.question:
        return f"do you have {'any ' * name.countable}{name.many}?"
    opening, _, ending = deck.question.partition(BLANK)
    article = re.search(r"\ban? $", opening, re.IGNORECASE)
    if _takes_many(deck.question):
        card = name.many
    elif article or (_opening(deck.question) in card_words().before_one and _is_one_thing(name)):
        card = name.one
    else:
        card = name.written
    opening = opening[: article.start()] if article else opening
    return f"{opening[:1].lower() if not opening.startswith('I ') else 'I'}{opening[1:]}{card}{ending}"


def _is_one_thing(name: CardName) -> bool:
    return name.countable and name.one.partition(" ")[2] == name.written


def asking_for_anything(deck: Deck) -> str:
    """Returns a table's own question, for when no card is known to put in it."""
    if not (_takes_one(deck.question) or _takes_many(deck.question)):
        return deck.question
    return re.sub(rf"(\b(an?|any) )?{re.escape(BLANK)}", "something", deck.question)


def answers(deck: Deck) -> tuple[str, str]:
    """Returns the ways to say yes and no that go with a table's own question. Either may be empty."""
    yes, no = card_words().short_answers.get(" ".join(_opening(deck.question).split()[:2]), ("", ""))
    return deck.yes or yes, deck.no or no


def playing_rank(word: str) -> Rank | None:
    return next((rank for rank in RANKS if word.lower() in (singular(rank), plural(rank))), None)
