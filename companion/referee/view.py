"""What a screen may know: a frozen picture of the referee."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class PlayerView:
    name: str
    sets: tuple[str | None, ...] = ()  # the rank of each set laid; None where it was not heard
    sips: int | None = None  # None in games that count none
    finished_drinks: int = 0
    status: Literal["playing", "out", "left"] = "playing"
    winner: bool = False
    praise: str = ""  # a kind word, once a family game is over


@dataclass(frozen=True)
class Option:
    """A preset or a house rule that set-up can choose."""

    name: str
    title: str
    about: str
    grown_up: bool  # involves drinking
    presets: tuple[str, ...] = ()  # for a house rule, the presets that it goes with


@dataclass(frozen=True)
class QuestionView:
    about: str
    text: str
    choices: tuple[str, ...]
    player: str | None
    rank: str | None


@dataclass(frozen=True)
class View:
    phase: Literal["setup", "playing", "paused", "over"] = "setup"
    over: bool = False  # also while paused
    game: int = 0  # counts the games since the referee started
    title: str = "Go Fish"
    preset: str = "family"
    house: tuple[str, ...] = ()
    set_word: str = "book"  # "book", "pair", or "" in a game without sets
    sip_word: str = ""  # "sip", "drink", or "" in a game that counts none
    players: tuple[PlayerView, ...] = ()
    turn: int | None = None  # an index into players
    asked: int | None = None  # who should answer now
    pond: tuple[int, int] | None = None  # fewest and most cards that it can hold
    unassigned_sips: int = 0
    last_move: str = ""  # as it was understood: "Maya asked Leo for sevens"
    said: str = ""  # the referee's latest line
    question: QuestionView | None = None  # that it is waiting to have answered
    transcript: str = ""  # raw words, only when the user asked for them
    notices: tuple[str, ...] = ()  # what is wrong, and the cure
    level: float | None = None  # the microphone, from 0 to 1; None without one
    presets: tuple[Option, ...] = ()
    house_rules: tuple[Option, ...] = ()
