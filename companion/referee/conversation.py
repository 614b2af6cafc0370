"""The referee's side of the talk: replies that wait for a gap, and one open question at a time."""

import re
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from companion.game.moves import Player
from companion.parsing.commands import Act, Reply, is_about_the_speaker, said_by
from companion.presenters.question import Question, nothing, which_player
from companion.referee.host import Host, Note
from companion.wording.announcements import Wordiness
from companion.wording.lines import Lines

PATIENCE = 4.0  # A reply, or an urgent announcement, waits this many seconds for a gap before it is said anyway.
WAIT = 8.0  # A question waits this many seconds for its answer.
HOLD = 60.0  # For this many seconds after a touch, no question takes its default, since a tap may be coming.
SUBTITLE_LENGTH = 120  # A subtitle shows this many characters at a time.
READING = 8.0  # It shows them for this many seconds, which is about as long as they take to say.


class Conversation:
    def __init__(self, host: Host) -> None:
        self.playback, self.report = host.playback, host.report
        self.now = 0.0  # This is the host's clock, in seconds, as of the latest input or tick.
        self.lines, self.wordiness = Lines(), Wordiness[host.settings.talk.upper()]
        self.repeats_asks, self.pronounced = host.settings.repeat_asks, dict(host.pronounced)
        self.subtitles = Subtitles()
        self.last_said = ""
        self.questions_asked = 0
        self.attentive_until = -1.0  # Someone has said "Ref" and paused, so what follows by then is for the referee.
        self._replies: list[str] = []
        self._replies_since = 0.0
        self.question: Question | None = None
        self._ask_at, self._wait, self._held_until = 0.0, WAIT, 0.0
        self._waiting_since: float | None = None  # This stays None until the open question has been spoken.
        self._lingering = False
        self._overtaken: list[Question] = []

    # Replies

    def say(self, key: str, /, **values: object) -> None:
        self.tell(self.lines(key, **values))

    def tell(self, text: str) -> None:
        """Queues a reply or a ruling, which is spoken before any announcement."""
        if not self._replies:
            self._replies_since = self.now
        if text and text not in self._replies:
            self._replies.append(text)

    def take_replies(self, talking: bool) -> list[str]:
        if talking and self.now < self._replies_since + PATIENCE:
            return []
        replies, self._replies = self._replies, []
        return replies

    def speak(self, statement: str, question: str) -> None:
        self.subtitles.add(statement, self.now)  # A question has its own place on the screens.
        if text := f"{statement} {question}".strip():
            self.last_said = text
            if self.pronounced:
                names = "|".join(map(re.escape, sorted(self.pronounced, key=len, reverse=True)))
                text = re.sub(rf"(?<!\w)({names})(?!\w)", lambda name: self.pronounced[name[0]], text)
            self.report(Note("said", text))
            self.playback.say(text)

    # The open question

    @property
    def spoken_question(self) -> Question | None:
        return None if self._waiting_since is None else self.question

    def ask(self, question: Question) -> None:
        """Opens a question in place of any other. It can be answered at once, and is spoken after its delay."""
        self.withdraw()
        self.question, self._ask_at, self._waiting_since = question, self.now + question.delay, None
        self._wait, self._lingering = WAIT, False
        self.questions_asked += 1

    def once_it_knows_who(
        self, act: Act, speaker: Player | None, players: Mapping[Player, str], then: Callable[[Act, Reply], None]
    ) -> None:
        """Puts a player in place of "I" and "me", and asks who it was if the voice does not tell."""

        def take(reply: Reply) -> None:
            then(act if reply.player is None else said_by(reply.player, act), reply)

        if speaker is not None or not is_about_the_speaker(act):
            return take(Reply(player=speaker, speaker=speaker))
        question = which_player("speaker", self.lines("who-speaker"), players, nothing)
        return self.ask(replace(question, on_reply=take, insists=True))

    def take_question(self) -> str:
        if self.question is None and self._overtaken:
            self.ask(replace(self._overtaken.pop(0), insists=False))
        if self.question is None or self.spoken_question or self.now < self._ask_at:
            return ""
        self._waiting_since = self.now
        return self.question.text

    def withdraw(self) -> None:
        """Closes the open question without its default, because events have overtaken it."""
        self._overtaken += [self.question] if self.question and self.question.insists else []
        self.question = None

    def drop_questions(self) -> None:
        self.question, self._overtaken = None, []

    def answer(self, question: Question, reply: Reply) -> None:
        self.question = None
        question.on_reply(reply)

    def wait_for_answer(self) -> None:
        """A question that goes unanswered takes its default. Its time runs only while the referee is silent."""
        if (question := self.question) is None or self._waiting_since is None:
            return
        if self.playback.busy:
            self._waiting_since = self.now
        elif self.now >= self._waiting_since + self._wait and (self._lingering or self.now >= self._held_until):
            self.question = None
            question.default()

    def linger(self, question: Question, seconds: float) -> None:
        """Keeps an answered question open without asking it again, in case there is more to come."""
        self.question, self._waiting_since, self._wait, self._lingering = question, self.now, seconds, True

    def hold(self) -> None:
        self._held_until = self.now + HOLD


class Subtitles:
    """What the referee has just said, for those who could not hear it."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._text, self._since, self._current = "", 0.0, False

    def outdate(self) -> None:
        """The game has moved on, so the next line replaces what is shown."""
        self._current = False

    def add(self, text: str, now: float) -> None:
        """A line may come before the last one could be read, and then both are shown if there is room."""
        if text:
            both = f"{self._text} {text}"
            unread = self._current and now < self._since + READING / 2 and text not in self._text
            self._text = both if unread and len(both) <= SUBTITLE_LENGTH else text
            self._since, self._current = now, True

    def at(self, now: float, shown_elsewhere: Iterable[str]) -> str:
        text = self._text
        for sentence in shown_elsewhere:
            text = text.replace(sentence, "")
        parts = textwrap.wrap(" ".join(text.split()), SUBTITLE_LENGTH)[int((now - self._since) // READING) :]
        return f"{parts[0]} \u2026" if parts[1:] else "".join(parts)
