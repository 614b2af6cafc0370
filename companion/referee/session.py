"""What every stage shares: the voice, the open question, the time and the table's preferences."""

from dataclasses import dataclass, field

from companion.options.rulebook import Rulebook
from companion.options.settings import Settings
from companion.parsing.commands import Act
from companion.referee.drinkers import Drinkers
from companion.referee.questions import About, Question, Questions
from companion.referee.speech_queue import Note, SpeechQueue
from companion.referee.subtitles import Subtitles
from companion.store.games import Archive
from companion.wording.announcements import Talk
from companion.wording.lines import Lines


@dataclass
class Session:
    speech: SpeechQueue
    rulebook: Rulebook
    settings: Settings
    archive: Archive | None  # None saves nothing
    drinkers: Drinkers
    talk: Talk
    now: float = 0.0
    speaker: str | None = None  # of the latest utterance
    said_by: dict[int, dict[str, float]] = field(default_factory=dict)  # what play has shown of each one's speaker
    unplaced: dict[int, tuple[float, ...]] = field(default_factory=dict)  # to be judged again, and their costs now
    lines: Lines = field(default_factory=Lines)
    questions: Questions = field(default_factory=Questions)
    subtitles: Subtitles = field(default_factory=Subtitles)

    def tell(self, text: str) -> None:
        self.speech.reply(text, self.now)

    def say(self, key: str, /, **values: object) -> None:
        self.tell(self.lines(key, **values))

    def ask(self, question: Question, delay: float = 0.0) -> None:
        self.questions.ask(question, self.now, delay)

    def confirm(
        self, about: About, text: str, player: str | None = None, if_yes: Act | None = None, delay: float = 0.0
    ) -> None:
        self.ask(Question(about, text, "yes", (self.lines("yes"), self.lines("no")), player, act=if_yes), delay)

    def attribute(self, utterance: int | None, chances: dict[str, float]) -> None:
        if utterance is not None:
            self.said_by[utterance] = chances

    def report(self, note: Note) -> None:
        self.speech.report(note)
