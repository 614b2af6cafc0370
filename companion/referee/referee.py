"""The referee: takes what was said or pressed, and the time, and gives out lines and a view."""

from collections.abc import Callable
from dataclasses import replace

from companion.errors import Problem
from companion.game.game import Game
from companion.game.log import Result
from companion.game.moves import Ask, Book, Tally, Turn
from companion.parsing.commands import Act, Deal, Reply, Request
from companion.parsing.context import Context
from companion.referee import view_builder
from companion.referee.answers import answer
from companion.referee.inputs import MAX_LINE
from companion.referee.match import Match
from companion.referee.plan import Plan
from companion.referee.questions import Question
from companion.referee.resume import LastGame, Offer
from companion.referee.session import Session
from companion.referee.setup import Setup
from companion.referee.speech_queue import Note, Playback, SpeechQueue
from companion.referee.view import View
from companion.store.games import Archive
from companion.store.rulebook import Rulebook
from companion.store.settings import Settings
from companion.understanding.meaning import Understood, understand_text
from companion.wording import descriptions
from companion.wording.announcements import Talk
from companion.wording.explanations import in_brief

Stage = Offer | Setup | Match
VOICE_STEPS = {
    Request.LOUDER: {"volume": 1.4},
    Request.QUIETER: {"volume": 1 / 1.4},
    Request.SLOWER: {"speed": 0.85},
    Request.FASTER: {"speed": 1 / 0.85},
}
AT_SETUP = (Request.WAIT, Request.START, Request.ALL_HERE)
CONFIRMED = {Request.NEW_GAME: "confirm-new-game", Request.QUIT: "confirm-quit"}


class Referee:
    def __init__(
        self,
        rulebook: Rulebook,
        settings: Settings,
        playback: Playback,
        report: Callable[[Note], None],
        archive: Archive | None = None,
    ) -> None:
        self.session = Session(SpeechQueue(playback, report), rulebook, settings, archive, Talk[settings.talk.upper()])
        self.stage: Stage = Setup(self.session, Plan(), None, self.start)
        self.paused = self.finished = False
        self._blank_view, self._blank_context = view_builder.offers(rulebook), view_builder.vocabulary(rulebook)

    # What others may know

    @property
    def context(self) -> Context:
        if isinstance(self.stage, Match):
            context = view_builder.game_context(self._blank_context, self.stage.game)
        else:
            context = view_builder.setup_context(self._blank_context, self.stage.plan)
        question = self.session.questions.open
        return replace(context, expects=question.expects) if question else context

    @property
    def view(self) -> View:
        if not isinstance(self.stage, Match):
            return replace(view_builder.setup_view(self._blank_view, self.stage.plan), said=self.session.speech.said)
        view = view_builder.game_view(self._blank_view, self.stage.game)
        phase = "paused" if self.paused else view.phase
        return replace(view, phase=phase, last_move=self.stage.last_move, said=self.session.speech.said)

    @property
    def result(self) -> Result:
        return self.stage.game.result() if isinstance(self.stage, Match) else Result(False, (), ())

    # Games

    def welcome(self, plan: Plan, names_given: bool = False, rules_given: bool = False) -> None:
        """Offer an unfinished game, unless it is not the one that was asked for; otherwise begin, or ask who plays."""
        earlier = LastGame(self.session)
        last = earlier.table(plan, keep_rules=rules_given)

        def afresh() -> None:
            self.start(plan) if names_given else self._set_up(plan, last)

        def resume(match: Match) -> None:
            self._enter(match)
            match.reopen(plan.introductions(match.game.names))

        if held := earlier.unfinished(plan.names if names_given else None, plan if rules_given else None):
            self._enter(offer := Offer(self.session, held, Setup(self.session, plan, last, self.start), resume, afresh))
            offer.greet()
        else:
            afresh()

    def _set_up(self, plan: Plan, last: Plan | None) -> None:
        self._enter(setup := Setup(self.session, plan, last, self.start))
        setup.greet()

    def start(self, plan: Plan, aloud: bool = True) -> None:
        session = self.session
        try:
            begin = plan.begin(session.rulebook)
        except Problem as problem:
            session.tell(str(problem))
            return
        match = Match(session, Game(begin), session.archive.create(begin) if session.archive else None)
        self._enter(match)
        for entry in plan.introductions(begin.names):
            match.record(entry)
        if aloud:
            match.open()

    def _enter(self, stage: Stage) -> None:
        self.close()
        self.stage, self.paused = stage, False
        self._blank_view = replace(self._blank_view, game=self._blank_view.game + isinstance(stage, Match))

    def close(self) -> None:
        self.session.questions.drop()
        if not isinstance(self.stage, Setup):
            self.stage.close()

    # Input

    def read(self, text: str) -> Understood:
        if len(text) > MAX_LINE:
            self.session.speech.report(
                Note("notice", f"A line of over {MAX_LINE} characters was skipped. Put one utterance on each line.")
            )
            text = ""
        understood = understand_text(text, self.context)
        self.hear(understood)
        return understood

    def hear(self, understood: Understood) -> None:
        acts = understood.acts
        if self.paused:
            acts = tuple(act for act in acts if act in (Request.RESUME, Request.QUIT) or isinstance(act, Reply))
        elif not isinstance(self.stage, Match) and any(isinstance(act, Ask | Book) for act in acts):
            known = self.stage.plan.names  # they have begun without waiting
            if isinstance(self.stage, Offer):
                self.stage.accept()
            elif self.stage.plan.names:
                self.start(self.stage.plan, aloud=False)
            if isinstance(self.stage, Match):  # read again if the names were not known
                self.hear(understood) if known == self.stage.game.names else self.read(understood.text)
            return
        elif isinstance(self.stage, Match):
            self.stage.hear(understood)
        elif isinstance(self.stage, Offer) and Request.START in acts:
            self.stage.accept()
        elif choices := tuple(act for act in acts if act in AT_SETUP or not isinstance(act, Request | Reply)):
            self._setup().take(choices)
        elif isinstance(self.stage, Setup) and understood.text and not acts:
            self.stage.miss()
        for act in acts:
            if isinstance(act, Request | Reply) and act not in AT_SETUP:
                self._request(act)

    def _setup(self) -> Setup:
        """Talk of a new table declines the offer of an old game."""
        if isinstance(self.stage, Offer):
            self._enter(self.stage.setup)
        assert isinstance(self.stage, Setup)
        return self.stage

    def _request(self, act: Request | Reply) -> None:
        playing = isinstance(self.stage, Match) and not self.stage.game.table.over
        if isinstance(act, Reply):
            self.session.questions.answer(act)
        elif act is Request.REMATCH and playing:
            return  # "same again" in mid-game is about the drinks
        elif act in CONFIRMED and (playing or act is Request.QUIT):
            text = self.session.lines(CONFIRMED[act])
            self.session.ask(
                Question(text, "yes", lambda reply: self.press(act) if reply.yes else self._greet(), self._greet)
            )
        else:
            self.press(act)

    def _greet(self) -> None:
        if not isinstance(self.stage, Match):
            self.stage.greet()

    def press(self, act: Act) -> None:
        """Obey without asking."""
        session, stage = self.session, self.stage
        match act:
            case Deal(names, preset, house):
                plan = Plan.like(stage.game) if isinstance(stage, Match) else stage.plan
                if preset in session.rulebook.presets:
                    self.start(replace(plan, names=names, preset=preset, house=house))
            case Request():
                self._obey(act)
            case Turn(seat) | Tally(seat) if not (isinstance(stage, Match) and 0 <= seat < len(stage.game.names)):
                pass  # from a page that was showing an earlier game
            case _ if isinstance(stage, Match):
                stage.do(act)

    def _obey(self, request: Request) -> None:
        session, stage = self.session, self.stage
        if isinstance(stage, Match):
            stage.reminders.restart(session.now)
        match request:
            case Request.QUIT:
                session.say("goodbye")
                self.finished = True
            case Request.REPEAT:
                session.tell(session.speech.said or session.lines("nothing-said"))
            case Request.TALK_LESS | Request.TALK_MORE | Request.JUST_SCORE:
                step = {Request.TALK_LESS: -1, Request.TALK_MORE: 1}.get(request, -len(Talk))
                session.talk = Talk(min(max(session.talk + step, Talk.SCORE), Talk.MORE))
                session.say(request.value)
            case _ if request in VOICE_STEPS:
                session.speech.playback.adjust(**VOICE_STEPS[request])
                session.say("voice-changed")
            case _ if isinstance(stage, Match):
                self._obey_in_play(request, stage)
            case Request.REMATCH:
                self._setup().take((request,))
            case Request.NEW_GAME:
                self._setup().greet()
            case Request.RESUME if isinstance(stage, Offer):
                stage.accept()
            case Request.HOW_TO_PLAY if not isinstance(stage, Match):
                session.tell(in_brief(session.rulebook.rules(stage.plan.preset, stage.plan.house)))
            case Request.HELP:
                self._greet()

    def _obey_in_play(self, request: Request, match: Match) -> None:
        session = self.session
        match request:
            case Request.NEW_GAME:
                last = Plan.like(match.game)
                self._set_up(replace(last, names=(), house=()), last)
            case Request.REMATCH:
                self.start(Plan.like(match.game))
            case Request.PAUSE:
                session.questions.drop()
                self.paused = True
                session.say("paused")
            case Request.RESUME:
                self.paused = False
                session.tell(descriptions.whose_turn(match.game, session.lines))
            case Request.COUNT_UP:
                match.count_up()
            case _:
                session.tell(answer(request, match.game, match.last_move, session.lines))

    # Time

    def tick(self, now: float, talking: bool = False) -> None:
        """Move the clock on, and speak if there is something to say and room to say it."""
        session, speech = self.session, self.session.speech
        session.now = now
        session.questions.wait(now, listening=not speech.playback.busy)
        if speech.playback.busy:
            return
        lines = speech.take_replies(now, talking)
        match = self.stage if isinstance(self.stage, Match) and not (self.paused or self.finished) else None
        if match:
            match.announcer.heard_out()
            lines.append(match.announcer.take_line(now, talking, session.talk))
        if not talking and not (match and match.announcer.about_to_speak):
            lines.append(session.questions.take_line(now))
            if match and not any(lines):
                lines.append(match.take_reminder())
        if text := " ".join(filter(None, lines)):
            speech.speak(text)
