"""Before the game: who is playing, and by which rules."""

from dataclasses import replace

from companion.errors import Problem
from companion.game.log import Alias, Dry
from companion.game.moves import Player, Turn
from companion.options.decks import pictures
from companion.parsing.commands import Act, Choose, Drop, Names, Rename, Reply, Request, has_call
from companion.parsing.context import Context
from companion.parsing.names import is_respelled, tidy
from companion.referee.answers import last_winner
from companion.referee.clarifying import ask_if_drinking
from companion.referee.inputs import Button, Command, Seating
from companion.referee.name_list import NameList
from companion.referee.plan import Plan
from companion.referee.questions import Question
from companion.referee.session import Session
from companion.referee.stage import Stage, Stages
from companion.referee.view import View
from companion.referee.view_builder import setup_view
from companion.understanding.meaning import Understood
from companion.vocabulary import listed
from companion.wording.descriptions import title
from companion.wording.explanations import in_brief

PLAYING_CARDS = ("",)
NEXT_NAME = 1.5  # seconds left for the next player to speak up


class Setup(Stage):
    def __init__(self, session: Session, stages: Stages, plan: Plan, last: Plan | None) -> None:
        self._session, self._stages, self._plan, self._last = session, stages, plan, last
        self._names = NameList(session.lines, gathering=len(plan.names) < 2)
        self._held = False  # until someone says to start
        self._misses = 0  # lines running that were not understood

    @property
    def plan(self) -> Plan:
        return self._plan

    def context(self, blank: Context) -> Context:
        return self.plan.context(blank, self._session.rulebook)

    def view(self, blank: View) -> View:
        return setup_view(blank, self.plan, self._last, self._session.rulebook, self._on_water(self.plan))

    def _on_water(self, plan: Plan) -> set[Player]:
        return self._session.drinkers.on_water(plan.names, plan.aliases)

    def prompt(self) -> None:
        if self.plan.names:
            self._read_back()
        else:
            self._session.say("who-plays-again" if self._last else "who-plays")

    def hear(self, understood: Understood) -> None:
        acts = understood.acts
        self._session.drinkers.refresh()
        if has_call(acts):  # they have begun without waiting
            if self.plan.names and self._stages.start(self.plan, aloud=False):
                self._stages.hear(understood)
        elif not all(isinstance(act, Request | Reply) for act in acts):
            again = [act for act in acts if isinstance(act, Dry) and not act.dry and act.player != understood.speaker]
            if others := tuple(act for act in acts if act not in again):
                self._change(others)
            for seat in (act.player for act in again if act.player in self._on_water(self.plan)):
                ask_if_drinking(self._session, seat, self.plan.names[seat])  # only their own word ends it
            if len(introduced := [act.names[0] for act in acts if isinstance(act, Names) and act.own]) == 1:
                self._session.attribute(understood.utterance, {introduced[0]: 1.0})
        elif understood.text and not acts:
            self._miss()

    def obey(self, request: Request) -> None:
        session = self._session
        match request:
            case Request.START if self._complete:
                self._stages.start(self.plan)
            case Request.REMATCH if self._last:
                self._stages.start(self._last)
            case Request.REMATCH:
                session.say("no-last-game")
            case Request.WAIT:
                self._held, self._misses = True, 0
                if session.questions.spoken or not session.questions.open:  # or a read-back is on its way
                    session.ask(Question("ready", session.lines("waiting-to-start"), "ready"))
            case Request.ALL_HERE:
                self._names.gathering = not self._complete
                self.prompt()
            case Request.HOW_TO_PLAY if not self.plan.problem(session.rulebook):
                session.tell(in_brief(session.rulebook.rules(self.plan.preset, self.plan.house)))
            case Request.LAST_WINNER:
                session.tell(last_winner(session))
            case Request.START | Request.NEW_GAME | Request.HELP | Request.HOW_TO_PLAY:
                self.prompt()

    def press(self, command: Command) -> None:
        """The form is its own read-back, and nothing starts until someone says so."""
        self._session.drinkers.refresh()
        try:
            plan = self._tapped(command)
        except Problem as problem:
            return self._session.tell(str(problem))
        if plan is not None:
            self._plan, self._held = plan, True
            self._names.replaceable, self._names.gathering = not plan.names, True
            self._session.questions.close()
            self._session.subtitles.clear()
        return None

    def _tapped(self, command: Command) -> Plan | None:
        plan, presets = self.plan, self._session.rulebook.presets
        match command:
            case Button.LAST_TABLE:
                return self._last
            case Seating(names):
                return self._seated(tuple(filter(None, map(tidy, names))))
            case Dry(seat) if seat < len(plan.names):
                return self._changed(plan, command, plan.names)
            case Choose(game=str(game)) if game in presets:
                cards = plan.cards if presets[game].rules.game == "go-fish" else ()
                return self._changed(replace(plan, cards=cards), Choose(game), plan.names)
            case Choose(game=None, cards=cards):
                checked = pictures(cards) if cards not in ((), PLAYING_CARDS) else cards
                return self._changed(plan, Choose(None, command.rule, checked, command.wanted), plan.names)
        return None

    def _seated(self, names: tuple[str, ...]) -> Plan:
        """A name that has a letter mended is still the same person's. Any other is somebody else's."""
        plan = self.plan
        gone, come = set(plan.names) - set(names), set(names) - set(plan.names)
        if len(gone) == len(come) == 1 and is_respelled(old := gone.pop(), new := come.pop()):
            plan = self._renamed(plan, old, new)
        return replace(plan, names=names)

    def answer(self, question: Question, reply: Reply | None) -> None:
        if question.act:  # whether someone is drinking again
            if reply and reply.yes and self._session.speaker in (None, question.player):
                self._plan = self._changed(self.plan, question.act, self.plan.names)
            self._read_back()
        if question.about != "ready" or (reply is None and self._held):
            return
        if reply and not reply.yes:
            self._held = self._names.replaceable = self._names.gathering = True
            self._session.say("what-to-change")
        elif self._complete:
            self._stages.start(self.plan)

    def _change(self, acts: tuple[Act, ...]) -> None:
        before, self._misses = self.plan, 0
        self._plan, problem = self._changed_by(acts)
        if problem:
            self._session.questions.close()
            self._session.tell(str(problem))
        elif self._names.doubted:
            self._session.say("names-kept")
        only_a_name = all(isinstance(act, Names) and len(act.names) == 1 for act in acts)
        if self.plan != before or not (problem or only_a_name):
            self._read_back()

    def _miss(self) -> None:
        """A line was not understood. At the second running, say what would work, and then leave them be."""
        session = self._session
        self._misses += 1
        if self._held:
            session.questions.close()  # a "yes" now would be an answer to that line
        if self._misses != 2:
            return
        if self._names.unnamed in self.plan.names:
            session.say("hint-your-name")
        else:
            session.say("hint-names" if not self._complete else "hint-waiting" if self._held else "hint-start")

    @property
    def _complete(self) -> bool:
        return len(self.plan.names) > 1 and self._names.unnamed not in self.plan.names

    def _changed_by(self, acts: tuple[Act, ...]) -> tuple[Plan, Problem | None]:
        """A change that cannot be made does not cost those that came before it."""
        plan, listed = self.plan, acts[0].names if isinstance(acts[0], Names) else ()
        seats = (*plan.names, *(name for name in dict.fromkeys(listed) if name and name not in plan.names))
        if not listed:
            self._names.doubted = ()
        # The game comes before its house rules, in whichever order they were said.
        for act in sorted(acts, key=lambda act: isinstance(act, Choose) and act.game is None):
            try:
                changed = self._changed(plan, act, seats)
                changed.rules(self._session.rulebook)
            except Problem as problem:
                return plan, problem
            plan = changed
        return plan, None

    def _changed(self, plan: Plan, act: Act, seats: tuple[str, ...]) -> Plan:
        match act:
            case Names():
                mended = self._names.misheard(plan, act)
                return self._renamed(plan, mended, act.names[0]) if mended else self._names.take(plan, act)
            case Drop(seat):
                return replace(plan, names=tuple(name for name in plan.names if name != seats[seat]))
            case Rename(seat, word):
                return self._renamed(plan, seats[seat], word)
            case Turn(seat) if seats[seat] in plan.names:
                first = plan.names.index(seats[seat])
                return replace(plan, names=plan.names[first:] + plan.names[:first])
            case Dry(seat, dry=True):
                self._session.drinkers.stop(seat, seats, plan.aliases)
            case Dry(seat):
                self._session.drinkers.start_again(seat, seats, plan.aliases)
            case Alias(seat, word):
                self._session.say("alias", alias=word, name=seats[seat])
                plan = replace(plan, aliases=plan.aliases | {word: seats[seat]})
                if seat in self._session.drinkers.on_water(seats, plan.aliases):  # Tonight's list needs this name too.
                    self._session.drinkers.stop(seat, seats, plan.aliases)
            case Choose(cards=[_, *_] as cards):
                return replace(plan, cards=() if tuple(cards) == PLAYING_CARDS else tuple(cards))
            case Choose(game=str(game)):
                return replace(plan, preset=game, house=self._session.rulebook.fitting(game, plan.house))
            case Choose(rule=str(rule), wanted=True):
                return replace(plan, house=self._session.rulebook.adding(plan.house, rule))
            case Choose(rule=str(rule)):
                return replace(plan, house=tuple(name for name in plan.house if name != rule))
        return plan

    def _renamed(self, plan: Plan, old: str, new: str) -> Plan:
        """Someone whose name was misheard or mistyped is the same person, and is still on water if they were."""
        renamed, self._names.doubted = plan.renamed(old, new), ()
        if old in plan.names and plan.names.index(old) in self._on_water(plan):
            self._session.drinkers.stop(renamed.names.index(new), renamed.names, renamed.aliases)
        return renamed

    def _read_back(self) -> None:
        session, plan = self._session, self.plan
        session.questions.close()
        if problem := plan.problem(session.rulebook):
            session.tell(problem)
            return
        rules, delay = plan.rules(session.rulebook), NEXT_NAME * self._names.gathering
        if self._names.unnamed in plan.names:
            session.ask(Question("names", session.lines("your-name"), "name"))
        elif not plan.names:
            session.say("read-back-rules", game=title(rules))
        elif not self._complete:
            session.ask(Question("names", session.lines("more-names", name=plan.names[0])), delay)
        else:
            for seat in sorted(self._on_water(plan)) if rules.drinks != "none" else ():
                session.say("dry", name=plan.names[seat])
            text = session.lines("read-back", names=listed(plan.names), game=title(rules))
            session.confirm("ready", text, delay=delay)
