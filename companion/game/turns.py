"""Who is to ask: nobody says that they are out of cards, and tables take turns out of order."""

from math import ceil

from companion.game.habits import Habit
from companion.game.moves import Player, TurnTalk
from companion.game.odds import hand_is_empty, laid_in_silence, miscounted, pond_is_dry
from companion.game.position import Outcomes, Position
from companion.game.table import NONE, Span

REMOTE = 3e-3


def next_askers(position: Position) -> Outcomes:
    """The position with its turn at each player who may be the next to have cards. The last may be over."""
    now = position.copy()
    while not now.over and not all(map(now.is_out, now.seating)):
        now.pass_over_those_who_are_out()
        dry = pond_is_dry(now)
        out = dry * hand_is_empty(now, now.turn) if dry > REMOTE else 0.0
        if out < REMOTE:
            break
        playing = now.copy()
        playing.weigh(1 - out)
        yield playing
        now.weigh(out)
        run_out(now, now.turn)
        now.pond, now.gaps = NONE, now.gaps + (now.pond.fewest > 0)
    yield now


def run_out(now: Position, player: Player) -> None:
    """Cards that we still count in the hand went down as sets, if the table may have let that happen in silence."""
    hand = now.hands[player]
    in_silence = laid_in_silence(now, player) > miscounted(now, player) / 2 and not now.disputed
    now.gaps += hand.size.fewest > 0
    for _ in range(ceil(hand.size.fewest / now.rules.set_size) if in_silence else 0):
        holds = now.hands[player].holds
        rank = max(holds, key=holds.count) if now.rules.set_size > 2 and holds else None
        now.lay(player, rank, certainty=now.guess)
    now.update(player, unchecked=0.0)
    now.empty_hand(player)


def out_of_turn(position: Position, player: Player) -> Position:
    now = position.copy()
    now.weigh_habit(Habit.OUT_OF_TURN, 1 / max(1, len(now.others(player))), 0)
    now.turn, now.ask, now.gaps = player, None, now.gaps + 1
    if now.is_out(player):
        now.resize(player, Span(1, now.rules.set_size))
    return now


def turn_talk(position: Position, move: TurnTalk) -> Outcomes:
    for now in [position.copy()] if position.ask else next_askers(position):
        if move.player in (None, now.turn) and not now.over:
            now.did_not(Habit.STRAY_TURN_TALK)
            now.said_by(now.turn) if move.player is None else now.weigh(now.any_voice)
            yield now
