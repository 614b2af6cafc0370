"""Upgrades a saved game of formats 2 to 4.

Those formats logged corrections as overheard talk, and let an undo put a player back to drinking.
"""

from collections.abc import Sequence

from companion.game import log
from companion.game.log import Alias, Amend, Begin, Entry, Fact, Heard, Join, Log, Pause, Recast, Redo, Result, Undo
from companion.game.moves import Leave, Player, Record, Repair, Stop

NOTHING = Fact(())  # This empty entry replaces a dropped one, because entries refer to each other by position.


class Dry(Record, frozen=True, tag="dry"):
    player: Player
    dry: bool = True
    kept: bool = False  # Undo skipped an entry that was marked as kept.


OldEntry = Heard | Amend | Undo | Redo | Recast | Join | Dry | Alias | Pause | Result


def upgrade(begin: Begin, entries: Sequence[OldEntry]) -> list[Entry]:
    """Upgrade the entries. A "not drinking" entry that was undone is dropped, because the player went on drinking."""
    as_it_was = Log(begin, (NOTHING if _could_be_undone(old) else _upgraded(old) for old in entries))
    return [
        NOTHING if _could_be_undone(old) and number not in as_it_was.in_force else _upgraded(old)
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
