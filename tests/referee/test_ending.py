"""Hearing that the game is over, and counting up."""

from itertools import pairwise

import pytest

from simulation.dealer import Deal
from simulation.real_table import Habits, RealDeal
from simulation.table import Table

BEGUN = ("Leo, any twos?", "Here's three.")


def test_a_table_that_says_everything_is_never_asked_to_count():
    deal = Deal(4, 3, house=["mini"])
    table = Table(deal.names, house=["mini"])
    table.say(*deal.words, pause=2)
    assert list(table.result.winners) == deal.winners
    assert "how many" not in " ".join(table.said)


@pytest.mark.parametrize(("misses", "reply"), [(1, ""), (5, "Is that all the cards?")])
def test_a_hint_of_the_end_is_heeded_once_the_pond_is_low_however_few_sets_were_called(misses, reply):
    table = Table(house=["mini"])
    for rank in ["twos", "threes", "fours", "fives", "sixes"][:misses]:
        table.say(f"Any {rank}?", "Go fish.")
    assert table.say("Well played, everyone.") == reply


def test_talk_of_the_end_leads_to_a_count_and_a_winner():
    table = Table(house=["mini"])
    table.say(*BEGUN)
    table.talk("""
        Sam: That's it, no more cards.
        Ref: Finished? Shall we count up?
        Sam: Yes.
        Ref: Time to count up. Maya, how many books?
        Maya: Three.
        Ref: Leo?
        Leo: Two.
        Ref: Sam?
    """)
    assert not table.result.over
    assert "Maya wins with three books!" in table.say("One.")


@pytest.mark.parametrize(
    ("reply", "winners"), [("Leo.", "Leo"), ("Maya.", "Maya"), ("Sam.", "Maya Leo"), ("", "Maya Leo")]
)
def test_a_tie_that_a_count_brings_to_light_is_asked_about_and_never_guessed(reply, winners):
    table = Table(house=["mini"])
    said = table.say(*BEGUN, "Count up.", "Three.", "Three.", "None.")
    assert said.endswith("Maya and Leo are level. Who made a book last?")
    assert not table.result.over
    table.say(reply, pause=10)
    assert table.result.winners == tuple(winners.split())


@pytest.mark.parametrize(("reply", "winners"), [("Yes.", ("Leo",)), ("No.", ())])
def test_a_count_that_falls_short_ends_the_game_only_if_the_table_says_so(reply, winners):
    table = Table()
    assert table.say(*BEGUN, "The game's over.", "Yes.", "Two.", "Five.", "Three.").endswith(
        "That makes ten of thirteen. Is the game over?"
    )
    table.say(reply)
    assert table.result.winners == winners


@pytest.mark.parametrize(
    ("reply", "books"),
    [
        ("No, four.", 4),
        ("Three, no, two.", 2),
        ("No books.", 0),
        ("I don't have any books.", 0),
        ("Leo, do you have a four, no, a five?", 1),
    ],
)
def test_a_count_may_be_corrected_and_an_ask_is_none(both_ways, reply, books):
    table = Table()
    table.say(*BEGUN, "Count up.", reply, "Leo, any kings?")
    assert table.sets["Maya"] == books


def test_a_child_counts_aloud():
    table = Table()
    table.say(*BEGUN, "Count up.")
    assert [table.say(number, pause=1.25) for number in ("One.", "Two.", "Three, four.", "Five.")] == [""] * 4
    assert table.wait(1) == "Leo?"
    table.say("Leo: Two.", "Leo: Three.", "Sam: Um, one, two, three, four.")
    assert table.sets == {"Maya": 5, "Leo": 3, "Sam": 4}


def test_an_answer_to_an_ask_is_not_left_standing_as_a_count():
    table = Table(house=["mini"])
    table.say(*BEGUN, "The game's over.", "Yes.", "Three.", "Sam, any fives?", "Go fish.")
    assert (table.sets["Maya"], table.turn) == (1, "Leo")


def test_silence_near_the_end_is_asked_about():
    deal = RealDeal(2, 3, "family", ["pairs"], Habits(uncalled_set=1, uncalled_pair=1, silent_give=1))
    table = Table(deal.names, house=["pairs"])
    table.say(*(line.words for line in deal.script[:-1] if line.words), pause=1)
    said = table.wait(20)
    assert "Is that all the cards?" in said or "Time to count up." in said
    assert not table.result.over


def test_a_last_count_that_is_interrupted_is_offered_again():
    deal = RealDeal(2, 3, "family", ["pairs"], Habits(uncalled_set=1, uncalled_pair=1, silent_give=1))
    table = Table(deal.names, house=["pairs"])
    table.say(*(line.words for line in deal.script[:-1] if line.words), pause=1)
    table.wait(13)
    assert "how many" in table.say("Yes.")
    table.say("Ref, Grandma is joining.")
    assert "Is that all the cards?" in table.wait(20)


@pytest.mark.parametrize("seed", range(4))
def test_no_winner_is_named_early_and_no_book_is_lost_when_the_pond_is_short(seed):
    deal = RealDeal(seed, 3, "family", [], Habits(extra_draw=0.15, uncounted_give=0.7))
    table, called = Table(deal.names), set()
    for line in (line for line in deal.script[:-1] if line.words):
        table.say(f"{line.speaker}: {line.words}", pause=1)
        down = {laid.rank for laid in table.game.table.sets}
        called |= {line.truth.laid[-1][1]} & down if line.kind == "set" else set()
        assert called <= down
        assert not table.result.over or table.sets == deal.sets
    assert len(called) > 9


def test_a_doubtful_score_is_checked_once_in_thirteen_asks_at_most():
    deal = RealDeal(3, 3, "drinking", [], Habits(uncalled_set=0.2, unnamed_ask=0.5, silent_give=0.3))
    table, asked_at = Table(deal.names, "drinking"), []
    for at, line in enumerate(deal.script[: sorted(deal.starts)[-6]]):
        if line.words and table.say(line.words).endswith("?"):
            asked_at += [sum(start <= at for start in deal.starts)] * (at > min(deal.starts))
    assert len(asked_at) > 1 and all(later - earlier >= 12 for earlier, later in pairwise(asked_at))
