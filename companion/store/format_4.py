"""Upgrades a saved game of formats 2 to 4, which kept corrections as talk and let undo end someone's water."""

from collections.abc import Sequence

from companion.game import log
from companion.game.log import Alias, Amend, Begin, Entry, Fact, Heard, Join, Log, Pause, Recast, Redo, Result, Undo
from companion.game.moves import Leave, Player, Record, Repair, Stop

NOTHING = Fact(())  # holds the place of an entry, since others are named by their numbers


class Dry(Record, frozen=True, tag="dry"):
    player: Player
    dry: bool = True
    kept: bool = False  # undo passed over it


OldEntry = Heard | Amend | Undo | Redo | Recast | Join | Dry | Alias | Pause | Result


def upgrade(begin: Begin, entries: Sequence[OldEntry]) -> list[Entry]:
    """Someone whose water was undone at the time went on drinking, so it stays undone."""
    as_it_was = Log(begin, (NOTHING if _could_be_undone(old) else _upgraded(old) for old in entries))
    return [
        NOTHING if _could_be_undone(old) and number not in as_it_was.standing else _upgraded(old)
        for number, old in enumerate(entries)
    ]


def _could_be_undone(old: OldEntry) -> bool:
    return isinstance(old, Dry) and not old.kept


def _upgraded(old: OldEntry) -> Entry:
    if isinstance(old, Dry):
        return log.Dry(old.player, old.dry)
    return talk_or_fact(old) if isinstance(old, Heard) else old


def talk_or_fact(heard: Heard) -> Heard | Fact:
    moves = heard.alternatives[0].moves
    return Fact(moves) if any(isinstance(move, Repair | Leave | Stop) for move in moves) else heard
