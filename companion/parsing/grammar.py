"""Loads and checks config/phrases.toml."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Any, Literal, get_args

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict, replace

from companion.config_files import broken, read_config
from companion.game.rules import GameName
from companion.parsing.templates import Choice, Compiler

FILE = "phrases.toml"
Mode = Literal[GameName, "setup"]
NAME_SLOTS, CARD_SLOTS = ("name", "whose", "other", "after", "word", "new"), ("rank", "ranks", "count", "number")
SLOTS = (*NAME_SLOTS, *CARD_SLOTS, "game", "cards", "rule", "gap", "oath")


class Placement(IntEnum):
    """Where a phrase must stand to be a sign of a move. The higher the value, the rarer the phrase is in chatter."""

    ALONE = 0
    CLAUSE = 1
    ANYWHERE = 2


class WordLists(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    spelled_out: dict[str, str]
    respelled: list[tuple[str, str]]
    hesitations: frozenset[str]
    common: frozenset[str]
    titles: frozenset[str]
    names: frozenset[str]
    double_names: frozenset[str]
    swearing: tuple[str, ...]
    cries: tuple[str, ...]
    two_word_oaths: frozenset[str]
    exclaimed_names: frozenset[str]
    referee: frozenset[str]
    reserved: frozenset[str]
    first_person: frozenset[str]
    alike: dict[str, str]


class Source(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """One entry of phrases.toml, before its templates are compiled."""

    intent: str = field(default="", name="is")
    fields: dict[str, Any] = field(default_factory=dict, name="with")
    modes: tuple[Mode, ...] = field(default=get_args(Mode), name="when")
    anywhere: tuple[str, ...] = ()
    clause: tuple[str, ...] = ()
    alone: tuple[str, ...] = ()
    spoken: tuple[str, ...] = ()
    in_help: bool = False
    needs_ref: bool = field(default=False, name="ref")
    weak: bool = False  # A weak phrase is often chatter, so it is only evidence for the learned model.


class Phrase(Source, frozen=True, kw_only=True, eq=False):
    """One entry of phrases.toml, with its compiled templates."""

    templates: dict[Placement, Choice]


@dataclass(frozen=True)
class Grammar:
    phrases: tuple[Phrase, ...]
    words: frozenset[str]  # These are all the words in the phrase table.
    lists: WordLists
    prompts: dict[str, str]

    def during(self, mode: Mode) -> list[Phrase]:
        return [phrase for phrase in self.phrases if mode in phrase.modes]


@cache
def grammar() -> Grammar:
    table, section = read_config(FILE, dict[str, dict[str, Any]]), "words"
    try:
        lists = msgspec.convert(table.pop(section, {}), WordLists)
        prompts = msgspec.convert(table.pop(section := "prompts", {}), dict[str, str])
        compiler = Compiler(
            msgspec.convert(table.pop(section := "parts", {}), dict[str, str]), lists.spelled_out, SLOTS
        )
        phrases = []
        for section, entry in table.items():
            phrases.append(_phrase(section, msgspec.convert(entry, Source), compiler))
    except (ValueError, msgspec.ValidationError) as error:
        raise broken(FILE, f"in [{section}], {error}") from error
    words = frozenset(compiler.words.union(lists.common))
    return Grammar(tuple(phrases), words, lists, prompts)


def _phrase(name: str, source: Source, compiler: Compiler) -> Phrase:
    written = {Placement.ANYWHERE: source.anywhere, Placement.CLAUSE: source.clause, Placement.ALONE: source.alone}
    templates = {placement: compiler.compile("|".join(lines)) for placement, lines in written.items() if lines}
    named = replace(source, intent=(source.intent or name).replace("-", "_"))
    return Phrase(**asdict(named), templates=templates)
