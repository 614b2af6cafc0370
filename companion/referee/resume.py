"""The last game that was saved: "same again", and the offer to carry on with it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from companion.errors import Problem
from companion.game.game import Game
from companion.referee.match import Match
from companion.referee.plan import Plan
from companion.referee.questions import Question
from companion.referee.session import Session
from companion.referee.setup import Setup
from companion.vocabulary import listed


class LastGame:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._saved = next(session.archive.games(), None) if session.archive else None
        self._game: Game | None = None
        with suppress(Problem):  # reported if it is reopened
            self._game = self._saved.replay() if self._saved else None
        if self._game:
            session.rulebook.learn(self._game.rules)

    def table(self, tonight: Plan, keep_rules: bool) -> Plan | None:
        """What "same again" means. Rules that were asked for tonight, and who is not drinking, still hold."""
        if self._game is None:
            return None
        last = Plan.like(self._game)
        last = replace(last, dry=last.dry | tonight.dry, aliases=last.aliases | tonight.aliases)
        return replace(last, preset=tonight.preset, house=tonight.house) if keep_rules else last

    def unfinished(self, names: tuple[str, ...] | None, rules: Plan | None) -> Match | None:
        """The game, held open, unless it is over, is another referee's, or has other names or rules."""
        saved, game, archive = self._saved, self._game, self._session.archive
        if not (saved and archive) or saved.result:
            return None
        if game:
            same_rules = not rules or (rules.preset == game.rules.name and set(rules.house) <= set(game.rules.house))
            if not (game.begun and same_rules and names in (None, game.names)):
                return None
        held = archive.reopen(saved.path)
        return held and Match(self._session, *held)


@dataclass
class Offer:
    """The stage before set-up, while the table decides whether to carry on."""

    session: Session
    match: Match | None
    setup: Setup
    resume: Callable[[Match], None]
    afresh: Callable[[], None]

    @property
    def plan(self) -> Plan:
        return self.setup.plan

    def greet(self) -> None:
        if self.match:
            game = self.match.game
            text = self.session.lines("offer-resume", game=game.rules.title, names=listed(game.names))
            self.session.ask(
                Question(text, "yes", lambda reply: self.accept() if reply.yes else self.afresh(), self.accept)
            )

    def accept(self) -> None:
        match, self.match = self.match, None
        if match:
            self.resume(match)

    def close(self) -> None:
        if self.match:
            self.match.close()
