"""What the synthetic voices say: calls, requests, table talk and lone words, at tables with many names and decks."""

import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import count
from typing import NamedTuple

import msgspec

from companion.cards.english import answers, asking_for, card_name
from companion.game.deck import RANKS, Deck
from companion.parsing.context import Context, Expected
from companion.parsing.grammar import Mode
from companion.parsing.hints import phrasings
from companion.vocabulary import NUMBERS, capitalised, listed, plural
from training.adapter import tables
from training.corpus import CORPUS, NAMES, read

LONGEST = 11  # Corpus lines of more than this many words are left out.
# Each kind of line has this share of the script, in percent. A piece is the beginning or the end of an ask.
KINDS = {
    "ask": 17,
    "set": 4,
    "usual": 4,
    "answer": 7,
    "move": 8,
    "request": 11,
    "talk": 27,
    "piece": 3,
    "set-up": 5,
    "count": 7,
    "name": 3,
    "word": 4,
}
REPLIES: dict[str, Expected] = {"count": "count", "name": "player"}  # These kinds may answer the referee's question.
MOVES = ("ask", "give", "go_fish", "book", "lucky")
FILLERS, HESITANT = ["Um,", "Um,", "Uh,", "Er,", "Oh,", "Oh,", "Okay,", "Hmm,", "So,", "Right,", "Ooh,"], 0.12
COUNTS = ["{}."] * 6 + ["I've got {}.", "I have {}.", "{} pairs.", "{} books.", "Just {}.", "{} for me."]
DECK_TALK = [
    *("The cards are {cards}.", "We have {cards}.", "The words are {cards}.", "{cards}.", "We have picture cards."),
    *("We're using word cards.", "There are two of each.", "Four of each.", "There are {count} cards."),
    *("The question is, {question}.", "We ask, {question}."),
]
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
    table: Context | None  # This is what the referee knows, which may lack a name or a card that is in the text.


def lines(seed: int, unseen: bool = False, kinds: Mapping[str, int] = KINDS) -> Iterator[Line]:
    """Yield random lines without end. With `unseen`, the lines use only the held-out names and cards."""
    chance = random.Random(seed)
    while True:
        (kind,), table = chance.choices(list(kinds), list(kinds.values())), tables.table(chance, unseen)
        text = _say(kind, table, chance, unseen)
        if kind not in ("piece", "talk", "word") and chance.random() < HESITANT:
            kept = text.startswith(("I ", "I'", *table.names))
            text = f"{chance.choice(FILLERS)} {text if kept else text[0].lower() + text[1:]}"
        text = re.sub(r"(?<=\w)$", ".", capitalised(text).replace("!", "."))
        yield Line(kind, text, _as_known(table, kind, chance, unseen))


def _as_known(table: Context, kind: str, chance: random.Random, unseen: bool) -> Context:
    """Return what the referee knows of a table: nothing yet of a new player, a visitor or an unlisted card."""
    others = tables.table(chance, unseen).names
    if kind == "set-up":
        return Context(others[: chance.randrange(3)])
    if chance.random() < 0.04:
        return replace(table, names=others)
    if table.own_deck and chance.random() < 0.25:
        learned = table.own_deck.cards[: chance.randint(1, len(table.own_deck.cards))]
        return replace(table, own_deck=msgspec.structs.replace(table.own_deck, cards=learned, open=True))
    return table


def _say(kind: str, table: Context, chance: random.Random, unseen: bool) -> str:
    names = chance.sample(table.names, len(table.names))
    match kind:
        case "answer" if table.deck.question and all(answers(table.deck)):
            yes, no = answers(table.deck)
            return chance.choice([yes, no, f"{no}. Go fish.", f"{yes}. Here you go."])
        case "answer":
            return chance.choice(ANSWERS)
        case "move" | "request" | "talk":
            return _recast(chance.choice(_written()[kind]), names, table, chance)
        case "count":
            return chance.choice(COUNTS).format(chance.choice([*NUMBERS[1:11] * 4, *NUMBERS[:21], "none"]))
        case "name":
            return names[0]
        case "word":
            return chance.choice(tables.words(unseen))
        case "set-up":
            return _set_up(names, chance, unseen)
    return _call(kind, names[0], table, chance)


@cache
def _written() -> dict[str, list[str]]:
    """Return, by kind, the lines of the corpus that are spelled and punctuated as the recogniser should write them."""
    found: dict[str, list[str]] = {"move": [], "request": [], "talk": []}
    for line in read(*sorted(set(CORPUS.glob("*.tsv")) - {CORPUS / "misheard.tsv"})):
        in_english = line.intent != "foreign" and re.fullmatch(r"[A-Z][A-Za-z ,.?!']*", line.text)
        if in_english and len(line.text.split()) <= LONGEST:
            found["talk" if line.intent == "none" else "move" if line.intent in MOVES else "request"].append(line.text)
    return found


def _recast(text: str, names: list[str], table: Context, chance: random.Random) -> str:
    """Return a line of the corpus with this table's names and with random ranks."""
    cast = dict(zip(NAMES, names * 2, strict=False))
    text = re.sub(rf"\b({'|'.join(NAMES)})\b", lambda found: cast[found[1]], text)
    cards = (card_name(chance.choice(table.deck.ranks), table.deck).many for _ in count())
    return re.sub(rf"\b({'|'.join(map(plural, RANKS))})\b", lambda _: next(cards), text)


def _set_up(names: list[str], chance: random.Random, unseen: bool) -> str:
    about = chance.choice(["game", "deck", "deck", "players", "players", "players"])
    if about == "game":
        games = tuple((game, game) for game in ("family", "mini", "drinking", "pairs", "Fish Pond"))
        return chance.choice(phrasings(Context(mode="setup", games=games)))
    if about == "deck":
        cards = listed([card.name for card in tables.deck(chance, unseen).cards[: chance.randint(3, 5)]])
        question = chance.choice(tables.QUESTIONS).removesuffix(" ...?").lower()
        return chance.choice(DECK_TALK).format(
            cards=cards, question=question, count=NUMBERS[chance.randrange(12, 53, 4)]
        )
    return chance.choice(INTRODUCTIONS).format(*names, all=listed(names[:5]))


def _call(kind: str, name: str, table: Context, chance: random.Random) -> str:
    rank = chance.choice(table.deck.ranks)
    card = card_name(rank, table.deck)
    mode: Mode = "fish-pond" if kind == "usual" and not table.own_deck and chance.random() < 0.25 else "go-fish"
    usual = phrasings(Context((name,), mode, own_deck=table.own_deck))
    if kind == "usual":  # Most phrasings name a card, so the rest are given a share of their own.
        cardless = phrasings(Context((name,), mode, own_deck=Deck()))
        return chance.choice(chance.choice([usual, cardless, cardless]))
    about = [text for text in usual if re.search(rf"\b({card.many}|{card.one})\b", text)]
    if kind == "set":
        return chance.choice([text for text in about if re.search("(?i)book|pair|all four", text)])
    words = chance.choice(_asks(about, name, rank, table.deck)).split()
    if kind == "ask":
        return " ".join(words)
    # The ask is cut where a child might stop to think.
    cut = chance.choice([len(words) - 1, chance.randrange(1, len(words))])
    return " ".join(words[cut:]) if chance.random() < 0.5 else " ".join(words[:cut]).rstrip(",") + "..."


def _asks(usual: list[str], name: str, rank: str, deck: Deck) -> list[str]:
    own, card = asking_for(rank, deck), card_name(rank, deck)
    if deck.question or not card.countable:
        return [own, f"{name}, {own}", f"{name}, {own}", f"{own[:-1]}, {name}?"]
    for_one = [f"{name}, {start} {card.one}?" for start in ("have you got", "do you have")]
    return [*(text for text in usual if text.endswith("?")), *for_one]
