"""What a button means in the game as it stands, which may have moved on since the screen was drawn."""

from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from companion.game.game import Game
from companion.game.moves import PLAYER_FIELDS, Ask, Book, Give, GoFish, Lucky
from companion.parsing.names import tidy
from companion.referee.inputs import Change, Command, Newcomer, Tapped

Sent = TypeVar("Sent", bound=Struct)


def meaning_of_tap(command: Command, game: Game) -> Change | Newcomer | Tapped | None:
    """Returns None if the tap no longer applies, as when the move was heard first or tapped on another screen."""
    table, meant = game.table, _from_seats(command, game) if isinstance(command, Change | Newcomer | Tapped) else None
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


def _from_seats(sent: Sent, game: Game) -> Sent | None:
    """Turns seats into players. Returns None if the tap names a seat or a rank that this game does not have."""
    players, fields = dict(enumerate(game.table.seating)), asdict(sent)
    for name, value in fields.items():
        match name, value:
            case "rank" | "new_rank", str() if value not in game.rules.ranks:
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
