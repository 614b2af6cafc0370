"""An evening passes through stages: the offer to resume a game, set-up, and the match."""

from typing import Protocol

from companion.parsing.context import Context
from companion.referee.conversation import Conversation
from companion.referee.drinkers import Drinkers
from companion.referee.host import Host
from companion.referee.inputs import Command
from companion.referee.plan import Plan
from companion.referee.view import View
from companion.understanding.meaning import Understood


class Stage(Protocol):
    def hear(self, understood: Understood) -> str | None:
        """Takes in talk, apart from any requests and replies in it, and returns the speaker if the play shows one.

        If the talk moves the evening on to another stage, that stage then hears it too.
        """

    def do(self, command: Command) -> None:
        """Obeys a request or a tap. A tap that does not apply is dropped, since its screen may have been behind."""

    def prompt(self) -> None:
        """Says what the stage is waiting for, if that is not obvious."""

    def acknowledge(self, understood: Understood) -> None:
        """Answers something that was said to the referee, when nothing else that came of it has been said."""

    def context(self, blank: Context) -> Context: ...

    def view(self, blank: View) -> View: ...


class TheEvening(Protocol):
    """What a stage may use of the evening that it is part of, and how it hands over to the next stage."""

    host: Host
    talk: Conversation
    drinkers: Drinkers

    @property
    def blank_context(self) -> Context: ...

    def warn_of_cards(self, plan: Plan) -> None: ...

    def enter(self, stage: Stage) -> None: ...

    def set_up(self, plan: Plan, last: Plan | None) -> Stage: ...

    def start(self, plan: Plan, aloud: bool = True) -> None: ...

    def rematch(self, plan: Plan) -> None: ...
