"""Goes round the table, asking each player how many sets they have."""

from collections.abc import Callable
from enum import Enum, auto

from companion.game.game import Game
from companion.game.moves import Player, Tally
from companion.parsing.commands import Reply
from companion.presenters.question import Choice, Question
from companion.referee.conversation import Conversation
from companion.vocabulary import set_word


class Occasion(Enum):
    DEAL = auto()  # The opening pairs are counted.
    CHECK = auto()  # A doubtful score or two is checked in mid-game.
    REQUEST = auto()  # The table has said "count up".
    END = auto()  # The cards seem to be gone.
    STOP = auto()  # The table is stopping, though there may be cards left.


# On these occasions a player is asked only if their score is at least this likely to be wrong.
WORTH_ASKING = {Occasion.CHECK: 0.15, Occasion.END: 0.005, Occasion.STOP: 0.005}
NEXT_NUMBER = 2.0  # A child who is counting aloud gets this many seconds to say the next number.
COUNTS_SHOWN = 6  # A screen shows this many counts at once, around the likeliest.


class RollCall:
    """It only gathers counts, and calls `done` when it has them. A player who does not answer keeps their score."""

    def __init__(self, talk: Conversation, game: Game, occasion: Occasion, done: Callable[[], None]) -> None:
        self._talk, self._game, self.occasion, self._done = talk, game, occasion, done
        self.counts: dict[Player, int] = {}
        self._called: list[Player] = []
        self._question: Question | None = None
        self._abandoned = False

    @property
    def called(self) -> Player:
        return self._called[-1]

    @property
    def asking(self) -> bool:
        return self._question is not None and self._question is self._talk.question

    @property
    def scores(self) -> dict[Player, int]:
        return {player: self.counts.get(player, self._game.table.count(player)) for player in self._game.table.seating}

    @property
    def tallies(self) -> tuple[Tally, ...]:
        return tuple(Tally(player, count) for player, count in self.counts.items())

    def go_on(self, delay: float = 0.0) -> None:
        if self._abandoned or not (waiting := self._still_to_call()):
            return self._done()
        self._called.append(waiting[0])
        self._question = self._how_many(waiting[0], delay)
        return self._talk.ask(self._question)

    def _still_to_call(self) -> list[Player]:
        table = self._game.table
        waiting = [player for player in table.seating if player not in (*table.left, *self._called, *self.counts)]
        if self.occasion not in WORTH_ASKING:
            return waiting
        surprised = any(count != table.count(player) for player, count in self.counts.items())
        if surprised and self.occasion is not Occasion.CHECK:  # One wrong score casts doubt on all the rest.
            return waiting
        if self.occasion is Occasion.END:
            if sum(self.scores.values()) != self._game.rules.total_sets:
                return waiting
            if self.counts and len(waiting) == 1:  # The last player must have whatever sets are left.
                return []
        return [player for player in waiting if table.belief.doubts[player] >= WORTH_ASKING[self.occasion]]

    def _how_many(self, player: Player, delay: float) -> Question:
        game, say = self._game, self._talk.lines
        name, word = game.names[player], set_word(game.rules.set_size)
        key = "count-next" if len(self._called) > 1 else "count-end" if self.occasion is Occasion.END else "count-first"
        most = game.rules.hand_size(len(game.names)) // 2 if self.occasion is Occasion.DEAL else game.rules.total_sets
        first = max(0, game.table.count(player) - COUNTS_SHOWN // 2)
        shown = range(first, first + COUNTS_SHOWN)
        return Question(
            "sets",
            say(key, name=name, set=word),
            "count",
            tuple(Choice(str(count), Reply(count=count), rare=count not in shown) for count in range(most + 1)),
            on_reply=self._take_count,
            default=self._go_unanswered,
            delay=delay,
            written=say("count-first", name=name, set=word),
            player=name,
        )

    def _take_count(self, reply: Reply) -> None:
        count, asked = reply.count, self._question
        assert count is not None and asked
        if reply.tapped:
            self.counts[self.called] = count
            return self.go_on()
        more_to_come = reply.counting or count == self.counts.get(self.called, 0) + 1
        if reply.speaker in self._called[-2:-1] and self.counts.get(self._called[-2]) == count - 1:
            self._called.pop()  # The player before is still counting aloud.
        # In mid-game the question may be ignored, and then the "no" of the next miss must not pass for a count.
        if self.occasion is not Occasion.CHECK or count >= self._game.table.count(self.called) - 1 + (not count):
            self.counts[self.called] = count
        else:
            self._abandoned = True
        if more_to_come or self._game.names[self.called] != asked.player:
            return self._talk.linger(asked, NEXT_NUMBER)
        return self.go_on()

    def _go_unanswered(self) -> None:
        """If nobody at all is answering, the rest are not asked."""
        self._abandoned = not self.counts
        self.go_on()

    def take_tapped_sets(self, player: Player) -> None:
        """A player who has tapped in their pairs need not count them too."""
        self.counts[player] = max(self.counts.get(player, 0), self._game.table.count(player))
        if player == self.called:
            self.go_on()
