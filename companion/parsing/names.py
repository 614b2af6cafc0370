"""Players' names: finding them in speech, and checking them at set-up."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations

from rapidfuzz.distance import OSA

from companion.errors import Problem
from companion.game.moves import Player
from companion.game.rules import MAX_PLAYERS
from companion.parsing.grammar import grammar
from companion.parsing.sounds import homophones, likeness, sound
from companion.parsing.words import texts_of
from companion.paths import CONFIG

MAX_NAME = 40
CLOSE = 0.74  # a strange word this like a name is that name


def spellings(names: Sequence[str], aliases: Sequence[tuple[str, Player]]) -> dict[tuple[str, ...], Player]:
    """Every way to say each name. "Uncle Bob" is also "Bob", unless there is another."""
    called = [*aliases, *((name, player) for player, name in enumerate(names))]
    whole = {texts_of(name): player for name, player in called if texts_of(name)}
    parts = [(part, player) for player, name in enumerate(names) for part in texts_of(name)]
    unique = {
        (part,): player
        for part, player in parts
        if (part in grammar().lists.names or part not in grammar().words)
        and all(other == player for same, other in parts if same == part)
    }
    return unique | {("".join(name),): player for name, player in whole.items()} | whole


def closest(word: str, known: dict[tuple[str, ...], Player], at_least: float = CLOSE) -> Player | None:
    """Whose name a strange word is, if it is clearly nearest to one."""
    scores: dict[Player, float] = {}
    for texts, player in known.items():
        name = "".join(map(sound, texts))
        ways = (name, f"{name}E", f"{name.removesuffix('a')}3" if name.endswith("a") else name)  # Sammy; Emmer
        score = max(likeness(sound(word), way) for way in ways)
        scores[player] = max(score, scores.get(player, 0))
    close = [player for player, score in scores.items() if score >= at_least and score == max(scores.values())]
    return close[0] if len(close) == 1 else None


@cache
def _ordinary_words() -> frozenset[str]:
    _, _, words = (CONFIG / "ordinary-words.txt").read_text(encoding="utf-8").partition("\n")
    return frozenset(words.split()).union(grammar().words, grammar().lists.spelled_out)


def namelike(word: str) -> bool:
    """Whether a plain word would be taken for a name with no capital to go by."""
    return word in grammar().lists.names or (word not in _ordinary_words() and not any(map(str.isdigit, word)))


def people_called(name: str, people: Sequence[Iterable[str]]) -> set[Player]:
    """The one rule for whether two names are one person. Each of the people is given by all of their names.

    "Sara" is Sarah. "Bob" is Uncle Bob, and the other way round, unless somebody's whole name sounds like it.
    """
    said = texts_of(name)
    for same in (homophones, _one_is_part_of_the_other):
        found = {
            player
            for player, names in enumerate(people)
            if any(said and texts and same(said, texts) for texts in map(texts_of, names))
        }
        if found:
            return found
    return set()


def _one_is_part_of_the_other(one: Sequence[str], other: Sequence[str]) -> bool:
    shorter, longer = sorted([one, other], key=len)
    return all(any(homophones([word], [each]) for each in longer) for word in shorter)


def is_respelled(old: str, new: str) -> bool:
    """Whether one typing slip parts the two, or the old one was only half typed."""
    old, new = old.casefold(), new.casefold()
    return new.startswith(old) or OSA.distance(old, new) <= 1


def tidy(name: str) -> str:
    """The name without control characters, which would drive a terminal or a voice, or stray spaces."""
    kept = (c if unicodedata.category(c)[0] != "C" or c == "\u200d" else " " * c.isspace() for c in name)
    return " ".join(unicodedata.normalize("NFC", "".join(kept)).split())


def checked(names: Sequence[str]) -> tuple[str, ...]:
    """The names, tidied, if they can be told apart by ear."""
    if len(names) > MAX_PLAYERS:
        raise Problem(f"That is {len(names)} players, and {MAX_PLAYERS} is the most. Play at two tables.")
    names = [tidy(name) for name in names]
    for name in names:
        if len(name) > MAX_NAME:
            raise Problem(f"The name {name[:20]}... is over {MAX_NAME} characters long. Use a shorter one.")
        if not texts_of(name):
            raise Problem(f'The name "{name}" has nothing that can be said aloud. Give it some letters.')
        if " ".join(texts_of(name)) in grammar().lists.reserved:
            raise Problem(f"The name {name} sounds like a call in the game. Use a nickname.")
    for one, other in combinations(names, 2):
        if homophones(texts_of(one), texts_of(other)):
            raise Problem(f"{one} and {other} sound alike to me. Give one of them a nickname.")
    return tuple(names)
