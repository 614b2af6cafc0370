"""Upgrades a saved game of format 1, in which a repair did not name the entry that it changed."""

from collections.abc import Iterable
from itertools import islice

from companion.game import log
from companion.game.deck import Rank
from companion.game.game import Game
from companion.game.log import Alias, Alternative, Begin, Entry, Recast, Result, certain
from companion.game.moves import Ask, Give, GoFish, Lucky, Player, Record
from companion.game.repairs import Edit, looks_the_same
from companion.store.format_4 import Dry, talk_or_fact
from companion.variants import open_game

EDITABLE = 6  # In format 1, an amendment could reach this many utterances back.


class Heard(Record, frozen=True, tag="heard"):
    readings: tuple[Alternative, ...]
    at: float = 0.0


class Amend(Record, frozen=True, tag="amend"):
    rank: Rank | None = None
    player: Player | None = None
    count: int | None = None
    answer: Give | GoFish | None = None


class Undo(Record, frozen=True, tag="undo"):
    pass


class Redo(Record, frozen=True, tag="redo"):
    pass


OldEntry = Heard | Amend | Undo | Redo | Recast | Dry | Alias | Result


def upgrade(begin: Begin, entries: Iterable[OldEntry]) -> list[Entry]:
    """Replay the game, finding the target of each repair in the way that format 1 did."""
    game, done, undone = open_game(begin), list[int](), list[int]()
    for old in entries:
        if isinstance(old, Undo) and done:
            undone.append(done.pop())
            game.append(log.Undo(undone[-1]))
        elif isinstance(old, Redo) and undone:
            done.append(undone.pop())
            game.append(log.Redo(done[-1]))
        elif entry := _upgraded(old, game):
            before, rules = game.table, game.rules
            game.append(entry)
            if log.can_be_undone(entry) and not (rules == game.rules and looks_the_same(before, game.table)):
                done.append(len(game.log.entries) - 1)
                undone.clear()
    return game.log.entries


def _upgraded(old: OldEntry, game: Game) -> Entry | None:
    match old:
        case Heard(readings, at):
            return talk_or_fact(log.Heard(readings, at))
        case Amend(rank=None, answer=Give() | GoFish() as answer) if game.table.ask:
            return certain(answer)
        case Amend(rank, player, count, answer):
            return _amendment(game, Edit(rank, player, count, answer))
        case Dry(player, dry):
            return log.Dry(player, dry)
        case Alias(player, word):
            return Alias(player, word, kept=True)
        case Recast() | Result():
            return old
    return None


def _amendment(game: Game, edit: Edit) -> log.Amend | None:
    """Find the move that an edit changed. Format 1 could edit only heard moves, and a giver only through the ask."""
    drops: list[int] = []
    spoken = (step for step, *_ in game.backwards() if not isinstance(game.log.entries[step.entry], log.Dry))
    for step in islice(spoken, EDITABLE):
        moves = step.moves
        for at, move in reversed(list(enumerate(moves))):
            if (edited := edit.applied_to(move)) and not (isinstance(move, Give) and not (edit.answer or edit.count)):
                return log.Amend(step.entry, (*moves[:at], edited, *moves[at + 1 :]), tuple(reversed(drops)))
        if edit.answer and all(isinstance(move, Lucky | Ask) for move in moves):
            drops.append(step.entry)
    return None
