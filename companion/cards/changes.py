"""Makes a deck from what is given about it. A voice, a flag, a file and the page all give the same `DeckChange`."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import asdict, replace

from companion.cards.english import BLANK, word_list
from companion.cards.lists import cards_in, kind_named
from companion.errors import Problem
from companion.game.deck import MOST_KINDS, RANKS, Deck, Kind, Rank, listing, playing_cards

PLAYING_CARDS = "playing-cards"  # This is the name of the usual deck.
FEWEST_KINDS = 4
LONGEST_LINE = 60  # A deck's question or answer has at most this many characters, and its name half as many.
_BLANKS = re.compile(r"\s*(?:\.{2,}|\u2026|_+|~|\{\w*\}|\[\w*\])\s*")
# In a question that is given by an example, the card is the word after one of these, unless it is one of those.
_EXAMPLE = r"(?:(?<=\ba )|(?<=\ban )|(?<=\bany )|(?<=\blike )|(?<=^can you ))"
_EXAMPLE += r"(?!(?:an?|any|to|the|some|see|find|spot|hear|give|lend|pass|play|say|spell|read|write)\b)\w+"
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
    if change.each not in (None, 2, 4):
        raise Problem(f"I can play with two or four of each card, not {change.each}. Take out the spare ones.")
    deck = _with_cards(deck, change, named)
    given = {key: value for key, value in asdict(change).items() if value is not None and key != "cards"}
    given |= {key: _line(key, given[key]) for key in ("question", "yes", "no") if given.get(key)}
    if given.keys() & {"size", "kinds"}:
        given = {"size": None, "kinds": None} | given
    new = replace(deck, **given)
    if new.open and (size := change.size or (change.kinds or 0) * new.each):
        new = _of_its_size(new, size, may_be_pairs=change.each is None and new.each == 4)
    new = replace(new, open=new.open or not new.cards, question=_with_a_blank(new.question, new.ranks))
    _check_size(new)
    new = new if new.open else replace(new, size=None, kinds=None)  # A list says how big its deck is.
    return deck if new == deck else replace(new, name="")


def _with_cards(deck: Deck, change: DeckChange, named: Callable[[str], Deck]) -> Deck:
    """What was said about the cards before they were listed still holds, and the other way round."""
    cards = change.cards
    if cards is None and deck.of_playing_cards:
        return Deck(open=True) if change.open or change.question or change.each == 2 else deck
    if cards is None:
        return replace(deck, open=True, kinds=len(deck.cards), name="") if change.open and not deck.open else deck
    kinds = cards_in(cards) if isinstance(cards, str) else [kind_named(str(card)) for card in cards]
    said = Deck(each=deck.each, question=deck.question, yes=deck.yes, no=deck.no)
    if len(kinds) == 1 and not change.open:
        found = named(kinds[0].name)
        only_names_cards = found == Deck(found.cards, open=True, kinds=found.kinds, name=found.name)
        if only_names_cards and not deck.name and said != Deck():
            return replace(said, cards=found.cards, open=True, kinds=found.kinds)
        return found
    # A sheet that is printed to be cut up has every card on it as often as the deck does.
    times = set(Counter(kind.name.lower() for kind in kinds).values())
    if times in ({2}, {4}):
        said, kinds = (
            replace(said, each=2 if times == {2} else 4),
            list({kind.name.lower(): kind for kind in kinds}.values()),
        )
    _check_cards(kinds, fewest=FEWEST_KINDS if kinds and not change.open else 0)
    names = [kind.name.upper() for kind in kinds]
    if set(names) <= set(RANKS) and not all(map(str.isdecimal, names)):  # Numbers alone are number cards.
        return replace(said, cards=listing(names), suits=True)
    return replace(said, cards=tuple(kinds), open=not kinds)


def _of_its_size(deck: Deck, size: int, may_be_pairs: bool) -> Deck:
    deck = replace(deck, each=2) if may_be_pairs and size % 4 == 2 else deck
    # A box of animals that is too small for the named deck must have other animals in it.
    return replace(deck, cards=()) if deck.name and size < len(deck.cards) * deck.each else deck


def with_more(deck: Deck, names: Sequence[str]) -> Deck:
    cards = (*deck.cards, *(kind for kind in map(kind_named, names) if kind.name.lower() not in deck.by_rank))
    _check_cards(cards, fewest=0)
    was_cut_short = 0 < len(deck.cards) < FEWEST_KINDS <= len(cards) and len(names) > 1
    return replace(deck, cards=cards, open=deck.open and not was_cut_short, size=None, kinds=None, name="")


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
    for example in filter(None, [cards, _EXAMPLE]) if BLANK not in question else ():
        if found := re.fullmatch(rf"(\w+ \w+(?: .*?)?) (?:{example})\b(.*)", opening, re.IGNORECASE):
            opening, ending = found.groups()
            break
    return question and f"{opening[:1].upper()}{opening[1:].rstrip(' ?.,')} {BLANK} {ending.strip(' ?.')}".strip() + "?"
