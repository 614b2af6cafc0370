"""The referee: takes what was said or pressed, and the time, and gives out lines and a view."""

from collections.abc import Callable
from dataclasses import replace

from companion.errors import Problem
from companion.game.game import Game
from companion.game.log import Result
from companion.parsing.commands import Act, Deal, Reply, Request
from companion.parsing.context import Context
from companion.parsing.line_labels import strip_labels
from companion.referee.context_builder import blank_context
from companion.referee.inputs import MAX_LINE
from companion.referee.match import Match
from companion.referee.plan import Plan
from companion.referee.questions import About, Question
from companion.referee.resume import LastGame, Resume
from companion.referee.session import Session
from companion.referee.setup import Setup
from companion.referee.speech_queue import Note, Playback, SpeechQueue
from companion.referee.stage import Stage
from companion.referee.view import QuestionView, View
from companion.referee.view_builder import blank_view
from companion.store.games import Archive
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
        self._blank_view, self._blank_context = blank_view(rulebook), blank_context(rulebook)

    # What others may know

    @property
    def context(self) -> Context:
        question = self.session.questions.open
        return replace(self.stage.context(self._blank_context), expects=question.expects if question else None)

    @property
    def view(self) -> View:
        asked = self.session.questions.spoken
        question = QuestionView(asked.about, asked.text, asked.choices, asked.player, asked.rank) if asked else None
        said = self.session.speech.said
        return replace(self.stage.view(self._blank_view), game=self._games, said=said, question=question)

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
            self.enter(Resume(self.session, self, Match(self.session, self, *held), plan, last, names_given))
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
        match = Match(session, self, Game(begin), session.archive.create(begin) if session.archive else None)
        self.enter(match)
        match.open(plan, aloud)
        return True

    def enter(self, stage: Stage) -> None:
        self.close()
        self.stage = stage
        self._games += stage.in_play

    def close(self) -> None:
        self.session.questions.close()
        self.stage.close()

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
                self.press(act)

    def _answer(self, question: Question | None, reply: Reply | None) -> None:
        if question is None:
            return
        if question.about not in CONFIRMED:
            self.stage.answer(question, reply)
        elif reply and reply.yes:
            self.press(CONFIRMED[question.about])
        else:
            self.stage.prompt()

    def press(self, act: Act) -> None:
        """Obey without asking."""
        session = self.session
        match act:
            case Deal(names, preset, house) if preset in session.rulebook.presets:
                plan = self.stage.plan
                cards = plan.cards if preset == plan.preset else ()
                self.start(replace(plan, names=names, preset=preset, house=house, cards=cards))
            case Request.QUIT:
                session.say("goodbye")
                self.finished = True
            case Request.REPEAT:
                session.tell(session.speech.said or session.lines("nothing-said"))
            case Request() if act in TALK_STEPS:
                session.talk = Talk(min(max(session.talk + TALK_STEPS[act], Talk.SCORE), Talk.MORE))
                session.say(act.value)
            case Request() if act in VOICE_STEPS:
                session.speech.playback.adjust(**VOICE_STEPS[act])
                session.say("voice-changed")
            case _:
                self.stage.obey(act)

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
        if not (talking or self.finished or self.stage.holds_back_questions()):
            lines.append(session.questions.take_line(now))
            lines.append("" if any(lines) else self.stage.take_reminder())
        if text := " ".join(filter(None, lines)):
            speech.speak(text)
