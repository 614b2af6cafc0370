"""The last game that was saved: "same again", and the offer to carry on with it."""

from dataclasses import dataclass, replace
from pathlib import Path

from companion.game.game import Game
from companion.parsing.commands import Reply, Request, has_call
from companion.parsing.context import Context
from companion.referee.inputs import Button, Command
from companion.referee.match import Match
from companion.referee.plan import Plan
from companion.referee.questions import Question
from companion.referee.session import Session
from companion.referee.stage import Stage, Stages
from companion.referee.view import View
from companion.store.games import GameFile
from companion.understanding.meaning import Understood
from companion.vocabulary import listed


class LastGame:
    def __init__(self, session: Session) -> None:
        self._archive, self._rulebook = session.archive, session.rulebook
        self._game: Game | None = None  # the newest
        self._played: tuple[Path, Game] | None = None  # the newest that got further than the deal
        for saved in self._archive.games() if self._archive else ():
            if not (self._archive and (game := self._archive.replay(saved))):
                break
            self._rulebook.learn(game.rules)
            self._game = self._game or game
            if game.begun or game.paused:
                self._played = saved.path, game
                break

    def plan(self, tonight: Plan, keep_rules: bool) -> Plan | None:
        """What "same again" means. Rules that were asked for tonight still hold."""
        if self._game is None:
            return None
        last = Plan.like(self._game, self._rulebook)
        last = replace(last, aliases=last.aliases | tonight.aliases)
        return replace(last, preset=tonight.preset, house=tonight.house, cards=tonight.cards) if keep_rules else last

    def reopen(self, names: tuple[str, ...] | None, rules: Plan | None) -> tuple[Game, GameFile] | None:
        """The game, held open, unless it is over, is another referee's, or has other names or rules."""
        if not (self._played and self._archive) or self._played[1].announced:
            return None
        path, game = self._played
        same_rules = not rules or (rules.preset == game.rules.name and set(rules.house) <= set(game.rules.house))
        same_rules &= not (rules and rules.cards) or rules.cards == game.rules.deck.pictures
        same_names = names in (None, game.begin.names, Plan.like(game, self._rulebook).names)
        return self._archive.reopen(path) if same_rules and same_names else None


@dataclass
class Resume(Stage):
    """While the table decides whether to carry on."""

    session: Session
    stages: Stages
    match: Match
    tonight: Plan  # from the flags and settings
    last: Plan | None
    names_given: bool

    @property
    def plan(self) -> Plan:
        return self.tonight

    def context(self, blank: Context) -> Context:
        return replace(self.plan.context(blank, self.session.rulebook), pictures=self.match.game.rules.deck.pictures)

    def view(self, blank: View) -> View:
        return replace(self.plan.view(blank), offered=self.match.view(blank))

    def prompt(self) -> None:
        game = self.match.game
        text = self.session.lines("offer-resume", game=game.rules.title, names=listed(self.match.plan.names))
        self.session.confirm("carry_on", text)

    def hear(self, understood: Understood) -> None:
        if has_call(understood.acts):  # they have simply played on
            self._accept()
            self.stages.read(understood.text)  # again, now that the names are known
        elif not all(isinstance(act, Request | Reply) for act in understood.acts):  # talk of a new table declines
            self.stages.set_up(self.plan, self.last, quietly=True)
            self.stages.hear(understood)

    def obey(self, request: Request) -> None:
        match request:
            case Request.RESUME | Request.START:
                self._accept()
            case Request.REMATCH | Request.NEW_GAME:
                self.stages.set_up(self.plan, self.last, quietly=True)
                self.stages.obey(request)
            case Request.HELP | Request.HOW_TO_PLAY | Request.WAIT:
                self.prompt()

    def press(self, command: Command) -> None:
        if command is Button.SET_UP:
            self.stages.set_up(self.plan, self.last, quietly=True)

    def answer(self, question: Question, reply: Reply | None) -> None:
        if reply is None or reply.yes:
            self._accept(unpause=reply is not None)  # silence is no reason to start listening again
        elif self.names_given:
            self.stages.start(self.plan)
        else:
            self.stages.set_up(self.plan, self.last)

    def _accept(self, unpause: bool = True) -> None:
        self.stages.enter(self.match)
        self.match.reopen(self.plan, unpause)
