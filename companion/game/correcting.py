"""What the table tells the referee outright. Every reading obeys; those that already agreed gain."""

from msgspec.structs import replace

from companion.game import costs
from companion.game.costs import Outcomes
from companion.game.moves import Giver, Leave, Out, Owner, PondEmpty, Seat, Stop, Tally, Treat, Turn
from companion.game.position import Position
from companion.game.table import NONE, Span


def turn(position: Position, move: Turn) -> Outcomes:
    expected, now = position.copy(), position.copy()
    expected.settle()
    if expected.turn == move.player:
        yield 0.0, replace(now, wanted=None)
        return
    now.turn, now.ask, now.wanted = move.player, None, None
    now.update(move.player, left=False)
    if now.is_out(move.player):
        now.update(move.player, hand=Span(1, now.rules.set_size))
    yield costs.OVERRULED, now


def tally(position: Position, move: Tally) -> Outcomes:
    now, seat = position.copy(), move.player
    own = [index for index, laid in enumerate(now.sets) if laid.player == seat]
    count = min(move.count, now.rules.total_sets)
    for index in reversed(own[count:]):
        now.pick_up(index)
    for _ in range(count - len(own)):
        rank = None
        if len(now.sets) == now.rules.total_sets:
            rank = now.pick_up(max(i for i, laid in enumerate(now.sets) if laid.player != seat)).rank
        now.lay(seat, rank)
    yield costs.OVERRULED * (count != len(own)), now


def owner(position: Position, move: Owner) -> Outcomes:
    now = replace(position, wanted=None)
    if not now.sets or now.sets[-1].player == move.player:
        yield 0.0, now
        return
    now.lay(move.player, now.pick_up(len(now.sets) - 1).rank)
    yield costs.OVERRULED, now


def giver(position: Position, move: Giver) -> Outcomes:
    now = replace(position, wanted=None)
    if now.debts:
        latest = now.debts[-1]
        # One hand-over can leave two debts: the cards, and the set that they made.
        while now.debts and now.debts[-1][1:] == latest[1:]:
            now.charge([move.player], now.debts[-1].sips)
            now.debts = now.debts[:-1]
    yield 0.0, now


def treat(position: Position, move: Treat) -> Outcomes:
    now = position.copy()
    if now.wanted == "shark":
        now.update(move.player, finished_drinks=now.players[move.player].finished_drinks + 1)
        now.wanted = None
    yield 0.0, now


def out(position: Position, move: Out) -> Outcomes:
    for seat in _just_emptied(position) if move.player is None else [move.player]:
        for cost, now in _emptied(position, seat):
            gone = now.copy()
            gone.refill_hands(but=seat)
            left, gone.pond = gone.pond, NONE
            if left.most:
                yield cost + (0 if left.fewest else costs.MAYBE_OUT), replace(now, pond=now.pond.at_least(1))
            # The fuller the pond should be, the harder it is to believe that it is dry.
            yield cost + (costs.MISCOUNT if left.fewest else 0) + costs.MAYBE_OUT * left.most / 12, gone


def _just_emptied(position: Position) -> list[Seat]:
    """ "I'm out!" comes from whoever has just lost cards, and could be."""
    last = position.answered
    seats = [seat for seat in (last.asker, last.target) if seat is not None] if last else []
    return [seat for seat in seats if not position.players[seat].hand.fewest]


def _emptied(position: Position, seat: Seat) -> Outcomes:
    player, now = position.players[seat], position.copy()
    now.empty_hand(seat)
    yield costs.SLIP if player.hand.fewest else 0.0, now
    if player.hand.fewest and player.hand.most >= now.rules.set_size:
        # Or the cards that we still count in that hand went down as a set, unheard.
        for claim in sorted(position.claims, key=lambda claim: claim.rank):
            if claim.asker == seat and claim.givers and claim.rank in player.holds:
                now = replace(position, gaps=position.gaps + 1)
                now.lay(seat, claim.rank, claim.givers)
                cost = costs.UNHEARD + (costs.MISCOUNT if now.players[seat].hand.fewest else 0)
                now.empty_hand(seat)
                yield cost, now


def pond_empty(position: Position, _: PondEmpty) -> Outcomes:
    now = position.copy()
    now.refill_hands()
    yield costs.OVERRULED * (now.pond.fewest > 0), replace(now, pond=NONE)


def leave(position: Position, move: Leave) -> Outcomes:
    now, seat = position.copy(), move.player
    now.pond = now.pond.plus(now.players[seat].hand)
    now.empty_hand(seat)
    now.update(seat, left=True)
    if now.ask and seat in (now.ask.asker, now.ask.target):
        now.ask = None
    if now.draw and now.draw.ask.asker == seat:
        now.draw = None
    now.claims = frozenset(claim for claim in now.claims if claim.asker != seat)
    yield 0.0, now


def stop(position: Position, _: Stop) -> Outcomes:
    yield 0.0, replace(position, stopped=True, ask=None)
