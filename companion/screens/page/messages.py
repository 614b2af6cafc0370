"""What the page may send, and the command that each message is."""

from typing import Annotated, Any, get_args

import msgspec
from msgspec import Meta, Struct

from companion.referee.inputs import Answer, Button, Change, Choose, Deal, Newcomer, Pressed, Request, Seating, Tapped

MAX_MESSAGE = 4096  # bytes
Small = Annotated[int, Meta(ge=0, le=99)]
REQUESTS = Request.UNDO, Request.REDO, Request.PAUSE, Request.RESUME, Request.REMATCH, Request.START, Request.COUNT_UP
PLAIN: dict[str, Request | Button] = {each.value: each for each in (*REQUESTS, *Button)}
WITH_FIELDS: dict[str, Any] = {
    **{kind.__name__.lower(): kind for kind in (Answer, Change, Choose, Deal, Newcomer, Seating)},
    **{kind.__struct_config__.tag: kind for kind in get_args(Tapped)},  # a move is called what it is when saved
}


class Message(Struct):
    command: str
    player: Small | None = None
    count: Small | None = None


def pressed(text: str) -> Pressed:
    """Raises ValueError, with the reason, for anything that the page would not send."""
    try:
        fields = msgspec.json.decode(text, type=dict[str, Any])
        command = msgspec.convert(fields, Message).command
        del fields["command"]
        if command in WITH_FIELDS:
            return Pressed(msgspec.convert(fields, WITH_FIELDS[command]))
    except msgspec.DecodeError as error:
        raise ValueError(str(error)) from error
    if command not in PLAIN:
        raise ValueError(f'There is no command "{command}"')
    return Pressed(PLAIN[command])
