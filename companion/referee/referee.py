"""The referee. Its host gives it inputs and the time, and it answers with spoken lines and a view for the screens."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import msgspec

from companion.game.game import Game
from companion.parsing.commands import Act, Reply, Request
from companion.parsing.context import Context
from companion.parsing.line_labels import strip_labels
from companion.parsing.plain_words import plainly_asks
from companion.presenters.question import Question, yes_or_no
from companion.referee import view_builder
from companion.referee.evening import Evening
from companion.referee.host import Host, Note
from companion.referee.inputs import MAX_LINE, Answer, Button, Command, Input, Typed
from companion.referee.plan import Plan
from companion.referee.view import QuestionView, View
from companion.understanding.meaning import SILENCE, Understood, labelled, understand_text
from companion.vocabulary import listed
from companion.wording.announcements import Wordiness

VOICE_STEPS = {
    Request.LOUDER: {"volume": 1.4},
    Request.QUIETER: {"volume": 1 / 1.4},
    Request.SLOWER: {"speed": 0.85},
    Request.FASTER: {"speed": 1 / 0.85},
}
WORDINESS_STEPS = {Request.TALK_LESS: -1, Request.TALK_MORE: 1, Request.JUST_SCORE: -len(Wordiness)}
TOO_LONG = f"A line of over {MAX_LINE} characters was skipped. Put one utterance on each line."
FAULT = "Something went wrong inside gofish ({error!r}). Play goes on; if it happens again, please report it."


class Taken(NamedTuple):
    """What the referee made of an input. A tap has no words and no speaker."""

    understood: Understood = SILENCE
    speaker: str | None = None


class Referee:
    def __init__(self, host: Host, not_drinking: Sequence[str] = ()) -> None:
        """The people named in `not_drinking` are on water for the rest of the night."""
        self.host, self.finished = host, False
        self._evening = Evening(host, not_drinking)
        self._talk = self._evening.talk
        self._faulty = False
        self._blank_context = view_builder.blank_context(host.rulebook)
        self._blank_view = self._last_view = view_builder.blank_view(host.rulebook)

    def welcome(self, plan: Plan, names_given: bool = False, rules_given: bool = False) -> None:
        """Begins the evening by offering an unfinished game, or by asking for whatever was not given."""
        self._evening.welcome(plan, names_given, rules_given)

    def start(self, plan: Plan) -> None:
        """Begins the evening with this game, asking nothing."""
        self._evening.start(plan)

    def close(self) -> None:
        with self._surviving():
            self._evening.leave_stage()
        self._evening.drinkers.refresh()  # This is a last try at saving the list, if storage has refused it.
        self._evening.close_games()

    # What the host may know

    @property
    def now(self) -> float:
        return self._talk.now

    @property
    def game(self) -> Game | None:
        """The latest game, for reading only."""
        return self._evening.match.game if self._evening.match else None

    @property
    def context(self) -> Context:
        """What could be said now, which helps a recogniser and the parser."""
        context, question = self._evening.stage.context(self._blank_context), self._talk.question
        return replace(context, expects=question.expects) if question else context

    @property
    def question(self) -> QuestionView | None:
        """The question that has been asked aloud and is waiting for its answer."""
        question = self._talk.spoken_question
        return view_builder.question_view(question, self._talk.questions_asked) if question else None

    @property
    def view(self) -> View:
        with self._surviving():
            evening, question = self._evening, self._question_on_screen
            view = evening.stage.view(self._blank_view)
            shown = (*view.notes, *(player.praise for player in view.players), view.form.problem if view.form else "")
            self._last_view = replace(
                view,
                game=evening.games,
                said=self._talk.last_said,
                subtitle=self._talk.subtitles.at(self.now, shown),
                question=self.question,
                prompt=view_builder.prompt(question) if question else None,
                form=view.form and replace(view.form, can_go_back=evening.match is not None),
            )
        return self._last_view

    @property
    def _question_on_screen(self) -> Question | None:
        match = self._evening.playing
        return self._talk.question or (match.standing_question if match else None)

    # The one way in

    def take(self, given: Input, now: float) -> Taken:
        """Takes speech, a typed line or a tap. Whatever there is to say about it is said at a later `tick`."""
        self._talk.now, understood, speaker = now, SILENCE, None
        with self._surviving():
            self._clear_fault()
            if isinstance(given, Understood | Typed):
                understood = self._read(given.text) if isinstance(given, Typed) else given
                speaker = self._hear(understood)
            else:
                self._talk.hold()
                self._do(given)
        return Taken(understood, speaker)

    def _read(self, line: str) -> Understood:
        if len(line) > MAX_LINE:
            self._talk.report(Note("notice", TOO_LONG))
            return SILENCE
        context = self.context
        speaker, text = strip_labels(line, context)
        return replace(understand_text(text, context), speakers=labelled(speaker, len(context.names)))

    def _hear(self, understood: Understood) -> str | None:
        """Returns the name of whoever seems to have spoken."""
        evening, stage, before = self._evening, self._evening.stage, self.context
        heeded = filter(evening.playing.heeds, understood.acts) if evening.playing else understood.acts
        requests = [act for act in heeded if isinstance(act, Request | Reply)]
        evening.revisit_for([act for act in understood.acts if not self._needs_a_yes(act, understood)])
        speaker = stage.hear(understood) if stage is evening.stage else None
        if stage is not evening.stage:  # The words are for another stage, which may know the players by other names.
            same_names = (self.context.names, self.context.aliases) == (before.names, before.aliases)
            return self._hear(understood if same_names else self._read(understood.text))
        for act in requests:
            if isinstance(act, Reply):
                if (question := self._talk.question) and question.is_answered_by(act):
                    self._talk.answer(question, msgspec.structs.replace(act, speaker=understood.speaker))
            elif self._needs_a_yes(act, understood):
                self._confirm(act)
            else:
                self._do(act)
        return speaker or (None if understood.speaker is None else before.names[understood.speaker])

    def _needs_a_yes(self, act: Act, understood: Understood) -> bool:
        """What is hard to take back is not done on words that may have been misheard."""
        if act is Request.UNDO:
            return not plainly_asks(understood.text, "undo")
        return act is Request.QUIT or (act is Request.NEW_GAME and self._evening.mid_game)

    def _confirm(self, request: Request) -> None:
        text, carry_on = self._talk.lines(f"confirm-{request}"), self._evening.stage.prompt
        self._talk.ask(yes_or_no(request.name.lower(), text, lambda: self._do(request), carry_on, default=carry_on))

    def _do(self, command: Command) -> None:
        """Obeys the commands that mean the same at every stage, and passes the rest on."""
        evening, talk = self._evening, self._talk
        if command is Request.UNDO:
            evening.revisit_for([command])
        match command:
            case Answer(key, at):
                question = self._question_on_screen
                if question and key == view_builder.prompt(question).key and at in range(len(question.choices)):
                    talk.answer(question, msgspec.structs.replace(question.choices[at].reply, tapped=True))
            case Button.TOUCH:
                pass
            case Button.BACK:
                evening.go_back()
            case Request.RESUME | Request.START | Request.UNDO if evening.just_left_a_game:
                evening.go_back()
            case Request.QUIT:
                talk.say("goodbye")
                self.finished = True
            case Request.REPEAT:
                talk.tell(talk.last_said or talk.lines("nothing-said"))
            case Request.LAST_WINNER:
                winners = self.host.archive.last_winners() if self.host.archive else ()
                talk.say("won-last-time" if winners else "no-last-winner", names=listed(winners))
            case Request() if command in WORDINESS_STEPS:
                level = talk.wordiness + WORDINESS_STEPS[command]
                talk.wordiness = Wordiness(min(max(level, Wordiness.SCORE), Wordiness.MORE))
                talk.say(command.value)
            case Request() if command in VOICE_STEPS:
                talk.playback.adjust(**VOICE_STEPS[command])
                talk.say("voice-changed")
            case _:
                evening.stage.do(command)

    # Speaking

    def say(self, text: str) -> None:
        """Speaks for the host, which may have trouble to report."""
        self._talk.tell(text)

    def tick(self, now: float, talking: bool = False) -> None:
        """Moves the clock on, and speaks if there is something to say and a gap to say it in."""
        talk, evening = self._talk, self._evening
        talk.now = now
        with self._surviving():
            if talk.playback.busy or not talking:  # While someone is talking, the answer may be on its way.
                talk.wait_for_answer()
            if talk.playback.busy:
                return
            match = None if self.finished else evening.playing
            announcement = match.take_announcement(talking) if match else ""
            lines, question = [*talk.take_replies(talking), announcement], ""
            if not (talking or self.finished or (match and match.about_to_announce)):
                question = talk.take_question()
                lines.append(match.take_reminder() if match and not (question or any(lines)) else "")
            evening.return_to_the_rematch()
            talk.speak(" ".join(filter(None, lines)), question)

    # Faults

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        """An entry that fails is neither kept nor saved, so the game is sound and the evening can go on."""
        try:
            yield
        except OSError:
            raise  # The output has gone, so there is nobody to tell.
        except Exception as error:
            if self.host.complain is None:
                raise
            if self._evening.playing:
                self._evening.playing.recover()
            if not self._faulty:
                self._faulty = True
                self.host.complain("fault", FAULT.format(error=error))
                self._talk.say("fault")

    def _clear_fault(self) -> None:
        if self._faulty and self.host.complain:
            self._faulty = False
            self.host.complain("fault", None)
