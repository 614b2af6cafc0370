"""The usual wordings of what could be said now, written out in full for matching by sound."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import cycle, islice, product

from companion.cards.english import answers, asking_for, card_name
from companion.game.deck import RANKS, Deck, Rank
from companion.parsing.context import Context, Expected
from companion.parsing.cues import card_phrases
from companion.parsing.grammar import Mode, grammar
from companion.vocabulary import NUMBERS, capitalised, listed, plural, set_word

# A recogniser is told which kind of reply the referee is waiting for. The adapters were trained on these very words.
ASKED_FOR: dict[Expected | None, str] = {"count": "How many?", "player": "Who?", "name": "Who?"}
LARGEST_COUNT = 26  # A pack of cards makes this many pairs.


def phrasings(context: Context) -> tuple[str, ...]:
    first_called = {name: called for called, name in reversed((*context.games, *context.house_rules))}
    usual = _phrasings(spoken_names(context), context.mode, tuple(first_called.values()), context.deck)
    replies = {"count": NUMBERS[: LARGEST_COUNT + 1], "player": spoken_names(context)}.get(context.expects or "", ())
    return usual + tuple(f"{capitalised(reply)}." for reply in replies)


def spoken_names(context: Context) -> tuple[str, ...]:
    return (*context.names, *(alias for alias, _ in context.aliases))


@lru_cache(maxsize=8)
def _phrasings(names: tuple[str, ...], mode: Mode, games: tuple[str, ...], deck: Deck) -> tuple[str, ...]:
    cards = [card_name(rank, deck) for rank in deck.ranks]
    ones = [card.one if card.countable else card.many for card in cards]
    fillers = {
        "game": games,
        "name": names,
        "whose": [f"{name}'s" for name in names],
        "a_rank": ones,
        "rank": [re.sub("^an? ", "", one) for one in ones],
        "ranks": [card.many for card in cards],
        "count": NUMBERS[1:4],
    }

    def written_out(wording: str) -> Iterator[str]:
        wording = wording.replace(" a {rank}", " {a_rank}")
        slots = re.findall(r"\{(\w+)\}", wording)
        for values in product(*(fillers[slot] for slot in slots)):
            yield capitalised(wording.format(**dict(zip(slots, values, strict=True))))

    usual = (text for phrase in grammar().during(mode) for line in phrase.spoken for text in written_out(line))
    return tuple(
        dict.fromkeys([*_own_wordings(names, deck), *usual, *(card_phrases().spoken if mode == "setup" else ())])
    )


def _own_wordings(names: tuple[str, ...], deck: Deck) -> Iterator[str]:
    for rank in deck.ranks if deck.question else ():
        question = asking_for(rank, deck)
        yield capitalised(question)
        for name in names:
            yield from (f"{name}, {question}", capitalised(f"{question[:-1]}, {name}?"))
    yield from (f"{answer}." for answer in answers(deck) if answer)


def prompt(context: Context) -> str:
    """Return a few lines of typical talk to prime a recogniser."""
    prompts, names, cards = grammar().prompts, spoken_names(context), _own_cards(context)
    lines = [prompts[context.mode]]
    if context.mode == "go-fish":
        lines.append(prompts["asked" if context.ask else "answered"])
    if cards:
        in_turn = cycle(cards)
        lines = [re.sub("|".join(map(plural, RANKS)), lambda _: next(in_turn), line) for line in lines]
    rank = (context.ask and context.ask.rank) or (context.deck.ranks[0] if cards else None)
    ranks = _as_asked(rank, context.deck) if rank else plural("7")
    talk = " ".join(lines).format(*islice(cycle(names), 4), set=capitalised(set_word(context.set_size)), ranks=ranks)
    if cards and context.deck.question:
        talk += f" {capitalised(asking_for(context.deck.ranks[0], context.deck))}"
    if context.expects in ASKED_FOR:
        talk += f" {ASKED_FOR[context.expects]}"
    unsaid = (*(names if context.mode == "setup" else names[4:]), *cards[len(RANKS) - 1 :])
    return f"{listed(unsaid)}. {talk}" if unsaid else talk


def table_words(context: Context) -> str:
    """Return an adapted model's whole prompt: the names, the table's cards and question, and the referee's."""
    lists = [f"{capitalised(', '.join(words))}." for words in (spoken_names(context), _own_cards(context)) if words]
    questions = [capitalised(context.deck.question), ASKED_FOR.get(context.expects)]
    return " ".join(filter(None, [*lists, *questions]))


def _own_cards(context: Context) -> tuple[str, ...]:
    return tuple(_as_asked(rank, context.deck) for rank in context.deck.ranks) if context.own_deck else ()


def _as_asked(rank: Rank, deck: Deck) -> str:
    card = card_name(rank, deck)
    return card.many if card.countable else card.written


def examples(name: str, mode: Mode) -> list[str]:
    """Return the example phrases that the referee offers in answer to "help"."""
    return [each.spoken[0].format(name=name, whose=f"{name}'s") for each in grammar().during(mode) if each.in_help]
