"""The referee: takes what was said or pressed, and the time, and gives out lines and a view."""

from collections.abc import Callable
from dataclasses import replace

from companion.errors import Problem
from companion.game.game import Game
from companion.game.log import Result
from companion.game.moves import Ask, Book, Tally, Turn
from companion.language import describing
from companion.language.announcing import Talk
from companion.language.commands import Act, Deal, Reply, Request
from companion.language.context import Context
from companion.language.explaining import in_brief
from companion.language.vocabulary import listed
from companion.referee import picture
from companion.referee.answers import answer
from companion.referee.desk import Desk
from companion.referee.floor import Floor, Mouth, Note
from companion.referee.inbox import MAX_LINE
from companion.referee.match import Match
from companion.referee.questions import Question
from companion.referee.setup import Plan, Setup
from companion.referee.view import View
from companion.store.games import Archive, GameFile, SavedGame
from companion.store.rulebook import Rulebook
from companion.store.settings import Settings
from companion.understanding.meaning import Understood, understand_text

VOICE_STEPS = {
    Request.LOUDER: {"volume": 1.4},
    Request.QUIETER: {"volume": 1 / 1.4},
    Request.SLOWER: {"speed": 0.85},
    Request.FASTER: {"speed": 1 / 0.85},
}
CONFIRMED = {Request.NEW_GAME: "confirm-new-game", Request.QUIT: "confirm-quit"}


class Referee:
    def __init__(
        self,
        rulebook: Rulebook,
        settings: Settings,
        mouth: Mouth,
        report: Callable[[Note], None],
        archive: Archive | None = None,
    ) -> None:
        self.desk = Desk(Floor(mouth, report), rulebook, settings, archive, Talk[settings.talk.upper()])
        self.stage: Setup | Match = Setup(self.desk, Plan(), None, self.start)
        self.paused = self.finished = False
        self._offered: tuple[Game, GameFile] | None = None
        self._blank_view, self._blank_context = picture.offers(rulebook), picture.vocabulary(rulebook)

    # What others may know

    @property
    def context(self) -> Context:
        if isinstance(self.stage, Match):
            context = picture.game_context(self._blank_context, self.stage.game)
        else:
            context = picture.setup_context(self._blank_context, self.stage.plan)
        question = self.desk.questions.open
        return replace(context, expects=question.expects) if question and not self.paused else context

    @property
    def view(self) -> View:
        if isinstance(self.stage, Setup):
            return replace(picture.setup_view(self._blank_view, self.stage.plan), said=self.desk.floor.said)
        view = picture.game_view(self._blank_view, self.stage.game)
        phase = "paused" if self.paused else view.phase
        return replace(view, phase=phase, last_move=self.stage.last_move, said=self.desk.floor.said)

    @property
    def result(self) -> Result:
        return self.stage.game.result() if isinstance(self.stage, Match) else Result((), ())

    # Games

    def welcome(self, plan: Plan, at_once: bool) -> None:
        """Offer an unfinished game, if there is one; otherwise begin the plan, or ask for one."""
        archive = self.desk.archive
        saved = next(archive.games(), None) if archive else None
        last = self._last_table(saved)

        def fresh() -> None:
            self._decline()
            self.start(plan) if at_once else self._set_up(plan, last)

        self.stage = Setup(self.desk, plan, last, self.start)
        self._offered = archive.reopen(saved.path) if archive and saved and not saved.result else None
        if self._offered is None or not self._offered[0].begun:
            fresh()
            return
        text = self.desk.lines("offer-resume", names=listed(self._offered[0].names))
        self.desk.ask(Question(text, "yes", lambda reply: self._resume() if reply.yes else fresh(), self._resume))

    def _last_table(self, saved: SavedGame | None) -> Plan | None:
        try:
            return Plan.like(saved.replay()) if saved else None
        except Problem:
            return None  # reported if the game is offered

    def _decline(self) -> None:
        if self._offered:
            self._offered[1].close()
            self._offered = None

    def _resume(self) -> None:
        if self._offered:
            (game, file), self._offered = self._offered, None
            self._enter(Match(self.desk, game, file))
            self.desk.say("resumed")
            self.desk.tell(answer(Request.SCORE, game, "", self.desk.lines))
            self.desk.tell(describing.whose_turn(game, self.desk.lines))

    def _set_up(self, plan: Plan, last: Plan | None) -> None:
        self._enter(setup := Setup(self.desk, plan, last, self.start))
        setup.greet()

    def start(self, plan: Plan) -> None:
        desk = self.desk
        try:
            begin = plan.begin(desk.rulebook)
        except Problem as problem:
            desk.tell(str(problem))
            return
        match = Match(desk, Game(begin), desk.archive.create(begin) if desk.archive else None)
        self._enter(match)
        for entry in plan.introductions():
            match.record(entry)
        match.open()

    def _enter(self, stage: Setup | Match) -> None:
        self.close()
        self.desk.questions.drop()
        self.stage, self.paused = stage, False
        self._blank_view = replace(self._blank_view, game=self._blank_view.game + isinstance(stage, Match))

    def close(self) -> None:
        self._decline()
        if isinstance(self.stage, Match):
            self.stage.close()

    # Input

    def read(self, text: str) -> Understood:
        if len(text) > MAX_LINE:
            self.desk.floor.report(
                Note("notice", f"A line of over {MAX_LINE} characters was skipped. Put one utterance on each line.")
            )
            text = ""
        understood = understand_text(text, self.context)
        self.hear(understood)
        return understood

    def hear(self, understood: Understood) -> None:
        acts = understood.acts
        if self.paused:
            if Request.RESUME in acts:
                self.press(Request.RESUME)
            return
        if (self._offered and any(isinstance(act, Ask | Book) for act in acts)) or (
            self._offered and Request.RESUME in acts
        ):
            self._resume()
            self.read(understood.text)  # now that the names are known
            return
        if isinstance(self.stage, Setup) and self.stage.plan.names and any(isinstance(act, Ask | Book) for act in acts):
            self.start(self.stage.plan)  # they have begun without waiting
        own = tuple(act for act in acts if isinstance(act, Request | Reply))
        if isinstance(self.stage, Setup):
            if choices := tuple(act for act in acts if act not in own and not isinstance(act, Ask | Book)):
                self._decline()
                self.stage.take(choices)
        elif not own:
            self.stage.hear(understood)
        else:
            for act in acts:
                self.stage.do(act)
        for act in own:
            self._request(act)

    def _request(self, act: Request | Reply) -> None:
        playing = isinstance(self.stage, Match) and not self.stage.game.table.over
        if isinstance(act, Reply):
            self.desk.questions.answer(act)
        elif act is Request.REMATCH and playing:
            return  # "same again" in mid-game is about the drinks
        elif act in CONFIRMED and (playing or act is Request.QUIT):
            text = self.desk.lines(CONFIRMED[act])
            self.desk.ask(Question(text, "yes", lambda reply: self.press(act) if reply.yes else None))
        else:
            self.press(act)

    def press(self, act: Act) -> None:
        """Obey without asking."""
        desk, stage = self.desk, self.stage
        match act:
            case Deal(names, preset, house):
                plan = Plan.like(stage.game) if isinstance(stage, Match) else stage.plan
                if preset in desk.rulebook.presets:
                    self.start(replace(plan, names=names, preset=preset, house=house))
            case Request():
                self._obey(act)
            case Turn(seat) | Tally(seat) if not (isinstance(stage, Match) and 0 <= seat < len(stage.game.names)):
                pass  # from a page that was showing an earlier game
            case _ if isinstance(stage, Match):
                stage.do(act)

    def _obey(self, request: Request) -> None:
        desk, stage = self.desk, self.stage
        if isinstance(stage, Match):
            stage.reminders.restart(desk.now)
        match request:
            case Request.QUIT:
                desk.say("goodbye")
                self.finished = True
            case Request.REPEAT:
                desk.tell(desk.floor.said or desk.lines("nothing-said"))
            case Request.TALK_LESS | Request.TALK_MORE | Request.JUST_SCORE:
                step = {Request.TALK_LESS: -1, Request.TALK_MORE: 1}.get(request, -len(Talk))
                desk.talk = Talk(min(max(desk.talk + step, Talk.SCORE), Talk.MORE))
                desk.say(request.value)
            case _ if request in VOICE_STEPS:
                desk.floor.mouth.adjust(**VOICE_STEPS[request])
                desk.say("voice-changed")
            case _ if isinstance(stage, Match):
                self._obey_in_play(request, stage)
            case Request.REMATCH if isinstance(stage, Setup):
                self._decline()
                stage.take((request,))
            case Request.RESUME:
                self._resume()
            case Request.HOW_TO_PLAY if isinstance(stage, Setup):
                desk.tell(in_brief(desk.rulebook.rules(stage.plan.preset, stage.plan.house)))
            case Request.HELP | Request.NEW_GAME if isinstance(stage, Setup):
                self._decline()
                desk.questions.drop()
                stage.greet()

    def _obey_in_play(self, request: Request, match: Match) -> None:
        desk = self.desk
        match request:
            case Request.NEW_GAME:
                last = Plan.like(match.game)
                self._set_up(replace(last, names=(), house=()), last)
            case Request.REMATCH:
                self.start(Plan.like(match.game))
            case Request.PAUSE:
                self.paused = True
                desk.questions.drop()
                desk.say("paused")
            case Request.RESUME:
                self.paused = False
                desk.tell(describing.whose_turn(match.game, desk.lines))
            case Request.COUNT_UP:
                match.count_up()
            case _:
                desk.tell(answer(request, match.game, match.last_move, desk.lines))

    # Time

    def tick(self, now: float, talking: bool = False) -> None:
        """Move the clock on, and speak if there is something to say and room to say it."""
        desk, floor = self.desk, self.desk.floor
        desk.now = now
        desk.questions.wait(now, listening=not floor.mouth.busy)
        if floor.mouth.busy:
            return
        lines = floor.take_replies(now, talking)
        match = self.stage if isinstance(self.stage, Match) and not (self.paused or self.finished) else None
        if match:
            match.announcer.heard_out()
            lines.append(match.announcer.take_line(now, talking, desk.talk))
        if not talking and not (match and match.announcer.about_to_speak):
            lines.append(desk.questions.take_line(now))
            if match and not any(lines):
                lines.append(match.take_reminder())
        if text := " ".join(filter(None, lines)):
            floor.speak(text)
