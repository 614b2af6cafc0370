"""Whose set it is, when one is called."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from companion.game import answering
from companion.game.deck import Rank
from companion.game.habits import CLUMPED, REPEATED, SLIP, Habit
from companion.game.moves import Book, Lucky, Player
from companion.game.odds import Odds, hand_is_empty
from companion.game.position import Certainty, Outcomes, Position
from companion.game.table import Laid, Ruling

DEALT = {2: 0.5, 4: 0.02}  # the chance that a fresh hand has a set, by its size
SET_FOR_A_CATCH = 0.3  # of lucky catches that make a set, only the set is called
REPORTED = 0.02  # a set is called by name some time after it went down
UNFORESEEN = 0.02  # a hand-over makes a set that the count of the hand did not allow for
REMEMBERED = 0.1  # of sets that went down uncalled, the share that might yet be called
FIRST_TO_CALL, LAST_ASKER = 1.1, 3  # times as likely as another player
MOST_MAKERS = 6
NAMES_THE_RANK = 0.8  # the chance at which a call with no rank is given one
Maker = tuple[Player, Rank | None, float]  # who may have which set, and the chance


def book(position: Position, move: Book) -> Outcomes:
    yield from _echoes(position, move)
    if move.rank is not None and position.in_play(move.rank) <= 0:
        now = position.copy()
        now.happen(Ruling("rank_down" if move.rank in now.rules.ranks else "not_in_deck", rank=move.rank))
        now.weigh(SLIP**2 * now.any_voice)
        yield now
    elif len(position.sets) < position.rules.total_sets:
        yield from caught(position, move)
        makers = sorted(
            _makers(position, move).items(), key=lambda each: -sum(each[1].values()) * position.voice_of(each[0])
        )
        for player, chances in makers[:MOST_MAKERS]:
            rank, total = max(chances, key=chances.__getitem__), sum(chances.values())
            now = position.copy()
            _weigh_call(now, move, player, Habit.UNCALLED_SET, total)
            now.gaps += total < SLIP
            lay_called(now, player, rank if chances[rank] > NAMES_THE_RANK * total else move.rank)
            yield now


def _weigh_call(now: Position, move: Book, player: Player, unsaid: Habit, chance: float) -> None:
    now.weigh_habit(unsaid, 0, chance)
    now.said_by(player) if move.player is None else now.weigh(now.any_voice)


def _echoes(position: Position, move: Book) -> Outcomes:
    """The call may be of a set that is already scored. If so, it can supply the rank or the owner."""
    chances = {index: _chance_of_echo(position, move, index) for index in reversed(range(len(position.sets)))}
    if not any(chances.values()):
        return
    index = max(chances, key=chances.__getitem__)
    now, laid = position.copy(), position.sets[index]
    owner, rank = laid.player if move.player is None else move.player, move.rank or laid.rank
    _weigh_call(
        now, move, owner, Habit.UNCALLED_PAIR if now.rules.set_size == 2 else Habit.UNCALLED_SET, chances[index]
    )
    call_as(now, index, owner, rank)
    yield now


def call_as(now: Position, index: int, owner: Player, rank: Rank | None) -> None:
    """A set that is already scored is called, and the call may give it another owner or a rank."""
    laid = now.sets[index]
    if (owner, rank) != laid[:2]:
        claim, sets = now.claim(rank), dict(enumerate(each.shown for each in now.sets))
        sets[index] = Laid(owner, rank, dated=laid.dated or laid.guessed)
        now.rearrange_sets(sets, claim.givers if claim else frozenset())
    now.mark_called(index, laid.certainty if not laid.guessed else Certainty.KNOWN)


def _chance_of_echo(position: Position, move: Book, index: int) -> float:
    laid, late = position.sets[index], position.habits.rates[Habit.LATE_CALL]
    fresh = index >= len(position.sets) - position.fresh_sets
    no_other = move.rank is not None and position.in_play(move.rank) <= 0  # set of that rank can be made
    if laid.rank is None and move.rank is not None:
        chance = (fresh and not no_other) / len(position.rules.ranks)
    else:
        chance = move.rank == laid.rank if move.rank else fresh
    if move.player not in (None, laid.player):
        chance *= REPEATED * (fresh and no_other and laid.certainty is not Certainty.FACT)
    if laid.called:  # "Another pair!" straight after a hit is that hit's pair, unless that was called
        chance *= REPEATED * (no_other or not move.another)
    if not fresh:
        return chance * late * (1 if no_other or laid.guessed else SLIP)
    return chance * (late if position.ask else 1)


def caught(position: Position, move: Book) -> Outcomes:
    """A set of the rank that was just fished for implies a lucky catch."""
    draw = position.draw
    if draw and not draw.caught and move.rank in (None, draw.ask.rank) and move.player in (None, draw.ask.asker):
        for now in answering.lucky(position, Lucky()):
            now.weigh(SET_FOR_A_CATCH)
            if len(now.sets) == len(position.sets):
                now.weigh(Odds(now).has_set(draw.ask.asker, draw.ask.rank) + REPEATED)
                now.lay(draw.ask.asker, draw.ask.rank)
            if len(now.sets) > len(position.sets):
                now.mark_called(-1)
                yield now


def _makers(position: Position, move: Book) -> dict[Player, dict[Rank | None, float]]:
    """Who may have a set to call, and the chance of each rank."""
    makers: dict[Player, dict[Rank | None, float]] = defaultdict(lambda: defaultdict(float))
    reported = [] if move.player is None else [(move.player, None, REPORTED)]
    for player, rank, chance in [*_sets_in_hand(position, move.rank), *reported]:
        if move.player == player or (move.player is None and not position.hands[player].left):
            # A set that may be of any rank is less likely to be of this one.
            makers[player][move.rank or rank] += chance / (len(position.rules.ranks) if move.rank and not rank else 1)
    return makers


def _sets_in_hand(position: Position, rank: Rank | None) -> Iterator[Maker]:
    late = position.habits.rates[Habit.LATE_CALL]
    for player, each, chance in chain(_just_made(position, rank), _just_dealt(position)):
        yield player, each, chance * (late if position.ask else 1.0)
    for player, each, chance in _made_earlier(position, rank):
        yield player, each, chance * late
    for player in position.seating:  # or the hands are not as they were counted
        asked_last = position.answered and player == position.answered.asker
        yield player, None, SLIP * (LAST_ASKER if asked_last else 1) / len(position.hands)


def _just_made(position: Position, rank: Rank | None) -> Iterator[Maker]:
    """By the latest draw or hand-over."""
    draw, answered = position.draw, position.answered
    if position.fresh_sets or not answered:
        return
    if draw and not draw.caught:
        for each, chance in draw.sets.items():
            if each != answered.rank and rank in (None, each):
                yield answered.asker, each, chance
        if draw.possible and rank != answered.rank and _could_hold_a_set(position, answered.asker, rank):
            yield answered.asker, None, CLUMPED
    elif answered.rank is None or rank in (None, answered.rank):
        yield answered.asker, answered.rank, Odds(position).has_set(answered.asker, answered.rank) + UNFORESEEN


def _could_hold_a_set(position: Position, player: Player, rank: Rank | None) -> bool:
    rules, hand = position.rules, position.hands[player]
    shown = max(map(hand.holds.count, rules.ranks if rank is None else [rank]))
    elsewhere = any(rank in position.hands[other].holds for other in position.others(player))
    return hand.space + shown >= rules.set_size and not (elsewhere and rules.set_size == rules.copies)


def _just_dealt(position: Position) -> Iterator[Maker]:
    """In an opening hand, or a refill."""
    rules = position.rules
    for player, hand in enumerate(position.hands):
        if position.answered is None:
            yield player, None, DEALT[rules.set_size] * (FIRST_TO_CALL if player == position.turn else 1)
        elif rules.refill >= rules.set_size and position.pond.most and not hand.size.fewest:
            yield player, None, DEALT[rules.set_size] * hand_is_empty(position, player)


def _made_earlier(position: Position, rank: Rank | None) -> Iterator[Maker]:
    claim, draw = position.claim(rank), position.draw
    # A pair is scored as it is made, so it is never waiting to be called.
    if claim and position.rules.set_size > 2 and not (draw and draw.ask.rank == rank):
        yield claim.asker, rank, (Odds(position).has_set(claim.asker, rank) + REPEATED) / 2
    for player in position.seating:
        yield player, None, position.uncalled(player) * REMEMBERED


def lay_called(now: Position, player: Player, rank: Rank | None) -> None:
    if now.hands[player].size.most < now.rules.set_size:
        now.refill_hands()
    claim, drawn = now.claim(rank), now.draw is not None and now.draw.ask.asker == player
    now.lay(player, rank, claim.givers if claim and claim.asker == player and not drawn else frozenset())
    now.mark_called(-1)


def lay_last_sets(position: Position) -> None:
    """When one player must hold every card that is left, they are that player's sets, called or not."""
    missing = position.rules.total_sets - len(position.sets)
    if position.pond.most or position.disputed or position.ask or not 0 < missing <= 2:
        return
    holders = [player for player, hand in enumerate(position.hands) if hand.size.most]
    if len(holders) != 1:
        return
    size = position.rules.set_size
    ranks = [rank for rank in position.rules.ranks for _ in range(position.in_play(rank) // size)]
    certainty = Certainty.GUESSED if position.gaps else Certainty.KNOWN  # with nothing assumed, the cards force them
    for rank in ranks if len(ranks) == missing else [None] * missing:
        claim = position.claim(rank)
        position.lay(holders[0], rank, claim.givers if claim else frozenset(), certainty)
