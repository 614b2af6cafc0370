"""The referee's questions: one at a time, each with a default."""

from collections.abc import Callable
from dataclasses import dataclass

from companion.parsing.commands import Reply
from companion.parsing.context import Expected

WAIT = 8.0  # seconds for a reply


@dataclass
class Question:
    text: str
    expects: Expected | None = None
    answered: Callable[[Reply], None] = lambda reply: None
    ignored: Callable[[], None] = lambda: None
    dropped: Callable[[], None] = lambda: None
    delay: float = 0.0  # the table may well say it unasked
    asked_at: float | None = None


class Questions:
    def __init__(self) -> None:
        self.open: Question | None = None
        self._due = 0.0

    def ask(self, question: Question, now: float) -> None:
        self.drop()
        self.open, self._due = question, now + question.delay

    def drop(self) -> None:
        """Play has overtaken the question."""
        question, self.open = self.open, None
        if question:
            question.dropped()

    def answer(self, reply: Reply) -> None:
        if question := self.open:
            self.open = None
            question.answered(reply)

    def take_line(self, now: float) -> str:
        if self.open is None or self.open.asked_at is not None or now < self._due:
            return ""
        self.open.asked_at = now
        return self.open.text

    def wait(self, now: float, listening: bool) -> None:
        """Fall back on the default in time. The clock starts once the referee has finished asking."""
        question = self.open
        if question is None or question.asked_at is None:
            return
        if not listening:
            question.asked_at = now
        elif now >= question.asked_at + WAIT:
            self.open = None
            question.ignored()
