"""The table's own deal, prices and limits."""

import pytest

from companion.store.games import Archive
from simulation.dealer import Deal
from simulation.table import Table

pytestmark = pytest.mark.usefixtures("both_ways")
SET_UP = [
    "Maya, Leo and Sam.",
    "The drinking game with books.",
    "We only deal four cards.",
    "A miss is two sips.",
    "Nobody goes over twenty.",
]


def drinking():
    return Table(preset="drinking", house=["books"])


def terms(table):
    return table.game.rules.hand_size(3), table.game.rules.miss_sips, dict(table.game.limits)


def test_terms_at_set_up_are_read_back_and_played_by_and_undo_passes_over_them():
    table = Table(None)
    assert table.say(*SET_UP) == (
        "Maya, Leo and Sam. Drinking Go Fish, with books. Four cards each. A miss: two sips. A limit of twenty. Ready?"
    )
    assert table.say("Yes.") == "Keep the sips small. Four cards each. Maya first."
    assert table.say("Undo.") == "Nothing to undo."
    assert table.say("Leo, any twos?", "Go fish.").startswith("Maya, two sips.")
    assert (terms(table), table.game.table.pond) == ((4, 2, {None: 20}), (39, 39))


def test_same_again_keeps_the_terms_of_set_up_and_of_play():
    table = Table(None)
    table.say(*SET_UP, "Yes.", "Sam has a book of aces.", "Ref, a miss is three sips.", "Ref, let's stop here.")
    assert table.say("Same again.") == "Four cards each. Maya first."
    assert (terms(table), table.sets["Sam"]) == ((4, 3, {None: 20}), 0)


@pytest.mark.parametrize(("ending", "start"), [([], ["Yes."]), (["Ref, let's stop here."], ["Same again."])])
def test_terms_survive_a_restart(tmp_path, ending, start):
    table = Table(None, archive=Archive(tmp_path, pytest.fail))
    table.say(*SET_UP, "Yes.", "Sam has a book of aces.", *ending)
    table.referee.close()
    table = Table(None, archive=Archive(tmp_path, pytest.fail))
    table.say(*start)
    table.referee.close()
    assert (terms(table), table.sets["Sam"]) == ((4, 2, {None: 20}), 0 if ending else 1)


def test_a_price_that_is_agreed_in_play_holds_from_then_on_only():
    table = drinking()
    assert table.say("Leo, any twos?", "Go fish.", "Ref, a miss is three sips.") == "Got it. A miss: three sips."
    table.say("Sam, any fives?", "Go fish.")
    assert table.sips == {"Maya": 1, "Leo": 3, "Sam": 0}
    table.say("Undo.", "Undo.", "Undo.", "Sam, any fives?", "Go fish.")
    assert table.sips == {"Maya": 1, "Leo": 1, "Sam": 0}


def test_cards_and_sets_have_prices_too():
    table = drinking()
    table.say(
        "Ref, a card is one sip.", "Ref, a book is five sips.", "Leo, any kings?", "Here's two.", "Book of kings."
    )
    assert table.sips == {"Maya": 0, "Leo": 2 + 5, "Sam": 5}


def test_in_fish_pond_a_miss_is_falling_short():
    table = Table(preset="fish-pond")
    table.say("Ref, a miss is two drinks.", "It's a nine.", "Leo failed.")
    assert table.sips == {"Maya": 0, "Leo": 2, "Sam": 0}


def test_a_deal_that_is_named_in_play_held_from_the_start():
    table = Table()
    assert table.say("Leo, any twos?", "Go fish.", "Ref, we only deal five cards.") == "Got it. Five cards each."
    assert (table.game.table.pond, table.turn) == ((36, 36), "Leo")


@pytest.mark.parametrize(
    ("preset", "line", "refusal"),
    [
        ("family", "Ref, we deal forty cards.", "You can deal from one to thirteen cards each."),
        ("family", "Ref, a miss is two sips.", "That isn't part of this game."),
        ("family", "Ref, nobody goes over twenty.", "That isn't part of this game."),
        ("drinking", "Ref, a miss is ninety sips.", "A price can be from none to twenty."),
        ("get-drunk", "Ref, a miss is two sips.", "This game calls the drinks, and never counts them."),
    ],
)
def test_terms_that_will_not_do_are_refused_with_the_reason(preset, line, refusal):
    table = Table(preset=preset, house=["books"] * (preset != "family"))
    assert (table.say(line), list(table.game.terms)) == (refusal, [])


def test_the_last_sips_are_called_and_then_the_player_is_on_water():
    table = drinking().talk("""
        Sam: Nobody goes over five.
        Ref: Got it. A limit of five.
        Maya: Leo, any twos?
        Leo: Here's two.
        Ref: Leo, four sips.
        Maya: Leo, any threes?
        Leo: Here's two.
        Ref: Leo, one sip. Leo has reached the limit, and is on water.
        Maya: Leo, any fours?
        Leo: Here's one.
    """)
    assert (table.sips, table.game.dry) == ({"Maya": 0, "Leo": 5, "Sam": 0}, {1})


def test_one_player_s_limit_is_nobody_else_s():
    table = drinking()
    assert table.say("Ref, cap Sam at three.") == "Got it. A limit of three for Sam."
    table.say("Sam, any twos?", "Here's two.", "Leo, any threes?", "Here's two.")
    assert (table.sips, table.game.dry) == ({"Maya": 0, "Leo": 4, "Sam": 3}, {2})


def test_a_late_limit_takes_back_nothing_and_adds_nothing():
    table = drinking()
    reply = table.say("Ref, add nine sips for Leo.", "Nobody goes over five.")
    assert reply == "Got it. A limit of five. Leo has reached the limit, and is on water."
    table.say("Leo, any twos?", "Here's two.")
    assert table.sips["Leo"] == 9


def test_someone_at_the_limit_is_not_told_that_they_are_back_in_until_it_is_lifted():
    table = drinking()
    table.transcribe = str  # The labels must stay, since only Leo's own word ends his water.
    table.say("Nobody goes over three.", "Leo, any twos?", "Here's two.")
    assert "back in" not in table.say("Leo: I'm drinking again.")
    assert table.game.dry == {1}
    assert table.say("Ref, no limit.", "Leo: I'm drinking again.") == "Leo is back in."
    assert table.game.dry == set()


@pytest.mark.parametrize("seed", range(2))
def test_no_tally_passes_the_limit_in_a_whole_game_or_at_its_end(seed):
    deal = Deal(seed, 3, "drinking", ["mini"])
    table = Table(deal.names, "drinking", ["mini"])
    table.say("Ref, nobody goes over nine.")
    for words in deal.words:
        table.say(words)
        assert max(table.sips.values()) <= 9
    table.count_up(deal.sets)
    assert table.result.over
    assert table.sips == {name: min(9, sips) for name, sips in deal.final_sips.items()}


def test_several_terms_may_be_given_in_one_breath():
    table = Table(None)
    table.say(*SET_UP[:2], "A miss is two sips and nobody goes over twelve.", "Yes.")
    assert terms(table) == (5, 2, {None: 12})


def test_a_deal_that_the_deck_cannot_bear_blocks_a_change_of_rules():
    table = drinking()
    assert "too few" in table.say("We deal thirteen cards.", "Play with mini.")
    assert (table.game.rules.house, table.referee.view.pond) == (("books",), (13, 13))


def test_someone_whom_a_mistake_took_to_the_limit_is_asked_whether_they_are_drinking_again():
    table = drinking()
    table.say("Nobody goes over four.", "Leo, any twos?", "Here's two.")
    assert table.say("Undo.").endswith("Leo, are you drinking again?")
    assert (table.game.dry, table.say("Yes."), table.game.dry) == ({1}, "Leo is back in.", set())


def test_a_game_that_counts_nothing_takes_no_limit():
    table = Table(preset="get-drunk", house=["books"])
    assert table.say("Nobody goes over two.") == "This game calls the drinks, and never counts them."
    assert table.game.terms == ()


def test_the_opening_count_goes_on_after_a_price_and_takes_no_more_than_a_hand_can_hold():
    table = Table(preset="drinking")
    assert table.say("One.", "A miss is two sips.") == "Got it. A miss: two sips. Leo?"
    assert table.say("Nine.").endswith("Have another count. Leo?")
    table.say("Two.", "None.")
    assert table.sets == {"Maya": 1, "Leo": 2, "Sam": 0}
