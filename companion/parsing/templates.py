"""The template language of the phrase table: words, (this|that), [optional], <parts> and {slots}."""

import re
from collections.abc import Collection, Iterator, KeysView, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

Fields = dict[str, Any]
Matches = Iterator[tuple[int, Fields]]  # Each match is the index at which it ends and the values of its slots.
EMPTY = ""  # In a template's `first` set, this means that it can match no words.


class Utterance(Protocol):
    def slot(self, name: str, at: int) -> Matches: ...

    def beginnings(self, at: int) -> Sequence[str]:
        """Gives the word at this position, each {slot} that matches there, and EMPTY."""


@dataclass(frozen=True, eq=False)
class Terminal:
    text: str

    @property
    def first(self) -> frozenset[str]:
        return frozenset([self.text])

    def match(self, said: Utterance, at: int) -> Matches:
        if said.beginnings(at)[0] == self.text:
            yield at + 1, {}


@dataclass(frozen=True, eq=False)
class Slot:
    name: str

    @property
    def first(self) -> frozenset[str]:
        return frozenset([f"{{{self.name}}}"])

    def match(self, said: Utterance, at: int) -> Matches:
        return said.slot(self.name, at)


@dataclass(frozen=True, eq=False)
class Choice:
    """Matches any one of several sequences of templates."""

    options: tuple[tuple["Template", ...], ...]

    @cached_property
    def _by_first(self) -> dict[str, list[tuple["Template", ...]]]:
        index: dict[str, list[tuple[Template, ...]]] = {}
        for option in self.options:
            for first in _first(option):
                index.setdefault(first, []).append(option)
        return index

    # This is not cached, because Python 3.11 has a lock for each cached property, and two that use each other can
    # deadlock two threads.
    @property
    def first(self) -> KeysView[str]:
        return self._by_first.keys()

    def match(self, said: Utterance, at: int) -> Matches:
        for option in dict.fromkeys(option for key in said.beginnings(at) for option in self._by_first.get(key, ())):
            yield from _match_all(option, said, at)


Template = Terminal | Slot | Choice


def _first(sequence: Sequence[Template]) -> set[str]:
    found: set[str] = set()
    for template in sequence:
        found |= template.first - {EMPTY}
        if EMPTY not in template.first:
            return found
    return found | {EMPTY}


def _match_all(sequence: Sequence[Template], said: Utterance, at: int) -> Matches:
    if not sequence:
        yield at, {}
        return
    for middle, fields in sequence[0].match(said, at):
        for end, more in _match_all(sequence[1:], said, middle):
            yield end, fields | more


class Compiler:
    def __init__(self, parts: Mapping[str, str], respelled: Mapping[str, str], slots: Collection[str]) -> None:
        self._sources, self._respelled, self._slots = parts, respelled, slots
        self._parts: dict[str, Choice] = {}
        self.words: set[str] = set()  # The compiler collects every word of the templates that it has compiled.

    def compile(self, source: str) -> Choice:
        return self._choice(iter(re.findall(r"<[\w-]+>|\{\w+\}|\w+|\S", source)), closer=None)

    def _choice(self, tokens: Iterator[str], closer: str | None) -> Choice:
        options: list[list[Template]] = [[]]
        while (token := next(tokens, None)) != closer:
            if token is None or token in ")]":
                raise ValueError("the brackets do not balance")
            if token == "|":
                options.append([])
            else:
                options[-1].append(self._item(token, tokens))
        return Choice(tuple(map(tuple, options + ([[]] if closer == "]" else []))))

    def _item(self, token: str, tokens: Iterator[str]) -> Template:
        name = token[1:-1]
        match token[0]:
            case "(":
                return self._choice(tokens, ")")
            case "[":
                return self._choice(tokens, "]")
            case "{" if name in self._slots:
                return Slot(name)
            case "<" if name in self._sources:
                if name not in self._parts:
                    self._parts[name] = self.compile(self._sources[name])
                return self._parts[name]
            case "{" | "<":
                raise ValueError(f"there is no {token}")
        word = self._respelled.get(token, token)
        self.words.add(word)
        return Terminal(word)
