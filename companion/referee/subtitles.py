"""What the referee has just said, for those who could not hear it."""

import textwrap
from collections.abc import Iterable

ROOM, READING = 120, 8.0  # characters at a time, and for how many seconds: about as fast as it speaks


class Subtitles:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._text, self._since, self._holds = "", 0.0, False

    def outdate(self) -> None:
        """The game has moved on, so the next line replaces what is shown."""
        self._holds = False

    def add(self, text: str, now: float) -> None:
        """A line may come before the last one could be read, so that one stays if there is room."""
        if text:
            stays = self._holds and now < self._since + READING / 2 and text not in self._text
            both = f"{self._text} {text}"
            self._text, self._since, self._holds = both if stays and len(both) <= ROOM else text, now, True

    def at(self, now: float, shown: Iterable[str]) -> str:
        """Without the sentences that are shown elsewhere."""
        text = self._text
        for sentence in shown:
            text = text.replace(sentence, "")
        parts = textwrap.wrap(" ".join(text.split()), ROOM)[int((now - self._since) // READING) :]
        return f"{parts[0]} \u2026" if parts[1:] else "".join(parts)
