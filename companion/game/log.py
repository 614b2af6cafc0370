"""The entries of a game's log."""

from companion.game.moves import Record


class Undo(Record, frozen=True, tag="undo"):
    pass


class Redo(Record, frozen=True, tag="redo"):
    pass
