"""What the page may send, and the command that each message is."""

from typing import Annotated, Any, cast, get_args

import msgspec
from msgspec import Meta, Struct

from companion.referee.inputs import (
    MAX_NAME,
    Answer,
    Arrangement,
    Button,
    Change,
    Choose,
    ChooseDeck,
    Command,
    Request,
    Seating,
    Tapped,
)

MAX_MESSAGE = 16_384  # A longer message than this many bytes is refused.
Small = Annotated[int, Meta(ge=0, le=99)]
REQUESTS = (
    *(Request.UNDO, Request.REDO, Request.PAUSE, Request.RESUME, Request.REMATCH, Request.START, Request.COUNT_UP),
    *(Request.DELETE_GAME, Request.REPEAT_ASKS, Request.STOP_REPEATING_ASKS, Request.LAST_MOVES),
)
PLAIN: dict[str, Request | Button] = {each.value: each for each in (*REQUESTS, *Button)}
WITH_FIELDS: dict[str, Any] = {
    **{kind.__name__.lower(): kind for kind in (Answer, Change, Choose, ChooseDeck, Seating, *get_args(Arrangement))},
    **{kind.__struct_config__.tag: kind for kind in get_args(Tapped)},  # A move has the same name as in a saved game.
}


class Message(Struct):
    command: str
    player: Small | None = None
    other: Small | None = None
    count: Small | None = None
    word: Annotated[str, Meta(max_length=MAX_NAME)] = ""


def pressed(text: str) -> Command:
    """Raises ValueError, with the reason, for anything that the page would not send."""
    try:
        fields = msgspec.json.decode(text, type=dict[str, Any])
        command = msgspec.convert(fields, Message).command
        del fields["command"]
        if command in WITH_FIELDS:
            return cast(Command, msgspec.convert(fields, WITH_FIELDS[command]))
    except msgspec.DecodeError as error:
        raise ValueError(str(error)) from error
    if command not in PLAIN:
        raise ValueError(f'There is no command "{command}"')
    return PLAIN[command]
