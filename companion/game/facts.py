"""What a move does to a position when it is a fact: just what it names, with nothing assumed around it.

A move that has no effect here is played in the usual way. One that yields nothing does not fit the position as it is.
"""

from companion.game import answering, asking, laying
from companion.game.habits import SLIP
from companion.game.moves import Ask, Book, Give, GoFish, Out, Turn
from companion.game.odds import hand_is_empty
from companion.game.position import Certainty, Outcomes, Position
from companion.game.table import Ruling
from companion.game.turns import out_of_turn
from companion.game.unheard import guess_in_the_way, never_laid


def _without_guesses(position: Position, move: Ask | Book) -> Position:
    """A guess that leaves no cards for a fact was wrong."""
    while (index := guess_in_the_way(position, move)) is not None:
        (position,) = never_laid(position, index)
    return position.copy()


def ask(position: Position, move: Ask) -> Outcomes:
    now = _without_guesses(position, move)
    if move.asker is not None and not (now.over or now.hands[move.asker].left):
        now.pass_over_those_who_are_out()
        if now.ask or now.turn != move.asker:
            now.weigh(SLIP)
            now.gaps += 1
        yield asking.open_ask(now, move)


def give(position: Position, move: Give) -> Outcomes:
    yield from answering.give(position, move) if position.ask else ()


def go_fish(position: Position, move: GoFish) -> Outcomes:
    yield from answering.go_fish(position, move) if position.ask else ()


def book(position: Position, move: Book) -> Outcomes:
    if move.player is None:
        return
    if (index := _already_scored(position, move)) is not None:
        now = position.copy()
        laying.call_as(now, index, move.player, move.rank or now.sets[index].rank)
        now.mark_called(index, Certainty.FACT)
        yield now
        return
    now = _without_guesses(position, move)
    if len(now.sets) >= now.rules.total_sets or (move.rank is not None and now.in_play(move.rank) <= 0):
        now.happen(Ruling("rank_down", rank=move.rank))
        now.weigh(SLIP)
        yield now
        return
    fished_for = now.draw and now.draw.possible and now.draw.ask.rank == move.rank
    if caught := next(laying.caught(now, move), None) if fished_for else None:
        now = caught
    else:
        laying.lay_called(now, move.player, move.rank)
    now.mark_called(-1, Certainty.FACT)
    yield now


def _already_scored(position: Position, move: Book) -> int | None:
    """The place of the set that the move only confirms, or gives a rank to."""
    first_fresh = len(position.sets) - position.fresh_sets
    can_be_named = move.rank is None or position.in_play(move.rank) > 0
    same: list[int] = []
    unnamed: list[int] = []
    for index, laid in enumerate(position.sets):
        if laid.player != move.player:
            continue
        if move.rank is not None and laid.rank == move.rank and (laid.guessed or not move.another):
            same.append(index)
        elif index >= first_fresh and can_be_named and (laid.rank is None if move.rank else not laid.called):
            unnamed.append(index)
    return max(same or unnamed, default=None)


def turn(position: Position, move: Turn) -> Outcomes:
    now, player = position.copy(), move.player
    now.pass_over_those_who_are_out()
    if player != (now.ask.asker if now.ask else now.turn):
        now = out_of_turn(now, player)
        now.balance_hands()
    now.turn, now.wanted = player, None
    refilled = now.copy()
    refilled.refill_hands()
    if not now.pond.most or refilled.is_out(player):  # with no pond to draw from, whoever has the turn has a card
        now.resize(player, now.hands[player].size.at_least(1))
    yield now


def out(position: Position, move: Out) -> Outcomes:
    if move.player is not None:
        now = position.copy()
        now.weigh(hand_is_empty(now, move.player) + SLIP)
        now.gaps += now.hands[move.player].size.fewest > 0
        now.empty_hand(move.player)
        now.balance_hands()
        yield now
