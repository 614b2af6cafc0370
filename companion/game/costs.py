"""How surprising each turn of events is, as minus the natural log of its odds.

A line lost one time in twenty-five costs 3.2. The cheapest story that explains what was heard wins.
"""

from collections.abc import Iterator

from companion.game.position import Position

# Each way that a move could have gone: what it costs, and the position that it leaves.
Outcomes = Iterator[tuple[float, Position]]

# Moves that were made but not heard
UNHEARD = 3.2
UNHEARD_AGAIN = 2.3  # losses come in runs: a quiet child, a noisy minute
UNHEARD_MISS = 0.1  # on top: hand-overs are often silent, "go fish" hardly ever
UNHEARD_CATCH = 2.6  # on top: one draw in ten is lucky

# Words that were heard but were no move
SPURIOUS = 8.0
ECHO = 0.2
CHANGED_ASK = 3.8

# Play that is merely less usual
NEW_RANK = 0.9  # an ask for a rank that the asker has not shown
UNSHOWN_HIT = 0.7
MAYBE_OUT = 2.5
ASKED_THE_EMPTY = 2.0
LATE_CATCH = 2.8
LATE_SET = 1.0
DRAWN_SET = 0.5
REFILLED_SET = 2.0
ANYONES_SET = 4.5

# Contradictions: believed in the end, but only for want of a better story
SLIP = 5.5
OVERLOOKED = 4.8  # "go fish" from someone who has shown the rank
MISCOUNT = 3.0
OVERRULED = 2.5  # the table corrected this reading
