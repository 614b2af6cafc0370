"""What can be given to the referee: speech that has been understood, a typed line, or a tap."""

from enum import StrEnum
from typing import Annotated, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from companion.cards.changes import ChooseDeck
from companion.cards.lists import kind_named
from companion.game import moves
from companion.game.deck import Rank
from companion.game.game import Game
from companion.game.log import Dry, Rename
from companion.game.moves import PLAYER_FIELDS, Ask, Book, Give, GoFish, Lucky, Play
from companion.game.rules import MAX_PLAYERS
from companion.parsing.card_names import card_names
from companion.parsing.commands import (
    Act,
    Adjust,
    Choose,
    Newcomer,
    Pronounce,
    Propose,
    Reply,
    Request,
    Seats,
    SkipTurn,
    unchecked,
)
from companion.parsing.names import MAX_NAME, tidy
from companion.parsing.words import texts_of
from companion.understanding.meaning import Understood

__all__ = [
    "MAX_LINE",
    "MAX_NAME",
    "Answer",
    "Arrangement",
    "Button",
    "Change",
    "Choose",
    "ChooseDeck",
    "Command",
    "Request",
    "Seating",
    "Tapped",
    "Typed",
]

MAX_LINE = 2_000  # A typed line with more characters than this is skipped.


class Typed(Struct, frozen=True):
    text: str


class Button(StrEnum):
    """These commands exist only on the page, since nobody would say them aloud."""

    TOUCH = "touch"  # Someone is using the page, so no question should take its default yet.
    SET_UP = "set-up"
    BACK = "back"  # This leaves set-up for the game before it.
    LAST_TABLE = "last-table"
    DELETE_HISTORY = "delete-history"


class Answer(Struct, frozen=True):
    question: str  # This is the key of the prompt that was shown, so that a late tap cannot answer the next one.
    choice: int


class Seating(Struct, frozen=True):
    """The names in the set-up form."""

    names: Annotated[tuple[Annotated[str, Meta(max_length=MAX_NAME)], ...], Meta(max_length=MAX_PLAYERS)]


class Change(Struct, frozen=True):
    """What really happened at one of the latest moves."""

    entry: int
    place: int
    moves: tuple[Play, ...]


# These go into the log as facts.
Tapped = Play | moves.Turn | moves.Tally | moves.SetChange | moves.PondEmpty | moves.Leave | moves.Stop | Dry
# These are handled just as if they had been said.
Arrangement = Newcomer | Rename | Pronounce | Seats | SkipTurn | Adjust | Propose
# A command is obeyed without asking, since the screen has already asked for any confirmation. It knows players by seat.
Command = Request | Button | Answer | Seating | Choose | ChooseDeck | Arrangement | Change | Tapped
Input = Understood | Typed | Command
Sent = TypeVar("Sent", bound=Struct)


def is_for_any_stage(act: Act) -> bool:
    """The referee itself handles these, before or instead of the present stage."""
    return isinstance(unchecked(act), Request | Reply | Pronounce)


def meaning_of_tap(command: Command, game: Game) -> Change | Arrangement | Tapped | None:
    """The game may have moved on since the screen was drawn. Returns None if the tap no longer applies.

    Raises a problem if it has a new card whose name is no use.
    """
    table = game.table
    meant = _from_seats(command, game) if isinstance(command, Change | Arrangement | Tapped) else None
    match meant:
        case Ask() | Book() if table.ended:
            return None
        case Ask(player, rank, asker):  # The asker is whoever the screen showed as having the turn.
            overtaken = table.ask or asker not in (None, table.turn) or player == table.turn
            return None if overtaken else Ask(player, rank, table.turn)
        case Give() | GoFish() if not table.ask:
            return None
        case Lucky() if not table.fishing:
            return None
        case Newcomer(word, player, after):
            return Newcomer(tidy(word), player, after) if tidy(word) or player is not None else None
    return meant


def _card_called(text: str, game: Game) -> Rank | None:
    """A new card of an open deck is typed in, perhaps as another word for one that is known."""
    rules = game.rules_now
    if text in rules.deck.by_rank or not rules.deck.open:
        return text if text in rules.deck.by_rank else None
    name = kind_named(text).name.lower()
    known = card_names(rules.deck).exactly(texts_of(name))
    return min(known) if known else name if rules.can_learn(name) else None


def _from_seats(sent: Sent, game: Game) -> Sent | None:
    """Turns seats into players. Returns None if the tap names a seat or a rank that this game does not have."""
    players, fields = dict(enumerate(game.table.seating)), asdict(sent)
    for name, value in fields.items():
        match name, value:
            case "rank" | "new_rank", str():
                fields[name] = _card_called(value, game)
                if fields[name] is None:
                    return None
            case _, int() if name in PLAYER_FIELDS:
                if value not in players:
                    return None
                fields[name] = players[value]
            case "moves", _:
                fields[name] = tuple(_from_seats(move, game) for move in value)
                if None in fields[name]:
                    return None
    return replace(sent, **fields)
