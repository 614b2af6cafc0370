"""What tables do that the rules do not say."""

import numpy as np
import pytest

from companion.deduction import fitted
from companion.deduction.habits import Habits
from companion.deduction.likelihood import Habit
from simulation.dealer import Deal
from simulation.decks import DECKS
from simulation.evening import Evening, deals, deck_deal, deck_of
from simulation.real_table import Habits as TableHabits
from simulation.real_table import RealDeal
from simulation.table import Table
from training.habits import fit


def played(lines, names="Maya Leo Sam", preset="family", **more):
    table = Table(names, preset, **more)
    table.say(*lines.split("|"))
    return table


@pytest.mark.parametrize(
    ("lines", "turn"),
    [
        ("Leo, any twos?|Nope.|Go fish!", "Leo"),
        ("Leo, any twos?|Go fish.|Who wants toast?|Mind the cup.|Go fish.", "Leo"),
        ("Leo, any twos?|Go fish.|Go fish.|Leo, any nines?|Go fish.", "Maya"),  # Leo's ask was lost after all
        ("Leo, any twos?|Sam, any nines?|Go fish.", "Leo"),  # a silent hand-over
        ("Leo, any twos?|Leo, she's asking if you've got any twos.|Go fish.", "Leo"),
        ("Leo, any twos?|No.|Leo, you're fibbing, I can see one.|Fine, here you go.", "Maya"),
        ("Leo, any twos?|No.|Leo, you're fibbing, I can see one.|Maya, any nines?|Go fish.", "Sam"),
        ("Leo, any twos?|Go fish.|Go on, Sam, your go.|Any nines?|Go fish.", "Maya"),
        ("Leo, any twos?|Go fish.|Sam: My turn.|Sam: Any nines?|Go fish.", "Maya"),
        ("Maya: Sam, any twos?|Leo: Sam, any nines?|Sam: Go fish.", "Sam"),  # the miss was lost
        ("Sam: Leo, any twos?|Leo: Here's one.|Sam: Leo, any fives?|Leo: Go fish.", "Maya"),  # a stolen turn
        ("Sam: Leo, any twos?|Leo: Go fish.", "Leo"),  # one voice may be misplaced
    ],
)
def test_the_turn_is_followed(lines, turn):
    assert played(lines).turn == turn


def test_a_silent_hand_over_makes_its_pair():
    assert played("Leo, any twos?|Sam, any nines?|Go fish.", preset="drinking").sips == {"Maya": 1, "Leo": 4, "Sam": 2}


def test_a_caught_fib_costs_a_hand_over_and_no_miss():
    table = played("Leo, any twos?|No.|You do, I can see it, hand it over.|Fine, here you go.", preset="drinking")
    assert table.sips == {"Maya": 0, "Leo": 4, "Sam": 2}


def test_the_voice_says_who_gave_and_whose_set():
    table = played("Leo: Pair of kings.|Maya: Any twos?|Sam: Yes.", preset="drinking")
    assert (table.sets, table.sips) == ({"Maya": 1, "Leo": 1, "Sam": 0}, {"Maya": 2, "Leo": 2, "Sam": 6})
    assert not [line for line in table.said if "gave" in line]


@pytest.mark.parametrize(("seed", "players"), [(3, 6), (10, 3)])
def test_a_player_who_was_thought_to_be_out_gets_their_last_book(seed, players):
    deal = Deal(seed, players, loose=True)
    assert played("|".join(deal.words), deal.names).sets == deal.sets


def test_a_set_that_was_called_is_never_taken_back():
    table = played("Leo, any twos?|Here's one.|Aww, I had three.|Book of nines!")
    for line in ("Maya, any fives?", "Go fish.", "Maya, any kings?", "Go fish.", "Leo, any nines?", "Go fish."):
        table.say(line)
        assert "9" in [laid.rank for laid in table.game.table.sets]


@pytest.mark.parametrize(("uncalled", "calls"), [(0.0, True), (1.0, False)])
def test_a_table_that_never_calls_its_pairs_is_soon_known_as_such(uncalled, calls):
    deal = RealDeal(1, 3, "family", ["pairs"], TableHabits(uncalled_set=uncalled, uncalled_pair=uncalled))
    table = Table(deal.names, house=["pairs"])
    table.say(*(line.words for line in deal.script[: sorted(deal.starts)[22]] if line.words))
    assert table.game.table.belief.calls_its_sets == calls
    assert ("at least" in table.say("What's the score?").split(",")[0]) != calls


def test_a_rate_follows_what_is_seen():
    usual = Habits.usual()
    rates = [usual.after([(Habit.REPEATED_MISS, did, 1 - did)] * 8).rates[Habit.REPEATED_MISS] for did in (0, 1)]
    assert rates[0] < usual.rates[Habit.REPEATED_MISS] < 0.3 < rates[1]


@pytest.fixture(scope="module")
def refitted():
    """The fit is to the same seeded games as the shipped one, so there is no sampling error to allow for."""
    return fit()


@pytest.mark.xdist_group("refitted habits")
@pytest.mark.parametrize("habit", [habit.value for habit in Habit])
def test_the_shipped_rates_are_those_of_the_dealer(refitted, habit):
    """A change to the parser moves some rates. If one moves by a twentieth of itself, run python -m training.habits."""
    shipped, fresh = (np.dot(shares[habit], fitted.RATES) for shares in (fitted.SHARES, refitted))
    assert shipped == pytest.approx(fresh, rel=0.05)


@pytest.mark.parametrize("voices", [False, True])
def test_real_tables_end_on_the_right_winner_and_never_before(voices):
    marks = [Evening(deal, voices).play() for deal in deals("tests", 6)]
    total = sum(marks[1:], marks[0].copy())
    assert (total["ended_right"], total["early_winners"]) == (6, 0)
    assert total["turns_right"] > 0.8 * total["asks"] and total["questions"] < total["asks"] / 12


@pytest.mark.parametrize("seed", range(len(DECKS)), ids=deck_of)
def test_a_table_with_its_own_deck_ends_on_the_right_scores(seed):
    marks = Evening(deck_deal(seed), voices=True).play()
    assert (marks["ended_right"], marks["early_winners"]) == (1, 0)


def test_a_small_deck_is_dealt_so_as_to_leave_a_pond():
    deal = Deal(1, 4, own_deck=DECKS["toys"])
    assert (deal.size, sum(deal.sets.values()), deal.checkpoints[min(deal.checkpoints)].pond_size) == (2, 8, 4)
