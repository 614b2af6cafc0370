"""Goes round the table asking for face-up sets: at the deal, and on "count up"."""

from companion.game.game import Game
from companion.game.moves import Player, Tally
from companion.parsing.commands import Reply
from companion.referee.questions import Question
from companion.wording.descriptions import set_word
from companion.wording.lines import Lines


class RollCall:
    """A player who does not answer keeps the count that they have. Nothing changes until the call ends."""

    def __init__(self, game: Game, at_the_deal: bool) -> None:
        self._game, self.at_the_deal = game, at_the_deal
        self.tallies: list[Tally] = []
        self._waiting = [player for player in game.table.seating if player not in game.table.left]
        self._called = 0

    @property
    def called(self) -> Player:
        return self._waiting[self._called]

    @property
    def finished(self) -> bool:
        return self._called >= len(self._waiting)

    def question(self, say: Lines) -> Question:
        name = self._game.names[self.called]
        text = say("count-next" if self._called else "count-first", name=name, set=set_word(self._game.rules))
        return Question("sets", text, "count", player=name)

    def take(self, reply: Reply | None) -> None:
        if reply and reply.count is not None:
            self.tallies.append(Tally(self.called, reply.count))
        # If nobody is answering, do not go on to the next name.
        self._called += 1 if reply or self.tallies else len(self._waiting)
