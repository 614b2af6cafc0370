"""Goes round the table asking for face-up sets: at the deal, and on "count up"."""

from collections.abc import Callable

from companion.game.game import Game
from companion.game.moves import Seat, Tally
from companion.parsing.commands import Reply
from companion.referee.questions import Question
from companion.referee.session import Session
from companion.wording.descriptions import set_word


class RollCall:
    """A player who does not answer keeps the count that they have. Nothing changes until the call ends."""

    def __init__(self, session: Session, game: Game, done: Callable[[list[Tally]], None]) -> None:
        self._session, self._game, self._done = session, game, done
        self._counts: dict[Seat, int] = {}
        self._waiting = [seat for seat in range(len(game.names)) if seat not in game.table.left]
        self._question: Question | None = None
        self._call("count-first")

    @property
    def called(self) -> Seat | None:
        """Whose answer is awaited."""
        return self._waiting[0] if self._question and self._session.questions.open is self._question else None

    def _call(self, key: str) -> None:
        text = self._session.lines(key, name=self._game.names[self._waiting[0]], set=set_word(self._game.rules))
        self._question = Question(text, "count", self._answered, ignored=self._unanswered, dropped=self._finish)
        self._session.ask(self._question)

    def _answered(self, reply: Reply) -> None:
        seat = self._waiting.pop(0)
        if reply.count is not None:
            self._counts[seat] = reply.count
        if self._waiting:
            self._call("count-next")
        else:
            self._finish()

    def _unanswered(self) -> None:
        # If nobody is answering, do not go on to the next name.
        if self._counts:
            self._answered(Reply())
        else:
            self._finish()

    def _finish(self) -> None:
        self._question, table = None, self._game.table
        # Those who lose sets go first, to make room for those who gain.
        seats = sorted(self._counts, key=lambda seat: self._counts[seat] - table.count(seat))
        self._done([Tally(seat, self._counts[seat]) for seat in seats])
