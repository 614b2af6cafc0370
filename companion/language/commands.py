"""What can be said to the referee itself. Unlike moves, these are never saved."""

from msgspec import Struct

from companion.game.moves import Seat


class Command(Struct, frozen=True):
    pass


class Pause(Command, frozen=True):
    pass


class Resume(Command, frozen=True):
    pass


class NewGame(Command, frozen=True):
    """Back to set-up."""


class Rematch(Command, frozen=True):
    pass


class Deal(Command, frozen=True):
    """A whole set-up at once."""

    names: tuple[str, ...]
    preset: str
    house: tuple[str, ...] = ()


class Dry(Command, frozen=True):
    player: Seat
