"""Turns what a screen sends, in which players are seats, into the game's own terms."""

from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from companion.game.game import Game

Sent = TypeVar("Sent", bound=Struct)


def from_seats(sent: Sent, game: Game) -> Sent | None:
    """None if it has a seat or a rank that this game has not."""
    players, fields = dict(enumerate(game.table.seating)), asdict(sent)
    for name, value in fields.items():
        match name, value:
            case "rank" | "new_rank", str() if value not in game.rules.ranks:
                return None
            case "player" | "new_player" | "after", int():
                if value not in players:
                    return None
                fields[name] = players[value]
            case "moves", _:
                fields[name] = tuple(from_seats(move, game) for move in value)
                if None in fields[name]:
                    return None
    return replace(sent, **fields)
