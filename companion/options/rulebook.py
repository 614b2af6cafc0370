"""Presets and house rules: finds them, and combines them into the rules of one game."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from companion import paths
from companion.cards.changes import DeckChange
from companion.config_files import read_config
from companion.errors import Problem
from companion.game.deck import RANKS, Deck
from companion.game.rules import MAX_PLAYERS, Rules
from companion.options.decks import Decks
from companion.options.keys import Shape, nearest, shaped, slug


class Label(Struct, frozen=True, rename="kebab"):
    """The keys of a preset that are not rules."""

    based_on: str = ""
    about: str = ""
    called: tuple[str, ...] = ()


class HouseRule(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    about: str
    called: tuple[str, ...]
    set: dict[str, Any]
    needs: dict[str, list[Any]] = {}
    otherwise: str = ""
    from_players: int | None = None

    def comes_on(self, rules: Rules, players: int) -> bool:
        return rules.has_sets and (self.from_players or MAX_PLAYERS + 1) <= players <= rules.max_players

    def clashes_with(self, other: "HouseRule") -> bool:
        return any(other.set.get(key, value) != value for key, value in self.set.items())


@dataclass(frozen=True)
class Preset:
    label: Label
    plain: Rules  # These are its rules with playing cards.
    deck: Deck | None = None

    @cached_property
    def rules(self) -> Rules:
        return _with_deck(self.plain, self.deck)


def _read_shipped(file: Path) -> dict[str, Any]:
    return read_config(f"presets/{file.name}", dict[str, Any])


class Rulebook:
    def __init__(
        self,
        own: Iterable[Path] = (),
        read_own: Callable[[Path], dict[str, Any]] = _read_shipped,
        own_decks: Iterable[Path] = (),
    ) -> None:
        """`own` lists the user's preset files, which `read_own` opens. Each overrides a shipped preset of its name."""
        self.decks = Decks(own_decks, read_own)
        self._shipped = {file.stem: file for file in sorted((paths.CONFIG / "presets").glob("*.toml"))}
        self._files = self._shipped | {slug(file.stem): file for file in sorted(own)}
        self._read_own = read_own
        self._presets: dict[str, Preset] = {}
        self.problems: list[Problem] = []  # Reading `presets` adds a problem here for each unreadable preset.

    @cached_property
    def house_rules(self) -> dict[str, HouseRule]:
        return read_config("house-rules.toml", dict[str, HouseRule])

    @cached_property
    def presets(self) -> dict[str, Preset]:
        """Every preset that can be read, with the family game first."""
        found = {}
        for name in sorted(self._files, key=lambda name: name != "family"):
            try:
                found[name] = self.preset(name)
            except Problem as problem:
                self.problems.append(problem)
        return found

    def learn(self, rules: Rules) -> None:
        """Keep a saved game's rules as a preset, if the original preset's file no longer exists."""
        if rules.name not in self._files:
            plain = replace(rules, ranks=RANKS, own_deck=None) if rules.own_deck else rules
            self._presets[rules.name] = Preset(Label(), replace(plain, house=()), rules.own_deck)

    def has(self, name: str) -> bool:
        return slug(name) in self._files or name.lower().endswith(".toml")

    def preset(self, name: str) -> Preset:
        """Return a preset by its name, or by the path of its file."""
        if name.lower().endswith(".toml"):
            file = Path(name).expanduser()
            self._files[slug(file.stem)] = file
            self._presets.pop(slug(file.stem), None)
            name = file.stem
        name = slug(name)
        if name not in self._files and name not in self._presets:
            raise Problem(f'There is no game called "{name}". {nearest(name, self._files)}')
        if name not in self._presets:
            self._presets[name] = self._read(self._files[name])
        return self._presets[name]

    def _read(self, file: Path) -> Preset:
        table = _read_shipped(file) if file in self._shipped.values() else self._read_own(file)
        label, change = _taken(table, Label, file), _taken(table, DeckChange, file)
        if base := slug(label.based_on):
            if base not in self._shipped:
                raise Problem(f'{file}: "based-on" cannot be "{base}". {nearest(base, self._shipped)}')
            table = _keys(self._read(self._shipped[base]).rules) | {"title": file.stem} | table
        if isinstance(table.get("ranks"), list | tuple):
            table["ranks"] = [str(rank).strip().upper() for rank in table["ranks"]]
        rules = shaped(table | {"name": slug(file.stem), "house": (), "own-deck": None}, Rules, file)
        if fault := _fault(rules):
            raise Problem(f"{file}: {fault}")
        try:
            deck = self.decks.changed(rules.deck, change) if change != DeckChange() else None
            _with_deck(rules, deck)
        except Problem as problem:
            raise Problem(f"{file}: its deck will not do. {problem}") from problem
        return Preset(label, rules, deck)

    def house_rule(self, name: str) -> HouseRule:
        if name not in self.house_rules:
            raise Problem(f'There is no house rule called "{name}". {nearest(name, self.house_rules)}')
        return self.house_rules[name]

    def rules(
        self, preset: str, house: Sequence[str] = (), players: int | None = None, deck: Deck | None = None
    ) -> Rules:
        """Combine a preset, house rules and a deck into one game's rules, or raise Problem if they conflict."""
        base, deck = self.preset(preset).plain, deck or self.preset(preset).deck
        chosen = {name: self.house_rule(name) for name in [*map(slug, house), *self.automatic(base, players or 0)]}
        keys = _keys(base)
        for name, rule in chosen.items():
            if not base.has_sets:
                raise Problem(f"{base.title} has no asking and no sets, so it takes no house rules. Leave out {name}.")
            if any(keys[key] not in allowed for key, allowed in rule.needs.items()):
                raise Problem(f"{name} does not go with the {base.name} game: {rule.otherwise}. Leave it out.")
        for one, other in combinations(chosen, 2):
            if chosen[one].clashes_with(chosen[other]):
                if other not in map(slug, house):
                    raise Problem(f"A table of {players} needs {other}, which contradicts {one}. Leave out {one}.")
                raise Problem(f"{one} and {other} contradict each other. Choose one of them.")
        for rule in chosen.values():
            keys |= rule.set
        rules = _with_deck(msgspec.convert(keys | {"house": tuple(chosen)}, Rules), deck)
        if rules.court_set_sips != base.court_set_sips and not rules.deck.court:
            raise Problem("There are no jacks, queens, kings or aces in this game to tax. Leave out a house rule.")
        if players is not None:
            rules = _leaving_a_pond(rules, players) if deck else rules
            check_table(rules, players)
        return rules

    def chosen_deck(self, rules: Rules) -> Deck | None:
        """Return the deck of a game, unless it is just the playing cards that its preset and house rules give."""
        with suppress(Problem):
            if not rules.own_deck and self.rules(rules.name, rules.house).deck == rules.deck:
                return None
        return rules.deck

    def automatic(self, rules: Rules, players: int) -> tuple[str, ...]:
        """Return the house rules that apply automatically with this many players."""
        return tuple(name for name, rule in self.house_rules.items() if rule.comes_on(rules, players))

    def fitting(self, preset: str, house: Iterable[str]) -> tuple[str, ...]:
        """Return those of the house rules that are each valid with this preset and change something in it."""

        def fits(name: str) -> bool:
            try:
                return replace(self.rules(preset, [name]), house=()) != self.rules(preset)
            except Problem:
                return False

        return tuple(filter(fits, house))

    def adding(self, house: Sequence[str], name: str) -> tuple[str, ...]:
        """Return the house rules with `name` added, and without any that contradict it."""
        new = self.house_rule(name)
        return (*(old for old in house if old != name and not new.clashes_with(self.house_rule(old))), name)


def _keys(rules: Rules) -> dict[str, Any]:
    return dict(msgspec.to_builtins(rules))


def _taken(table: dict[str, Any], shape: type[Shape], file: Path) -> Shape:
    """Take the keys of a struct out of a preset's table."""
    return shaped({key: table.pop(key) for key in shape.__struct_encode_fields__ if key in table}, shape, file)


def _with_deck(rules: Rules, deck: Deck | None) -> Rules:
    if deck is None:
        return rules
    if deck.of_playing_cards:
        if not (ranks := tuple(rank for rank in rules.ranks if rank in deck.ranks)):
            raise Problem(f"None of those cards is in {rules.title}. Choose other cards, or leave out a house rule.")
        return replace(rules, ranks=ranks)
    if not rules.has_sets:
        raise Problem(f"Pictures have no order, so {rules.title} needs playing cards. Choose another game or deck.")
    rules = rules.with_deck(deck)
    if rules.copies < rules.set_size and "books" in rules.house:
        raise Problem("A book is four of a kind, and this deck has two of each. Play pairs, or choose another deck.")
    return replace(rules, set_size=2) if rules.copies < rules.set_size else rules


def _leaving_a_pond(rules: Rules, players: int) -> Rules:
    most = max(1, (rules.deck_size - 1) // players)
    return replace(rules, hand=min(rules.hand, most), big_hand=min(rules.big_hand, most))


def _fault(rules: Rules) -> str | None:
    for rank in rules.ranks:
        if rank not in RANKS or rules.ranks.count(rank) > 1:
            return f'"ranks" cannot have "{rank}" there. List each once, from: {", ".join(RANKS)}.'
    if not rules.ranks:
        return '"ranks" is empty. List some, such as ["2", "3", "4"].'
    if rules.min_players > rules.max_players:
        return '"min-players" is more than "max-players". Lower it.'
    if rules.drinks == "none":
        for key, value in _keys(rules).items():
            if value and key.endswith(("-sips", "-streak")):
                return f'"{key}" does nothing while "drinks" is "none". Set drinks = "counted", or remove it.'
    return None


def check_table(rules: Rules, players: int) -> None:
    if not rules.min_players <= players <= rules.max_players:
        game = " ".join([f"The {rules.name} game", *(["with", " and ".join(rules.house)] if rules.house else [])])
        raise Problem(
            f"{game} is for {rules.min_players} to {rules.max_players} players, not {players}. "
            "Change the players or the game."
        )
    if rules.hand_size(players) * players > rules.deck_size:
        raise Problem(f"{rules.deck_size} cards are too few to deal to {players}. Add cards, or deal smaller hands.")
