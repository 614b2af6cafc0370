"""Fits the prior of each habit's rate to simulated games, as the parser hears them: python -m training.habits"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from companion.deduction import fitted
from companion.deduction.likelihood import Habit
from companion.game.moves import Ask, Book, Give, GoFish, Lucky
from companion.parsing.commands import Remark
from companion.parsing.parser import parse
from companion.vocabulary import set_word
from simulation.evening import deals
from simulation.real_table import Line, RealDeal, worded
from training.corpus import CONTEXTS

GAMES, ROUNDS = 600, 12
RATES = (0.002, 0.01, 0.03, 0.08, 0.2, 0.4, 0.65, 0.9, 0.98)
LEAST_SHARE = 0.0005  # Every rate keeps about this much prior probability, because a real table may have any rate.
# This maps each kind of line that the game requires to its move, and to the habit that explains not hearing the move.
CALLED_FOR = {
    "ask": (Ask, Habit.LOST_LINE),
    "go_fish": (GoFish, Habit.LOST_LINE),
    "give": (Give, Habit.SILENT_GIVE),
    "lucky": (Lucky, Habit.SILENT_CATCH),
    "set": (Book, Habit.UNCALLED_SET),
    "pair": (Book, Habit.UNCALLED_PAIR),
}
MOMENTS: dict[type, str] = {Ask: "asked", Give: "gave", Lucky: "gave", GoFish: "missed"}
DECIDED = (Habit.OUT_OF_TURN, Habit.FIB, Habit.EXTRA_DRAW, Habit.REMEMBERING, Habit.LATE_CALL)


@cache
def first_act(wording: str, set_size: int, moment: str) -> object:
    words = worded(wording, set_word(set_size), name="Leo", asker="Maya", rank="7", count=1)
    return next(iter(parse(words, replace(CONTEXTS[moment], set_size=set_size)).meanings[0].acts), None)


def heard(deal: RealDeal) -> Iterator[tuple[Line, object]]:
    """Yield each line of a deal with the first act that the parser finds in it, given the lines before it."""
    moment = "turn"
    for line in deal.script:
        act = first_act(line.wording, deal.size, moment)
        yield line, act
        moment = MOMENTS.get(type(act), moment)


def occasions(deal: RealDeal) -> Iterator[tuple[Habit, bool]]:
    """Yield a habit for each occasion on which it could have occurred, with whether it did."""
    yield from ((Habit(habit), shown) for habit, shown in deal.decisions if habit in DECIDED)
    for line, act in heard(deal):
        if line.kind in CALLED_FOR:
            move, habit = CALLED_FOR[line.kind]
            yield habit, not isinstance(act, move)
            yield Habit.WRONG_VOICE, deal.random.random() < deal.habits.wrong_voice
        if line.kind == "ask":
            yield from ((habit, False) for habit in (Habit.REPEATED_ASK, Habit.STRAY_ANSWER, Habit.STRAY_ASK))
        elif line.kind == "go_fish":
            yield Habit.REPEATED_MISS, False
        match line.kind, act:
            case "ask_again" | "relay" | "prompt", Ask() | Remark("relayed_ask"):
                yield Habit.REPEATED_ASK, True
            case "go_fish_again" | "coach_miss", GoFish():
                yield Habit.REPEATED_MISS, True
                yield Habit.CHORUS, line.speaker != line.truth.asked
            case kind, Remark("turn_talk", int()):
                yield Habit.STRAY_TURN_TALK, kind not in ("turn_talk", "my_turn")
            case kind, Give() | GoFish() if kind not in ("give", "go_fish", "go_fish_again", "fib"):
                yield Habit.STRAY_ANSWER, True
            case kind, Ask() | Book() | Lucky() if kind not in ("ask", "set", "pair", "lucky"):
                yield Habit.STRAY_ASK, True


def shares(tables: list[list[bool]]) -> list[float]:
    """Estimate the share of tables with each of RATES by expectation-maximisation, stopping early to keep it smooth."""
    rates, shown, chances = (
        np.array(RATES),
        np.array([[sum(each)] for each in tables]),
        np.array([[len(each)] for each in tables]),
    )
    logs = shown * np.log(rates) + (chances - shown) * np.log1p(-rates)
    likelihoods, found = np.exp(logs - logs.max(axis=1, keepdims=True)), np.ones(len(RATES))
    for _ in range(ROUNDS):
        weights = likelihoods * found
        found = (weights / weights.sum(axis=1, keepdims=True)).mean(axis=0) + LEAST_SHARE
    return [round(float(share), 4) for share in found / found.sum()]


def fit(games: int = GAMES) -> dict[str, list[float]]:
    tables: dict[Habit, dict[int, list[bool]]] = {habit: defaultdict(list) for habit in Habit}
    for number, deal in enumerate(deals("training", games)):
        for habit, shown in occasions(deal):
            tables[habit][number].append(shown)
    return {habit.value: shares(list(found.values())) for habit, found in tables.items()}


def main() -> None:
    found = fit()
    means = {habit: f"{np.dot(each, RATES):.1%}" for habit, each in found.items()}
    rows = "".join(f'    # The mean is {means[habit]}.\n    "{habit}": {tuple(found[habit])},\n' for habit in found)
    Path(fitted.__file__).write_text(
        '"""The share of tables that has each rate of each habit. Written by python -m training.habits."""\n\n'
        f"RATES = {RATES}\nSHARES = {{\n{rows}}}\n",
        encoding="utf-8",
    )
    for habit, mean in means.items():
        print(f"{habit}: {mean}")


if __name__ == "__main__":
    main()
