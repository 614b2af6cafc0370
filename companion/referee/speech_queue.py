"""The referee's turn to speak: it waits for a gap, and never queues up stale lines."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

Cue = Literal["tick", "splash", "rise", "fanfare"]
PATIENCE = 4.0  # seconds that an urgent line waits for a gap


class Playback(Protocol):
    @property
    def busy(self) -> bool: ...

    def say(self, text: str) -> None: ...

    def cue(self, name: Cue) -> None: ...

    def hush(self) -> None: ...

    def adjust(self, *, speed: float = 1.0, volume: float = 1.0) -> None:
        """Multiply the speed or the volume."""


class Mute:
    busy = False

    def say(self, text: str) -> None:
        pass

    def cue(self, name: Cue) -> None:
        pass

    def hush(self) -> None:
        pass

    def adjust(self, *, speed: float = 1.0, volume: float = 1.0) -> None:
        pass


class Note(NamedTuple):
    """Something for a screen that prints line by line."""

    type: Literal["heard", "move", "said", "notice"]
    text: str


class SpeechQueue:
    def __init__(self, playback: Playback, report: Callable[[Note], None]) -> None:
        self.playback, self.report = playback, report
        self.said = ""
        self._waiting: list[str] = []
        self._since = 0.0

    def reply(self, text: str, now: float) -> None:
        """Queue an answer, a ruling or a question. It goes before any announcement."""
        if not self._waiting:
            self._since = now
        if text and text not in self._waiting:
            self._waiting.append(text)

    def take_replies(self, now: float, talking: bool) -> list[str]:
        if not self._waiting or (talking and now < self._since + PATIENCE):
            return []
        replies, self._waiting = self._waiting, []
        return replies

    def speak(self, text: str) -> None:
        self.said = text
        self.report(Note("said", text))
        self.playback.say(text)
