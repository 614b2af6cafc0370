"""Players' names: finding them in speech, and checking them at set-up."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from companion.errors import Problem
from companion.game.moves import Seat
from companion.game.rules import MAX_PLAYERS
from companion.language.phrasebook import phrasebook
from companion.language.sounds import likeness
from companion.language.words import sounds_of, words

MAX_NAME = 40
CLOSE = 0.74  # a strange word this like a name is that name
CONFUSABLE = 0.85
# A player called "No" or "Undo" would be obeyed every time they were asked for a card.
_RESERVED = "yes no yeah nope undo redo score ref referee help fish any go one two three"


@lru_cache(maxsize=16)
def name_sounds(names: tuple[str, ...], aliases: tuple[tuple[str, Seat], ...]) -> dict[tuple[str, ...], Seat]:
    """Every way to say each name. "Uncle Bob" is also "Bob", unless there is another."""
    whole = {sounds_of(name): seat for name, seat in [*aliases, *((name, seat) for seat, name in enumerate(names))]}
    parts = [(part, seat) for seat, name in enumerate(names) for part in sounds_of(name)]
    unique = {
        (part,): seat
        for part, seat in parts
        if part not in phrasebook().sounds and all(other == seat for same, other in parts if same == part)
    }
    return unique | whole


def closest(sound: str, known: dict[tuple[str, ...], Seat]) -> Seat | None:
    """Whose name a strange word is, if it is clearly nearest to one."""
    scores: dict[Seat, float] = {}
    for sounds, seat in known.items():
        name = "".join(sounds)
        score = max(likeness(sound, name), likeness(sound, f"{name}E"))  # Sam, Sammy
        scores[seat] = max(score, scores.get(seat, 0))
    close = [seat for seat, score in scores.items() if score >= CLOSE and score == max(scores.values())]
    return close[0] if len(close) == 1 else None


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
        if not words(name):
            raise Problem(f'The name "{name}" has nothing that can be said aloud. Give it some letters.')
        if sounds_of(name) in map(sounds_of, _RESERVED.split()):
            raise Problem(f"The name {name} sounds like a call in the game. Use a nickname.")
    for one, other in combinations(names, 2):
        if likeness("".join(sounds_of(one)), "".join(sounds_of(other))) >= CONFUSABLE:
            raise Problem(f"{one} and {other} sound alike to me. Give one of them a nickname.")
    return tuple(names)
