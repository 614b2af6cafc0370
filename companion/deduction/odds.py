"""The chances of the cards. Each unseen card is placed on its own, in proportion to the hands' weights for its rank."""

from math import ceil, comb, exp, factorial, prod

from companion.deduction import likelihood
from companion.deduction.hypothesis import Hypothesis
from companion.deduction.likelihood import Habit
from companion.game.deck import Rank
from companion.game.moves import Player


class Odds:
    def __init__(self, now: Hypothesis) -> None:
        self._hands, rules = now.hands, now.rules
        self._set_size = rules.set_size
        self._unseen = unseen = dict.fromkeys(rules.ranks, rules.copies)
        outside = now.pond.middle + likelihood.ELSEWHERE
        for laid in now.sets:
            if laid.rank is None:
                outside += rules.set_size
            else:
                unseen[laid.rank] -= rules.set_size
        for hand in now.hands:
            for rank in hand.known:
                unseen[rank] = max(0, unseen[rank] - 1)
        in_hands = map(sum, zip(*(hand.weights.values() for hand in now.hands), strict=True))
        self._totals = {rank: outside + weight for rank, weight in zip(rules.ranks, in_hands, strict=True)}

    def counts(self, player: Player, rank: Rank, most: int | None = None) -> list[float]:
        """Returns the chances of holding 0, 1, 2... cards of a rank, up to `most`: by default, one short of a set."""
        hand, unseen = self._hands[player], self._unseen[rank]
        known, share = hand.known.count(rank), hand.weights[rank] / self._totals[rank]
        more = max(0, min(unseen, hand.most_hidden, (most or self._set_size - 1) - known))
        binomial = [comb(unseen, n) * share**n * (1 - share) ** (unseen - n) for n in range(more + 1)]
        total = sum(binomial)
        return [0.0] * known + [chance / total for chance in binomial]

    def holds(self, player: Player, rank: Rank | None) -> float:
        if rank is None:
            return likelihood.UNKNOWN_RANK_IS_HELD if self._hands[player].size.most else 0.0
        return 1 - self.counts(player, rank)[0]

    def ranks_held(self, player: Player) -> dict[Rank, float]:
        """Returns a quick approximation of `holds` for every rank."""
        hand, totals, unseen = self._hands[player], self._totals, self._unseen
        chances = {rank: 1 - (1 - weight / totals[rank]) ** unseen[rank] for rank, weight in hand.weights.items()}
        return chances | dict.fromkeys(hand.known, 1.0)

    def has_set(self, player: Player, rank: Rank | None) -> float:
        """Returns the chance that a player who has just been given this rank now has a whole set of it."""
        if rank is None:
            return likelihood.UNKNOWN_RANK_MAKES_A_SET
        return sum(self.counts(player, rank, self._set_size)[self._set_size :])

    def catches(self, rank: Rank | None) -> float:
        """Returns the chance that the next card from the pond is of this rank."""
        if rank is None:
            return likelihood.UNKNOWN_RANK_IS_CAUGHT
        return min(1 - likelihood.MISCOUNTED, self._unseen[rank] / self._totals[rank])

    def drawn_sets(self, player: Player) -> dict[Rank, float]:
        """Returns the chance that the next card from the pond completes each set for this player."""
        hand, chances = self._hands[player], {}
        for rank, unseen in self._unseen.items():
            missing = self._set_size - 1 - hand.known.count(rank)
            if 0 <= missing < unseen and missing <= hand.most_hidden:
                in_the_pond = min(1.0, (unseen - missing) / (self._totals[rank] - hand.weights[rank]))
                chances[rank] = self.counts(player, rank)[-1] * in_the_pond
        return chances


def hand_is_empty(now: Hypothesis, player: Player) -> float:
    size = now.hands[player].size
    if size.fewest:
        return min(likelihood.EMPTY_HAND_AT_MOST, laid_in_silence(now, player) + miscounted(now, player))
    holds_no_rank = prod(1 - chance for chance in Odds(now).ranks_held(player).values())
    return min(1 - likelihood.MISCOUNTED * size.most, holds_no_rank)


def laid_in_silence(now: Hypothesis, player: Player) -> float:
    """Returns the chance that all the cards counted in this hand went down as sets that nobody called."""
    hand, set_size = now.hands[player], now.rules.set_size
    # A hand that is counted one card short of a set may still have made one, after a draw that went unnoticed.
    if hand.size.most < set_size - 1:
        return 0.0
    drawn = _poisson_at_least(ceil(hand.size.fewest / set_size), now.uncalled_sets(player))
    given = set_size > 2 and len(set(hand.known)) == 1 and hand.size.fewest <= set_size
    return drawn + given * now.habits.rates[Habit.UNCALLED_SET] * likelihood.HAND_OF_ONE_RANK_IS_A_SET


def miscounted(now: Hypothesis, player: Player) -> float:
    """Returns the chance that this hand is empty because its count is simply wrong. Large errors are rarer."""
    off_by_one = min(likelihood.MISCOUNTED_AT_MOST, likelihood.MISCOUNTED * (1 + 2 * now.assumptions))
    return off_by_one / max(1, now.hands[player].size.fewest) ** 2


def pond_is_dry(now: Hypothesis) -> float:
    """The pond can be dry before its count says so, because of draws and refills that went unnoticed."""
    pond, rules = now.pond, now.rules
    if not pond.fewest:  # Every count within the range is taken to be as likely as the next.
        return 1 / (1 + pond.most)
    draws = max(0, rules.deck_size - now.opening_hand * len(now.hands) - pond.most)
    extra = draws * now.habits.rates[Habit.EXTRA_DRAW]
    extra *= 1 if now.assumptions else likelihood.EXTRA_DRAW_AT_A_TIDY_TABLE
    refills = sum(map(now.uncalled_sets, range(len(now.hands)))) * likelihood.REFILL_PER_UNCALLED_SET
    unnoticed = extra + now.assumptions * likelihood.DRAW_PER_ASSUMPTION + refills * rules.refill
    return unnoticed / (1 + unnoticed) * exp((1 - pond.fewest) / (1 + unnoticed))


def _poisson_at_least(count: int, mean: float) -> float:
    return max(0.0, 1 - exp(-mean) * sum(mean**n / factorial(n) for n in range(count)))
