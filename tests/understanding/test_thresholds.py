"""Fitting the thresholds, to an engine whose faults are known."""

from types import SimpleNamespace

import pytest

from companion import paths
from companion.game.moves import Ask
from companion.parsing.context import Context
from companion.understanding.weighing import Evidence, thresholds
from training.thresholds import Trial, fit, written

TABLE = Context(("Maya", "Leo"), turn=0)


def nines_or_fives(lead):
    scores = {"Leo, any nines?": -1, "Leo, any fives?": -1 - lead}
    hearing = SimpleNamespace(
        transcript="Leo, any nines?",
        alternatives=["Leo, any fives?"],
        confidence=-1,
        score=lambda texts: [scores.get(text, -40) for text in texts],
    )
    return Evidence(hearing, TABLE)


@pytest.mark.parametrize(("right", "odds"), [(0.55, 0.2), (0.95, 2.9)])
def test_fitted_costs_are_the_true_odds(right, odds):
    evidence = nines_or_fives(lead=0.5)
    tried = [Trial(evidence, (Ask(1, "9" if number < 100 * right else "5"),), "") for number in range(100)]
    limits = fit(tried, thresholds()["whisper-base"])
    nines, fives = (evidence.costs(limits)[(Ask(1, rank),)] for rank in "95")
    assert fives - nines == pytest.approx(odds, abs=0.1)


def test_the_shipped_file_is_as_the_command_writes_it():
    assert (paths.CONFIG / "thresholds.toml").read_text() == written(thresholds())
