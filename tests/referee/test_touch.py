"""What the referee makes of buttons, and what it gives the screens to show."""

import json
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from companion.cards.changes import DeckChange
from companion.game.log import Dry
from companion.game.moves import Ask, Book, Card, Failed, Give, GoFish, Lucky, Out, SetChange, Stop, Tally, Treat
from companion.game.rules import Priced
from companion.parsing.commands import Request
from companion.referee.conversation import HOLD, READING, WAIT
from companion.referee.inputs import Answer, Button, Seating
from companion.referee.view import NoteView
from companion.screens.page.messages import PLAIN, WITH_FIELDS, pressed
from simulation.table import Table
from simulation.touch import GAMES, play_by_touch
from tests.referee.tapping import answer, change, press


@pytest.mark.parametrize("seed", range(len(GAMES)))
def test_a_dealt_game_that_is_tapped_is_exact_after_every_tap(seed):
    assert play_by_touch(seed) > 20


def test_no_default_is_taken_behind_a_hand():
    table = Table(names=None)
    table.say("Maya and Leo", pause=2)
    assert press(table, Button.TOUCH).prompt.text == "Maya and Leo. Go Fish. Ready?"
    table.wait(HOLD - 1)
    assert table.referee.view.phase == "setup"
    table.wait(2)
    assert table.referee.view.phase == "playing"


def test_a_late_tap_does_not_answer_the_next_question():
    table = Table(preset="drinking")
    stale = Answer(table.referee.view.prompt.text, 1)
    assert press(table, stale, stale).prompt.text == "Leo, how many pairs?"


def test_the_shark_can_still_pick_after_the_voice_has_given_up():
    table = Table(preset="drinking", house=["shark", "books"])
    for rank in "234":
        press(table, Ask(1, rank), GoFish(), Lucky())
    table.wait(HOLD + WAIT)
    assert (table.referee.view.question, table.referee.view.prompt.text[:6]) == (None, "Shark!")
    view = answer(table, "Sam")
    assert (view.prompt, view.players[2].drinks_now) == (None, "Finish it!")


def test_who_gave_it_is_answered_by_touch():
    table = Table(preset="drinking", house=["books"])
    table.say("Any kings?", "Here's one")
    assert table.referee.view.prompt.text == "Who gave it?"
    assert [(each.sips, each.drinks_now) for each in answer(table, "Sam").players] == [(0, ""), (0, ""), (3, "")]


def test_a_round_that_was_undone_is_asked_about_again():
    table = Table(preset="fish-pond")
    press(table, Card("9"))
    answer(table, "Leo")
    assert press(table, Request.UNDO).prompt.text == "Who was highest?"


@pytest.mark.parametrize(("preset", "shown"), [("drinking", "1 sip"), ("get-drunk", "Drink!"), ("family", "")])
def test_a_drink_is_shown_for_a_moment_and_never_to_someone_on_water(preset, shown):
    for dry, expected in ((), {"", shown}), (["Maya", "Leo"], {""}):
        table = Table(preset=preset, dry=dry)
        table.say("Leo, any twos?", "Go fish")
        assert {each.drinks_now for each in table.referee.view.players} == expected
        table.wait(10)
        assert not any(each.drinks_now for each in table.referee.view.players)


def test_the_deal_refills_and_rulings_are_shown_however_little_is_said():
    table = Table("Maya Leo", house=["mini"], talk="score")
    assert table.referee.view.notes == (NoteView("Five cards each."),)
    view = press(table, Ask(1, "2"), Give(3), Book(0, "2"), Ask(1, "3"), Give(2))
    assert view.notes == (NoteView("Leo, draw five.", draws=1),)
    assert "The twos are already down." in press(table, Ask(1, "2")).subtitle


def test_a_subtitle_goes_when_it_would_contradict_the_headline():
    table = Table()
    table.say("Leo, any sevens?", "Go fish")
    assert (table.referee.view.headline, "Leo" in table.referee.view.subtitle) == ("Leo", True)
    table.give(Ask(0, "4"))
    assert (table.referee.view.caption, table.referee.view.subtitle) == ("is asking Maya for fours", "")


def test_a_long_answer_is_shown_whole_a_part_at_a_time():
    table, parts = Table(nudge_after=0, example_after=0), []
    said = table.say("How do we play?", pause=0.25)
    while part := table.referee.view.subtitle:
        parts.append(part.removesuffix(" \u2026"))
        table.wait(READING)
    assert (" ".join(parts), len(parts) > 2) == (said, True)


def test_one_of_two_pairs_of_a_rank_is_moved():
    table = Table(preset="drinking")
    view = press(table, Book(0, "7"), Book(0, "7", another=True), Book(1, "9"), Book(2, "9"), SetChange(0, "7", 2, "7"))
    assert [each.sets for each in view.players] == [("7",), ("9",), ("7", "9")]
    view = press(table, SetChange(1, "9", None, None))
    assert [each.sets for each in view.players] == [("7",), (), ("7", "9")]


def test_a_set_that_is_moved_after_a_count_stays_moved():
    view = press(Table(), Book(0, "7"), Tally(0, 1), Tally(1, 0), SetChange(0, "7", 1, "7"))
    assert [each.sets for each in view.players] == [(), ("7",), ()]


def test_a_set_cannot_be_named_for_a_rank_that_is_down():
    table = Table()
    view = press(table, Book(0, "7"), Book(1, "8"), SetChange(1, "8", 1, "7"))
    assert (view.players[1].sets, view.said) == (("8",), "The sevens are already down.")


def test_what_depended_on_a_move_goes_with_it_and_later_play_stays():
    table = Table()
    press(table, Ask(1, "2"), GoFish(), Lucky(), Ask(2, "3"), Give(1))
    later = ["Handed over one card", "Maya asked Sam for threes"]
    assert change(table, "Go fish", Give(2)) == [*later, "Handed over two cards", "Maya asked Leo for twos"]
    assert change(table, "Maya asked Leo for twos") == later


def test_every_animal_has_a_picture_and_a_made_up_one_has_none():
    assert all(card.emoji for card in Table(deck=DeckChange("animals")).referee.view.cards)
    cards = Table(deck=DeckChange("gruffalo, ice cream, cow, pig, duck")).referee.view.cards
    assert [card.emoji for card in cards[:2]] == ["", "\N{ICE CREAM}"]


def test_a_pair_that_a_hand_over_made_follows_its_ask():
    table = Table(preset="drinking")
    press(table, Ask(1, "7"), Give(1), Book(0, "7"))
    assert change(table, "Maya asked Leo for sevens", Ask(1, "9")) == [
        "Handed over one card",
        "Maya asked Leo for nines",
    ]
    assert (table.referee.view.players[0].sets, table.sips) == (("9",), {"Maya": 0, "Leo": 4, "Sam": 2})


def test_a_tap_that_play_has_overtaken_does_nothing():
    table = Table(preset="drinking")
    view = press(table, Ask(1, "7"), Ask(1, "8"), GoFish(), GoFish(), Give(1), Ask(1, "7"))
    assert [move.text for move in view.moves] == ["Go fish", "Maya asked Leo for sevens"]


def test_undo_does_not_take_anyone_off_water():
    view = press(Table(preset="drinking"), Ask(1, "7"), Dry(1), Request.UNDO)
    assert (view.players[1].drinking, view.moves) == (False, ())


def test_the_winner_of_fish_pond_picks_among_the_drinkers_or_lets_them_off():
    table = Table("Maya Leo Sam Nina", "fish-pond", dry=["Sam"])
    view = press(table, Card("9"), Failed(1), Failed(3), Out(0))
    assert [each.drinks_now for each in view.players] == ["", "1 drink", "", "1 drink"]
    view = answer(table, "Nobody")  # was last
    assert [choice.label for choice in view.prompt.choices] == ["Leo", "Nina", "Nobody"]
    answer(table, "Leo")
    change(table, "Leo was given one drink", Treat(3))
    assert (table.sips["Leo"], table.sips["Nina"], answer(table, "Nobody").prompt) == (1, 2, None)


@pytest.mark.parametrize("instead", [Request.PAUSE, Ask(1, "2")])
def test_a_stop_is_called_off_if_its_count_is(instead):
    table = Table(preset="drinking")
    press(table, Ask(1, "7"), Give(1), Ask(2, "8"), GoFish(), Stop())
    assert "how many pairs" in table.referee.view.prompt.text
    assert not press(table, instead).over


def test_a_game_is_stopped_while_paused_and_counted_afterwards():
    table = Table("Maya Leo")
    assert press(table, Book(0, "7"), Request.PAUSE, Stop()).headline == "Maya"
    press(table, Request.COUNT_UP)
    answer(table, "1")
    assert (answer(table, "2").headline, table.referee.view.caption) == ("Leo", "wins!")


def test_a_line_that_has_been_overtaken_is_not_kept_beside_the_next():
    assert press(Table(), Request.PAUSE, Request.RESUME).subtitle == "Maya's turn."


def test_players_are_known_by_their_seats():
    table = Table()
    table.say("Nina is joining, after Maya")
    assert press(table, Ask(1, "2")).caption == "is asking Nina for twos"


@pytest.mark.parametrize("names", [("???", "Leo"), ("Fish", "Leo"), ("Leo", "Leo"), tuple("ABCDEFGH")])
def test_a_form_that_will_not_do_can_be_talked_over_and_is_never_dealt(names):
    table = Table(names=None)
    problem = press(table, Seating(names)).form.problem
    table.say("How do we play?", "Leo, any twos?", "That's everyone", "Let's play with pairs", "Leo goes first")
    assert (table.say("We're ready"), press(table, Request.START).phase) == (problem, "setup")


SEATS, RANKS = some.integers(0, 3), some.sampled_from(["2", "3", "K", "cow"])
FIELDS = {
    **dict.fromkeys(["player", "new_player", "after", "other", "count", "choice", "entry", "place"], SEATS),
    **dict.fromkeys(["rank", "new_rank"], RANKS),
    **dict.fromkeys(["shown", "dry", "wanted"], some.booleans()),
    **dict.fromkeys(["game", "preset"], some.sampled_from(["family", "drinking", "fish-pond", "x.toml"])),
    "rule": some.sampled_from(["mini", "face-tax", "none"]),
    "names": some.lists(some.sampled_from(["Maya", "Leo", "Sam", " ", "?"]), max_size=3),
    "word": some.sampled_from(["Nina", "Leo", "", "?"]),
    "moves": some.sampled_from([[], [{"type": "go_fish"}], [{"type": "book", "player": 3}], [{"type": "ask"}]]),
    "question": some.none(),
}


DECK_CHANGES = {
    "cards": some.sampled_from(["", "animals", "playing-cards", "cow, pig", "cow, pig, K, 2, 3, rice, the, a", "<"]),
    "each": some.sampled_from([2, 3, 4]),
    "open": some.booleans(),
    "size": some.sampled_from([0, 7, 40]),
    "question": some.sampled_from(["", "Do you like ...?", "?"]),
}
FIELDS_OF = {
    "choosedeck": {"change": some.fixed_dictionaries({}, optional=DECK_CHANGES), "as_last_time": some.booleans()},
    "seats": {"how": some.sampled_from(["swap", "after", "before", "reverse"])},
    "skipturn": {"player": some.none() | SEATS},
    "pronounce": {"player": some.none() | SEATS},
    "adjust": {"what": some.sampled_from(["sets", "sips"]), "how": some.sampled_from(["add", "remove", "make"])},
    "propose": {
        "what": some.sampled_from(["deal", "limit", "price", *get_args(Priced)]),
        "count": some.sampled_from([None, 0, 1, 3, 99]),
        "player": some.none() | SEATS,
    },
}


def messages(command):
    names = getattr(WITH_FIELDS.get(command), "__struct_fields__", ())
    fields = {name: FIELDS[name] for name in names if name in FIELDS} | FIELDS_OF.get(command, {})
    return some.fixed_dictionaries({"command": some.just(command), **fields})


@settings(max_examples=120)
@given(
    some.sampled_from([("family", None), ("drinking", None), ("fish-pond", None), ("family", DeckChange(open=True))]),
    some.lists(
        some.sampled_from([*PLAIN, *WITH_FIELDS, "answer", "answer"]).flatmap(messages), min_size=8, max_size=30
    ),
)
def test_any_buttons_in_any_order_leave_a_table_that_can_be_shown(game, sent):
    table = Table(preset=game[0], deck=game[1])
    for message in sent:
        if "question" in message:
            message |= {"question": getattr(table.referee.view.prompt, "key", "")}
        view = press(table, pressed(json.dumps(message)))
        assert {view.turn, view.asked, *view.featured} <= {None, *range(len(view.players))}
        assert {rank for each in view.players for rank in each.sets} <= {None, *(card.rank for card in view.cards)}
