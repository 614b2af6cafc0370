"""What the page may send, and the command that each message is."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from companion.referee.inputs import Deal, Pressed, Request, Tally, Turn

MAX_MESSAGE = 4096  # bytes
Small = Annotated[int, Meta(ge=0, le=99)]


class Message(Struct, forbid_unknown_fields=True):
    command: str
    player: Small = 0
    count: Small = 0
    names: tuple[str, ...] = ()
    preset: str = "family"
    house: tuple[str, ...] = ()


def pressed(text: str) -> Pressed:
    """Raises ValueError, with the reason, for anything that the page would not send."""
    try:
        message = msgspec.json.decode(text, type=Message)
    except msgspec.DecodeError as error:
        raise ValueError(str(error)) from error
    match message.command:
        case "undo" | "redo" | "pause" | "resume" | "rematch":
            return Pressed(Request(message.command))
        case "turn":
            return Pressed(Turn(message.player))
        case "tally":
            return Pressed(Tally(message.player, message.count))
        case "deal":
            return Pressed(Deal(message.names, message.preset, message.house))
    raise ValueError(f'There is no command "{message.command}"')
