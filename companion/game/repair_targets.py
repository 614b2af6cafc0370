"""Finds what a repair is about, at the moment when it is said. The log then records the answer."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from companion.game.deck import Rank
from companion.game.game import Game, Happening
from companion.game.log import Amend, Heard, Redo, Undo, can_be_undone
from companion.game.moves import Ask, Book, Card, Deny, Give, GoFish, Lucky, Move, Owner, Player, SetCorrection, Tally
from companion.game.table import Table

REACH = 2  # asks: an answer can still be changed once the next player has asked


class Edit(Struct, frozen=True):
    """What should have been heard: "no, I said nines"."""

    rank: Rank | None = None
    player: Player | None = None
    count: int | None = None
    answer: Give | GoFish | None = None

    def applied_to(self, move: object) -> Move | None:
        """None if it is not about this move."""
        match move:
            case Give() | GoFish() if self.answer:
                return self.answer
            case _ if self.answer:
                return None
            case Give() if self.count:
                return replace(move, count=self.count)
            case Give(player=int()) if self.player is not None and self.rank is None:
                return replace(move, player=self.player)
            case Ask() if self.rank or self.player is not None:
                return Ask(move.player if self.player is None else self.player, self.rank or move.rank)
            case Book() | Card() if self.rank and self.player is None:
                return replace(move, rank=self.rank)
        return None


def looks_the_same(before: Table, after: Table) -> bool:
    """True after an echo or a doubt: evidence worth keeping, but nothing that "undo" should stop at."""
    return not after.events and replace(before, events=(), belief=after.belief) == after


def last_acted_on(game: Game) -> int | None:
    quiet = takewhile(_changed_nothing, game.backwards())
    echoes = {step.entry for step, *_ in quiet if isinstance(game.log.entries[step.entry], Heard)}
    standing = reversed(game.log.standing.items())
    return next((number for number, entry in standing if can_be_undone(entry) and number not in echoes), None)


def _changed_nothing(happening: Happening) -> bool:
    return not happening.step.corrects_sets and looks_the_same(happening.before.table, happening.after.table)


def undo(game: Game) -> Undo | None:
    return None if (entry := last_acted_on(game)) is None else Undo(entry)


def redo(game: Game) -> Redo | None:
    """Unless play has gone on since the undo."""
    entry, acted = next(reversed(game.log.undone), None), last_acted_on(game)
    return Redo(entry) if entry is not None and (acted is None or acted < entry) else None


def amendment(game: Game, edit: Edit) -> Amend | None:
    """Edits the latest move that has what is given, within the last exchange or two, by any plausible reading."""
    return next(filter(None, (_amendment(account, edit) for account in game.accounts())), None)


def _amendment(account: Iterable[Happening], edit: Edit) -> Amend | None:
    later: list[Happening] = []
    asks = 0
    for happening in account:
        moves = happening.moves
        for at, move in reversed(list(enumerate(moves))):
            if (edited := edit.applied_to(move)) and _within_reach(move, happening, later):
                rest = (each for each in moves[at + 1 :] if not _follows_from(move, each, edit))
                drops = (each.step.entry for each in reversed(later) if _only_follows(move, each, edit))
                return Amend(happening.step.entry, (*moves[:at], edited, *rest), tuple(drops))
            if (asks := asks + isinstance(move, Ask)) == REACH:
                return None
        later += [happening] if moves else []
    return None


def _within_reach(move: Move, happening: Happening, later: list[Happening]) -> bool:
    """A set is edited only straight after the call that laid it, and not after one that echoed it."""
    laid = len(happening.after.table.sets) > len(happening.before.table.sets)
    return not isinstance(move, Book) or (laid and not later)


def _only_follows(mistake: Move, happening: Happening, edit: Edit) -> bool:
    return all(_follows_from(mistake, move, edit) for move in happening.moves)


def _follows_from(mistake: Move, move: Move, edit: Edit) -> bool:
    """A lucky catch or the next ask goes with the old answer, and the call of a set with the old rank."""
    if edit.answer:
        return isinstance(move, Lucky | Ask)
    wrong_rank = mistake.rank if isinstance(mistake, Ask) and edit.rank not in (None, mistake.rank) else None
    return isinstance(move, Book) and wrong_rank is not None and move.rank == wrong_rank


def about_the_last_set(table: Table, move: Owner | Deny) -> tuple[SetCorrection, ...]:
    """ "That's Leo's book", in terms that mean the same whenever they are read. Empty if no set is down."""
    if not table.sets:
        return ()
    maker, rank = table.sets[-1]
    if rank is not None:
        return (replace(move, rank=rank),)
    gains = Counter([move.player] if isinstance(move, Owner) else [])
    gains[maker] -= 1
    return tuple(Tally(player, table.count(player) + gain) for player, gain in gains.items())
