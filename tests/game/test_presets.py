"""Each preset and house rule, as a table talking. The sums beside them are worked out from the rules."""

import re

import pytest

from simulation.dealer import Deal
from simulation.table import Table

pytestmark = pytest.mark.usefixtures("both_ways")


def test_family():
    table = Table().talk("""
        Ref: Seven cards each. Maya first.
        Maya: Leo, do you have any sevens?
        Leo: Yes, here's two.
        Ref: Ask again, Maya.
        Maya: Any sevens, Sam?
        Sam: Go fish!
        Ref: Leo's turn.
        Maya: I fished my wish!
        Ref: Sevens for Maya. Lucky catch! Maya again.
        Maya: Book of sevens!
        Grandma: Any more juice?
        Maya: Any kings?
        Leo: Nope.
        Ref: Your turn, Leo.
    """)
    assert table.sets == {"Maya": 1, "Leo": 0, "Sam": 0}
    assert table.referee.view.pond == (29, 29)  # 52 - 21 - 2


def test_drinking():
    table = Table("Maya Leo Sam Jo", "drinking").talk("""
        Ref: Keep the sips small. Five each. Pairs down. Maya, how many pairs?
        Maya: One.
        Ref: Leo?
        Leo: None.
        Ref: Sam?
        Sam: Pair of fours.
        Ref: Sam's pair. Others two. Jo?
        Jo: No.
        Ref: Maya's pair. Others two. Maya first.
        Maya: Leo, any sevens?
        Leo: Here you go.
        Ref: Maya's pair. Leo four, the rest two.
        Maya: Pair of sevens.
        Maya: Jo, any kings?
        Jo: Go fish.
        Ref: Maya, one sip. Leo's up.
        Leo: Sam, any queens?
        Sam: Yes.
        Ref: Leo's pair. Sam five, the rest two.
        Jo: Ref, let's stop here.
        Ref: Maya, how many pairs?
    """)
    table.count_up(table.sets)
    assert table.said[-1].endswith("Maya wins with two. Jo two sips, Leo and Sam one.")
    assert table.sets == {"Maya": 2, "Leo": 1, "Sam": 1, "Jo": 0}
    assert table.sips == {"Maya": 2 + 1 + 2, "Leo": 2 + 2 + 4 + 1, "Sam": 2 + 2 + 5 + 1, "Jo": 2 + 2 + 2 + 2 + 2}


def test_get_drunk_calls_drinks_and_counts_none():
    table = Table("Maya Leo Sam Jo", "get-drunk").talk("""
        Maya: Leo, any sevens?
        Leo: Go fish.
        Ref: Leo drinks. And you're up.
        Maya: Pair of twos.
        Ref: Maya's pair. Maya drinks.
        Leo: Sam, any kings?
        Sam: Yes.
        Ref: Leo's pair. Everyone drinks.
    """)
    assert set(table.sips.values()) == {0}


def test_get_drunk_spares_the_asker_until_a_book_is_made():
    Table("Maya Leo Sam Jo", "get-drunk", ["books"]).talk("""
        Maya: Leo, any sevens?
        Leo: Here's one.
        Ref: Everyone but Maya drinks.
        Maya: Book of sevens.
        Ref: Maya's book. Maya drinks.
    """)


def test_fish_pond():
    table = Table("Tom Jo Sam", "fish-pond").talk("""
        Ref: Keep the drinks small. Five cards each. Tom, flip a card and call it.
        Tom: It's a nine.
        Ref: Nine to beat. Go!
        Jo: Sam had the highest, a king. Tom failed. Tom was last.
        Ref: Tom, three drinks. A king! Pass your hands to the right. Sam, flip.
        Sam: Four.
        Ref: Four to beat. Go!
        Tom: Jo was last.
        Ref: Jo, two drinks. Who was highest?
        Jo: Tom.
        Ref: Any king?
        Jo: No.
        Ref: Tom flips.
        Tom: An ace.
        Ref: Ace to beat. Go!
        Sam: Nobody beat it. Tom and Sam failed. Sam was last.
        Ref: Sam three drinks, Tom one. Any king?
        Tom: No.
        Ref: Tom, flip.
        Tom: King!
        Ref: King to beat. Go!
        Sam: Jo is out.
        Ref: Jo is out, and wins! Jo, give out four drinks. Who was last?
        Jo: Nobody.
        Jo: Three to Tom and one to Sam.
        Ref: Tom three drinks, Sam one.
    """)
    assert table.sips == {"Tom": 1 + 2 + 1 + 3, "Jo": 2, "Sam": 1 + 2 + 1}
    assert table.result.winners == ("Jo",)


def test_fish_pond_goes_on_when_its_questions_are_ignored():
    Table("Tom Jo", "fish-pond").talk("""
        Tom: It's a king.
        Ref: King to beat. Go!
        Silence: 35 seconds
        Ref: Who was highest? Who was last? A king! Pass your hands to the right. Tom, flip.
    """)


def test_books():
    table = Table(preset="drinking", house=["books"]).talk("""
        Ref: Keep the sips small. Five cards each. Maya first.
        Maya: Leo, any jacks?
        Leo: Here's two.
        Ref: Leo, six sips.
        Maya: Book of jacks.
        Ref: Maya's book. Others two.
    """)
    assert table.sips == {"Maya": 0, "Leo": 2 * 3 + 2, "Sam": 2}


def test_face_tax():
    table = Table(preset="drinking", house=["face-tax"]).talk("""
        Maya: Leo, any kings?
        Leo: Yes.
        Ref: Maya's pair. Leo seven sips, Sam four.
        Maya: Sam, any tens?
        Sam: Yes.
        Ref: Maya's pair. Sam four sips, Leo two.
    """)
    assert table.sips == {"Maya": 0, "Leo": 3 + 4 + 2, "Sam": 4 + 2 + 2}


def test_giver_pays():
    table = Table(preset="drinking", house=["giver-pays"]).talk("""
        Maya: Leo, any fives?
        Leo: Yes.
        Ref: Maya's pair. Leo, four sips.
        Maya: Sam, any tens?
        Sam: Go fish.
        Ref: Maya, one sip. Leo's up.
        Maya: Pair of twos.
        Ref: Maya's pair. Others two.
    """)
    assert table.sips == {"Maya": 1, "Leo": 2 + 2 + 2, "Sam": 2}


def test_shark():
    table = Table("Maya Leo", "drinking", ["shark"])
    table.say("Leo, any twos?", "Go fish.", "Lucky catch!", "Leo, any threes?", "Go fish.", "Lucky catch!")
    table.talk("""
        Maya: Leo, any nines?
        Leo: Yes.
        Ref: Maya's pair. Leo, four sips.
        Maya: Leo, any fours?
        Leo: Go fish.
        Ref: Sip, Maya. Leo's up.
        Maya: I fished my wish!
        Ref: Maya's pair. Leo, two sips. Lucky catch! Maya again. Shark! Maya, who finishes their drink?
        Maya: Leo.
        Ref: Leo, finish your drink.
    """)
    assert table.sips == {"Maya": 3, "Leo": 3 * 2 + 4}
    assert [player.finished_drinks for player in table.referee.view.players] == [0, 1]


def test_a_plain_draw_ends_the_sharks_run():
    table = Table("Maya Leo", "drinking", ["shark"])
    table.say("Leo, any twos?", "Go fish.", "Lucky catch!", "Leo, any threes?", "Go fish.", "Lucky catch!")
    table.say("Leo, any fours?", "Go fish.", "Maya, any kings?", "Go fish.", "Leo, any fives?", "Go fish.")
    assert table.say("Lucky catch!") == "Maya's pair. Leo, two sips. Lucky catch! Maya again."


def test_two_decks_come_on_from_seven_players():
    table = Table("Maya Leo Sam Jo Oliver Nina Rosa", "drinking").talk("""
        Ref: Use two decks this time, with four cards to a book. Keep the sips small. Five cards each. Maya first.
        Maya: Jo, any nines?
        Jo: Here's three.
        Ref: Maya's book. Jo eight, the rest two.
        Maya: Book of nines!
        Maya: Sam, any twos?
        Sam: Go fish.
        Ref: Maya, one sip. Leo's up.
        Leo: Nina, any fours?
        Nina: Go fish.
        Ref: Leo sips. Sam's go.
        Leo: Leo has a book of nines!
        Ref: Leo's book. Others two.
    """)
    assert table.referee.view.pond == (104 - 35 - 2,) * 2


def test_pairs():
    Table("Maya Leo", house=["pairs"]).talk("""
        Ref: Seven each. Pairs down. Maya, how many pairs?
        Maya: Leo, any sixes?
        Leo: Yes.
        Ref: Sixes for Maya. Ask again, Maya.
        Maya: Pair of sixes!
    """)


def test_mini():
    table = Table("Maya Leo", house=["mini"]).talk("""
        Ref: Five cards each. Maya first.
        Maya: Leo, any kings?
        Ref: There are no kings in this game.
        Maya: Leo, any twos?
        Leo: Go fish.
        Ref: Leo's turn.
    """)
    assert table.referee.view.pond == (24 - 10 - 1,) * 2


def test_quick_ends_when_the_pond_runs_dry():
    deal = Deal(1, 3, house=["mini", "quick"])
    table = Table(house=["mini", "quick"])
    table.say(*deal.words[:-3])
    assert not table.result.winners
    table.say(*deal.words[-3:])
    table.count_up(deal.sets)
    assert sum(deal.sets.values()) < 6 and list(table.result.winners) == deal.winners


def test_turn_to_asked():
    Table(house=["turn-to-asked"]).talk("""
        Maya: Sam, any sevens?
        Sam: Go fish.
        Ref: Sam's turn.
        Sam: Any fours?
        Leo: Go fish.
        Ref: Who said go fish?
        Leo: Leo.
        Ref: Leo, got it. Your turn, Leo.
    """)


@pytest.mark.parametrize(
    ("house", "verdict"),
    [
        ([], "Leo wins with one book! It was level, but Leo made the last book."),
        (["shared-wins"], "Maya and Leo share the win, with one book each!"),
    ],
)
def test_a_tie(house, verdict):
    table = Table("Maya Leo", house=house)
    assert table.say("Maya has a book of twos.", "Leo has a book of aces.", "Ref, let's stop here.").startswith(verdict)


def test_an_unknown_giver_is_called_and_then_asked_for():
    table = Table(preset="drinking").talk("""
        Maya: Any sevens?
        Leo: Here you go.
        Ref: Maya's pair. Others two. Two more for the giver. Who gave it?
        Leo: That was Leo.
        Ref: Those were Leo's.
    """)
    assert table.sips == {"Maya": 0, "Leo": 4, "Sam": 2}


def test_the_cards_can_name_an_unknown_giver():
    table = Table(preset="drinking")
    table.say("Any sevens?", "Here you go.", "Sam, any twos?", "Go fish.")
    assert table.referee.view.unassigned_sips == 2
    table.say("Maya, any sevens?", "Go fish.")  # Leo has not drawn, and still holds a seven
    assert (table.referee.view.unassigned_sips, table.sips["Sam"]) == (0, 2 + 2)


@pytest.mark.parametrize("preset", ["drinking", "get-drunk"])
def test_someone_on_water_is_never_told_to_drink(preset):
    deal = Deal(1, 4, preset, loose=True)
    table = Table(deal.names, preset, dry=["Sam"])
    table.say(*deal.words, "Sips")
    orders = [
        line for line in re.split(r"(?<=[.!]) ", " ".join(table.said)) if re.search("(?i)sip|drink|others|rest", line)
    ]
    assert len(orders) > 20
    assert not [line for line in orders if re.search("(?i)(?<!but )(?<!and )Sam|others|the rest|everyone drinks", line)]
    assert not [line for line in orders if "Sam" in line and "Everyone but" not in line]
    assert table.sips["Sam"] == 0


def test_the_family_game_has_no_drinking_word():
    deal = Deal(2, 3, loose=True)
    table = Table(deal.names)
    table.say("Sips", "Sam is driving", "Play with face tax", "Play with shark", "Help", "How do we play?")
    table.say(*deal.words)
    table.count_up(deal.sets)
    table.say("Why?", "Score")
    shown = [note.text for note in table.notes] + [table.referee.view.title, *table.referee.view.sip_noun]
    assert table.result.winners
    assert not re.findall(r"(?i)\bsip|drink|drunk|drank|water", " ".join(shown))


def test_everyone_gets_a_true_kind_word():
    table = Table("Maya Leo Sam Nina")
    table.say("Leo, any twos?", "Here's three.", "Sam, any fives?", "Go fish.", "Sam, any nines?", "Go fish.")
    table.say("Lucky catch!", "Ref, let's stop here.")
    assert [player.praise for player in table.referee.view.players] == [
        "Maya hooked three cards at once.",
        "Leo made one lucky catch.",
        "Sam was part of the crew.",
        "Nina was part of the crew.",
    ]
    assert "Leo made one lucky catch." in table.said[-1]
