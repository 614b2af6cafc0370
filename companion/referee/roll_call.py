"""Goes round the table asking for face-up sets."""

from enum import Enum, auto

from companion.game.game import Game
from companion.game.moves import Player, Tally
from companion.referee.questions import Question
from companion.wording.descriptions import set_word
from companion.wording.lines import Lines


class Occasion(Enum):
    DEAL = auto()
    CHECK = auto()  # of a score or two, in mid-game
    REQUEST = auto()  # "count up"
    END = auto()  # the cards seem to be gone
    STOP = auto()  # the table is stopping, cards or no cards


# The doubt of a score that makes it worth asking for
WORTH_ASKING = {Occasion.CHECK: 0.15, Occasion.END: 0.005, Occasion.STOP: 0.005}


class RollCall:
    """A player who does not answer keeps the count that they have. Nothing changes until the call ends."""

    def __init__(self, game: Game, occasion: Occasion) -> None:
        self._game, self.occasion = game, occasion
        self.counts: dict[Player, int] = {}
        self._called: list[Player] = []
        self._abandoned = False

    @property
    def called(self) -> Player:
        return self._called[-1]

    @property
    def scores(self) -> dict[Player, int]:
        return {player: self.counts.get(player, self._game.table.count(player)) for player in self._game.table.seating}

    @property
    def tallies(self) -> list[Tally]:
        return [Tally(player, count) for player, count in self.counts.items()]

    @property
    def surprised(self) -> bool:
        return any(count != self._game.table.count(player) for player, count in self.counts.items())

    def _still_to_call(self) -> list[Player]:
        table = self._game.table
        waiting = [player for player in table.seating if player not in (*table.left, *self._called, *self.counts)]
        if self.occasion in (Occasion.DEAL, Occasion.REQUEST):
            return waiting
        if self.surprised and self.occasion is not Occasion.CHECK:  # one wrong score casts doubt on the rest
            return waiting
        if self.occasion is Occasion.END:
            if sum(self.scores.values()) != self._game.rules.total_sets:
                return waiting
            if self.counts and len(waiting) == 1:  # the last score is what is left
                return []
        return [player for player in waiting if table.belief.doubts[player] >= WORTH_ASKING[self.occasion]]

    def next_question(self, say: Lines) -> Question | None:
        if self._abandoned or not (waiting := self._still_to_call()):
            return None
        self._called.append(waiting[0])
        game, name, word = self._game, self._game.names[self.called], set_word(self._game.rules)
        key = "count-next" if len(self._called) > 1 else "count-end" if self.occasion is Occasion.END else "count-first"
        return Question(
            "sets",
            say(key, name=name, set=word),
            "count",
            player=name,
            written=say("count-first", name=name, set=word),
            likely=game.table.count(self.called),
            most=game.rules.hand_size(len(game.names)) // 2
            if self.occasion is Occasion.DEAL
            else game.rules.total_sets,
        )

    def take_tapped(self, count: int) -> None:
        self.counts[self.called] = count

    def take_named(self, player: Player) -> None:
        self.counts[player] = max(self.counts.get(player, 0), self._game.table.count(player))

    def take(self, count: int, speaker: Player | None) -> None:
        earlier = self._called[-2] if len(self._called) > 1 else None
        if speaker is not None and speaker == earlier and self.counts.get(speaker) == count - 1:
            self._called.pop()  # they are still counting
        # In mid-game, an unanswered question is followed by talk, and "no" is no count.
        if self.occasion is not Occasion.CHECK or count >= self._game.table.count(self.called) - 1 + (not count):
            self.counts[self.called] = count
        else:
            self._abandoned = True

    def go_unanswered(self) -> None:
        """If nobody is answering, do not go on to the next name."""
        self._abandoned = not self.counts
