"""The referee. Its host gives it inputs and the time, and it answers with spoken lines and a view for the screens."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import msgspec

from companion.game.game import Game
from companion.game.moves import Player
from companion.parsing.commands import SPEAKER, Act, Pronounce, Reply, Request, Unsure, unchecked
from companion.parsing.context import Context
from companion.parsing.line_labels import strip_labels
from companion.parsing.names import MAX_NAME, closest, people_called, spellings, tidy
from companion.parsing.parser import parse
from companion.parsing.words import texts_of
from companion.presenters.question import Question, which_player, yes_or_no
from companion.referee import view_builder
from companion.referee.conversation import WAIT
from companion.referee.deleting import offer_to_delete_every_game, offer_to_delete_the_last_game
from companion.referee.evening import Evening
from companion.referee.host import Host, Note
from companion.referee.inputs import MAX_LINE, Answer, Button, Command, Input, Typed, is_for_any_stage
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
# Each of these requests is answered by the line of the same name, and nothing else comes of it.
SMALL_TALK = {Request.FOREIGN, Request.THANKS, Request.COMPLAINT, Request.PEEK}
SOUNDS_LIKE = 0.4  # A pronunciation is taken to be of the name that sounds most like it, if at least this much.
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
        self._last_speaker: Player | None = None  # An open question is probably about what this player said.
        self._unanswered: Understood | None = None  # This was said to the referee, which has said nothing since.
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
        context, talk = self._evening.stage.context(self._evening.blank_context), self._talk
        said_as = ((talk.pronounced[name], at) for at, name in enumerate(context.names) if name in talk.pronounced)
        expects = talk.question.expects if talk.question else "request" if talk.now < talk.attentive_until else None
        return replace(context, aliases=(*context.aliases, *said_as), expects=expects)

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
            shown = [*(note.text for note in view.notes), *(player.praise for player in view.players)]
            shown += [view.form.problem] if view.form else []
            self._last_view = replace(
                view,
                game=evening.games,
                players=tuple(replace(each, said_as=self._talk.pronounced.get(each.name, "")) for each in view.players),
                said=self._talk.last_said,
                repeats_asks=self._talk.repeats_asks,
                subtitle=self._talk.subtitles.at(self.now, shown),
                question=self.question,
                prompt=view_builder.prompt(question, view.players) if question else None,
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
                if self._is_meant_for_the_asker(understood):
                    understood = replace(
                        understood, meanings=parse(understood.text, replace(self.context, expects=None)).meanings
                    )
                self._last_speaker = understood.speaker if understood.acts else self._last_speaker
                if understood.addressed or (understood.text and self.context.mode == "setup"):
                    self._unanswered = understood
                speaker = self._hear(understood)
            else:
                self._talk.hold()
                self._do(given)
        return Taken(understood, speaker)

    def _is_meant_for_the_asker(self, understood: Understood) -> bool:
        """A yes or a no from a player who owes an answer is that answer, unless the referee's question is for them."""
        game = self.game if self._evening.playing else None
        question, speaker = self._talk.question, understood.speaker
        if not (game and question and game.table.ask and speaker is not None and speaker == game.table.ask.target):
            return False
        for_them = question.for_anyone or question.player == game.names[speaker] or speaker == self._last_speaker
        for_them |= understood.addressed
        return not for_them and any(isinstance(act, Reply) and act.yes is not None for act in understood.acts)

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
        requests = list(filter(is_for_any_stage, heeded))
        if understood.text:
            self._talk.attentive_until = self.now
        evening.revisit_for([act if is_for_any_stage(act) else unchecked(act) for act in understood.acts])
        speaker = stage.hear(understood) if stage is evening.stage else None
        if stage is not evening.stage:  # The words are for another stage, which may know the players by other names.
            same_names = (self.context.names, self.context.aliases) == (before.names, before.aliases)
            return self._hear(understood if same_names else self._read(understood.text))
        for act in requests:
            self._heed(act, understood.speaker)
        return speaker or (None if understood.speaker is None else before.names[understood.speaker])

    def _heed(self, act: Act, speaker: Player | None) -> None:
        match act:
            case Reply(player=player):
                reply = msgspec.structs.replace(act, speaker=speaker, player=speaker if player == SPEAKER else player)
                if (question := self._talk.question) and question.is_answered_by(reply):
                    self._talk.answer(question, reply)
            case Pronounce(player, word):
                self._pronounce(word, speaker if player == SPEAKER else player)
            case Unsure(Pronounce(word=word) as sure):
                text = self._talk.lines("check-pronounce", word=word)
                self._talk.ask(yes_or_no("change", text, partial(self._heed, sure, speaker)))
            case Unsure(Request.NEW_GAME) if not self._evening.mid_game:
                self._do(Request.NEW_GAME)
            case Unsure(Request() as request):
                self._confirm(request)
            case Request():
                self._do(act)

    def _pronounce(self, word: str, player: Player | None) -> None:
        talk, names, word = self._talk, dict(enumerate(self.context.names)), tidy(word)[:MAX_NAME]
        if player is None:
            player = closest("".join(texts_of(word)), spellings(self.context.names, ()), SOUNDS_LIKE)
        if not (names and texts_of(word)):
            return talk.say("unclear")
        if player not in names:
            return talk.ask(which_player("name", talk.lines("whose-name"), names, partial(self._pronounce, word)))
        if others := people_called(word, [[name] for name in names.values()]) - {player}:
            return talk.say("name-taken", name=names[min(others)])
        talk.pronounced[names[player]] = word
        self.host.keep_pronounced(talk.pronounced)
        return talk.say("pronounced", word=word)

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
            case Request.ATTENTION:
                talk.attentive_until = talk.now + WAIT
                talk.say("attention")
            case Request() if command in SMALL_TALK:
                talk.say(command.value)
            case Pronounce(int(seat), word) if seat in range(len(self.context.names)):
                self._pronounce(word, evening.playing.game.table.seating[seat] if evening.playing else seat)
            case Request.DELETE_GAME:
                offer_to_delete_the_last_game(evening)
            case Button.DELETE_HISTORY:
                offer_to_delete_every_game(evening)
            case Request.REPEAT_ASKS | Request.STOP_REPEATING_ASKS:
                talk.repeats_asks = command is Request.REPEAT_ASKS
                talk.say(command.value)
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

    def listen_again(self) -> None:
        """The host could not hear for a while, and now can."""
        with self._surviving():
            self._talk.say("listening")
            self._evening.stage.prompt()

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
                if self._unanswered and not (question or any(lines) or talk.question is not talk.spoken_question):
                    evening.stage.acknowledge(self._unanswered)
                    lines, question, self._unanswered = talk.take_replies(talking), talk.take_question(), None
                lines.append(match.take_reminder() if match and not (question or any(lines)) else "")
            if question or any(lines):
                self._unanswered = None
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
