"""What the table tells the referee outright. Every reading obeys; those that already agreed gain."""

from msgspec.structs import replace

from companion.game.habits import REPEATED, SLIP
from companion.game.hand import Hand
from companion.game.moves import Giver, Leave, Out, Owner, Player, PondEmpty, Sit, Stop, Treat, Water
from companion.game.odds import hand_is_empty, pond_is_dry
from companion.game.position import Outcomes, Position
from companion.game.table import NONE, seated
from companion.game.turns import run_out


def last_set_owner(position: Position, move: Owner) -> Outcomes:
    """Only games upgraded from format 1 have this, where each reading moved its own last set."""
    now = position.copy()
    if now.sets and now.sets[-1].player != move.player:
        now.lay(move.player, now.pick_up(len(now.sets) - 1).rank)
        now.weigh(REPEATED)
    yield now


def giver(position: Position, move: Giver) -> Outcomes:
    yield replace(position, wanted=None, tab=position.tab.own_up(move.player))


def treat(position: Position, move: Treat) -> Outcomes:
    now = position.copy()
    if now.wanted == "shark":
        now.tab = now.tab.finish_drink(move.player)
        now.wanted = None
    yield now


def out(position: Position, move: Out) -> Outcomes:
    could_be = [player for player in _just_lost_cards(position) if not position.hands[player].size.fewest]
    for player in could_be if move.player is None else [move.player]:
        now = position.copy()
        now.weigh(hand_is_empty(now, player) * (1 if player in _just_lost_cards(now) else REPEATED / 2) + SLIP)
        now.said_by(player) if move.player is None else now.weigh(now.any_voice)
        run_out(now, player)
        gone = now.copy()
        gone.refill_hands(but=player)
        dry = pond_is_dry(gone)
        if gone.pond.most:
            now.pond = now.pond.at_least(1)
            now.weigh((1 - dry) * REPEATED / 2)  # those who can draw again seldom say that they are out
            yield now
        gone.weigh(dry + SLIP)
        yield replace(gone, pond=NONE)


def _just_lost_cards(position: Position) -> list[Player]:
    if (last := position.answered) is None:
        return []
    if position.draw:
        return [last.asker]
    had_cards = [player for player in position.others(last.asker) if position.hands[player].size.most]
    return [last.asker, *(had_cards if last.target is None else [last.target])]


def pond_empty(position: Position, _: PondEmpty) -> Outcomes:
    now = position.copy()
    now.refill_hands()
    now.weigh(pond_is_dry(now) + REPEATED)
    yield replace(now, pond=NONE)


def leave(position: Position, move: Leave) -> Outcomes:
    now, player = position.copy(), move.player
    now.pond = now.pond.plus(now.hands[player].size)
    now.empty_hand(player)
    now.update(player, left=True)
    now.unanswered = None
    if now.over or (now.ask and player in (now.ask.asker, now.ask.target)):
        now.ask = None
    if now.draw and now.draw.ask.asker == player:
        now.draw = None
    now.claims = frozenset(claim for claim in now.claims if claim.asker != player)
    yield now


def sit(position: Position, move: Sit) -> Outcomes:
    now = replace(position, seating=seated(move.player, move.after, position.seating))
    if move.player == len(now.hands):
        now.hands, now.tab = (*now.hands, Hand.empty(now.rules.ranks)), now.tab.with_newcomers()
    now.update(move.player, left=False)
    now.take_from_pond(move.player, now.opening_hand)
    yield now


def water(position: Position, move: Water) -> Outcomes:
    yield replace(position, tab=position.tab.after_water(move))


def stop(position: Position, _: Stop) -> Outcomes:
    yield replace(position, stopped=True, ask=None)
