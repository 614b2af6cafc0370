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
    guesses: tuple[int, ...] = ()  # the places among `sets` of those that nobody called and the cards do not force
    at_least: bool = False  # they may well have more sets
    drinking: bool = True
    drinks_now: str = ""  # "2 sips", for a moment


@dataclass(frozen=True)
class CardView:
    rank: str
    name: str  # "sevens"
    emoji: str  # for a picture that has one
    in_play: bool


@dataclass(frozen=True)
class MoveView:
    """One that can be changed."""

    entry: int
    place: int
    kind: str  # its tag in a saved game
    text: str


@dataclass(frozen=True)
class Option:
    """A preset, a house rule or a deck that set-up can choose."""

    name: str
    title: str
    about: str
    grown_up: bool  # involves drinking
    presets: tuple[str, ...] = ()  # for a house rule or a deck, the presets that it goes with


@dataclass(frozen=True)
class QuestionView:
    about: str
    text: str
    choices: tuple[str, ...]
    player: str | None
    rank: str | None


@dataclass(frozen=True)
class Choice:
    label: str
    rare: bool = False  # may be kept behind "Other"
    warning: str = ""  # to be confirmed first


@dataclass(frozen=True)
class Prompt:
    """A question to be answered by touch, whether or not it has been spoken yet."""

    text: str
    choices: tuple[Choice, ...]
    key: str  # is sent back with the answer
    repeats: bool = False  # the same answer may be meant several times running


@dataclass(frozen=True)
class Form:
    """What set-up needs, beside the players and the rules."""

    automatic: tuple[str, ...] = ()  # house rules that the size of the table turns on
    deck: str = ""
    decks: tuple[Option, ...] = ()
    last_table: str = ""
    problem: str = ""  # why it cannot be dealt as it stands
    can_go_back: bool = False


@dataclass(frozen=True)
class Loading:
    title: str
    percent: int | None = None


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
    headline: str = "Go Fish"
    caption: str = ""  # reads on from the headline
    featured: tuple[int, ...] = ()  # the players whom it is about
    notes: tuple[str, ...] = ()  # the deal, refills, why a tie was won
    card: str | None = None  # the rank that is being asked for, or is to be beaten
    cards: tuple[CardView, ...] = ()  # the deck
    awaiting: Literal["ask", "ask_or_catch", "answer", "flip"] | None = None
    moves: tuple[MoveView, ...] = ()  # latest first
    last_move: str = ""  # as it was understood: "Maya asked Leo for sevens"
    said: str = ""  # the referee's latest line
    subtitle: str = ""  # what it is saying, less whatever is shown in another place
    question: QuestionView | None = None  # that it has asked aloud, and is waiting to have answered
    prompt: Prompt | None = None
    transcript: str = ""  # raw words, only when the user asked for them
    notices: tuple[str, ...] = ()  # what is wrong, and the cure
    level: float | None = None  # the microphone, from 0 to 1; None without one
    presets: tuple[Option, ...] = ()
    house_rules: tuple[Option, ...] = ()
    form: Form | None = None  # during set-up
    offered: "View | None" = None  # a saved game that could be carried on
    loading: Loading | None = None  # until there is a referee
