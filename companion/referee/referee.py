"""The referee: takes what was said or pressed, and the time, and gives out lines and a view."""

from collections.abc import Callable
from dataclasses import replace

from companion.errors import Problem
from companion.game.game import Game
from companion.game.log import Result
from companion.parsing.commands import Deal, Reply, Request
from companion.parsing.context import Context
from companion.parsing.line_labels import strip_labels
from companion.referee.context_builder import blank_context
from companion.referee.inputs import MAX_LINE, Answer, Button, Command
from companion.referee.match import Match
from companion.referee.plan import Plan
from companion.referee.prompts import prompt, reply_to
from companion.referee.questions import About, Question
from companion.referee.resume import LastGame, Resume
from companion.referee.session import Session
from companion.referee.setup import Setup
from companion.referee.speech_queue import Note, Playback, SpeechQueue
from companion.referee.stage import Stage
from companion.referee.view import QuestionView, View
from companion.referee.view_builder import blank_view
from companion.store.games import Archive, GameFile
from companion.store.night import Night
from companion.store.rulebook import Rulebook
from companion.store.settings import Settings
from companion.understanding.meaning import Understood, labelled, understand_text
from companion.wording.announcements import Talk

VOICE_STEPS = {
    Request.LOUDER: {"volume": 1.4},
    Request.QUIETER: {"volume": 1 / 1.4},
    Request.SLOWER: {"speed": 0.85},
    Request.FASTER: {"speed": 1 / 0.85},
}
TALK_STEPS = {Request.TALK_LESS: -1, Request.TALK_MORE: 1, Request.JUST_SCORE: -len(Talk)}
CONFIRMED: dict[About, Request] = {"new_game": Request.NEW_GAME, "quit": Request.QUIT}
TOO_LONG = f"A line of over {MAX_LINE} characters was skipped. Put one utterance on each line."


class Referee:
    def __init__(
        self,
        rulebook: Rulebook,
        settings: Settings,
        playback: Playback,
        report: Callable[[Note], None],
        archive: Archive | None = None,
        night: Night | None = None,
    ) -> None:
        speech, talk = SpeechQueue(playback, report), Talk[settings.talk.upper()]
        self.session = Session(speech, rulebook, settings, archive, night or Night(), talk)
        self.stage: Stage = Setup(self.session, self, Plan(), None)
        self.finished = False
        self._games = 0
        self._match: Match | None = None  # the latest, which stays open until another begins
        self._blank_view, self._blank_context = blank_view(rulebook), blank_context(rulebook)

    # What others may know

    @property
    def context(self) -> Context:
        question = self.session.questions.open
        return replace(self.stage.context(self._blank_context), expects=question.expects if question else None)

    @property
    def view(self) -> View:
        session, view, asked = self.session, self.stage.view(self._blank_view), self.session.questions.spoken
        shown = (*view.notes, *(player.praise for player in view.players), view.form.problem if view.form else "")
        return replace(
            view,
            game=self._games,
            said=session.speech.said,
            subtitle=session.subtitles.at(session.now, shown),
            question=QuestionView(asked.about, asked.text, asked.choices, asked.player, asked.rank) if asked else None,
            prompt=prompt(question) if (question := self._on_screen) else None,
            form=view.form and replace(view.form, can_go_back=self._match is not None),
        )

    @property
    def _on_screen(self) -> Question | None:
        return self.session.questions.open or self.stage.standing_question

    @property
    def result(self) -> Result:
        return self.stage.result

    # Stages

    def welcome(self, plan: Plan, names_given: bool = False, rules_given: bool = False) -> None:
        """Offer an unfinished game, unless it is not the one that was asked for; otherwise begin, or ask who plays."""
        self.session.night.add(plan.dry)
        last_game = LastGame(self.session)
        last = last_game.plan(plan, keep_rules=rules_given)
        if held := last_game.reopen(plan.names if names_given else None, plan if rules_given else None):
            self.enter(Resume(self.session, self, self._open(*held), plan, last, names_given))
            self.stage.prompt()
        elif names_given:
            self.start(plan)
        else:
            self.set_up(plan, last)

    def set_up(self, plan: Plan, last: Plan | None, quietly: bool = False) -> None:
        self.enter(Setup(self.session, self, plan, last))
        if not quietly:
            self.stage.prompt()

    def start(self, plan: Plan, aloud: bool = True) -> bool:
        session = self.session
        session.night.add(plan.dry)
        try:
            begin = plan.begin(session.rulebook)
        except Problem as problem:
            session.tell(str(problem))
            return False
        match = self._open(Game(begin), session.archive.create(begin) if session.archive else None)
        self.enter(match)
        match.open(plan, aloud)
        return True

    def _open(self, game: Game, file: GameFile | None) -> Match:
        self.close()
        self._games += 1
        self._match = Match(self.session, self, game, file)
        return self._match

    def enter(self, stage: Stage) -> None:
        self._leave()
        self.stage = stage

    def _leave(self) -> None:
        self.session.questions.close()
        self.session.subtitles.clear()
        self.stage.leave()

    def close(self) -> None:
        self._leave()
        if self._match:
            self._match.close()

    # Input

    def read(self, line: str) -> Understood:
        if len(line) > MAX_LINE:
            self.session.report(Note("notice", TOO_LONG))
            line = ""
        context = self.context
        speaker, text = strip_labels(line, context)
        understood = replace(understand_text(text, context), speakers=labelled(speaker, len(context.names)))
        self.hear(understood)
        return understood

    def hear(self, understood: Understood) -> None:
        requests = [act for act in understood.acts if isinstance(act, Request | Reply) and self.stage.heeds(act)]
        stage, speaker = self.stage, understood.speaker
        self.session.speaker = None if speaker is None else self.context.names[speaker]
        stage.hear(understood)
        for act in requests if stage is self.stage else ():
            if isinstance(act, Reply):
                self._answer(self.session.questions.close(), act)
            elif act is Request.QUIT or (act is Request.NEW_GAME and stage.in_play):
                self.session.confirm(
                    "quit" if act is Request.QUIT else "new_game", self.session.lines(f"confirm-{act}")
                )
            elif not (act is Request.REMATCH and stage.in_play):  # "same again" in mid-game is about the drinks
                self.obey(act)

    def _answer(self, question: Question | None, reply: Reply | None) -> None:
        if question is None:
            return
        if question.about not in CONFIRMED:
            self.stage.answer(question, reply)
        elif reply and reply.yes:
            self.obey(CONFIRMED[question.about])
        else:
            self.stage.prompt()

    def press(self, command: Command) -> None:
        session = self.session
        session.questions.hold(session.now)
        match command:
            case Button.TOUCH:
                pass
            case Request():
                self.obey(command)
            case Answer() if (question := self._on_screen) and (reply := reply_to(question, command, self.context)):
                session.questions.close()
                self._answer(question, reply)
            case Deal(names, preset, house) if preset in session.rulebook.presets:
                plan = self.stage.plan
                cards = plan.cards if preset == plan.preset else ()
                self.start(replace(plan, names=names, preset=preset, house=house, cards=cards))
            case Button.BACK if self._match and self.stage is not self._match:
                self.enter(self._match)
                if self._match.in_play:
                    self._match.reopen(self._match.plan, unpause=False)
            case _:
                self.stage.press(command)

    def obey(self, request: Request) -> None:
        """Without asking."""
        session = self.session
        match request:
            case Request.QUIT:
                session.say("goodbye")
                self.finished = True
            case Request.REPEAT:
                session.tell(session.speech.said or session.lines("nothing-said"))
            case _ if request in TALK_STEPS:
                session.talk = Talk(min(max(session.talk + TALK_STEPS[request], Talk.SCORE), Talk.MORE))
                session.say(request.value)
            case _ if request in VOICE_STEPS:
                session.speech.playback.adjust(**VOICE_STEPS[request])
                session.say("voice-changed")
            case _:
                self.stage.obey(request)

    # Time

    def tick(self, now: float, talking: bool = False) -> None:
        """Move the clock on, and speak if there is something to say and room to say it."""
        session, speech = self.session, self.session.speech
        session.now = now
        if speech.playback.busy or not talking:  # what is being said may be the reply
            self._answer(session.questions.take_ignored(now, listening=not speech.playback.busy), None)
        if speech.playback.busy:
            return
        lines = [] if self.finished else self.stage.take_lines(talking)
        lines = [*speech.take_replies(now, talking), *lines]
        question = ""
        if not (talking or self.finished or self.stage.holds_back_questions()):
            question = session.questions.take_line(now)
            lines.append("" if question or any(lines) else self.stage.take_reminder())
        statement = " ".join(filter(None, lines))
        session.subtitles.add(statement, now)  # the question has a place of its own
        if text := f"{statement} {question}".strip():
            speech.speak(text)
