"""A beam search for the likeliest ways that an overheard utterance can follow from the hypotheses so far."""

from bisect import insort
from collections.abc import Hashable, Iterable, Sequence
from heapq import heappop, heappush
from itertools import count
from math import exp, inf, log, log1p
from operator import attrgetter

from msgspec.structs import replace

from companion.deduction import answers, asks, facts, likelihood, sets, turns
from companion.deduction.card_count import balance
from companion.deduction.hypothesis import Hypothesis
from companion.deduction.likelihood import Habit
from companion.deduction.unheard import UNHEARD, Assumption, Effect, assumptions
from companion.game import moves
from companion.game.log import Alternative
from companion.game.moves import Ask, Book, Correction, Give, GoFish, Move

Beam = list[Hypothesis]
by_cost = attrgetter("cost")

WIDTH = 12  # This many hypotheses are kept from one utterance to the next.
MOST_TRIED = 80  # The search stops after this many ways to make one move, which bounds its time at a large table.
MOST_ASSUMED = 2  # At most this many moves running may have gone unheard.

# These are costs, in nats.
MARGIN = 7.5  # A hypothesis that trails the best by more than this is dropped.
LEAST_FOR_AN_ASK = 1.5  # While the pond has cards, the choice of a rank always costs at least this.
EXPECTED_ANSWER = 2.0  # An answer that costs more than this is a surprise.
EXPECTED_CALL = 4.5  # So is any other move that costs more than this.
EXPECTED_IF_DOUBTED = 0.7  # Probable chatter is taken for a move only if that move costs less than this.

EFFECTS: dict[type[Move], Effect] = {
    Ask: asks.ask,
    Give: answers.give,
    GoFish: answers.go_fish,
    moves.Lucky: answers.lucky,
    moves.Challenge: answers.challenge,
    Book: sets.book,
    moves.TurnTalk: turns.turn_talk,
    moves.Out: turns.out,
    moves.PondEmpty: turns.pond_empty,
    moves.Owner: facts.last_set_owner,
    moves.Giver: facts.giver,
    moves.Treat: facts.treat,
    moves.Leave: facts.leave,
    moves.Sit: facts.sit,
    moves.Reseat: facts.reseat,
    moves.Skip: facts.skip,
    moves.Water: facts.tab,
    moves.Limit: facts.tab,
    moves.AddSips: facts.tab,
    moves.Price: facts.price,
    moves.Stop: facts.stop,
}


def explain(start: Beam, alternatives: Sequence[Alternative]) -> Beam:
    """Tries each meaning of an utterance on each hypothesis, and returns all that come of it, likeliest first."""
    found: Beam = []
    doubted = not alternatives[0].moves
    least_for_a_move = inf
    for meaning in (each for each in alternatives if each.moves):
        beam = [replace(now, cost=now.cost + meaning.cost, assumptions=now.assumptions + doubted) for now in start]
        for move in meaning.moves:
            # The voice says nothing about a second move, which is usually someone else's answer.
            beam = [replace(now, voices=()) for now in merged(follow(beam, move) or beam)]
        expected = EXPECTED_ANSWER if isinstance(meaning.moves[0], Give | GoFish) else EXPECTED_CALL
        ceiling = (EXPECTED_IF_DOUBTED if doubted else expected) - log(_any_voice_at_all(start[0]))
        least_for_a_move = min(least_for_a_move, ceiling, min(map(by_cost, beam)) - meaning.cost)
        found += beam
    # The parser has already weighed chatter against a move that the game expects. So chatter is charged what such a
    # move costs here, and gains only where the move is a surprise.
    for chatter in (each for each in alternatives if not each.moves):
        found += [replace(now, cost=now.cost + chatter.cost + (least_for_a_move if found else 0)) for now in start]
    return merged(found)


def follow(beam: Beam, move: Move, may_be_chatter: bool = True) -> Beam:
    """Finds the ways to make one move, with or without unheard moves before it.

    It tries the cheapest first, and stops once nothing that is still untried could earn a place in the beam.
    """
    if type(move) not in EFFECTS:
        return []
    found: Beam = []
    waiting: list[tuple[float, int, int, Hypothesis | Assumption]] = []
    tie_break = count()
    least_for_the_move = LEAST_FOR_AN_ASK if isinstance(move, Ask) and beam[0].pond.most else 0

    for before in beam:
        heappush(waiting, (before.cost, next(tie_break), 0, before))
        if may_be_chatter and not isinstance(move, Correction):
            insort(found, _as_chatter(before, move), key=by_cost)
    while waiting and len(found) < MOST_TRIED:
        least, _, assumed, next_up = heappop(waiting)
        if found and least + least_for_the_move > _worst_worth_keeping(found):
            break
        if isinstance(next_up, Assumption):
            for now in next_up.outcomes():
                heappush(waiting, (now.cost, next(tie_break), MOST_ASSUMED if next_up.final else assumed, now))
            continue
        for now in EFFECTS[type(move)](next_up, move):
            if type(move) in UNHEARD:
                now.did_not(UNHEARD[type(move)])
            now.take_as(move)
            insort(found, now, key=by_cost)
        for assumption in assumptions(next_up, move) if assumed < MOST_ASSUMED else ():
            heappush(waiting, (least + assumption.least_cost, next(tie_break), assumed + 1, assumption))

    kept = likeliest(found, 2 * WIDTH)  # Some of these will be merged, so there is room for more.
    for now in kept:
        balance(now)
        sets.lay_last_sets(now)
    return kept


def _worst_worth_keeping(ranked: Beam) -> float:
    return min(ranked[0].cost + MARGIN, ranked[WIDTH].cost if len(ranked) > WIDTH else inf)


def _as_chatter(before: Hypothesis, move: Move) -> Hypothesis:
    """Weighs the chance that no move was made, and that chatter happened to sound like just this one."""
    now, players, ranks = before.copy(), len(before.hands), len(before.rules.ranks)
    match move:
        case Give(count=None) | GoFish():
            habit, chance = Habit.STRAY_ANSWER, likelihood.CHATTER_SOUNDS_LIKE_ONE_ANSWER
        case Give():
            habit, chance = Habit.STRAY_ANSWER, likelihood.CHATTER_SOUNDS_LIKE_A_COUNT_OR_SET
        case moves.TurnTalk():
            habit, chance = Habit.STRAY_TURN_TALK, 1 / players
        case Ask(player):
            habit, chance = Habit.STRAY_ASK, 1 / ranks / (1 if player is None else players)
        case Book(player, rank):
            wordings = (ranks if rank else 1) * (1 if player is None else players)
            habit, chance = Habit.STRAY_ASK, likelihood.CHATTER_SOUNDS_LIKE_A_COUNT_OR_SET / wordings
        case _:
            habit, chance = Habit.STRAY_ASK, 1
    now.weigh_habit(habit, chance * _any_voice_at_all(now), 0)
    now.assumptions += habit is not Habit.STRAY_TURN_TALK
    return now


def _any_voice_at_all(now: Hypothesis) -> float:
    """Returns the likelihood of the utterance's sound, if a visitor may have spoken it as well as any player."""
    return now.any_voice + 1 - max(now.voices, default=1)


def merged(hypotheses: Iterable[Hypothesis]) -> Beam:
    """Sorts by cost. Where hypotheses share a key, only the likeliest is kept, with the likelihood of them all."""
    kept: dict[Hashable, Hypothesis] = {}
    for now in sorted(hypotheses, key=by_cost):
        first = kept.setdefault(now.key(), now)
        if first is not now:
            first.cost -= log1p(exp(first.cost - now.cost))
    return sorted(kept.values(), key=by_cost)


def likeliest(hypotheses: Beam, width: int = WIDTH) -> Beam:
    ranked = sorted(hypotheses, key=by_cost)
    return [now for now in ranked[:width] if now.cost <= ranked[0].cost + MARGIN]
