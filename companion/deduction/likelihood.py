"""How likely each event is at a real table. This is the deduction's one table of chances.

Tables differ widely in the events of `Habit`, so a hypothesis learns their rates as it listens. It starts from the
rates in fitted.py. The other chances are set by hand, and are the same for every table.
"""

from enum import StrEnum, auto


class Habit(StrEnum):
    LOST_LINE = auto()  # An ask or a "go fish" is not understood.
    SILENT_GIVE = auto()  # Cards are handed over without a word.
    SILENT_CATCH = auto()  # A lucky catch is not announced.
    UNCALLED_SET = auto()  # A set goes down without being called.
    UNCALLED_PAIR = auto()  # A pair that everyone saw being made is not called.
    LATE_CALL = auto()  # A set or a lucky catch is called after the next ask.
    REPEATED_ASK = auto()  # An ask is said again, by the asker or by someone else.
    REPEATED_MISS = auto()  # "Go fish" is said again.
    CHORUS = auto()  # The player who says it again is not the one who was asked.
    OUT_OF_TURN = auto()  # Someone asks when it is not their turn.
    FIB = auto()  # A player says "go fish" while holding the rank.
    EXTRA_DRAW = auto()  # A player draws two cards for one miss.
    REMEMBERING = auto()  # A player asks someone for a rank that they are known to hold.
    STRAY_ANSWER = auto()  # Chatter is taken for an answer.
    STRAY_ASK = auto()  # Chatter is taken for an ask, a set or a lucky catch.
    STRAY_TURN_TALK = auto()  # Chatter is taken for "go on, Leo".
    WRONG_VOICE = auto()  # An utterance sounds like the wrong player.


# The cards. Hand.weights explains what a weight is.

FEWEST_HIDDEN = 0.3  # A hand that could hold more than it has shown is taken to hide at least this many cards.
FORMERLY_KNOWN = 8.0  # A rank that was known to be in a hand, and probably still is, gets this weight.
ELSEWHERE = 0.03  # This weight lets a card be somewhere even when every hand and the pond have been ruled out.
MISCOUNTED = 0.004  # A hand is not as it was counted. This keeps every chance of the cards away from 0 and 1.
MISCOUNTED_AT_MOST = 0.2  # That chance grows with each move that was assumed, but no further than this.
CLUMPED = 0.05  # A bad shuffle has left the cards of a rank together.
SET_IN_A_NEW_HAND = {2: 0.5, 4: 0.02}  # A hand that was just dealt or refilled holds a set of this size.
PAIRS_IN_THE_DEAL = 0.3  # An opening hand is expected to hold this many pairs that go uncounted.
SECOND_CARD = 0.5  # A hand's weight for a rank falls to this share once one card of it is known.
UNCOUNTED_EXTRA_CARD = 0.2  # A hand-over with no count was of more than the fewest cards possible.
HAND_OF_ONE_RANK_IS_A_SET = 0.3  # A small hand that has shown only one rank was a whole set of it.
EMPTY_HAND_AT_MOST = 0.9  # A hand that was counted as having cards is never likelier than this to be empty.
EXTRA_DRAW_AT_A_TIDY_TABLE = 0.3  # The rate of extra draws is multiplied by this if nothing has had to be assumed.
DRAW_PER_ASSUMPTION = 0.05  # A move that had to be assumed hid a draw from the pond.
REFILL_PER_UNCALLED_SET = 0.25  # A set that nobody called emptied a hand, which was then refilled.
UNCOUNTED_POND = 6  # A pond that is not counted may always have this many cards left, until it is found to be dry.

# An ask whose rank was not heard

UNKNOWN_RANK_IS_HELD = 0.4  # The player who was asked has the rank.
UNKNOWN_RANK_IS_CAUGHT = 0.1  # The asker draws it from the pond.
UNKNOWN_RANK_MAKES_A_SET = 0.3  # The cards that were handed over complete a set.

# Asks

ASKS_THEMSELVES = 0.004  # The asker seems to name themselves.
ASKS_FOR_A_RANK_THAT_IS_GONE = 0.004
ASKS_AN_EMPTY_HAND = 0.05
ASKS_AGAINST_MEMORY = 0.00004  # A player who remembers where a rank is asks for another all the same.
ASK_IS_CHANGED = 0.005  # The asker asks for something else before anyone answers.
ASK_IS_RELAYED = 0.3  # An ask that is said again is said by someone other than the asker.
MEMORY_PICKS_THE_RANK = 3.0  # Remembering who has a rank makes an ask for that rank this many times as likely.

# Answers

GIVE_IS_REPEATED = 0.05  # "Yes" is followed by "here you go", or by the count that it left out.
COUNT_IS_IMPOSSIBLE = 0.05  # A hand-over is said to be of more cards than there can be.
MISS_IS_REPEATED_LATE = 0.1  # A repeated "go fish" comes after the draw has already made a catch or a set.
CATCH_IS_REPEATED = 0.1
CHALLENGE_IS_UPHELD = 0.6  # A player who is accused of a fib has the rank.
HOLDER_MISSES_AT_MOST = 0.5  # A player who was counted as having the rank is never likelier to say "go fish".

# Sets

CATCH_IS_CALLED_AS_A_SET = 0.3  # A lucky catch completes a set, and only the set is called.
CATCH_MAKES_AN_UNFORESEEN_SET = 0.1  # A catch completes a set that the count of the hand did not allow for.
GIVE_MAKES_AN_UNFORESEEN_SET = 0.02  # A hand-over does the same.
EARLIER_ASK_MADE_AN_UNFORESEEN_SET = 0.1  # So did the last ask for the rank, some turns ago.
SET_IS_REPORTED = 0.02  # Someone names the owner of a set that went down a while ago.
UNCALLED_SET_IS_REMEMBERED = 0.1  # A set that went down in silence is called later after all.
SET_IS_CALLED_AGAIN = 0.1
OLD_SET_IS_CALLED_AGAIN = 0.004  # A set from an earlier turn is called again while its rank is still in play.
SET_IS_CALLED_FOR_ANOTHER = 0.1  # A set that was just scored is called as someone else's.
SET_IS_CALLED_FOR_A_RANK_THAT_IS_GONE = 0.004**2
FIRST_PLAYER_CALLS = 1.1  # The first player is this many times as likely as another to call an opening set.
LAST_ASKER_CALLS = 3.0  # The last asker is this many times as likely as another to call an unexpected set.
GUESSED_SET_IS_WRONG = 0.004  # A later move shows that a set which was only guessed never went down.
GUESSED_SET_DOUBT = 0.03  # A score that includes a guess is wrong at least this often.
LAST_CARD_MAKES_A_SET = 0.1  # The card that dries the pond, and so ends a quick game, completes a set.

# Running out of cards

BYSTANDER_IS_OUT = 0.05  # Someone who had no part in the last ask is said to be out of cards.
OUT_WITH_CARDS_IN_THE_POND = 0.05  # Someone says that they are out of cards although they can draw again.
POND_IS_DRY_EARLY = 0.1  # The table says that the pond is empty before its count has run out.

# Corrections

FACT_IS_UNEXPECTED = 0.004  # A tapped ask is out of turn, or a tapped set is of a rank that is gone.
SET_NEEDS_CORRECTING = 0.1  # A set was given the wrong owner or rank, or never went down.
SET_WAS_UNFORESEEN = 0.1  # A count shows a set that the draws did not suggest, at a table that leaves sets uncalled.
SET_WAS_MISSED = 0.05  # A count shows a set that was called, or dealt, without the referee hearing of it.

# Chatter and voices

CHATTER_SOUNDS_LIKE_ONE_ANSWER = 0.5  # Chatter that passes for an answer is as often a "yes" as a "no".
CHATTER_SOUNDS_LIKE_A_COUNT_OR_SET = 0.05
VOICE_IS_UNLIKE_ITS_OWNER = 0.1  # A shout or a whisper sounds like none of the players.
ANSWERS_FOR_THEMSELVES = 0.6  # The player who is asked a question answers it, and not a grown-up on their behalf.
CALLS_OUT_OF_ORDER = 0.05  # At a roll call, a pair is called by someone other than the player who was named.
