"""The decks that have names: those that ship with gofish, and those that a user has saved."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from companion.cards.changes import LONGEST_LINE, PLAYING_CARDS, DeckChange, changed
from companion.cards.lists import written
from companion.config_files import read_config
from companion.errors import Problem
from companion.game.deck import Deck, playing_cards
from companion.options.keys import check_format, nearest, shaped, slug

FORMAT = 1


class DeckFile(DeckChange, frozen=True, omit_defaults=True):
    format: int = FORMAT
    title: str = ""
    called: tuple[str, ...] = ()


class NamedDeck(NamedTuple):
    title: str
    called: tuple[str, ...]  # People call it these things aloud.
    deck: Deck


class Decks:
    def __init__(self, own: Iterable[Path], read_own: Callable[[Path], dict[str, Any]]) -> None:
        """`own` lists the user's deck files, which `read_own` opens. Each overrides a shipped deck of its name."""
        self._files, self._read_own = {slug(file.stem): file for file in sorted(own)}, read_own
        self.problems: dict[str, Problem] = {}  # Reading `all` adds a problem here for each unreadable deck.

    @cached_property
    def all(self) -> dict[str, NamedDeck]:
        found = {name: _named(name, keys) for name, keys in read_config("decks.toml", dict[str, DeckFile]).items()}
        for name, file in self._files.items():
            try:
                found[name] = self._read(name, file)
            except Problem as problem:
                self.problems[name] = problem
        return found

    def _read(self, name: str, file: Path) -> NamedDeck:
        table = self._read_own(file)
        check_format(table, FORMAT, file)
        keys = shaped(table, DeckFile, file)
        try:
            return _named(name, keys)
        except Problem as problem:
            raise Problem(f"{file}: {problem}") from problem

    def named(self, name: str) -> Deck:
        name, decks = slug(name), self.all
        if name == PLAYING_CARDS:
            return playing_cards()
        if name in self.problems:
            raise self.problems[name]
        if name not in decks:
            raise Problem(f'There is no deck called "{name}". {nearest(name, decks)} Or list its cards.')
        return decks[name].deck

    def spoken_names(self) -> Iterator[tuple[str, str]]:
        """Yields what each deck is called, and its name. An unreadable one is among them, so that it is explained."""
        yield from ((called, name) for name, named in self.all.items() for called in named.called)
        yield from ((name.replace("-", " "), name) for name in self.problems)

    def own_title(self, name: str) -> str:
        """Returns the title of a deck that the user saved, or none for any other."""
        return self.all[name].title if name in self._files and name in self.all else ""

    def changed(self, deck: Deck, change: DeckChange) -> Deck:
        return changed(deck, change, self.named)

    def replaces(self, title: str, deck: Deck) -> bool:
        """Tells whether saving this deck would lose another. Raises a problem if a deck cannot have the name."""
        name = slug(title)
        if len(title) > LONGEST_LINE // 2 or not re.fullmatch(r"[^\W_]+(?:[ '-][^\W_]+){0,2}", title):
            raise Problem(f'A deck cannot be called "{title[:LONGEST_LINE]}". Give it a name of up to three words.')
        if name == PLAYING_CARDS or (name in self.all and name not in self._files):
            raise Problem(f'One of my own decks is called "{title}". Choose another name.')
        return name in self._files and (name not in self.all or self.all[name].deck != replace(deck, name=name))

    def save(self, title: str, deck: Deck, keep: Callable[[str, dict[str, Any]], Path]) -> Deck:
        """`keep` writes the file, or raises a problem."""
        name = slug(title)
        if name in self._files and not self.replaces(title, deck):
            return self.all[name].deck  # The file has these cards already, and perhaps its owner's comments.
        keys = DeckFile(**asdict(as_change(deck)), title=title)
        self._files[name] = keep(self._files[name].stem if name in self._files else name, _table(keys))
        self.all[name] = _named(name, keys)
        self.problems.pop(name, None)
        return self.all[name].deck


def as_change(deck: Deck) -> DeckChange:
    each = None if deck.of_playing_cards else deck.each
    lines = (line or None for line in (deck.question, deck.yes, deck.no))
    return DeckChange(tuple(map(written, deck.cards)), each, deck.open or None, deck.size, deck.kinds, *lines)


def _table(keys: DeckFile) -> dict[str, Any]:
    return {"format": FORMAT, **msgspec.to_builtins(keys)}


def _named(name: str, keys: DeckFile) -> NamedDeck:
    def no_other_deck(other: str) -> Deck:
        raise Problem(f'"cards" has only "{other}". List them all.')

    change = DeckChange(**{key: getattr(keys, key) for key in DeckChange.__struct_fields__})
    title = keys.title or name.replace("-", " ").capitalize()
    deck = changed(Deck(open=True), change, no_other_deck)
    return NamedDeck(title, keys.called or (title,), replace(deck, name=name))
