"""Loads config/phrases.toml."""

import tomllib
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Any, Literal, get_args

from companion.parsing.templates import Choice, Compiler
from companion.paths import CONFIG

Mode = Literal["go-fish", "fish-pond", "setup"]
WORD_LISTS = (
    "hesitations", "framing", "past", "openers", "embedding", "harmless", "verbs", "titles", "names", "double-names",
    "reserved",
)  # fmt: skip


class Placement(IntEnum):
    """What unknown words a phrase can stand beside."""

    ALONE = 0
    CLAUSE = 1
    ANYWHERE = 2


@dataclass(frozen=True, eq=False)
class Phrase:
    """One entry of the table."""

    intent: str
    templates: dict[Placement, Choice]
    fields: dict[str, Any]
    modes: tuple[Mode, ...]
    spoken: tuple[str, ...]
    in_help: bool
    needs_ref: bool
    weak: bool  # an answer that is mere chatter unless an ask is open


@dataclass(frozen=True)
class Grammar:
    phrases: tuple[Phrase, ...]
    words: frozenset[str]  # every one in the table
    prompts: dict[str, str]
    spelled_out: dict[str, str]
    hesitations: frozenset[str]
    framing: frozenset[str]
    past: frozenset[str]
    openers: frozenset[str]
    embedding: frozenset[str]
    harmless: frozenset[str]
    verbs: frozenset[str]
    titles: frozenset[str]
    names: frozenset[str]
    double_names: frozenset[str]
    reserved: frozenset[str]

    def during(self, mode: Mode) -> list[Phrase]:
        return [phrase for phrase in self.phrases if mode in phrase.modes]


@cache
def grammar() -> Grammar:
    table = tomllib.loads((CONFIG / "phrases.toml").read_text(encoding="utf-8"))
    words, prompts = table.pop("words"), table.pop("prompts")
    compiler = Compiler(table.pop("parts"), words["spelled-out"])
    phrases = tuple(_phrase(name, entry, compiler) for name, entry in table.items())
    return Grammar(
        phrases,
        frozenset(compiler.words.union(words["common"], words["harmless"], words["verbs"])),
        prompts,
        words["spelled-out"],
        *(frozenset(words[kind]) for kind in WORD_LISTS),
    )


def _phrase(name: str, entry: dict[str, Any], compiler: Compiler) -> Phrase:
    sources = {placement: entry.get(placement.name.lower()) for placement in reversed(Placement)}
    return Phrase(
        intent=entry.get("is", name),
        templates={placement: compiler.compile("|".join(lines)) for placement, lines in sources.items() if lines},
        fields=entry.get("with", {}),
        modes=tuple(entry.get("when", get_args(Mode))),
        spoken=tuple(entry.get("spoken", ())),
        in_help=entry.get("in-help", False),
        needs_ref=entry.get("ref", False),
        weak=entry.get("weak", False),
    )
