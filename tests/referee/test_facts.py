"""A tap, a correction and an answer are obeyed, and change only what they name. A guess is known as one."""

import pytest

from companion.game.moves import Ask, Book, Card, Give, GoFish, Lucky, Out, SetChange, Stop, Tally, Turn
from companion.parsing.commands import Request
from companion.referee.inputs import Answer
from simulation.dealer import PLURAL, Deal
from simulation.table import Table
from tests.referee.tapping import answer, change, press

MAYA, LEO, GRANDMA = range(3)
# Grandma comes to hold three sixes, and then asks for something else.
THREE_SIXES = [
    *(Ask(LEO, "3"), GoFish(), Lucky(), Ask(LEO, "7"), Give(2), Ask(LEO, "7"), GoFish()),
    *(Ask(MAYA, "4"), Give(1), Ask(MAYA, "4"), GoFish()),
    *(Ask(MAYA, "2"), Give(1), Book(GRANDMA, "2"), Ask(MAYA, "7"), Give(3), Book(GRANDMA, "7")),
    *(Ask(MAYA, "6"), GoFish()),
    *(Ask(LEO, "3"), GoFish(), Ask(GRANDMA, "4"), GoFish()),
    *(Ask(LEO, "6"), Give(1), Ask(MAYA, "6"), GoFish(), Lucky(), Ask(LEO, "3"), GoFish()),
    *(Ask(LEO, "5"), Give(2), Book(MAYA, "5"), Ask(LEO, "3"), GoFish(), Ask(MAYA, "4"), GoFish()),
]  # fmt: skip


def mini():
    return Table("Maya Leo Grandma", house=["mini"])


def sets(view):
    return ["".join(rank or "?" for rank in player.sets) for player in view.players]


def in_words(move):
    match move:
        case Ask(player, rank):
            return f"{('Maya', 'Leo', 'Grandma')[player]}, any {PLURAL[rank]}?"
        case Give(count):
            return f"Here's {count}."
        case Book(_, rank):
            return f"Book of {PLURAL[rank]}!"
    return "Go fish." if move == GoFish() else "I fished my wish!"


def tapped(deal, move):
    seat = deal.names.index
    kinds = {
        "give": Give(move.count),
        "go_fish": GoFish(),
        "lucky": Lucky(),
        "book": Book(seat(move.player), move.rank),
    }
    return kinds.get(move.kind) or Ask(seat(move.other), move.rank)


def with_a_dry_pond(seed):
    """Yields the table, and the next three moves, before each ask that is made once the pond is dry."""
    deal, table = Deal(seed, 3, house=["mini"]), Table(house=["mini"])
    for at, move in enumerate(deal.moves):
        if move.kind == "ask" and table.referee.view.pond == (0, 0):
            yield table, deal, deal.moves[at : at + 3]
        press(table, tapped(deal, move))


def test_taps_never_make_a_book_that_nobody_tapped():
    view = press(mini(), *THREE_SIXES)
    assert (sets(view), [card.rank for card in view.cards if card.in_play]) == (["5", "", "27"], ["3", "4", "6"])


def test_a_table_that_calls_its_books_is_not_given_one_that_it_did_not_call():
    table = mini()
    for move in THREE_SIXES:
        table.say(in_words(move))
        assert "6" not in table.referee.view.players[GRANDMA].sets


CALLING = [f"{name} has a pair of {ranks}." for name, ranks in (("Maya", "twos"), ("Leo", "threes"))]
CALLING += ["Leo, any fives?", "Yes.", "Pair of fives!", "Sam, any sixes?", "Yes.", "Pair of sixes!"]
CALLING += ["Sam, any eights?", "Yes.", "Pair of eights!"]
UNCALLED = ["Maya: Sam, any kings?", "Maya: Leo, any nines?", "Leo: Go fish."]


@pytest.mark.parametrize(("reply", "kings"), [("Yes.", 1), ("No.", 0), ("Mind the cup.", 0)])
def test_at_such_a_table_it_asks_before_it_scores_one(reply, kings):
    table = Table(preset="drinking")
    assert table.say(*CALLING, *UNCALLED).endswith("Maya, did you make a pair of kings?")
    assert (table.sets["Maya"], table.referee.view.question.about) == (4, "laid")
    table.say(reply, pause=10)
    maya = table.referee.view.players[MAYA]
    assert (maya.sets.count("K"), maya.guesses, table.sips["Leo"]) == (kings, (), 2 * (4 + kings) + 2)


def test_elsewhere_a_guess_is_shown_as_one_until_it_is_confirmed():
    table = Table(house=["pairs"])
    assert table.say("Leo has a pair of kings.", *UNCALLED).startswith("One pair for Maya, I think.")
    view = table.referee.view
    assert (view.players[MAYA].guesses, view.cards[-1].in_play) == ((0,), True)
    assert "probably one" in table.say("Score?")
    view = press(table, SetChange(MAYA, "K", MAYA, "K"))
    assert (sets(view), view.players[MAYA].guesses, view.cards[-1].in_play) == (["K", "K", ""], (), False)


def test_a_guess_gives_way_to_a_tap():
    table = Table(house=["pairs"])
    table.say("Leo has a pair of kings.", *UNCALLED)
    assert sets(press(table, Book(2, "K"))) == ["", "K", "K"]


def test_a_guess_earns_no_praise_for_when_it_was_made():
    table = Table("Maya Leo", house=["pairs"])
    table.say("Leo, any kings?", "Leo, any nines?", "Go fish.", "Ref, let's stop here.")
    table.count_up({"Maya": 1, "Leo": 0})
    assert table.result.winners == ("Maya",)
    assert "first pair" not in table.said[-1] and "last pair" not in table.said[-1]


@pytest.mark.parametrize("seed", range(8))
def test_after_a_miss_that_was_not_tapped_a_turn_repair_moves_only_the_turn(seed):
    for table, deal, (ask, reply, *later) in with_a_dry_pond(seed):
        for player in range(3) if reply.kind == "go_fish" and later else ():
            before = sets(press(table, tapped(deal, ask)))
            view = press(table, Turn(player))
            assert (view.turn, sets(view), view.pond) == (player, before, (0, 0))
            press(table, *[Request.UNDO] * (1 + (player != deal.names.index(ask.player))))


def test_a_turn_is_given_at_once_to_someone_who_was_thought_to_be_out():
    tried = 0
    for table, *_ in (each for seed in range(8) for each in with_a_dry_pond(seed)):
        before = table.referee.view
        for seat in (seat for seat, player in enumerate(before.players) if player.status == "out"):
            view, tried = press(table, Turn(seat)), tried + 1
            assert (view.turn, sets(view), view.players[seat].name in view.said) == (seat, sets(before), True)
            press(table, Request.UNDO)
    assert tried


@pytest.mark.parametrize("seed", range(8))
def test_a_book_that_is_moved_moves_neither_the_turn_nor_the_pond(seed):
    deal, table = Deal(seed, 3, house=["mini"]), Table(house=["mini"])
    for move in deal.moves[:-3]:
        before = press(table, tapped(deal, move))
        for name, rank in move.laid[-1:] if move.kind == "go_fish" else ():
            maker = deal.names.index(name)
            view = press(table, SetChange(maker, rank, (maker + 1) % 3, rank))
            assert (view.turn, view.pond, rank in view.players[(maker + 1) % 3].sets) == (
                before.turn,
                before.pond,
                True,
            )
            press(table, Request.UNDO)


def test_a_second_pair_of_a_rank_is_counted_when_it_is_tapped():
    table = Table("Maya Leo", house=["pairs", "mini"])
    view = press(table, Book(0, "2"), Book(0, "3"), Ask(1, "4"), Give(1), Book(0, "4", another=True))
    assert sets(view) == ["2344", ""]


@pytest.mark.parametrize("aloud", [False, True])
@pytest.mark.parametrize("answered", [False, True])
def test_when_a_miss_becomes_a_hit_the_next_ask_keeps_its_asker(aloud, answered):
    table = mini()
    table.say("Leo, any twos?", "Go fish.", "Grandma, any fives?", *["Here's one."] * answered)
    if aloud and not answered:
        table.say("Oh wait, I do have a two.")
    else:
        change(table, "Go fish", Give(1))
    moves = [move.text for move in table.referee.view.moves]
    assert moves[answered:] == ["Leo asked Grandma for fives", "Handed over one card", "Maya asked Leo for twos"]
    assert (table.turn, table.referee.view.pond) == ("Leo", (9, 9))


def test_a_miss_that_was_said_twice_is_changed_once():
    table = Table(preset="drinking")
    table.say("Leo, any twos?", "No.", "Go fish.", "Oh wait, I do have one.")
    assert (table.sips, table.turn) == ({"Maya": 0, "Leo": 4, "Sam": 2}, "Maya")


def test_talk_does_not_take_back_a_tap():
    table = Table()
    press(table, Book(1, "9"), Ask(1, "2"), GoFish())
    table.say("Leo, you're fibbing, I can see one.", "Sam has a book of nines.")
    assert (table.turn, table.sets) == ("Leo", {"Maya": 0, "Leo": 1, "Sam": 0})


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ("Leo, any sevens?|Go fish.|Zara is joining.|I asked Zara.", "Zara was not in the game then."),
        ("Leo is leaving.|It's Leo's turn.", "Leo has left the game."),
        ("Leo has twenty books.", "There are only thirteen books in this game."),
    ],
)
def test_what_cannot_be_true_is_refused_with_the_reason(lines, why):
    *before, last = lines.split("|")
    table = Table()
    table.say(*before)
    entries = list(table.game.log.entries)
    assert (table.say(last), table.game.log.entries) == (why, entries)


LEVEL = [Book(seat % 3, rank) for seat, rank in enumerate("234567")]


@pytest.mark.parametrize(
    ("before", "repairs"),
    [
        (LEVEL, [SetChange(MAYA, "2", None, None), Tally(MAYA, 2)]),
        (LEVEL, [SetChange(MAYA, "2", None, None), Book(MAYA, "2")]),
        ([*LEVEL[:5], Book(MAYA, "7")], [Tally(GRANDMA, 2)]),
        ([*LEVEL[:4], Stop()], [Tally(LEO, 2)]),
    ],
)
def test_a_set_that_is_added_by_a_repair_does_not_break_a_tie(before, repairs):
    table = mini()
    assert press(table, *before).over
    view = press(table, *repairs)
    assert (view.over, view.prompt.text.endswith("Who made a book last?")) == (False, True)
    assert answer(table, "Leo").headline == "Leo"


def test_opening_pairs_that_are_tapped_are_taken_as_said_and_the_rest_are_counted():
    table = Table(preset="drinking")
    assert press(table, Book(2, "K"), Book(0, "7"), Book(0, "9")).prompt.text == "Leo, how many pairs?"
    view = answer(table, "1")
    assert (sets(view), view.prompt, any(each.at_least for each in view.players)) == (["79", "?", "K"], None, False)
    assert table.sips == {"Maya": 4, "Leo": 6, "Sam": 6}


@pytest.mark.parametrize(("reply", "sips"), [("Kings.", 4), ("A pair of kings.", 4), ("Fours.", 2), ("", 2)])
def test_with_the_face_tax_it_asks_what_a_counted_pair_is(reply, sips):
    table = Table(preset="drinking", house=["face-tax"])
    assert table.say("One.", "None.", "None.").endswith("Maya, a pair of what?")
    assert "?" not in table.say(reply, pause=12)
    assert (table.sets["Maya"], table.sips) == (1, {"Maya": 0, "Leo": sips, "Sam": sips})


@pytest.mark.parametrize("pause", [0.25, 3.5])
def test_a_count_that_follows_a_yes_is_the_same_hand_over(pause):
    table = Table(preset="drinking", house=["books"])
    table.say("Leo, any sevens?", "Yes.", "Here's two.", pause=pause)
    assert (table.sips["Leo"], table.game.table.hands[0], table.turn) == (4, (7, 7), "Maya")


def test_a_rematch_that_needs_a_second_deck_says_so():
    table = Table("Maya Leo Sam Ana Ben Kofi", "drinking")
    table.say("Nina is joining.", "Ref, let's stop here.")
    table.count_up(table.sets)
    assert table.say("Same again.").startswith("Use two decks this time, with four cards to a book.")


@pytest.mark.parametrize(
    ("guess", "question"),
    [("Go back, rewind it.", "Undo the last move?"), ("Sam's taxi is here.", "Sam, are you leaving the game?")],
)
def test_what_is_hard_to_take_back_is_not_done_on_a_guess(guess, question):
    table = Table()
    table.say("Leo, any twos?", "Go fish.")
    before = table.game.table
    assert (table.say(guess), table.game.table) == (question, before)
    table.say("Yes.")
    assert table.game.table != before


def test_fish_pond_asks_for_the_slowest_of_the_winning_round_and_takes_quick_taps_of_the_prize():
    table = Table(preset="fish-pond")
    assert press(table, Card("9"), Out(0)).prompt.text == "Who was last?"
    to_leo = Answer(answer(table, "Sam").prompt.key, 0)
    assert (press(table, *[to_leo] * 5).prompt, table.sips) == (None, {"Maya": 0, "Leo": 4, "Sam": 2})


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Leo has two books and Grandma has one.", ["", "2?", "?"]),
        ("The twos were Maya's and the fives were Grandma's.", ["2", "", "5"]),
        ("Leo has no books.", ["", "", ""]),
        ("Ref, Leo hasn't got any books.", ["", "", ""]),
        ("Does Grandma have two books?", ["", "2", ""]),
        ("I wish I had five books.", ["", "2", ""]),
        ("You take that back!", ["", "2", ""]),
    ],
)
def test_a_correction_of_the_sets_is_obeyed_whole_and_a_question_or_a_wish_is_none(line, expected):
    table = mini()
    table.say("Leo has a book of twos.", line)
    assert sets(table.referee.view) == expected


@pytest.mark.parametrize("line", ["It's not Sam's turn.", "After me it's Sam's turn."])
def test_a_denial_or_a_forecast_does_not_move_the_turn(line):
    table = Table()
    table.say(line)
    assert table.turn == "Maya"


def test_a_hand_over_that_was_undone_is_not_assumed_instead():
    table = Table(preset="drinking")
    table.say("Leo, any twos?", "Here you go.", "Undo.", "Sam, any fives?", "Go fish.")
    assert (table.sets["Maya"], table.sips) == (0, {"Maya": 1, "Leo": 0, "Sam": 0})


def test_the_table_may_say_who_made_the_last_book_of_a_tie():
    table = Table("Maya Leo", house=["mini"])
    makers = zip(["Maya", "Leo", "Maya", "Leo", "Leo", "Maya"], "234567", strict=True)
    table.say(*(f"{name} has a book of {PLURAL[rank]}." for name, rank in makers))
    assert table.say("No, Leo made the last book.").startswith("Leo wins with three books!")


@pytest.mark.parametrize(
    ("lines", "drinks"),
    [
        ("No, Leo failed, not Sam.", (0, 1, 0)),
        ("Sam didn't fail.", (0, 0, 0)),
        ("Leo didn't fail.", (0, 0, 1)),
        ("It's a ten.|Leo failed, not Sam.", (0, 1, 1)),
    ],
)
def test_a_fish_pond_report_can_be_put_right_within_its_round(lines, drinks):
    table = Table(preset="fish-pond")
    table.say("It's a nine.", "Sam failed.", *lines.split("|"))
    assert tuple(table.sips.values()) == drinks


def test_so_can_its_winner():
    table = Table(preset="fish-pond")
    said = table.say("It's a nine.", "Sam is nearly out.", "Maya is out.", "No, Leo was out first.")
    assert (table.result.winners, "Leo is out, and wins!" in said) == (("Leo",), True)
