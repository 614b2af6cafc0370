"""Measures how well whole games are followed, from the typed talk of realistic tables or from taps on the page."""

from collections import Counter

from benchmarks.options import Options
from simulation.evening import Evening, deals
from simulation.touch import play_by_touch

GAMES = 36
TAPPED_GAMES = 360


def measure(options: Options) -> None:
    for voices in (False, True):
        marks: Counter[str] = Counter()
        for deal in deals("unseen", GAMES):
            marks.update(Evening(deal, voices).play())
        print(
            f"{'with' if voices else 'no'} voices: {marks['ended_right']} of {marks['games']} games end right, "
            f"{marks['early_winners']} asks came after a winner was named; "
            f"turn {marks['turns_right'] / marks['asks']:.1%}, "
            f"running scores {marks['scores_right'] / marks['scores']:.1%}, "
            f"sips off {marks['sips_off'] / marks['sips']:.1%}, "
            f"a question every {marks['asks'] / marks['questions']:.0f} asks"
        )


def by_touch(options: Options) -> None:
    exact = taps = 0
    for seed in range(TAPPED_GAMES):
        try:
            taps += play_by_touch(seed)
        except AssertionError as difference:
            print(f"seed {seed}: {difference}", flush=True)
        else:
            exact += 1
    print(f"{exact} of {TAPPED_GAMES} games were exact after every tap, over {taps} taps")
