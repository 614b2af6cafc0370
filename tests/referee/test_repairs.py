"""Each way of putting the referee right, and each question that it answers."""

import pytest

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
        Ref: Undone. Maya has no pairs. Four sips off for Leo. Two sips off for Sam.
        Sam: Undo.
        Ref: Undone. Maya's up.
        Sam: Undo.
        Ref: Nothing to undo.
        Sam: Redo.
        Ref: Redone.
        Sam: Redo.
        Ref: Redone. Maya has one pair. Leo four sips, Sam two. Maya's go.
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
    assert (table.sets, list(table.referee.result.winners)) == (deal.sets, deal.winners)


def test_editing_the_last_move():
    table = Table(preset="drinking", house=["books"]).talk("""
        Maya: Leo, any fives?
        Maya: No, I said kings.
        Ref: Kings, got it.
        Sam: Here's one.
        Ref: Leo, three sips.
        Maya: I asked Sam.
        Ref: Sam, got it. Three sips off for Leo. Sam, three sips.
        Sam: It was two.
        Ref: Two, got it. Sam, three sips.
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
        Ref: Got it. Maya has one pair. One sip off for Maya. Leo four sips, Sam two. Maya's go.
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
        Ref: Leo is out of cards. Your turn, Sam.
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


def test_a_count_is_offered_only_after_gaps():
    deal = Deal(4, 3, house=["mini"])
    whole, holed = Table(deal.names, house=["mini"]), Table(deal.names, house=["mini"])
    whole.say(*deal.words)
    lost = deal.words.index("Go fish!")
    holed.say(*deal.words[:lost], *deal.words[lost + 1 :])
    assert ["Shall we count up?" in " ".join(table.said) for table in (whole, holed)] == [False, True]
    assert holed.sets == deal.sets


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
    announced = table.referee.result
    assert [table.say("Pair of fives!"), table.say("Maya, any twos? Go fish.")] == ["", ""]
    assert table.referee.result == announced


def test_stopping_before_anyone_scores_has_no_winner():
    table = Table()
    assert table.say("Ref, let's stop here.") == "We stopped before anyone scored."
    assert (table.referee.result.over, table.referee.result.winners) == (True, ())


def test_a_repair_is_not_taken_for_the_answer_to_a_question():
    table = Table(preset="drinking")
    table.say("Any sevens?", "Here you go.", "It's Leo's turn.")
    assert (table.turn, table.referee.view.unassigned_sips) == ("Leo", 2)


def test_a_miss_can_become_a_hit_after_the_next_ask():
    table = Table()
    table.say("Leo, any twos?", "Go fish.", "Sam, any fours?", "Oh wait, I do have a two.")
    assert (table.turn, table.game.table.ask, table.referee.view.pond) == ("Maya", None, (31, 31))


def test_an_interrupted_roll_call_keeps_its_counts_until_the_pairs_prove_to_be_books():
    table = Table(preset="drinking", house=["shark"])
    table.say("One.", "Two.", "It's Leo's turn.")
    assert (table.sets, table.turn) == ({"Maya": 1, "Leo": 2, "Sam": 0}, "Leo")
    table.say("We meant the family game.")
    assert (table.game.rules.name, table.game.rules.house, sum(table.sets.values())) == ("family", (), 0)


def test_it_can_be_switched_off_while_paused():
    assert Table().say("Ref, pause.", "Ref, quit.", "Yes.") == "Goodbye."
