"""Makes a deck from what is given about it. A voice, a flag, a file and the page all give the same `DeckChange`."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import asdict, replace

from companion.cards.english import BLANK, word_list
from companion.cards.lists import cards_in, kind_named
from companion.errors import Problem
from companion.game.deck import MOST_KINDS, RANKS, Deck, Kind, Rank, playing_cards

PLAYING_CARDS = "playing-cards"  # This is the name of the usual deck.
FEWEST_KINDS = 4
LONGEST_LINE = 60  # A question, an answer or the name of a deck has at most this many characters.
_BLANKS = re.compile(r"\s*(?:\.{2,}|\u2026|_+|~|\{\w*\}|\[\w*\])\s*")
_EXAMPLE = r"(?:(?<=\ba )|(?<=\ban )|(?<=\bany )|(?<=\blike ))(?!(?:an?|any|to|the|some)\b)\w+"
_SAYABLE = re.compile(r"[\w ,.'?!-]+")


class DeckChange(Struct, frozen=True, omit_defaults=True):
    """Whatever is None stays as it was. The names of the fields are the keys of a deck in a file."""

    cards: tuple[str | int, ...] | str | None = None  # This is a list, or the name of a deck.
    each: int | None = None
    open: bool | None = None
    size: int | None = None
    kinds: int | None = None
    question: str | None = None
    yes: str | None = None
    no: str | None = None


class ChooseDeck(Struct, frozen=True):
    change: DeckChange = DeckChange()
    without: tuple[Rank, ...] = ()  # These ranks have been taken out of the playing cards.
    adding: tuple[str, ...] = ()  # These cards were left out of the list.
    as_last_time: bool = False
    save_as: str | None = None


def changed(deck: Deck, change: DeckChange, named: Callable[[str], Deck]) -> Deck:
    """`named` finds a deck by its name. Raises a problem that gives the cause, if the deck cannot be played."""
    given = {key: value for key, value in asdict(change).items() if value is not None and key != "cards"}
    if change.each not in (None, 2, 4):
        raise Problem(f"I can play with two or four of each card, not {change.each}. Take out the spare ones.")
    if change.cards is not None:
        deck = _with_cards(deck, change.cards, named, bool(change.open))
    elif (deck.of_playing_cards and (change.open or change.question or change.each == 2)) or (
        change.open and deck.cards
    ):
        deck = Deck(open=True)
    if change.size is not None or change.kinds is not None:
        given = {"size": None, "kinds": None} | given
    given |= {key: _line(key, given[key]) for key in ("question", "yes", "no") if given.get(key)}
    if (
        change.size is not None
        and deck.open
        and change.size < len(deck.cards) * (change.each or deck.each)
        and deck.name
    ):
        deck = replace(deck, cards=())  # A box of animals that is smaller than the named deck has other animals in it.
    new = replace(deck, **given)
    if change.each is None and change.size and new.open and change.size % 4 == 2:
        new = replace(new, each=2)
    new = replace(new, open=new.open or not new.cards, question=_with_a_blank(new.question, new.ranks))
    _check_size(new)
    new = new if new.open else replace(new, size=None, kinds=None)  # A list says how big its deck is.
    return deck if new == deck else replace(new, name="")


def _with_cards(deck: Deck, cards: Sequence[str | int] | str, named: Callable[[str], Deck], is_open: bool) -> Deck:
    """What was said about the cards before they were listed still holds."""
    kinds = cards_in(cards) if isinstance(cards, str) else [kind_named(str(card)) for card in cards]
    if len(kinds) == 1 and not is_open:
        found = named(kinds[0].name)
        nothing_listed = deck.open and not (deck.cards or found.of_playing_cards)
        earlier = {key: value for key, value in asdict(deck).items() if key != "name" and value != getattr(Deck(), key)}
        return (
            replace(found, **earlier | {"open": found.open, "name": ""})
            if nothing_listed and len(earlier) > 1
            else found
        )
    if not kinds:
        return Deck(each=deck.each, open=True, question=deck.question, yes=deck.yes, no=deck.no)
    # A sheet that is printed to be cut up has every card on it as often as the deck does.
    each, times = deck.each, set(Counter(kind.name.lower() for kind in kinds).values())
    if times in ({2}, {4}):
        each, kinds = 2 if times == {2} else 4, list({kind.name.lower(): kind for kind in kinds}.values())
    _check_cards(kinds, fewest=0 if is_open else FEWEST_KINDS)
    return Deck(tuple(kinds), each, question=deck.question, yes=deck.yes, no=deck.no)


def with_more(deck: Deck, names: Sequence[str]) -> Deck:
    cards = (*deck.cards, *(kind for kind in map(kind_named, names) if kind.name.lower() not in deck.by_rank))
    _check_cards(cards, fewest=0)
    return replace(deck, cards=cards, size=None, kinds=None, name="")


def without(deck: Deck, ranks: Sequence[Rank]) -> Deck:
    left = tuple(rank for rank in (deck.ranks if deck.of_playing_cards else RANKS) if rank not in ranks)
    _check_kinds(len(left))
    return playing_cards(left)


def _check_cards(kinds: Sequence[Kind], fewest: int) -> None:
    _check_kinds(len(kinds), fewest)
    names = Counter(name for kind in kinds for name in {each.lower() for each in (kind.name, *kind.called)})
    for name, times in names.items():
        if times > 1:
            raise Problem(
                f'The card "{name}" is listed twice. List each card once, and say how many there are of each.'
            )


def _check_kinds(kinds: int, fewest: int = FEWEST_KINDS) -> None:
    if not fewest <= kinds <= MOST_KINDS:
        cure = "List them all." if kinds < FEWEST_KINDS else "Take some out."
        raise Problem(f"A deck has {FEWEST_KINDS} to {MOST_KINDS} kinds of card, not {kinds}. {cure}")


def _check_size(deck: Deck) -> None:
    size, listed = deck.size if deck.kinds is None else deck.kinds * deck.each, len(deck.cards) * deck.each
    if size is None or size == listed > 0:
        return
    if deck.of_playing_cards:
        raise Problem(f"These playing cards come to {listed}, not {size}. For any other deck, choose picture cards.")
    if size < listed or not deck.open:
        raise Problem(
            f"With {deck.each} of each, the cards that I have come to {listed}, not {size}. "
            "List them again, or say how many there are of each."
        )
    if size % deck.each:
        raise Problem(f"{size} cards do not make sets of {deck.each}. Count them again, or leave the number out.")
    _check_kinds(size // deck.each)


def _line(what: str, text: str) -> str:
    line = " ".join(_BLANKS.sub(f" {BLANK} ", text.replace("\u2019", "'")).split()).strip('"\u201c\u201d')
    if len(line) > LONGEST_LINE or not (_SAYABLE.fullmatch(line) and line[0].isalpha()) or line.count(BLANK) > 1:
        example = "Do you like ...?" if what == "question" else "Yes, I do"
        raise Problem(f'"{text[:LONGEST_LINE]}" will not do for a deck\'s {what}. Use a few words, such as "{example}"')
    return line if what == "question" else line.rstrip(".!")


def _with_a_blank(question: str, ranks: Sequence[Rank]) -> str:
    """A question may be given by an example, such as "is there a bank near here?", whose card becomes the blank."""
    opening, _, ending = question.partition(BLANK)
    cards = "|".join(f"{re.escape(rank)}(?:e?s)?" for rank in ranks if rank not in word_list("little_words"))
    for example in filter(None, [cards, _EXAMPLE]) if not ending.strip(" ?.") else ():
        if found := re.fullmatch(rf"(\w+ \w+(?: .*?)?) (?:{example})\b(.*)", opening, re.IGNORECASE):
            opening, ending = found.groups()
            break
    return question and f"{opening[:1].upper()}{opening[1:].rstrip(' ?.,')} {BLANK} {ending.strip(' ?.')}".strip() + "?"
