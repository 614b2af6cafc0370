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
CLOSE = 0.74  # An unknown word is taken for a name if their sounds are at least this similar, from 0 to 1.


def spellings(names: Sequence[str], aliases: Sequence[tuple[str, Player]]) -> dict[tuple[str, ...], Player]:
    """Map every way to say a name to its player. "Uncle Bob" is also "Bob", unless there is another Bob."""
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
    """Return the player whose name sounds most like an unknown word, if exactly one is closest and close enough."""
    scores: dict[Player, float] = {}
    for texts, player in known.items():
        name = "".join(map(sound, texts))
        # A name also matches with "-y" added (Sam, Sammy), or with a final "-a" said as "-er" (Emma, Emmer).
        ways = (name, f"{name}E", f"{name.removesuffix('a')}3" if name.endswith("a") else name)
        score = max(likeness(sound(word), way) for way in ways)
        scores[player] = max(score, scores.get(player, 0))
    close = [player for player, score in scores.items() if score >= at_least and score == max(scores.values())]
    return close[0] if len(close) == 1 else None


@cache
def _ordinary_words() -> frozenset[str]:
    _, _, words = (CONFIG / "ordinary-words.txt").read_text(encoding="utf-8").partition("\n")
    return frozenset(words.split()).union(grammar().words, grammar().lists.spelled_out)


def namelike(word: str) -> bool:
    """Whether a lower-case word looks like a name, without a capital to go by."""
    return word in grammar().lists.names or (word not in _ordinary_words() and not any(map(str.isdigit, word)))


def people_called(name: str, people: Sequence[Iterable[str]]) -> set[Player]:
    """Return the people who go by a name. This is the only rule for whether two names mean one person.

    Each item of `people` holds all of one person's names. "Sara" matches Sarah. "Bob" matches Uncle Bob, and the other
    way round, unless somebody's whole name sounds like the one that was given.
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
    """Whether the new name is one typing slip away from the old one, or completes a half-typed old one."""
    old, new = old.casefold(), new.casefold()
    return new.startswith(old) or OSA.distance(old, new) <= 1


def tidy(name: str) -> str:
    """Return the name without extra spaces, or control characters that a terminal or a voice would obey."""
    kept = (c if unicodedata.category(c)[0] != "C" or c == "\u200d" else " " * c.isspace() for c in name)
    return " ".join(unicodedata.normalize("NFC", "".join(kept)).split())


def checked(names: Sequence[str]) -> tuple[str, ...]:
    """Return the tidied names, or raise Problem if they are too many, too long or hard to tell apart by ear."""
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
