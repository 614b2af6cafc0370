"""Finds what a repair is about, at the moment when it is said. The log then records the answer."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from companion.game.deck import Rank
from companion.game.game import Game, Happening
from companion.game.latest_moves import Made, amendment, made_in
from companion.game.log import Alternative, Amend, Fact, Heard, Redo, Undo, can_be_undone
from companion.game.moves import (
    Ask,
    Book,
    Card,
    Deny,
    Failed,
    Give,
    GoFish,
    Move,
    Out,
    Owner,
    Player,
    SetCorrection,
    Tally,
)
from companion.game.table import Table

REACH = 2  # asks: an answer can still be changed once the next player has asked


class Edit(Struct, frozen=True):
    """What should have been heard: "no, I said nines"."""

    rank: Rank | None = None
    player: Player | None = None
    count: int | None = None
    answer: Give | GoFish | None = None
    went_out: bool = False  # it is about who won at Fish Pond
    passed: bool = False  # the player did not fall short in this round after all

    def applied_to(self, move: object) -> Move | None:
        """None if it is not about this move."""
        match move:
            case Give() | GoFish() if self.answer:
                return self.answer
            case Out() if self.went_out:
                return Out(self.player)
            case Failed(self.player) if self.passed:
                return Failed(None)
            case _ if self.answer or self.went_out or self.passed:
                return None
            case Give() if self.count:
                return replace(move, count=self.count)
            case Give(player=int()) if self.player is not None and self.rank is None:
                return replace(move, player=self.player)
            case Ask() if self.rank or self.player is not None:
                # Nobody asks themselves, so if the asker is named, it was someone else who asked.
                asker = None if self.player == move.asker else move.asker
                return Ask(move.player if self.player is None else self.player, self.rank or move.rank, asker)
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


def withdrawn_ask(game: Game) -> Undo | None:
    """Takes back an ask whose hand-over has just been undone, so that the same hand-over is not assumed instead."""
    entries = game.log.entries
    if not (game.table.ask and entries and isinstance(entries[-1], Undo)):
        return None
    match entries[entries[-1].entry]:
        case Heard(alternatives=[Alternative(moves=[Give(), *_]), *_]) | Fact(moves=[Give(), *_]):
            return undo(game)
    return None


def redo(game: Game) -> Redo | None:
    """Unless play has gone on since the undo."""
    entry, acted = next(reversed(game.log.undone), None), last_acted_on(game)
    return Redo(entry) if entry is not None and (acted is None or acted < entry) else None


def tapped_change(game: Game, entry: int, place: int, moves: Sequence[Move]) -> Amend | None:
    """None if the move that was tapped is no longer there."""
    later: list[Made] = []
    for made in made_in(game.backwards()):
        if (made.entry, made.place) == (entry, place):
            return amendment(made, later, moves)
        later.insert(0, made)
    return None


def spoken_change(game: Game, edit: Edit) -> Amend | None:
    """Edits the latest move that has what is given, within the last exchange or two, by any plausible reading."""
    return next(filter(None, (_spoken_change(account, edit) for account in game.accounts())), None)


def _spoken_change(account: Iterable[Happening], edit: Edit) -> Amend | None:
    later: list[Made] = []
    for made in made_in(account):
        # A set is edited only straight after the call that laid it.
        within_reach = not made.is_an_echo and not (isinstance(made.move, Book) and later)
        if within_reach and (edited := edit.applied_to(made.move)):
            return amendment(made, later, [edited])
        later.insert(0, made)
        if sum(isinstance(each.move, Ask) for each in later) == REACH or (edit.passed and isinstance(made.move, Card)):
            break
    return None


def about_the_last_set(table: Table, move: Owner | Deny) -> tuple[SetCorrection, ...]:
    """ "That's Leo's book", in terms that mean the same whenever they are read. Empty if no set is down."""
    if not table.sets:
        return ()
    maker, rank, *_ = table.sets[-1]
    if rank is not None:
        return (replace(move, rank=rank),)
    gains = Counter([move.player] if isinstance(move, Owner) else [])
    gains[maker] -= 1
    return tuple(Tally(player, table.count(player) + gain) for player, gain in gains.items())
