"""What can be said to the referee itself, as against the moves and repairs that go in the log."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from companion.cards.changes import ChooseDeck
from companion.game.deck import Rank
from companion.game.log import Alias, Dry, Rename
from companion.game.moves import PLAYER_FIELDS, Ask, Book, Move, Player
from companion.game.repairs import Edit
from companion.game.rules import Priced

SPEAKER: Player = -1  # This stands for "I" and "me", until the referee has worked out who spoke.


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
    LAST_MOVES = "last-moves"
    IS_OVER = "is-over"
    POND_SIZE = "pond-size"
    SETS_DOWN = "sets-down"
    SEATING = "seating"
    PRICES = "prices"
    HAND_SIZE = "hand-size"
    END = "end"
    DISPUTE = "dispute"
    UNCLEAR = "unclear"  # Something was said to the referee, and not understood.
    FOREIGN = "foreign"
    ATTENTION = "attention"  # Someone has said "Ref", and paused.
    HELLO = "hello"
    THANKS = "thanks"
    COMPLAINT = "complaint"
    PEEK = "peek"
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
    DELETE_GAME = "delete-game"
    QUIT = "quit"
    REPEAT_ASKS = "repeat-asks"
    STOP_REPEATING_ASKS = "stop-repeating-asks"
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
    for_another: bool = False  # The count is plainly not the speaker's own, as in "he's got seven".
    tapped: bool = False  # It was tapped, so it was not misheard and nothing more will follow.
    speaker: Player | None = None


class Remark(Struct, frozen=True):
    """Talk about the game that is no move, though it may be evidence of one."""

    kind: Literal["coaching", "relayed_ask", "turn_talk", "counting", "challenge", "correction"]
    player: Player | None = None
    rank: Rank | None = None
    count: int | None = None


class Unsure(Struct, frozen=True):
    """An act that may not be what was meant, so the referee asks first."""

    act: "Act"


class LastAsk(Struct, frozen=True):
    """Asks what was just asked for, by this player or by anyone."""

    player: Player | None = None


class SkipTurn(Struct, frozen=True):
    player: Player | None = None  # With None, it is whoever has the turn.


class Seats(Struct, frozen=True):
    """One player swaps with the other, or moves to sit after or before them. Or play changes direction."""

    how: Literal["swap", "after", "before", "reverse"]
    player: Player = 0
    other: Player = 0


class Adjust(Struct, frozen=True):
    what: Literal["sets", "sips"]
    how: Literal["add", "remove", "make"]
    player: Player
    count: int


class Propose(Struct, frozen=True):
    """The table's own deal, a limit or a price. A bare "price" does not say what it is the price of."""

    what: Literal["deal", "limit", "price"] | Priced
    count: int | None
    player: Player | None = None


class Pronounce(Struct, frozen=True):
    player: Player | None
    word: str


class Choose(Struct, frozen=True):
    """Picks a preset, or turns a house rule on or off."""

    game: str | None = None
    rule: str | None = None
    wanted: bool = True
    meant: bool = False  # The table has been playing this way from the start.


class Names(Struct, frozen=True):
    """Players, as they were listed. An empty name is the speaker's "me"."""

    names: tuple[str, ...]
    adding: bool = False  # They join those already named, as in "and I'm Leo".
    closed: bool = False  # The list is complete, since it ended like "and Grandma".
    correcting: bool = False  # The list began with "no".
    own: bool = False  # It is the speaker's own name, as in "I'm Leo".


class Newcomer(Struct, frozen=True):
    """Someone joins in mid-game: a new name, or a player who had left."""

    word: str = ""
    player: Player | None = None
    after: Player | None = None


class DryNewcomer(Struct, frozen=True):
    """Someone who is not in this game is not drinking. They may be waiting for the next."""

    word: str


WhoPlays = Names | Newcomer | DryNewcomer | Rename | Alias | Pronounce | Seats | SkipTurn | Dry
Order = Seats | SkipTurn | Adjust | Propose | Choose  # Each of these stands by itself, so several may be given at once.
Act = Move | Remark | Unsure | Edit | Adjust | Request | LastAsk | Reply | Choose | ChooseDeck | Propose | WhoPlays


def said_by(speaker: Player, act: Act) -> Act:
    """Returns the act with this player in place of "I" and "me"."""
    if isinstance(act, Unsure):
        return Unsure(said_by(speaker, act.act))
    own = {field: speaker for field in PLAYER_FIELDS if getattr(act, field, None) == SPEAKER}
    return replace(act, **own) if isinstance(act, Struct) else act


def unchecked(act: Act) -> Act:
    """Returns the act itself, whether or not the referee is sure of it."""
    return act.act if isinstance(act, Unsure) else act


def is_about_the_speaker(act: Act) -> bool:
    return said_by(0, act) != act


def has_call(acts: Iterable[Act]) -> bool:
    """Tells whether anyone asks for a card or lays a set."""
    return any(isinstance(act, Ask | Book) for act in acts)
