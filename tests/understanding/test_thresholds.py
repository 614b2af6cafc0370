"""Fitting the thresholds, and what the shipped ones decide, with an engine whose faults are known."""

from types import SimpleNamespace

import pytest

from companion import paths
from companion.game.moves import Ask
from companion.parsing.context import Context
from companion.understanding.weighing import Evidence, thresholds, understand
from training.thresholds import COSTS, DECISIONS, Trial, fit, written

TABLE = Context(("Maya", "Leo"), turn=0)


def heard(scores, confidence):
    """The first text is the transcript, and the others are the engine's alternatives. Anything else scores -40."""
    transcript, *alternatives = scores
    hearing = SimpleNamespace(
        transcript=transcript,
        alternatives=alternatives,
        confidence=confidence,
        score=lambda texts: [scores.get(text, -40) for text in texts],
    )
    return Evidence(hearing, TABLE)


@pytest.mark.parametrize(("right", "odds"), [(0.55, 0.2), (0.95, 2.9)])
def test_fitted_costs_are_the_true_odds(right, odds):
    evidence = heard({"Leo, any nines?": -1, "Leo, any fives?": -1.5}, confidence=-1)
    tried = [Trial(evidence, (Ask(1, "9" if number < 100 * right else "5"),), "") for number in range(100)]
    limits = fit(tried, thresholds()["whisper-base"])
    nines, fives = (evidence.costs(limits)[(Ask(1, rank),)] for rank in "95")
    assert fives - nines == pytest.approx(odds, abs=0.1)


@pytest.mark.parametrize("engine", ["vosk", "whisper", "whisper-base", "whisper-tiny"])
@pytest.mark.parametrize(
    ("scores", "verdict", "acts"),
    [
        pytest.param({"Leo, any nines?": -3, "Leo, any fives?": -15}, "act", (Ask(1, "9"),), id="a clear ask"),
        pytest.param({"Leo and kinks.": -3, "Leo, any kings?": -3}, "act", (Ask(1, "K"),), id="a garbled ask"),
        pytest.param({"Leo, any fines?": -3, "Leo, any nines?": -3, "Leo, any fives?": -3}, "ask", (), id="a tie"),
        pytest.param({"Leo, any things?": -3, "Leo, any kings?": -30}, "ignore", (), id="chatter like an ask"),
        pytest.param({"Mind the cup.": -3}, "ignore", (), id="plain chatter"),
    ],
)
def test_the_shipped_thresholds_decide_clear_cases_rightly(engine, scores, verdict, acts):
    understood = understand(heard(scores, confidence=-3), thresholds()[engine])
    assert (understood.verdict, understood.acts) == (verdict, acts)


@pytest.mark.parametrize("engine", sorted(set(thresholds()) - {"vosk"}))  # Vosk's were reasoned, not fitted.
def test_the_shipped_thresholds_are_values_that_the_fit_can_choose(engine):
    for name, values in (COSTS | DECISIONS).items():
        assert getattr(thresholds()[engine], name) in [round(value, 2) for value in values], name


def test_the_shipped_file_is_as_the_command_writes_it():
    assert (paths.CONFIG / "thresholds.toml").read_text() == written(thresholds())
