"""The referee's questions: one at a time, each with a default."""

from dataclasses import dataclass
from typing import Literal

from companion.game.deck import Rank
from companion.parsing.commands import Act
from companion.parsing.context import Expected

WAIT = 8.0  # seconds for a reply
HOLD = 60.0  # after a touch, before any default is taken
About = Literal[
    "ready", "names", "carry_on", "new_game", "quit", "undo",
    "turn", "asked", "giver", "owner", "laid", "rank", "move", "shark", "sets", "over", "count_up",
    "highest", "slowest", "king", "prize",
    "speaker", "drinking", "leaving",
]  # fmt: skip


@dataclass(frozen=True)
class Question:
    """The same value is spoken, shown and printed. Whoever asked it is handed it back with the reply."""

    about: About
    text: str
    expects: Expected | None = None
    choices: tuple[str, ...] = ()  # replies, where there are only a few
    player: str | None = None  # whom it is about
    rank: Rank | None = None
    act: Act | None = None  # that the reply completes, or confirms
    written: str = ""  # on a screen, where the spoken words lean on those before
    likely: int = 0  # of a count
    most: int = 0


class Questions:
    def __init__(self) -> None:
        self.open: Question | None = None
        self._due, self._wait = 0.0, WAIT
        self._asked_at: float | None = None
        self._held_until, self._answered = 0.0, False

    @property
    def spoken(self) -> Question | None:
        return None if self._asked_at is None else self.open

    def ask(self, question: Question, now: float, delay: float = 0.0) -> None:
        """With a delay, the table has a chance to say it unasked."""
        self.open, self._due, self._asked_at, self._wait = question, now + delay, None, WAIT
        self._answered = False

    def hold(self, now: float) -> None:
        self._held_until = now + HOLD

    def linger(self, question: Question, now: float, seconds: float) -> None:
        """Keep an answered question open, in case there is more to come."""
        self.open, self._asked_at, self._wait, self._answered = question, now, seconds, True

    def close(self) -> Question | None:
        question, self.open = self.open, None
        return question

    def take_line(self, now: float) -> str:
        if self.open is None or self.spoken or now < self._due:
            return ""
        self._asked_at = now
        return self.open.text

    def take_ignored(self, now: float, listening: bool) -> Question | None:
        """The question, once its time is up. The clock starts when the referee has finished asking."""
        if self.open is None or self._asked_at is None:
            return None
        if not listening:
            self._asked_at = now
        held = now < self._held_until and not self._answered
        return self.close() if now >= self._asked_at + self._wait and not held else None
