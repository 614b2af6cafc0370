"""Before the game: who is playing, and by which rules."""

from collections.abc import Callable
from dataclasses import replace

from companion.errors import Problem
from companion.game.log import Alias, Dry
from companion.game.moves import Turn
from companion.parsing import names
from companion.parsing.commands import Act, Choose, Drop, Names, Rename, Reply, Request
from companion.referee.plan import Plan
from companion.referee.questions import Question
from companion.referee.seating import Seating
from companion.referee.session import Session
from companion.vocabulary import listed
from companion.wording.descriptions import title

NEXT_NAME = 1.5  # seconds left for the next player to speak up


class Setup:
    def __init__(self, session: Session, plan: Plan, last: Plan | None, start: Callable[[Plan], None]) -> None:
        self.plan = plan
        self._session, self._last, self._start = session, last, start
        self._seating = Seating(session.lines, gathering=len(plan.names) < 2)
        self._held = False  # until someone says to start
        self._misses = 0  # lines running that were not understood

    def greet(self) -> None:
        if self.plan.names:
            self._read_back()
        else:
            self._session.say("who-plays-again" if self._last else "who-plays")

    def take(self, acts: tuple[Act, ...]) -> None:
        self._misses = 0
        self._held |= Request.WAIT in acts
        plan, problem = self._changed_by(acts)
        changed, self.plan = plan != self.plan, plan
        if problem:
            self._session.questions.drop()
            self._session.tell(str(problem))
            if changed:
                self._read_back()
        elif Request.REMATCH in acts or (Request.START in acts and self._complete):
            self._start(plan)
        elif Request.WAIT in acts and not changed:
            self._session.ask(Question(self._session.lines("waiting-to-start"), "ready", self._confirmed))
        elif self._seating.doubted:
            self._session.say("names-kept")
            self._read_back()
        elif changed or not all(isinstance(act, Names) and len(act.names) == 1 for act in acts):
            self._read_back()

    def miss(self) -> None:
        """A line was not understood. At the second running, say what would work, and then leave them be."""
        session = self._session
        self._misses += 1
        if self._held:
            session.questions.drop()  # a "yes" now would be an answer to that line
        if self._misses != 2:
            return
        if self._seating.unnamed in self.plan.names:
            session.say("hint-your-name")
        else:
            session.say("hint-names" if not self._complete else "hint-waiting" if self._held else "hint-start")

    @property
    def _complete(self) -> bool:
        return len(self.plan.names) > 1 and self._seating.unnamed not in self.plan.names

    def _changed_by(self, acts: tuple[Act, ...]) -> tuple[Plan, Problem | None]:
        """A change that cannot be made does not cost those that came before it."""
        plan, listed = self.plan, acts[0].names if isinstance(acts[0], Names) else ()
        seats = tuple(dict.fromkeys([*plan.names, *filter(None, listed)]))
        if not listed:
            self._seating.doubted = ()
        # The game comes before its house rules, in whichever order they were said.
        for act in sorted(acts, key=lambda act: isinstance(act, Choose) and act.game is None):
            try:
                changed = self._changed(plan, act, seats)
                names.checked(changed.names)
                self._session.rulebook.rules(changed.preset, changed.house)
            except Problem as problem:
                return plan, problem
            plan = changed
        return plan, None

    def _changed(self, plan: Plan, act: Act, seats: tuple[str, ...]) -> Plan:
        match act:
            case Request.REMATCH:
                if self._last is None:
                    raise Problem(self._session.lines("no-last-game"))
                return self._last
            case Request.ALL_HERE:
                self._seating.gathering = len(plan.names) < 2
            case Names():
                return self._seating.take(plan, act)
            case Drop(seat):
                return replace(plan, names=tuple(name for name in plan.names if name != seats[seat]))
            case Rename(seat, word):
                return plan.renamed(seats[seat], word)
            case Turn(seat) if seats[seat] in plan.names:
                first = plan.names.index(seats[seat])
                return replace(plan, names=plan.names[first:] + plan.names[:first])
            case Dry(seat, dry):
                return replace(plan, dry=plan.dry | {seats[seat]} if dry else plan.dry - {seats[seat]})
            case Alias(seat, word):
                self._session.say("alias", alias=word, name=seats[seat])
                return replace(plan, aliases=plan.aliases | {word: seats[seat]})
            case Choose(game=str(game)):
                return replace(plan, preset=game, house=self._session.rulebook.fitting(game, plan.house))
            case Choose(rule=str(rule), wanted=True):
                return replace(plan, house=self._session.rulebook.adding(plan.house, rule))
            case Choose(rule=str(rule)):
                return replace(plan, house=tuple(name for name in plan.house if name != rule))
        return plan

    def _read_back(self) -> None:
        session, plan = self._session, self.plan
        session.questions.drop()
        try:
            rules = session.rulebook.rules(plan.preset, plan.house, len(plan.names) if len(plan.names) > 1 else None)
        except Problem as problem:
            session.tell(str(problem))
            return
        game, delay = title(rules), NEXT_NAME * self._seating.gathering
        if self._seating.unnamed in plan.names:
            session.ask(Question(session.lines("your-name"), "name"))
        elif not plan.names:
            session.say("read-back-rules", game=game)
        elif not self._complete:
            session.ask(Question(session.lines("more-names", name=plan.names[0]), delay=delay))
        else:
            for name in sorted(plan.dry & set(plan.names)) if rules.drinks != "none" else ():
                session.say("dry", name=name)
            text = session.lines("read-back", names=listed(plan.names), game=game)
            session.ask(Question(text, "yes", self._confirmed, self._unanswered, delay=delay))

    def _confirmed(self, reply: Reply) -> None:
        if not reply.yes:
            self._held = self._seating.replaceable = self._seating.gathering = True
            self._session.say("what-to-change")
        elif self._complete:
            self._start(self.plan)

    def _unanswered(self) -> None:
        if not self._held:
            self._start(self.plan)
