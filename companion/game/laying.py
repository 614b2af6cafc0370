"""Whose set it is, when one is called."""

from collections.abc import Iterator

from companion.game import asking, costs
from companion.game.costs import Outcomes
from companion.game.deck import Rank
from companion.game.moves import Book, Lucky, Player
from companion.game.position import Position
from companion.game.table import Laid, Ruling


def book(position: Position, move: Book) -> Outcomes:
    yield from _echoes(position, move)
    rank = move.rank
    if rank is None and position.answered and (position.draw is None or position.draw.caught):
        rank = position.answered.rank
        rank = rank if rank is not None and position.in_play(rank) > 0 else None
    if rank is not None and position.in_play(rank) <= 0:
        yield _refuse(position, move.player, rank)
    elif len(position.sets) < position.rules.total_sets:
        for cost, player in _owners(position, move, rank):
            for more, now in _lay(position, player, rank):
                if move.player is None and (position.answered is None or cost >= costs.ANYONES_SET):
                    now.wanted = "owner"
                now.mark_called(-1)
                yield cost + more, now


def _echoes(position: Position, move: Book) -> Outcomes:
    """The call may be of a set that was scored a moment ago. If so, it can supply the rank or the owner."""
    for index in reversed(range(len(position.sets) - position.fresh_sets, len(position.sets))):
        laid = position.sets[index]
        unnamed = laid.rank is None and move.rank is not None and position.in_play(move.rank) > 0
        # "Another pair!" straight after a hit is that hit's pair.
        if not unnamed and ((move.another and laid.called) or move.rank not in (None, laid.rank)):
            continue
        owner = laid.player if move.player is None else move.player
        if owner != laid.player and (move.rank is None or position.in_play(move.rank) > 0):
            continue
        now = position.copy()
        if unnamed or owner != laid.player:
            claim = now.claim(move.rank)
            paid_alone = len(laid.payers) == 1 and owner == laid.player
            sets = {place: Laid(each.player, each.rank) for place, each in enumerate(now.sets)}
            givers = frozenset(laid.payers) if paid_alone else claim.givers if claim else frozenset()
            now.rearrange_sets(sets | {index: Laid(owner, move.rank)}, givers)
        now.mark_called(index)
        yield costs.ECHO * (laid.called and _refilled_since(now, owner, laid.rank)), now
        return


def _refilled_since(position: Position, player: Player, rank: Rank | None) -> bool:
    """Whether a fresh hand could have brought a second set of a rank that was just laid."""
    rules, hand = position.rules, position.hands[player]
    drew = not hand.size.most or (rules.set_size == 2 and rank not in hand.lacks)
    return drew and position.answered is not None and rules.refill >= rules.set_size


def _refuse(position: Position, named: Player | None, rank: Rank) -> tuple[float, Position]:
    now = position.copy()
    owners = {laid.player for laid in now.sets if laid.rank == rank}
    if owners and named in (None, *owners):
        return costs.LATE_SET, now
    now.happen(Ruling("rank_down" if owners else "not_in_deck", rank=rank))
    return costs.SLIP, now


def _owners(position: Position, move: Book, rank: Rank | None) -> Iterator[tuple[float, Player]]:
    if move.player is not None:
        yield 0.0, move.player
        return
    rules, draw, answered = position.rules, position.draw, position.answered
    only_set = rules.deck.copies == rules.set_size
    if claim := position.claim(rank):
        latest = answered is not None and answered.rank == rank
        # A pair is scored as it is made, so it is never waiting to be called.
        yield 0.0 if latest else costs.LATE_SET if rules.set_size > 2 else costs.SLIP, claim.asker
    if draw and draw.possible and not draw.caught:
        drawer = draw.ask.asker
        held_elsewhere = only_set and any(rank in position.hands[player].holds for player in position.others(drawer))
        unlikely = held_elsewhere or rank in draw.before.lacks
        yield costs.SPURIOUS if unlikely else costs.DRAWN_SET, drawer
    if rules.refill >= rules.set_size and position.pond.most:
        for player, hand in enumerate(position.hands):
            if not hand.size.most and not hand.left:
                yield costs.REFILLED_SET, player
    if answered is None:
        yield costs.LATE_SET, position.turn
    else:
        yield costs.ANYONES_SET + (costs.MISCOUNT if rules.set_size == 2 else 0), answered.asker


def _lay(position: Position, player: Player, rank: Rank | None) -> Outcomes:
    cost, now, size = 0.0, position.copy(), position.rules.set_size
    draw = position.draw
    if draw and not draw.caught and rank is not None and (draw.ask.asker, draw.ask.rank) == (player, rank):
        cost, now = next(asking.lucky(position, Lucky()))
        if len(now.sets) > len(position.sets):
            yield cost, now
            return
    if now.hands[player].size.most < size:
        now.refill_hands()
    if now.hands[player].size.most < size:
        cost += costs.MISCOUNT
    if now.ask is not None and now.ask.rank == rank:
        cost += costs.SLIP  # the ask was answered, unheard
    claim = now.claim(rank)
    drawn = draw is not None and draw.ask.asker == player
    now.lay(player, rank, claim.givers if claim and claim.asker == player and not drawn else frozenset())
    yield cost, now


def lay_last_sets(position: Position) -> None:
    """When one player must hold every card that is left, they are that player's sets, called or not."""
    missing = position.rules.total_sets - len(position.sets)
    if position.pond.most or position.disputed or not 0 < missing <= 2:
        return
    holders = [player for player, hand in enumerate(position.hands) if hand.size.most]
    if len(holders) != 1:
        return
    size = position.rules.set_size
    ranks = [rank for rank in position.rules.ranks for _ in range(position.in_play(rank) // size)]
    for rank in ranks if len(ranks) == missing else [None] * missing:
        claim = position.claim(rank)
        position.lay(holders[0], rank, claim.givers if claim else frozenset())
