"""Each way of putting the referee right, and each question that it answers."""

import pytest

from companion.game.table import Asked
from simulation.dealer import Deal
from simulation.table import Table

pytestmark = pytest.mark.usefixtures("both_ways")


def test_undo_and_redo_say_only_what_changed():
    Table(preset="drinking").talk("""
        Maya: Leo, any sevens?
        Leo: Yes.
        Ref: Maya's pair. Leo four sips, Sam two.
        Maya: Pair of sevens.
        Sam: Undo.
        Ref: Undone: the hand-over. Maya has no pairs. Four sips off for Leo. Two sips off for Sam.
        Sam: Undo.
        Ref: Undone: Maya asked Leo for sevens. Maya's up.
        Sam: Undo.
        Ref: Nothing to undo.
        Sam: Redo.
        Ref: Redone: Maya asked Leo for sevens.
        Sam: Redo.
        Ref: Redone: the hand-over. Maya has one pair. Maya's go.
        Sam: Redo.
        Ref: Nothing to redo.
    """)


def test_undo_and_redo_reach_through_a_whole_game():
    deal = Deal(1, 3)
    table = Table(deal.names)
    start = table.game.table
    table.say(*deal.words, *["Undo"] * len(deal.words))
    assert table.game.table == start
    table.say(*["Redo"] * len(deal.words))
    assert (table.sets, list(table.result.winners)) == (deal.sets, deal.winners)


def test_editing_the_last_move():
    table = Table(preset="drinking", house=["books"]).talk("""
        Maya: Leo, any fives?
        Maya: No, I said kings.
        Ref: Kings, got it.
        Sam: Here's one.
        Ref: Leo, three sips.
        Maya: I asked Sam.
        Ref: Sam, got it. Three sips off for Leo.
        Sam: It was two.
        Ref: Two, got it.
    """)
    assert (table.sips, table.turn) == ({"Maya": 0, "Leo": 0, "Sam": 6}, "Maya")
    table.say("Undo")
    assert table.sips["Sam"] == 3


def test_a_miss_becomes_a_hit():
    table = Table(preset="drinking").talk("""
        Maya: Leo, any fives?
        Leo: Go fish.
        Ref: Maya, one sip. Leo's up.
        Leo: Oh wait, I do have one.
        Ref: A hand-over, got it. Maya has one pair. One sip off for Maya. Maya's go.
    """)
    assert (table.sips, table.referee.view.pond) == ({"Maya": 0, "Leo": 4, "Sam": 2}, (37, 37))


def test_the_table_overrules_the_referee():
    Table().talk("""
        Maya: Leo, any fives?
        Leo: Go fish.
        Ref: Leo's turn.
        Leo: Book of nines.
        Ref: Nines for Maya.
        Leo: That's Leo's book.
        Ref: Got it. Maya has no books. Leo has one book.
        Leo: Sam has one book.
        Ref: Got it. Sam has one book.
        Leo: It's Sam's turn.
        Ref: Got it. Your turn, Sam.
        Leo: I said it's Maya's turn to do the washing up.
    """)


def test_overriding_the_arithmetic():
    table = Table().talk("""
        Leo: Leo is out of cards.
        Ref: Leo, draw five.
        Maya: Sam, any twos?
        Sam: Go fish.
        Ref: Leo's turn.
        Sam: The pond's empty.
        Ref: The pond is empty.
        Leo: Leo is out of cards.
        Ref: Your turn, Sam.
    """)
    assert table.referee.view.pond == (0, 0)


def test_count_up():
    Table(house=["mini"]).talk("""
        Maya: Count up.
        Ref: Maya, how many books?
        Maya: Four.
        Ref: Leo?
        Leo: Three.
        Ref: Sam?
        Sam: None.
        Ref: That makes seven, and there are six in all. Say count up to try again.
        Maya: Count up.
        Ref: Maya, how many books?
        Maya: I have two.
        Ref: Leo?
        Leo: One book.
        Ref: Sam?
        Sam: None.
        Ref: Got it. Maya has two books. Leo has one book.
    """)


def test_a_pause_ignores_everything():
    Table().talk("""
        Maya: Pause.
        Maya: Ref, pause.
        Ref: Paused. Say, ref, carry on.
        Maya: Leo, any fives?
        Leo: Go fish.
        Sam: What's the score?
        Silence: 90 seconds
        Maya: Ref, carry on.
        Ref: Maya's turn.
    """)


def test_a_player_leaves():
    table = Table().talk("""
        Leo: Leo has a book of aces.
        Ref: Aces for Leo.
        Maya: Leo is leaving.
        Ref: Bye, Leo. Those cards go in the pond.
        Maya: Sam, any twos?
        Sam: Go fish.
        Ref: Sam's turn.
    """)
    assert (table.sets["Leo"], table.referee.view.pond) == (1, (31 + 3 - 1,) * 2)


def test_questions():
    table = Table(preset="drinking").talk("""
        Sam: Score?
        Ref: No pairs yet.
        Maya: Leo, any fives?
        Sam: Whose turn?
        Ref: Maya asked. Leo to answer.
        Leo: Go fish.
        Ref: Maya, one sip. Leo's up.
        Maya: Say again?
        Ref: Maya, one sip. Leo's up.
        Maya: Why?
        Ref: Maya asked Leo for fives, and went fishing. On a miss, the asker takes one sip. Leo's turn.
        Leo: Sam, any twos?
        Sam: Yes.
        Ref: Leo's pair. Sam four sips, Maya two.
        Sam: Sips?
        Ref: Sips: Maya 3, Leo 0, Sam 4.
        Sam: Who's winning?
        Ref: Leo has one pair, Maya none, Sam none.
    """)
    assert "Undo." in table.say("Help")
    assert "Two of a kind make a pair" in table.say("How do we play?")


def test_rules_lock_at_the_first_set_unless_they_were_meant():
    table = Table(preset="drinking").talk("""
        Sam: Let's play with face tax.
        Ref: Drinking Go Fish, with face tax, got it. Maya first.
        Maya: Leo, any fives?
        Leo: Here's one.
        Ref: Maya's pair. Leo four sips, Sam two.
        Sam: Play with books.
        Ref: A pair is down, so the rules are locked. If they were wrong all along, say, we meant books.
        Sam: We meant books.
        Ref: Drinking Go Fish, with face tax and books, got it. Maya has no books. Two sips off for Leo and Sam.
    """)
    assert table.sips == {"Maya": 0, "Leo": 2, "Sam": 0}


def test_destructive_commands_need_ref_and_a_yes():
    table = Table(nudge_after=0).talk("""
        Leo: Leo has a book of aces.
        Ref: Aces for Leo.
        Sam: New game.
        Sam: Same again.
        Sam: Ref, new game.
        Ref: Start a new game?
        Maya: No!
        Sam: Ref, quit.
        Ref: Switch me off?
        Silence: 6 seconds
        Sam: Yes.
    """)
    assert (table.sets["Leo"], table.referee.finished) == (1, False)
    assert table.say("Ref, new game.", "Yes.") == "Who's playing? Or say, same again."
    assert table.say("Ref, quit.", "Yes.") == "Goodbye."
    assert table.referee.finished


def test_a_stopped_game_takes_no_more_moves():
    table = Table(preset="drinking")
    table.say("Leo, any sevens?", "Go fish.", "Sam, any twos?", "Here you go.", "Ref, let's stop here.")
    table.count_up(table.sets)
    announced = table.result
    assert [table.say("Pair of fives!"), table.say("Maya, any twos? Go fish.")] == ["", ""]
    assert table.result == announced


def test_stopping_before_anyone_scores_has_no_winner():
    table = Table()
    assert table.say("Ref, let's stop here.") == "We stopped before anyone scored."
    assert (table.result.over, table.result.winners) == (True, ())


def test_a_repair_is_not_taken_for_the_answer_to_a_question():
    table = Table(preset="drinking")
    table.say("Any sevens?", "Here you go.", "It's Leo's turn.")
    assert (table.turn, table.referee.view.unassigned_sips) == ("Leo", 2)


def test_a_miss_can_become_a_hit_after_the_next_ask():
    table = Table()
    table.say("Leo, any twos?", "Go fish.", "Sam, any fours?", "Oh wait, I do have a two.")
    assert (table.game.table.ask, table.referee.view.pond) == (Asked(asker=1, target=2, rank="4"), (31, 31))
    table.say("Sam, any nines?")
    assert (table.turn, table.referee.view.pond) == ("Maya", (31, 31))


def test_an_interrupted_roll_call_keeps_its_counts_until_the_pairs_prove_to_be_books():
    table = Table(preset="drinking", house=["shark"])
    table.say("One.", "Two.", "It's Leo's turn.")
    assert (table.sets, table.turn) == ({"Maya": 1, "Leo": 2, "Sam": 0}, "Leo")
    table.say("We meant the family game.")
    assert (table.game.rules.name, table.game.rules.house, sum(table.sets.values())) == ("family", (), 0)


def test_it_can_be_switched_off_while_paused():
    assert Table().say("Ref, pause.", "Ref, quit.", "Yes.") == "Goodbye."


def played(lines, names="Maya Leo Sam", preset="family", **more):
    table = Table(names, preset, **more)
    table.say(*lines.split("|"))
    return table


def laid(table):
    return [f"{table.game.names[player]} {rank}" for player, rank, *_ in table.game.table.sets]


def test_an_edit_reaches_an_ask_that_was_only_inferred_and_leaves_an_old_book_alone():
    table = played("Leo, any kings?|Yes.|Book of kings!|Go fish.|No, I said fours.")
    assert (laid(table), table.game.table.fishing.rank) == (["Maya K"], "4")


def test_an_edit_reaches_a_hand_over_that_was_silent():
    table = played("Leo, any kings?|Sam, any twos?|Go fish.|It was three.")
    assert laid(table) == ["Maya K"]


def test_an_edit_does_not_reach_back_past_the_last_exchanges():
    table = played("Leo, any kings?|Here's one.|Leo, any twos?|Go fish.|Sam, any fives?|Go fish.")
    assert (table.say("It was three."), laid(table)) == ("I have nothing like that to change.", [])


def test_a_set_is_edited_straight_after_its_call():
    assert laid(played("Leo, any kings?|Go fish.|Book of fives!|No, I said nines.")) == ["Maya 9"]


def test_an_edited_ask_takes_the_echo_of_its_pair_with_it():
    table = played("Leo, any fives?|Yes.|Pair of fives!|No, I said nines.", preset="drinking")
    assert laid(table) == ["Maya 9"]


def test_chatter_does_not_put_a_move_out_of_reach():
    table = played(f"Leo, any twos?|Go fish.|{'Yeah.|No.|Nice hat.|' * 5}Oh wait, I do have one.", preset="drinking")
    assert (laid(table), table.sips) == (["Maya 2"], {"Maya": 0, "Leo": 4, "Sam": 2})


def test_a_named_giver_can_be_changed():
    table = played("Any twos?|Leo gave her two.|No, I asked Sam.", preset="drinking", house=["books"])
    assert table.sips == {"Maya": 0, "Leo": 0, "Sam": 4}


@pytest.mark.parametrize("last", ["Ref, Daddy is Sam.", "Nina is joining.", "Sam is leaving.", "We meant books."])
def test_undo_takes_back_a_change_to_the_table(last):
    table = played("Leo, any twos?|Go fish.", preset="drinking")

    def everything():
        game = table.game
        return game.table, game.names, game.aliases, game.rules

    before = everything()
    table.say(last)
    after = everything()
    table.say("Yeah.", "Undo.")
    assert everything() == before != after
    table.say("Redo.")
    assert everything()[1:] == after[1:]


def test_undo_never_reaches_what_was_given_before_the_game():
    table = Table(preset="drinking", house=["books"], dry=["Sam"])
    assert (table.say("Undo."), table.game.dry) == ("Nothing to undo.", {2})


@pytest.mark.parametrize("repair", ["Undo.", "We meant the drinking game."])
def test_a_repair_does_not_print_an_old_move_as_new(repair):
    table = played("Leo, any twos?|Go fish.|Sam, any fives?")
    moves = [note for note in table.notes if note.type == "move"]
    table.say(repair)
    assert [note for note in table.notes if note.type == "move"] == moves


THREE_BOOKS = "Maya has a book of twos.|Leo has a book of threes.|Maya has a book of fours."


@pytest.mark.parametrize(
    ("correction", "sets"),
    [
        ("The twos are Sam's.", ["Sam 2", "Leo 3", "Maya 4"]),
        ("That's Leo's book.", ["Maya 2", "Leo 3", "Leo 4"]),
        ("That's not a book.", ["Maya 2", "Leo 3"]),
        ("The threes aren't down yet.", ["Maya 2", "Maya 4"]),
        ("The nines are Sam's.", ["Maya 2", "Leo 3", "Maya 4", "Sam 9"]),
        ("Sam has one book.|That's not a book.", ["Maya 2", "Leo 3", "Maya 4"]),
        ("Sam has one book.|The nines are Sam's.", ["Maya 2", "Leo 3", "Maya 4", "Sam 9"]),
        ("Sam has one book.|Leo has none books.", ["Maya 2", "Sam 3", "Maya 4"]),
    ],
)
def test_a_set_is_moved_denied_or_added_and_keeps_its_place(correction, sets):
    assert laid(played(f"{THREE_BOOKS}|{correction}")) == sets


def level_at_the_end():
    ranks = ["twos", "threes", "fours", "fives", "sixes", "sevens"]
    books = [f"{name} has a book of {rank}." for name, rank in zip(["Maya", "Leo", "Sam"] * 2, ranks, strict=True)]
    return played("|".join(books), house=["mini"])


def test_a_corrected_set_keeps_its_place_for_the_tie_break():
    table = level_at_the_end()
    table.say("The twos are Leo's.", "The threes are Maya's.")
    assert table.result.winners == ("Sam",)


@pytest.mark.parametrize(
    ("correction", "read_back"),
    [("Maya has one book.", "Got it."), ("There is no book of fives.", "No book of fives.")],
)
def test_a_set_that_is_removed_after_the_end_stays_removed(correction, read_back):
    table = level_at_the_end()
    assert table.say(correction).startswith(f"{read_back} Maya has one book. We're still playing.")
    table.say("Yes.", "Whose turn is it?")
    assert (table.sets["Maya"], table.result.over) == (1, False)


def test_no_more_sets_than_the_deck_holds():
    table = played("Leo, any twos?|Go fish.|Sam has twenty six pairs.|Lucky catch!|Pair of nines.", preset="drinking")
    assert table.sets == {"Maya": 0, "Leo": 0, "Sam": 26}


def test_sips_that_a_count_brings_to_light_are_tallied_and_not_called():
    table = played("Leo, any twos?|Go fish.|Count up.|Six.|Five.", preset="drinking")
    assert table.say("Four.") == "Got it. Maya has six pairs. Leo has five pairs. Sam has four pairs."
    assert table.sips == {"Maya": 1 + 2 * 9, "Leo": 2 * 10, "Sam": 2 * 11}
