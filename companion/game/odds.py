"""The chances of the cards. Each card that nobody has shown is placed on its own, in proportion to the room for it."""

from collections.abc import Sequence
from math import ceil, comb, exp, factorial, prod

from companion.game.deck import Rank
from companion.game.habits import SLIP, Habit
from companion.game.moves import Player
from companion.game.position import Position

ASTRAY = 0.03  # room for a card that is nowhere that it could be
CAREFUL = 0.3  # how much less often a table draws twice, if all else that it has done adds up
# For an ask whose rank was not heard
USUAL_HIT, USUAL_CATCH, USUAL_BOOK = 0.4, 0.1, 0.3


class Odds:
    def __init__(self, position: Position) -> None:
        self._position, self._hands, rules = position, position.hands, position.rules
        self._set_size = rules.set_size
        self._unseen = unseen = dict.fromkeys(rules.ranks, rules.copies)
        self._outside = position.pond.middle + ASTRAY
        for laid in position.sets:
            if laid.rank is None:
                self._outside += rules.set_size
            else:
                unseen[laid.rank] -= rules.set_size
        for hand in position.hands:
            for rank in hand.holds:
                unseen[rank] = max(0, unseen[rank] - 1)
        rooms = map(sum, zip(*(hand.room.values() for hand in position.hands), strict=True))
        self._room = {rank: self._outside + room for rank, room in zip(rules.ranks, rooms, strict=True)}

    def counts(self, player: Player, rank: Rank, most: int | None = None) -> list[float]:
        """The chance of holding none of a rank, one, two... Unless `most` says otherwise, that is never a whole set."""
        hand, unseen = self._hands[player], self._unseen[rank]
        known, share = hand.holds.count(rank), hand.room[rank] / self._room[rank]
        more = max(0, min(unseen, hand.space, (most or self._set_size - 1) - known))
        weights = [comb(unseen, n) * share**n * (1 - share) ** (unseen - n) for n in range(more + 1)]
        total = sum(weights)
        return [0.0] * known + [weight / total for weight in weights]

    def holds(self, player: Player, rank: Rank | None) -> float:
        if rank is None:
            return USUAL_HIT if self._hands[player].size.most else 0.0
        return 1 - self.counts(player, rank)[0]

    def ranks_held(self, player: Player) -> dict[Rank, float]:
        """As `holds`, for every rank, but rougher and quicker."""
        hand, all_room, unseen = self._hands[player], self._room, self._unseen
        chances = {rank: 1 - (1 - room / all_room[rank]) ** unseen[rank] for rank, room in hand.room.items()}
        return chances | dict.fromkeys(hand.holds, 1.0)

    def has_set(self, player: Player, rank: Rank | None) -> float:
        """Of a rank that they have just been given."""
        if rank is None:
            return USUAL_BOOK
        return sum(self.counts(player, rank, self._set_size)[self._set_size :])

    def catches(self, rank: Rank | None) -> float:
        return USUAL_CATCH if rank is None else min(1 - SLIP, self._unseen[rank] / self._room[rank])

    def drawn_sets(self, player: Player) -> dict[Rank, float]:
        """The chance that the next card from the pond completes each set."""
        hand, chances = self._hands[player], {}
        for rank, unseen in self._unseen.items():
            missing = self._set_size - 1 - hand.holds.count(rank)
            if 0 <= missing < unseen and missing <= hand.space:
                in_the_pond = min(1.0, (unseen - missing) / (self._room[rank] - hand.room[rank]))
                chances[rank] = self.counts(player, rank)[-1] * in_the_pond
        total = sum(chances.values())
        return chances if total < 0.95 else {rank: chance * 0.95 / total for rank, chance in chances.items()}


def hand_is_empty(position: Position, player: Player) -> float:
    size = position.hands[player].size
    if not size.fewest:
        return min(1 - SLIP * size.most, prod(1 - chance for chance in Odds(position).ranks_held(player).values()))
    return min(0.9, laid_in_silence(position, player) + miscounted(position, player))


def laid_in_silence(position: Position, player: Player) -> float:
    """The chance that all the cards that we count in a hand went down as sets that nobody called."""
    hand, set_size = position.hands[player], position.rules.set_size
    if hand.size.most < set_size - 1:  # one too few will do: a hand that was empty without our knowing has drawn again
        return 0.0
    drawn = _at_least(ceil(hand.size.fewest / set_size), position.uncalled(player))
    given = set_size > 2 and len(set(hand.holds)) == 1 and hand.size.fewest <= set_size
    return drawn + given * position.habits.rates[Habit.UNCALLED_SET] * USUAL_BOOK


def miscounted(position: Position, player: Player) -> float:
    return min(0.2, SLIP * (1 + 2 * position.gaps)) / max(1, position.hands[player].size.fewest) ** 2


def pond_is_dry(position: Position) -> float:
    """Tables draw twice, and hands that we thought full are refilled."""
    pond, rules = position.pond, position.rules
    if not pond.fewest:
        return 1 / (1 + pond.most)
    draws = rules.deck.size - position.opening_hand * len(position.hands) - pond.most
    uncalled = sum(map(position.uncalled, range(len(position.hands))))
    extra = max(0, draws) * position.habits.rates[Habit.EXTRA_DRAW] * (1 if position.gaps else CAREFUL)
    unnoticed = extra + position.gaps / 20 + uncalled * rules.refill / 4
    return unnoticed / (1 + unnoticed) * exp((1 - pond.fewest) / (1 + unnoticed))


def _at_least(count: int, expected: float) -> float:
    """Poisson's tail."""
    return max(0.0, 1 - exp(-expected) * sum(expected**n / factorial(n) for n in range(count)))


def shares(weights: Sequence[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]
