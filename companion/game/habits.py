"""What tables do that the rules do not say, and how often this table does it."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum, auto
from operator import mul
from typing import NamedTuple, Self

from companion.game.fitted import RATES, SHARES

# Chances of what no table makes a habit of. They only rank readings that are all poor, so they are not fitted.
SLIP = 0.004  # a wrong word, a misheard one, or a hand that is not as it was counted
CLUMPED = 0.05  # a bad shuffle has left a rank together
REPEATED = 0.1  # an answer or a call is said again, or put right


class Habit(StrEnum):
    LOST_LINE = auto()  # an ask or a miss is not understood
    SILENT_GIVE = auto()
    SILENT_CATCH = auto()
    UNCALLED_SET = auto()
    UNCALLED_PAIR = auto()  # that everyone saw being made
    LATE_CALL = auto()  # after the next ask
    REPEATED_ASK = auto()  # or relayed
    REPEATED_MISS = auto()
    CHORUS = auto()  # it is not the answerer who repeats it
    OUT_OF_TURN = auto()
    FIB = auto()
    EXTRA_DRAW = auto()
    REMEMBERING = auto()  # asking someone for a rank that they have shown
    STRAY_ANSWER = auto()  # chatter passes for one
    STRAY_ASK = auto()  # or for any other move
    STRAY_TURN_TALK = auto()
    WRONG_VOICE = auto()


# The chance of what was heard, if a habit showed itself just now and if it did not
Sign = tuple[Habit, float, float]


class Habits(NamedTuple):
    beliefs: Mapping[Habit, Sequence[float]]  # the chance that this table has each of RATES
    rates: Mapping[Habit, float]  # to be expected

    @classmethod
    def usual(cls) -> Self:
        beliefs = {habit: SHARES[habit] for habit in Habit}
        return cls(beliefs, {habit: _expected(belief) for habit, belief in beliefs.items()})

    def after(self, signs: Iterable[Sign]) -> "Habits":
        beliefs, rates = dict(self.beliefs), dict(self.rates)
        for habit, if_so, if_not in signs:
            overall = if_not + rates[habit] * (if_so - if_not)
            base, slope = if_not / overall, (if_so - if_not) / overall
            beliefs[habit] = [share * (base + slope * rate) for share, rate in zip(beliefs[habit], RATES, strict=True)]
            rates[habit] = _expected(beliefs[habit])
        return Habits(beliefs, rates)


def _expected(belief: Sequence[float]) -> float:
    return sum(map(mul, belief, RATES)) / sum(belief)
