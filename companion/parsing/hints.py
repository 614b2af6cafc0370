"""The usual wordings of what could be said now, written out in full for matching by sound."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import cycle, islice, product

from companion.game.deck import RANKS, Rank
from companion.parsing.context import Context
from companion.parsing.grammar import Mode, grammar
from companion.vocabulary import NUMBERS, capitalised, listed, plural, set_word, singular, with_article


def phrasings(context: Context) -> tuple[str, ...]:
    first_called = {name: called for called, name in reversed((*context.games, *context.house_rules))}
    return _phrasings(spoken_names(context), context.mode, tuple(first_called.values()), context.deck)


def spoken_names(context: Context) -> tuple[str, ...]:
    return (*context.names, *(alias for alias, _ in context.aliases))


@lru_cache(maxsize=8)
def _phrasings(names: tuple[str, ...], mode: Mode, games: tuple[str, ...], deck: tuple[Rank, ...]) -> tuple[str, ...]:
    fillers = {
        "game": games,
        "name": names,
        "whose": [f"{name}'s" for name in names],
        "rank": [singular(rank) for rank in deck],
        "ranks": [plural(rank) for rank in deck],
        "count": NUMBERS[1:4],
    }

    def written_out(wording: str) -> Iterator[str]:
        slots = re.findall(r"\{(\w+)\}", wording)
        for values in product(*(fillers[slot] for slot in slots)):
            text = wording.format(**dict(zip(slots, values, strict=True)))
            yield capitalised(re.sub(r"\ba (\w+)", lambda found: with_article(found[1]), text))

    return tuple(text for phrase in grammar().during(mode) for line in phrase.spoken for text in written_out(line))


def prompt(context: Context) -> str:
    """Return a few lines of typical talk to prime a recogniser."""
    prompts, names = grammar().prompts, spoken_names(context)
    lines = [prompts[context.mode]]
    if context.mode == "go-fish":
        lines.append(prompts["asked" if context.ask else "answered"])
    if context.pictures:  # With a picture deck, the pictures replace the ranks in the prompt.
        pictures = cycle(map(plural, context.pictures))
        lines = [re.sub("|".join(map(plural, RANKS)), lambda _: next(pictures), line) for line in lines]
    ranks = plural((context.ask and context.ask.rank) or (context.pictures or "7")[0])
    talk = " ".join(lines).format(*islice(cycle(names), 4), set=capitalised(set_word(context.set_size)), ranks=ranks)
    unsaid = (*(names if context.mode == "setup" else names[4:]), *context.pictures[len(RANKS) - 1 :])
    return f"{listed(unsaid)}. {talk}" if unsaid else talk


def table_words(context: Context) -> str:
    """Return the players' names and the deck's pictures, which are the whole prompt for an adapted model."""
    lists = (spoken_names(context), tuple(map(plural, context.pictures)))
    return " ".join(f"{capitalised(', '.join(words))}." for words in lists if words)


def examples(name: str, mode: Mode) -> list[str]:
    """Return the example phrases that the referee offers in answer to "help"."""
    return [each.spoken[0].format(name=name, whose=f"{name}'s") for each in grammar().during(mode) if each.in_help]
