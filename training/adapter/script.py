"""What the synthetic voices say: calls, table talk and set-up, at tables with many names and decks."""

import random
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from faker import Faker
from msgspec.structs import replace

from companion.cards.english import card_name
from companion.game.deck import RANKS, Deck, Rank, listing
from companion.parsing.context import Context
from companion.parsing.grammar import Mode
from companion.parsing.hints import phrasings
from companion.vocabulary import capitalised, listed, plural, singular, with_article
from training.corpus import CORPUS, NAMES, read

LOCALES = ["en_US", "en_US", "en_GB", "en_GB", "en_IE", "en_NZ", "en_IN", "es_MX", "it_IT", "de_DE", "yo_NG"]
FAMILY = [
    "Mum",
    "Mom",
    "Mummy",
    "Mommy",
    "Mama",
    "Dad",
    "Daddy",
    "Papa",
    "Grandma",
    "Grandpa",
    "Granny",
    "Grandad",
    "Nana",
    "Gran",
    "Auntie",
    "Uncle",
]
KEPT_FOR_TRIALS = {"Maya", "Leo", "Sam", "Priya", "Marcus", "Noah", "Zoe"}
LONGEST = 11  # Corpus lines of more than this many words are left out.
KINDS = {"ask": 23, "set": 6, "usual": 9, "answer": 7, "move": 15, "talk": 27, "piece": 6, "set-up": 7}
ANSWERS = [
    *("Go fish.", "Go fish.", "Go fish.", "No, go fish.", "Nope, go fish.", "Sorry, go fish.", "No.", "Nope.", "Yes."),
    *(
        "Yeah.",
        "Yep.",
        "Here you go.",
        "Here you are.",
        "There you go.",
        "Yes, I do.",
        "I don't have any.",
        "Sorry, no.",
    ),
    *("I fished my wish.", "I fished what I wished.", "I got what I asked for."),
    *(
        wording.format(count)
        for wording in ("Here's {}.", "Yes, {}.", "I have {}.", "I've got {}.", "Yes, here's {}.", "{}.")
        for count in ("one", "two", "three")
    ),
]
INTRODUCTIONS = ["{all}.", "{all}.", "{all}.", "It's {all}.", "We've got {all}.", "I'm {0}.", "My name is {0}.", "{0}."]
INTRODUCTIONS += ["Me, {all}.", "And {0}.", "I'm {0}, and this is {1}.", "{0} is playing too.", "No, it's {0}."]


class Line(NamedTuple):
    kind: str
    text: str
    names: tuple[str, ...]  # These are the names that the referee knows, which may differ from those in the text.
    pictures: tuple[Rank, ...]


def held_out(word: str) -> bool:
    """Whether a name or a noun is kept out of training, as about a quarter of them are."""
    return word in KEPT_FOR_TRIALS or (word not in FAMILY and crc32(word.encode()) % 4 == 0)


@cache
def first_names(unseen: bool) -> list[str]:
    faker = Faker(list(dict.fromkeys(LOCALES)))
    faker.seed_instance(0)
    names = [faker[locale].first_name() for locale in LOCALES * 400]
    return [name for name in names if re.fullmatch("[A-Z][a-z]{1,8}", name) and held_out(name) == unseen]


@cache
def nouns(unseen: bool) -> list[str]:
    listed_nouns = Path(__file__).with_name("nouns.txt").read_text(encoding="utf-8").split()
    return [noun for noun in listed_nouns if held_out(noun) == unseen]


@cache
def _written(moves: bool) -> list[str]:
    """Return the lines of the corpus that are spelled and punctuated as the recogniser should write them."""
    lines = read(*sorted(set(CORPUS.glob("*.tsv")) - {CORPUS / "misheard.tsv"}))
    texts = [line.text for line in lines if (line.label != "none") == moves and len(line.text.split()) <= LONGEST]
    return [text for text in texts if re.fullmatch(r"[A-Z][A-Za-z ,.?!']*", text)]


def table(chance: random.Random, unseen: bool = False) -> Context:
    names: dict[str, None] = {}
    size = chance.choice([2, 3, 3, 4, 4, 4, 5, 6, 8])
    while len(names) < size:
        names[chance.choice(FAMILY if chance.random() < 0.15 else first_names(unseen))] = None
    pictures = chance.sample(nouns(unseen), chance.randint(6, 13)) if chance.random() < 0.12 else []
    return context_of(names, pictures)


def context_of(names: Iterable[str], pictures: Iterable[Rank]) -> Context:
    deck = Deck(listing(pictures))
    return Context(tuple(names), own_deck=deck if deck.cards else None)


def pictures_of(context: Context) -> tuple[Rank, ...]:
    return context.own_deck.ranks if context.own_deck else ()


def lines(seed: int, unseen: bool = False, kinds: Mapping[str, int] = KINDS) -> Iterator[Line]:
    """Yield random lines without end. With `unseen`, the lines use only the held-out names and nouns."""
    chance = random.Random(seed)
    while True:
        (kind,), context = chance.choices(list(kinds), list(kinds.values())), table(chance, unseen)
        text = re.sub(r"(?<=\w)$", ".", capitalised(_say(kind, context, chance)).replace("!", "."))
        # The referee may not know a name that is said, because it is new at set-up or belongs to a visitor.
        strangers = kind == "set-up" or chance.random() < 0.04
        known = table(chance, unseen).names[: chance.randrange(3) if kind == "set-up" else None] if strangers else None
        yield Line(kind, text, context.names if known is None else known, pictures_of(context))


def _say(kind: str, context: Context, chance: random.Random) -> str:
    names = chance.sample(context.names, len(context.names))
    if kind == "answer":
        return chance.choice(ANSWERS)
    if kind in ("move", "talk"):
        return _recast(chance.choice(_written(kind == "move")), names, context, chance)
    if kind == "set-up":
        if chance.random() < 0.2:
            games = tuple((game, game) for game in ("family", "mini", "drinking", "pairs", "Fish Pond"))
            return chance.choice(phrasings(Context(mode="setup", games=games)))
        return chance.choice(INTRODUCTIONS).format(*names, all=listed(names[:5]))
    rank = chance.choice(context.deck.ranks)
    card = card_name(rank, context.deck)
    mode: Mode = "fish-pond" if kind == "usual" and not context.own_deck and chance.random() < 0.25 else "go-fish"
    usual = phrasings(Context((names[0],), mode, own_deck=replace(context.deck, cards=(context.deck.by_rank[rank],))))
    if kind == "usual":
        return chance.choice(usual)
    about = [text for text in usual if re.search(rf"\b({card.many}|{singular(rank)})\b", text)]
    if kind == "set":
        return chance.choice([text for text in about if re.search("(?i)book|pair|all four", text)])
    asks = [text for text in about if text.endswith("?")]
    asks += [f"{names[0]}, {start} {with_article(singular(rank))}?" for start in ("have you got", "do you have")]
    words = chance.choice(asks).split()
    if kind == "ask":
        return " ".join(words)
    # The ask is cut where a child might stop to think.
    cut = chance.choice([len(words) - 1, chance.randrange(1, len(words))])
    return " ".join(words[cut:]) if chance.random() < 0.5 else " ".join(words[:cut]).rstrip(",") + "..."


def _recast(text: str, names: list[str], context: Context, chance: random.Random) -> str:
    """Return a line of the corpus with this table's names and with random ranks."""
    cast = dict(zip(NAMES, names * 2, strict=False))
    text = re.sub(rf"\b({'|'.join(NAMES)})\b", lambda found: cast[found[1]], text)
    cards = (card_name(chance.choice(context.deck.ranks), context.deck).many for _ in count())
    return re.sub(rf"\b({'|'.join(map(plural, RANKS))})\b", lambda _: next(cards), text)
