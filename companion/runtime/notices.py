"""What is wrong just now, and when each trouble is worth announcing."""

import re
import time
from collections import defaultdict
from collections.abc import Callable

SPOKEN = ("input", "signal", "sound", "recogniser", "faint", "disk", "night")  # since nobody is watching the screen
PROMPT_TIMES = 3  # times that a trouble is announced as soon as it comes
RESPITE = 60.0  # seconds before it is announced once more; this doubles each time
BACK = "The microphone is back."


class Notices:
    """A trouble is announced once while it lasts, and again if it comes back."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._standing: dict[str, str] = {}  # by topic
        self._announced: defaultdict[str, set[str]] = defaultdict(set)  # of each topic, since it was last right
        self._times: defaultdict[str, list[float]] = defaultdict(list)  # at which each text was announced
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
        return len(times) < PROMPT_TIMES or time.monotonic() >= times[-1] + RESPITE * 2.0 ** (len(times) - PROMPT_TIMES)

    def _announce(self, topic: str, text: str) -> None:
        if topic in SPOKEN:
            self._unsaid.append(re.split("[;:.]", text)[0] + ".")  # the cause; the cure is on the screen
        self._show(text)
