"""What the referee has just said, for those who could not hear it."""

import textwrap
from collections.abc import Iterable

ROOM, READING = 120, 8.0  # characters at a time, and for how many seconds: about as fast as it speaks


class Subtitles:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._earlier, self._latest, self._since = "", "", 0.0

    def add(self, text: str, now: float) -> None:
        """A line may come before the last one could be read, so that one stays if there is room."""
        if text:
            stays = now < self._since + READING / 2 and text != self._latest and len(self._latest + text) < ROOM
            self._earlier, self._latest, self._since = self._latest * stays, text, now

    def at(self, now: float, shown: Iterable[str]) -> str:
        """Without the sentences that are shown elsewhere."""
        text = f"{self._earlier} {self._latest}"
        for sentence in shown:
            text = text.replace(sentence, "")
        parts = textwrap.wrap(" ".join(text.split()), ROOM)[int((now - self._since) // READING) :]
        return f"{parts[0]} \u2026" if parts[1:] else "".join(parts)
