"""What set-up and play share: the voice, the open question, the time and the table's preferences."""

from dataclasses import dataclass, field

from companion.language.announcing import Talk
from companion.language.lines import Lines
from companion.referee.floor import Floor
from companion.referee.questions import Question, Questions
from companion.store.games import Archive
from companion.store.rulebook import Rulebook
from companion.store.settings import Settings


@dataclass
class Desk:
    floor: Floor
    rulebook: Rulebook
    settings: Settings
    archive: Archive | None  # None saves nothing
    talk: Talk
    now: float = 0.0
    lines: Lines = field(default_factory=Lines)
    questions: Questions = field(default_factory=Questions)

    def tell(self, text: str) -> None:
        self.floor.reply(text, self.now)

    def say(self, key: str, /, **values: object) -> None:
        self.tell(self.lines(key, **values))

    def ask(self, question: Question) -> None:
        self.questions.ask(question, self.now)
