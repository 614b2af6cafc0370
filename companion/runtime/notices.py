"""Tracks the current problems, and decides when to announce each one."""

import re
import time
from collections import defaultdict
from collections.abc import Callable

# Notices on these topics are also spoken, because the players may not be watching the screen.
SPOKEN = ("input", "signal", "sound", "recogniser", "faint", "disk", "night")
UNDELAYED_TIMES = 3  # A recurring problem is announced without delay this many times.
FIRST_DELAY = 60.0  # Later announcements are at least this many seconds apart, and the gap doubles each time.
BACK = "The microphone is back."


class Notices:
    """Announces a problem once while it lasts, and again if it comes back."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._standing: dict[str, str] = {}  # This maps each topic to its current notice.
        # This maps each topic to the texts that were announced since the topic was last cleared.
        self._announced: defaultdict[str, set[str]] = defaultdict(set)
        # This maps each text to the times at which it was announced.
        self._times: defaultdict[str, list[float]] = defaultdict(list)
        self._unsaid: list[str] = []

    @property
    def on_show(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._standing.values()))

    def post(self, topic: str, text: str) -> None:
        self._standing[topic] = text
        if not any(text in texts for texts in self._announced.values()) and self._may_announce(text):
            self._announced[topic].add(text)
            self._times[text].append(time.monotonic())
            self._announce(topic, text)

    def clear(self, topic: str) -> None:
        self._standing.pop(topic, None)
        if self._announced.pop(topic, None) and topic == "input":
            self._announce(topic, BACK)

    def take_unsaid(self) -> list[str]:
        unsaid, self._unsaid = self._unsaid, []
        return unsaid

    def _may_announce(self, text: str) -> bool:
        times = self._times[text]
        return len(times) < UNDELAYED_TIMES or time.monotonic() >= times[-1] + FIRST_DELAY * 2.0 ** (
            len(times) - UNDELAYED_TIMES
        )

    def _announce(self, topic: str, text: str) -> None:
        if topic in SPOKEN:
            # Only the cause is spoken. The remedy is on the screen.
            self._unsaid.append(re.split("[;:.]", text)[0] + ".")
        self._show(text)
