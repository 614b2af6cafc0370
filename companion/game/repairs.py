"""Turns a repair into a log entry: finds the move that it is about, and decides what else goes with that move.

The entry names its target by number, so a saved game means the same however the deduction changes later.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile, tee
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from companion.game.deck import Rank
from companion.game.game import Game, Happening
from companion.game.log import Alternative, Amend, Fact, Heard, Redo, Undo, can_be_undone
from companion.game.moves import (
    Ask,
    Book,
    Card,
    Challenge,
    Deny,
    Failed,
    Give,
    GoFish,
    Lucky,
    Move,
    Out,
    Owner,
    Play,
    Player,
    SetCorrection,
    Tally,
    Treat,
)
from companion.game.table import Table

MOVES_LISTED = 6
REACH = 2  # A spoken repair looks this many asks back, since the next player may already have asked.


class PlayedMove(NamedTuple):
    happening: Happening
    place: int  # This is its index among the moves of its happening.
    move: Move
    is_an_echo: bool = False  # It only says again what an earlier move had already done.

    @property
    def entry(self) -> int:
        return self.happening.step.entry


def made_in(account: Iterable[Happening]) -> Iterator[PlayedMove]:
    """Yields the moves that were made with the cards, latest first."""
    moves: Iterator[PlayedMove] = (
        PlayedMove(happening, place, move)
        for happening in account
        for place, move in reversed(list(enumerate(happening.moves)))
        if isinstance(move, Play | Challenge)
    )
    while made := next(moves, None):
        moves, earlier = tee(moves)
        if isinstance(made.move, Play):
            yield made._replace(is_an_echo=_is_an_echo(made, earlier))


def _is_an_echo(made: PlayedMove, earlier: Iterable[PlayedMove]) -> bool:
    if isinstance(made.move, Book):
        return len(made.happening.after.table.sets) <= len(made.happening.before.table.sets)
    # Every real answer has an ask before it, heard or assumed. So an answer that follows an answer is a repeat.
    exchange = (each.move for each in earlier if isinstance(each.move, Ask | Challenge | Give | GoFish))
    return isinstance(made.move, Give | GoFish) and isinstance(next(exchange, None), Give | GoFish)


def latest_moves(game: Game) -> list[PlayedMove]:
    """Returns the moves that a screen lists for changing, latest first."""
    return list(islice((made for made in made_in(game.backwards()) if not made.is_an_echo), MOVES_LISTED))


class Edit(Struct, frozen=True):
    """What the referee should have heard, as in "no, I said nines"."""

    rank: Rank | None = None
    player: Player | None = None
    count: int | None = None
    answer: Give | GoFish | None = None
    went_out: bool = False  # The player is the one who emptied their hand, and so won.
    passed: bool = False  # The player did not fall short in this round after all.

    def applied_to(self, move: object) -> Move | None:
        """Returns the move as it should have been, or None if the edit is not about this move."""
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
    """A repeat or a doubtful line is kept as evidence, but changes nothing on show, so "undo" passes over it."""
    return not after.events and replace(before, events=(), belief=after.belief) == after


def last_acted_on(game: Game) -> int | None:
    quiet = takewhile(_changed_nothing, game.backwards())
    echoes = {step.entry for step, *_ in quiet if isinstance(game.log.entries[step.entry], Heard)}
    in_force = reversed(game.log.in_force.items())
    return next((number for number, entry in in_force if can_be_undone(entry) and number not in echoes), None)


def _changed_nothing(happening: Happening) -> bool:
    return not happening.step.corrects_sets and looks_the_same(happening.before.table, happening.after.table)


def undo(game: Game) -> Undo | None:
    return None if (entry := last_acted_on(game)) is None else Undo(entry)


def undo_of_an_ask(game: Game) -> Undo | None:
    """Returns None if something else came after the ask, such as a join, since nobody asked for that to be undone."""
    asks = {made.entry for made in made_in(game.backwards()) if isinstance(made.move, Ask)}
    return taken if (taken := undo(game)) and taken.entry in asks else None


def withdrawn_ask(game: Game) -> Undo | None:
    """Takes back an ask whose hand-over has just been undone, so that the same hand-over is not assumed instead."""
    entries = game.log.entries
    if not (game.table.ask and entries and isinstance(entries[-1], Undo)):
        return None
    match entries[entries[-1].entry]:
        case Heard(alternatives=[Alternative(moves=[Give(), *_]), *_]) | Fact(moves=[Give(), *_]):
            return undo_of_an_ask(game)
    return None


def redo(game: Game) -> Redo | None:
    """Returns None if play has gone on since the undo."""
    entry, acted = next(reversed(game.log.undone), None), last_acted_on(game)
    return Redo(entry) if entry is not None and (acted is None or acted < entry) else None


def tapped_change(game: Game, entry: int, place: int, moves: Sequence[Move]) -> Amend | None:
    """Returns None if the move that was tapped is no longer there."""
    later: list[PlayedMove] = []
    for made in made_in(game.backwards()):
        if (made.entry, made.place) == (entry, place):
            return _amendment(made, later, moves)
        later.insert(0, made)
    return None


def spoken_change(game: Game, edit: Edit) -> Amend | None:
    """Changes the latest move that the edit can apply to, in the best account of the game that has one."""
    return next(filter(None, (_spoken_change(account, edit) for account in game.accounts())), None)


def _spoken_change(account: Iterable[Happening], edit: Edit) -> Amend | None:
    later: list[PlayedMove] = []
    for made in made_in(account):
        # A set is edited only straight after the call that laid it.
        within_reach = not made.is_an_echo and not (isinstance(made.move, Book) and later)
        if within_reach and (edited := edit.applied_to(made.move)):
            return _amendment(made, later, [edited])
        later.insert(0, made)
        if sum(isinstance(each.move, Ask) for each in later) == REACH or (edit.passed and isinstance(made.move, Card)):
            break
    return None


def _amendment(made: PlayedMove, later: Sequence[PlayedMove], moves: Sequence[Move]) -> Amend:
    """Replaces one move by others, or by none. `later` are the moves that were made since, in order.

    This decides what a change takes with it, whether it was spoken or tapped. A move that only followed from the
    old one is dropped. Everything else stands, and the next ask keeps its asker.
    """
    happening, place, old, _ = made
    if isinstance(old, Treat):  # The same number of drinks goes to someone else.
        moves = [replace(move, count=old.count) if isinstance(move, Treat) else move for move in moves]
    exchange = list(takewhile(lambda each: not isinstance(each.move, Ask), later))
    orphans = [each for each in exchange if _is_orphaned(each, old, moves)]
    beside = {each.place for each in orphans if each.entry == made.entry}
    rest = (move for at, move in enumerate(happening.moves) if at > place and at not in beside)
    drops = (each.entry for each in orphans if each.happening.moves == (each.move,))
    next_ask = None
    match later[len(exchange) :]:
        case [PlayedMove(move=Ask(asker=int(asker))) as ask, *_] if ask.entry != made.entry:
            next_ask = (ask.entry, asker) if _moves_the_turn(old, moves) else None
    return Amend(made.entry, (*happening.moves[:place], *moves, *rest), tuple(drops), next_ask)


def _is_orphaned(later: PlayedMove, old: Move, new: Sequence[Move]) -> bool:
    same_kind = [move for move in new if type(move) is type(old)]
    match later.move:
        case Give() | GoFish():  # An answer needs its ask, and a repeated answer needs the first one.
            return not same_kind if isinstance(old, Ask) else later.is_an_echo and isinstance(old, Give | GoFish)
        case Lucky():
            return isinstance(old, Ask | GoFish) and not same_kind
        case Book():  # A set that was scored because it was called is on the table whatever else changes.
            still_made = same_kind and getattr(same_kind[0], "rank", None) == getattr(old, "rank", None)
            return later.is_an_echo and not still_made
    return False


def _moves_the_turn(old: Move, new: Sequence[Move]) -> bool:
    return isinstance(old, Ask | Give | GoFish | Lucky) and [type(move) for move in new] != [type(old)]


def about_the_last_set(table: Table, move: Owner | Deny) -> tuple[SetCorrection, ...]:
    """Restates "that's Leo's book" with a rank or with counts, since "the last set" may be another on a replay."""
    if not table.sets:
        return ()
    maker, rank, *_ = table.sets[-1]
    if rank is not None:
        return (replace(move, rank=rank),)
    gains = Counter([move.player] if isinstance(move, Owner) else [])
    gains[maker] -= 1
    return tuple(Tally(player, table.count(player) + gain) for player, gain in gains.items())
