"""The referee: takes what was said or pressed, and the time, and gives out lines and a view."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from companion.errors import Complain, Problem
from companion.game.game import Game
from companion.game.log import Result
from companion.options.rulebook import Rulebook
from companion.options.settings import Settings
from companion.parsing.commands import Act, Deal, Reply, Request
from companion.parsing.context import Context
from companion.parsing.line_labels import strip_labels
from companion.parsing.plain_words import plainly_asks
from companion.referee.context_builder import blank_context
from companion.referee.drinkers import Drinkers
from companion.referee.inputs import MAX_LINE, Answer, Button, Command
from companion.referee.match import Match
from companion.referee.plan import Plan
from companion.referee.prompts import prompt, reply_to
from companion.referee.questions import About, Question
from companion.referee.repairing import about_the_finished_game
from companion.referee.resume import LastGame, Resume
from companion.referee.session import Session
from companion.referee.setup import Setup
from companion.referee.speech_queue import Note, Playback, SpeechQueue
from companion.referee.stage import Stage
from companion.referee.view import QuestionView, View
from companion.referee.view_builder import blank_view
from companion.store.games import Archive, GameFile
from companion.store.night import Night
from companion.understanding.meaning import Understood, labelled, understand_text
from companion.variants import open_game
from companion.wording.announcements import Talk
from companion.wording.descriptions import the_deck

VOICE_STEPS = {
    Request.LOUDER: {"volume": 1.4},
    Request.QUIETER: {"volume": 1 / 1.4},
    Request.SLOWER: {"speed": 0.85},
    Request.FASTER: {"speed": 1 / 0.85},
}
TALK_STEPS = {Request.TALK_LESS: -1, Request.TALK_MORE: 1, Request.JUST_SCORE: -len(Talk)}
CONFIRMED: dict[About, Request] = {"new_game": Request.NEW_GAME, "quit": Request.QUIT, "undo": Request.UNDO}
TOO_LONG = f"A line of over {MAX_LINE} characters was skipped. Put one utterance on each line."
FAULT = "Something went wrong inside gofish ({error!r}). Play goes on; if it happens again, please report it."


class Referee:
    def __init__(
        self,
        rulebook: Rulebook,
        settings: Settings,
        playback: Playback,
        report: Callable[[Note], None],
        archive: Archive | None = None,
        drinkers: Drinkers | None = None,
        complain: Complain | None = None,
    ) -> None:
        """Without `complain`, a fault of its own is raised, as a test or a benchmark would want."""
        speech, talk = SpeechQueue(playback, report), Talk[settings.talk.upper()]
        self.session = Session(speech, rulebook, settings, archive, drinkers or Drinkers(Night(), settings), talk)
        self.stage: Stage = Setup(self.session, self, Plan(), None)
        self.finished = False
        self._games = 0
        self._match: Match | None = None  # the latest, which stays open until another begins
        self._set_aside: Match | None = None  # after "same again", the game of the two that is not being refereed
        self._revisiting = False  # the finished game is being put right, and the new one waits
        self._complain, self._faulty = complain, False
        self._blank_view, self._blank_context = blank_view(rulebook), blank_context(rulebook)
        self._last_view = self._blank_view

    # What others may know

    @property
    def context(self) -> Context:
        question = self.session.questions.open
        return replace(self.stage.context(self._blank_context), expects=question.expects if question else None)

    @property
    def view(self) -> View:
        with self._surviving():
            self._last_view = self._view()
        return self._last_view

    def _view(self) -> View:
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
        try:
            begin = plan.begin(session.rulebook)
        except Problem as problem:
            session.tell(str(problem))
            return False
        before = self._match.game.rules if self._match else None
        match = self._open(open_game(begin), session.archive.create(begin) if session.archive else None)
        self.enter(match)
        by_itself = session.rulebook.automatic(begin.rules, len(begin.names))
        if by_itself or (before and before.decks != begin.rules.decks):
            session.tell(the_deck(begin.rules, session.lines))
        match.open(plan, aloud)
        return True

    def rematch(self, plan: Plan) -> None:
        """The finished game is kept at hand, since a mistake in it is often noticed only while the cards are dealt."""
        if self._revisiting:
            return self._swap_games()
        finished = self._match
        # In mid-game it is a tap that came late, or on a second screen, or it is about the drinks.
        if not self.stage.in_play and self.start(plan):
            self._set_aside = finished
        return None

    def _reopen_the_finished_game_for(self, acts: Sequence[Act]) -> bool:
        """Until the first ask of a rematch, a repair that cannot be about the new game is about the finished one."""
        if not (self._set_aside and self._match is self.stage and self._match) or self._revisiting:
            return False
        if self._match.game.under_way:
            self._set_aside = None
        elif any(about_the_finished_game(act, self._set_aside.game, self._match.game) for act in acts):
            self._swap_games()
        return self._revisiting

    def _swap_games(self) -> None:
        assert self._set_aside
        self._match, self._set_aside, self._revisiting = self._set_aside, self._match, not self._revisiting
        self._games += 1
        self.enter(self._match)
        if self._revisiting:
            self.session.say("back-to-the-last-game")
        else:
            self.session.say("back-to-the-rematch")
            self._match.open(self._match.plan, aloud=True)

    def _open(self, game: Game, file: GameFile | None) -> Match:
        self._leave()
        for match in filter(None, [self._set_aside, self._match]):
            match.close()
        self._set_aside, self._revisiting = None, False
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
        with self._surviving():
            self._leave()
        self.session.drinkers.refresh()  # a last try at saving
        for match in filter(None, [self._set_aside, self._match]):
            match.close()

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
        with self._surviving():
            self._clear_fault()
            if self._reopen_the_finished_game_for(
                [act for act in understood.acts if not _is_a_guessed_undo(act, understood)]
            ):
                self.read(understood.text)  # again, since that game may number its players differently
            else:
                self._hear(understood)

    def _hear(self, understood: Understood) -> None:
        requests = [act for act in understood.acts if isinstance(act, Request | Reply) and self.stage.heeds(act)]
        stage, speaker = self.stage, understood.speaker
        self.session.speaker = None if speaker is None else self.context.names[speaker]
        stage.hear(understood)
        for act in requests if stage is self.stage else ():
            if isinstance(act, Reply):
                self._answer(self.session.questions.close(), act)
            elif (
                act is Request.QUIT
                or (act is Request.NEW_GAME and stage.in_play)
                or _is_a_guessed_undo(act, understood)
            ):
                about = next(about for about, request in CONFIRMED.items() if request is act)
                self.session.confirm(about, self.session.lines(f"confirm-{act}"))
            else:
                self.obey(act)

    def _answer(self, question: Question | None, reply: Reply | None) -> None:
        if question is None:
            return
        if question.about not in CONFIRMED:
            self.stage.answer(question, reply)
        elif reply and reply.yes:
            self._reopen_the_finished_game_for([CONFIRMED[question.about]])
            self.obey(CONFIRMED[question.about])
        else:
            self.stage.prompt()

    def press(self, command: Command) -> None:
        with self._surviving():
            self._clear_fault()
            self._reopen_the_finished_game_for([command] if command is Request.UNDO else [])
            self._press(command)

    def _press(self, command: Command) -> None:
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
            case Request.RESUME | Request.START | Request.UNDO if self._only_just_left_a_game:
                self._press(Button.BACK)
            case _:
                self.stage.obey(request)

    @property
    def _only_just_left_a_game(self) -> bool:
        return isinstance(self.stage, Setup) and not self.stage.plan.names and bool(self._match and self._match.in_play)

    # Time

    def tick(self, now: float, talking: bool = False) -> None:
        """Move the clock on, and speak if there is something to say and room to say it."""
        self.session.now = now
        with self._surviving():
            self._tick(now, talking)

    def _tick(self, now: float, talking: bool) -> None:
        session, speech = self.session, self.session.speech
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
        settled = not (self.stage.in_play or self.stage.holds_back_questions() or session.questions.open)
        if self._revisiting and self.stage is self._match and settled:
            self._swap_games()
        statement = " ".join(filter(None, lines))
        session.subtitles.add(statement, now)  # the question has a place of its own
        if text := f"{statement} {question}".strip():
            speech.speak(text)

    # Faults

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        """An entry that fails is neither kept nor saved, so the game is sound and the evening can go on."""
        try:
            yield
        except OSError:
            raise  # the output has gone, so there is nobody to tell
        except Exception as error:
            if self._complain is None:
                raise
            self.stage.recover()
            if not self._faulty:
                self._faulty = True
                self._complain("fault", FAULT.format(error=error))
                self.session.say("fault")

    def _clear_fault(self) -> None:
        if self._faulty and self._complain:
            self._faulty = False
            self._complain("fault", None)


def _is_a_guessed_undo(act: Act, understood: Understood) -> bool:
    return act is Request.UNDO and not plainly_asks(understood.text, "undo")
