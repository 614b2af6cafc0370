"""Whose turn it is. Tables take turns out of order, and seldom say that a hand or the pond has run out."""

from math import ceil

from msgspec.structs import replace

from companion.deduction import likelihood
from companion.deduction.card_count import pass_the_turn_on, refill_hands
from companion.deduction.hypothesis import Hypothesis, Outcomes
from companion.deduction.likelihood import Habit
from companion.deduction.odds import hand_is_empty, laid_in_silence, miscounted, pond_is_dry
from companion.game.moves import Out, Player, PondEmpty, TurnTalk
from companion.game.table import NONE, Span

NEGLIGIBLE = 3e-3  # A player who is less likely than this to be out of cards gets no hypothesis that they are.


def next_askers(before: Hypothesis) -> Outcomes:
    """Yields a hypothesis for each player who may be the next to have cards. In the last, the game may be over."""
    now = before.copy()
    while not now.over and not all(map(now.is_out, now.seating)):
        pass_the_turn_on(now)
        dry = pond_is_dry(now)
        out = dry * hand_is_empty(now, now.turn) if dry > NEGLIGIBLE else 0.0
        if out < NEGLIGIBLE:
            break
        playing = now.copy()
        playing.weigh(1 - out)
        yield playing
        now.weigh(out)
        _run_out(now, now.turn)
        now.assumptions += now.pond.fewest > 0
        now.pond = NONE
    yield now


def _run_out(now: Hypothesis, player: Player) -> None:
    """Empties a hand. Cards still counted in it become guessed sets, unless a wrong count is far more likely."""
    cards = now.hands[player].size.fewest
    in_silence = laid_in_silence(now, player) > miscounted(now, player) / 2 and not now.just_corrected
    now.assumptions += cards > 0
    for _ in range(ceil(cards / now.rules.set_size) if in_silence else 0):
        known = now.hands[player].known
        rank = max(known, key=known.count) if now.rules.set_size > 2 and known else None
        now.lay(player, rank, certainty=now.guess)
    now.set_hand(player, replace(now.hands[player].emptied(), drawn_sets=0.0))


def out_of_turn(before: Hypothesis, player: Player) -> Outcomes:
    now = replace(before, turn=player, ask=None, assumptions=before.assumptions + 1)
    now.weigh_habit(Habit.OUT_OF_TURN, 1 / max(1, len(now.others(player))), 0)
    if now.is_out(player):
        now.resize_hand(player, Span(1, now.rules.set_size))
    yield now


def turn_talk(before: Hypothesis, move: TurnTalk) -> Outcomes:
    for now in [before.copy()] if before.ask else next_askers(before):
        if move.player in (None, now.turn) and not now.over:
            now.did_not(Habit.STRAY_TURN_TALK)
            now.said_by(now.turn if move.player is None else None)
            yield now


def out(before: Hypothesis, move: Out) -> Outcomes:
    """Someone is said to be out of cards. Either they are about to draw, or the pond is dry."""
    involved = _just_lost_cards(before)
    may_be_out = [player for player in involved if not before.hands[player].size.fewest]
    for player in may_be_out if move.player is None else [move.player]:
        now = before.copy()
        expected = hand_is_empty(now, player) * (1 if player in involved else likelihood.BYSTANDER_IS_OUT)
        now.weigh(expected + likelihood.MISCOUNTED)
        now.said_by(player if move.player is None else None)
        _run_out(now, player)
        for_good = now.copy()
        refill_hands(for_good, but=player)
        dry = pond_is_dry(for_good)
        if for_good.pond.most:
            now.pond = now.pond.at_least(1)
            now.weigh((1 - dry) * likelihood.OUT_WITH_CARDS_IN_THE_POND)
            yield now
        for_good.weigh(dry + likelihood.MISCOUNTED)
        yield replace(for_good, pond=NONE)


def _just_lost_cards(now: Hypothesis) -> list[Player]:
    if (last := now.answered) is None:
        return []
    if now.draw:
        return [last.asker]
    return [last.asker, *(now.with_cards(now.others(last.asker)) if last.target is None else [last.target])]


def pond_empty(before: Hypothesis, _: PondEmpty) -> Outcomes:
    now = before.copy()
    refill_hands(now)
    now.weigh(pond_is_dry(now) + likelihood.POND_IS_DRY_EARLY)
    yield replace(now, pond=NONE)
