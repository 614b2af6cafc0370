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
    UNCLEAR = "unclear"  # Something was said to the referee, and not understood.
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
    counting: bool = False  # They are counting aloud, "one, two, three", so there may be more to come.
    tapped: bool = False  # It was tapped, so it was not misheard and nothing more will follow.
    speaker: Player | None = None


class Remark(Struct, frozen=True):
    """Talk about the game that is no move, though it may be evidence of one."""

    kind: Literal["coaching", "relayed_ask", "turn_talk", "counting", "challenge"]
    player: Player | None = None
    rank: Rank | None = None
    count: int | None = None
    mine: bool = False  # It is about whoever spoke.

    @property
    def names_a_turn(self) -> bool:
        return self.kind == "turn_talk" and (self.mine or self.player is not None)


class MaybeDry(Struct, frozen=True):
    """Someone seems to have stopped drinking, without saying so plainly."""

    player: Player


class MaybeLeaving(Struct, frozen=True):
    player: Player


class OfTheSpeaker(Struct, frozen=True):
    """An act whose player is whoever spoke: "I'm driving"."""

    act: "Act"


class Choose(Struct, frozen=True):
    """Picks a preset or a deck, or turns a house rule on or off."""

    game: str | None = None
    rule: str | None = None
    cards: tuple[str, ...] = ()  # These are the pictures, or just the name of a deck.
    wanted: bool = True
    meant: bool = False  # The table has been playing this way from the start.


class Names(Struct, frozen=True):
    """Players, as they were listed. An empty name is the speaker's "me"."""

    names: tuple[str, ...]
    adding: bool = False  # They join those already named, as in "and I'm Leo".
    closed: bool = False  # The list is complete, since it ended like "and Grandma".
    correcting: bool = False  # The list began with "no".
    own: bool = False  # It is the speaker's own name, as in "I'm Leo".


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


WhoPlays = Names | Rename | Drop | Alias | Newcomer | DryNewcomer
Act = Move | Remark | MaybeDry | MaybeLeaving | OfTheSpeaker | Edit | Dry | Request | Reply | Choose | WhoPlays


def has_call(acts: Iterable[Act]) -> bool:
    """Tells whether anyone asks for a card or lays a set."""
    return any(isinstance(act, Ask | Book) for act in acts)
