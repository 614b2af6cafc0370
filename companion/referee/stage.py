"""An evening passes through stages: the offer to resume a game, set-up, and the match."""

from abc import ABC, abstractmethod
from typing import Protocol

from companion.parsing.commands import Act
from companion.parsing.context import Context
from companion.presenters.question import Question
from companion.referee.conversation import Conversation
from companion.referee.drinkers import Drinkers
from companion.referee.host import Host
from companion.referee.inputs import Command
from companion.referee.plan import Plan
from companion.referee.view import View
from companion.understanding.meaning import Understood


class Stage(ABC):
    @abstractmethod
    def hear(self, understood: Understood) -> str | None:
        """Takes in talk, apart from any requests and replies in it, and returns the speaker if the play shows one.

        If the talk moves the evening on to another stage, that stage then hears it too.
        """

    @abstractmethod
    def do(self, command: Command) -> None:
        """Obeys a request or a tap. A tap that does not apply is dropped, since its screen may have been behind."""

    @abstractmethod
    def context(self, blank: Context) -> Context: ...

    @abstractmethod
    def view(self, blank: View) -> View: ...

    @property
    def in_play(self) -> bool:
        """A new game would cut this one short."""
        return False

    @property
    def standing_question(self) -> Question | None:
        """The screens offer this while no question is open."""
        return None

    @property
    def about_to_announce(self) -> bool:
        return False

    def heeds(self, act: Act) -> bool:
        return True

    def prompt(self) -> None:
        """Says what the stage is waiting for, if that is not obvious."""
        return

    def take_announcement(self, talking: bool) -> str:
        return ""

    def take_reminder(self) -> str:
        return ""

    def leave(self) -> None:
        return

    def recover(self) -> None:
        """Drops whatever was under way when a fault came, so that it cannot fail again and again."""
        return


class Stages(Protocol):
    """What a stage may use of the evening that it is part of, and how it hands over to the next stage."""

    host: Host
    talk: Conversation
    drinkers: Drinkers

    def enter(self, stage: Stage) -> None: ...

    def set_up(self, plan: Plan, last: Plan | None) -> Stage: ...

    def start(self, plan: Plan, aloud: bool = True) -> bool: ...

    def rematch(self, plan: Plan) -> None: ...
