"""Whole typed games at tables that say nothing for the referee's benefit."""

from argparse import Namespace
from collections import Counter

from simulation.evening import Evening, deals

GAMES = 36


def measure(options: Namespace) -> None:
    for voices in (False, True):
        marks: Counter[str] = Counter()
        for deal in deals("benchmark", GAMES):
            marks.update(Evening(deal, voices).play())
        print(
            f"{'with' if voices else 'no'} voices: {marks['ended_right']} of {marks['games']} games end right, "
            f"{marks['early_winners']} asks came after a winner was named; "
            f"turn {marks['turns_right'] / marks['asks']:.1%}, "
            f"running scores {marks['scores_right'] / marks['scores']:.1%}, "
            f"sips off {marks['sips_off'] / marks['sips']:.1%}, "
            f"a question every {marks['asks'] / marks['questions']:.0f} asks"
        )
