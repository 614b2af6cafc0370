"""What the referee needs of each stage of an evening: resuming, set-up, and the match."""

from abc import ABC, abstractmethod
from typing import Protocol

from companion.game.log import Result
from companion.parsing.commands import Act, Reply, Request
from companion.parsing.context import Context
from companion.referee.inputs import Command
from companion.referee.plan import Plan
from companion.referee.questions import Question
from companion.referee.view import View
from companion.understanding.meaning import Understood


class Stage(ABC):
    @property
    @abstractmethod
    def plan(self) -> Plan:
        """The game that would be dealt now."""

    @property
    def in_play(self) -> bool:
        """Whether a new game would cut one short."""
        return False

    @property
    def result(self) -> Result:
        return Result(False, (), ())

    @abstractmethod
    def context(self, blank: Context) -> Context: ...

    def view(self, blank: View) -> View:
        return self.plan.view(blank)

    @property
    def standing_question(self) -> Question | None:
        """What a screen can still be told, when nothing is being asked aloud."""
        return None

    def heeds(self, act: Act) -> bool:
        return True

    @abstractmethod
    def prompt(self) -> None:
        """Say again what it is waiting for, if anything."""

    @abstractmethod
    def hear(self, understood: Understood) -> None:
        """Take all that was said, but for requests and replies."""

    @abstractmethod
    def obey(self, request: Request) -> None: ...

    @abstractmethod
    def press(self, command: Command) -> None:
        """Take a button that is neither a request nor an answer. One from a screen that is behind may not apply."""

    @abstractmethod
    def answer(self, question: Question, reply: Reply | None) -> None:
        """None if its question was ignored."""

    def take_lines(self, talking: bool) -> list[str]:
        """Its announcements, if they are due."""
        return []

    def holds_back_questions(self) -> bool:
        return False

    def take_reminder(self) -> str:
        return ""

    def leave(self) -> None:
        return

    def recover(self) -> None:
        """After a fault, drop whatever was under way, so that it cannot fail again and again."""
        return


class Stages(Protocol):
    """How one stage hands over to the next."""

    def start(self, plan: Plan, aloud: bool = True) -> bool: ...

    def rematch(self, plan: Plan) -> None: ...

    def set_up(self, plan: Plan, last: Plan | None, quietly: bool = False) -> None: ...

    def enter(self, stage: Stage) -> None: ...

    def hear(self, understood: Understood) -> None: ...

    def read(self, text: str) -> Understood: ...

    def obey(self, request: Request) -> None: ...
