"""What the table tells the referee outright. Every reading obeys; those that already agreed gain."""

from msgspec.structs import replace

from companion.game import costs
from companion.game.costs import Outcomes
from companion.game.moves import Giver, Leave, Out, Owner, Player, PondEmpty, Sit, Stop, Treat, Turn
from companion.game.position import Hand, Position
from companion.game.table import NONE, Span, seated


def turn(position: Position, move: Turn) -> Outcomes:
    expected, now = position.copy(), position.copy()
    expected.settle()
    if expected.turn == move.player:
        yield 0.0, replace(now, wanted=None)
        return
    now.turn, now.ask, now.wanted = move.player, None, None
    now.update(move.player, left=False)
    if now.is_out(move.player):
        now.update(move.player, size=Span(1, now.rules.set_size))
    yield costs.OVERRULED, now


def last_set_owner(position: Position, move: Owner) -> Outcomes:
    """Only games upgraded from format 1 have this, where each reading moved its own last set."""
    now = replace(position, wanted=None)
    wrong = bool(now.sets) and now.sets[-1].player != move.player
    if wrong:
        now.lay(move.player, now.pick_up(len(now.sets) - 1).rank)
    yield costs.OVERRULED * wrong, now


def giver(position: Position, move: Giver) -> Outcomes:
    yield 0.0, replace(position, wanted=None, tab=position.tab.own_up(move.player))


def treat(position: Position, move: Treat) -> Outcomes:
    now = position.copy()
    if now.wanted == "shark":
        now.tab = now.tab.finish_drink(move.player)
        now.wanted = None
    yield 0.0, now


def out(position: Position, move: Out) -> Outcomes:
    for player in _just_emptied(position) if move.player is None else [move.player]:
        for cost, now in _emptied(position, player):
            gone = now.copy()
            gone.refill_hands(but=player)
            left, gone.pond = gone.pond, NONE
            if left.most:
                yield cost + (0 if left.fewest else costs.MAYBE_OUT), replace(now, pond=now.pond.at_least(1))
            # The fuller the pond should be, the harder it is to believe that it is dry.
            yield cost + (costs.MISCOUNT if left.fewest else 0) + costs.MAYBE_OUT * left.most / 12, gone


def _just_emptied(position: Position) -> list[Player]:
    """ "I'm out!" comes from whoever has just lost cards, and could be."""
    last = position.answered
    players = [player for player in (last.asker, last.target) if player is not None] if last else []
    return [player for player in players if not position.hands[player].size.fewest]


def _emptied(position: Position, player: Player) -> Outcomes:
    hand, now = position.hands[player], position.copy()
    now.empty_hand(player)
    yield costs.SLIP if hand.size.fewest else 0.0, now
    if hand.size.fewest and hand.size.most >= now.rules.set_size:
        # Or the cards that we still count in that hand went down as a set, unheard.
        for claim in sorted(position.claims, key=lambda claim: claim.rank):
            if claim.asker == player and claim.givers and claim.rank in hand.holds:
                now = replace(position, gaps=position.gaps + 1)
                now.lay(player, claim.rank, claim.givers)
                cost = costs.UNHEARD + (costs.MISCOUNT if now.hands[player].size.fewest else 0)
                now.empty_hand(player)
                yield cost, now


def pond_empty(position: Position, _: PondEmpty) -> Outcomes:
    now = position.copy()
    now.refill_hands()
    yield costs.OVERRULED * (now.pond.fewest > 0), replace(now, pond=NONE)


def leave(position: Position, move: Leave) -> Outcomes:
    now, player = position.copy(), move.player
    now.pond = now.pond.plus(now.hands[player].size)
    now.empty_hand(player)
    now.update(player, left=True)
    if now.ask and player in (now.ask.asker, now.ask.target):
        now.ask = None
    if now.draw and now.draw.ask.asker == player:
        now.draw = None
    now.claims = frozenset(claim for claim in now.claims if claim.asker != player)
    yield 0.0, now


def sit(position: Position, move: Sit) -> Outcomes:
    now = replace(position, seating=seated(move.player, move.after, position.seating))
    if move.player == len(now.hands):
        now.hands, now.tab = (*now.hands, Hand(NONE)), now.tab.with_newcomers()
    now.update(move.player, left=False)
    now.take_from_pond(move.player, now.opening_hand)
    yield 0.0, now


def stop(position: Position, _: Stop) -> Outcomes:
    yield 0.0, replace(position, stopped=True, ask=None)
