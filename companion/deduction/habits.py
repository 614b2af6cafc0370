"""Learns how often this table has each habit, by Bayes' rule over a few possible rates."""

from collections.abc import Iterable, Mapping, Sequence
from operator import mul
from typing import NamedTuple, Self

from companion.deduction.fitted import RATES, SHARES
from companion.deduction.likelihood import Habit

# A habit, the likelihood of what was heard if the habit showed itself just now, and the likelihood if it did not.
Observation = tuple[Habit, float, float]


class Habits(NamedTuple):
    beliefs: Mapping[Habit, Sequence[float]]  # Each lists the chance that this table has each of RATES.
    rates: Mapping[Habit, float]  # Each is the mean of its belief.

    @classmethod
    def usual(cls) -> Self:
        beliefs = {habit: SHARES[habit] for habit in Habit}
        return cls(beliefs, {habit: _mean(belief) for habit, belief in beliefs.items()})

    def after(self, observations: Iterable[Observation]) -> "Habits":
        beliefs, rates = dict(self.beliefs), dict(self.rates)
        for habit, if_so, if_not in observations:
            overall = if_not + rates[habit] * (if_so - if_not)
            base, slope = if_not / overall, (if_so - if_not) / overall
            beliefs[habit] = [share * (base + slope * rate) for share, rate in zip(beliefs[habit], RATES, strict=True)]
            rates[habit] = _mean(beliefs[habit])
        return Habits(beliefs, rates)


def _mean(belief: Sequence[float]) -> float:
    return sum(map(mul, belief, RATES)) / sum(belief)
