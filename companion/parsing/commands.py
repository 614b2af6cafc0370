"""What can be said to the referee itself, as against the moves and repairs that go in the log."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal

from msgspec import Struct

from companion.game.deck import Rank
from companion.game.log import Alias, Dry
from companion.game.moves import Ask, Book, Move, Player
from companion.game.repairs import Edit


class Request(StrEnum):
    UNDO = "undo"
    REDO = "redo"
    SCORE = "score"
    SIPS = "sips"
    WHOSE_TURN = "whose-turn"
    REPEAT = "repeat"
    WHY = "why"
    WHO_WON = "who-won"
    LAST_WINNER = "last-winner"
    END = "end"
    DISPUTE = "dispute"
    UNCLEAR = "unclear"  # said to the referee, and not understood
    HELP = "help"
    HOW_TO_PLAY = "how-to-play"
    WAIT = "wait"
    START = "start"
    ALL_HERE = "all-here"
    COUNT_UP = "count-up"
    PAUSE = "pause"
    RESUME = "resume"
    NEW_GAME = "new-game"
    REMATCH = "rematch"
    QUIT = "quit"
    TALK_LESS = "talk-less"
    TALK_MORE = "talk-more"
    JUST_SCORE = "just-score"
    LOUDER = "louder"
    QUIETER = "quieter"
    SLOWER = "slower"
    FASTER = "faster"


class Reply(Struct, frozen=True):
    """A short answer to the referee's question."""

    yes: bool | None = None
    player: Player | None = None
    count: int | None = None
    rank: Rank | None = None
    counting: bool = False  # "One, two, three": there may be more to come
    tapped: bool = False  # so it was not misheard, and is all that there is


class Remark(Struct, frozen=True):
    """Talk about the game that is no move, though it may be evidence of one."""

    kind: Literal["coaching", "relayed_ask", "turn_talk", "counting", "challenge"]
    player: Player | None = None
    rank: Rank | None = None
    count: int | None = None
    mine: bool = False  # its player is whoever spoke

    @property
    def names_a_turn(self) -> bool:
        return self.kind == "turn_talk" and (self.mine or self.player is not None)


class Likely(Struct, frozen=True):
    """Someone has probably stopped drinking, or is probably leaving."""

    player: Player
    leaving: bool


class Mine(Struct, frozen=True):
    """An act whose player is whoever spoke: "I'm driving"."""

    act: "Act"


class Choose(Struct, frozen=True):
    """Picks a preset or a deck, or turns a house rule on or off."""

    game: str | None = None
    rule: str | None = None
    cards: tuple[str, ...] = ()  # the pictures, or the name of a deck
    wanted: bool = True
    meant: bool = False  # it was so from the start


class Names(Struct, frozen=True):
    """Players, as they were listed. An empty name is the speaker's "me"."""

    names: tuple[str, ...]
    adding: bool = False  # "and I'm Leo"
    closed: bool = False  # it ended "and Grandma"
    correcting: bool = False  # "no, ..."
    own: bool = False  # the speaker's: "I'm Leo"


class Rename(Struct, frozen=True):
    player: Player
    word: str


class Newcomer(Struct, frozen=True):
    """Someone joins in mid-game: a new name, or a player who had left."""

    word: str = ""
    player: Player | None = None
    after: Player | None = None


class DryNewcomer(Struct, frozen=True):
    """Someone who is not in this game is not drinking. They may be waiting for the next."""

    word: str


class Drop(Struct, frozen=True):
    player: Player


class Deal(Struct, frozen=True):
    """A whole set-up at once, as release 1.0.0's page sends it."""

    names: tuple[str, ...] = ()
    preset: str = "family"
    house: tuple[str, ...] = ()


WhoPlays = Names | Rename | Drop | Alias | Newcomer
Act = Move | Remark | Likely | Mine | Edit | Dry | DryNewcomer | Request | Reply | Choose | WhoPlays


def has_call(acts: Iterable[Act]) -> bool:
    """Whether a rank is called: asked for, or laid."""
    return any(isinstance(act, Ask | Book) for act in acts)
