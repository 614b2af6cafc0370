"""Holds the latest view and the current notices for the screens to read. Any thread may post to the feed."""

import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from companion.referee.host import Note
from companion.referee.view import Loading, View
from companion.screens.progress import progress_bar

# Notices on these topics are also spoken, because the players may not be watching the screen.
SPOKEN = ("input", "signal", "sound", "recogniser", "faint", "disk", "night")
UNDELAYED_TIMES = 3  # A recurring problem is announced without delay this many times.
FIRST_DELAY = 60.0  # Later announcements are at least this many seconds apart, and the gap doubles each time.
BACK = "The microphone is back."
STARTING = View(loading=Loading("Getting ready"))


class ScreenFeed:
    def __init__(self, show: Callable[[Note], None], transcripts: bool) -> None:
        self.show, self._transcripts = show, transcripts
        self._view = STARTING
        self._level: float | None = None
        self._transcript = ""
        self._lock = threading.RLock()
        self._notices: dict[str, str] = {}  # This maps each topic to its current notice.
        self._announced = defaultdict[str, set[str]](set)  # These texts were announced since their topic was cleared.
        self._times = defaultdict[str, list[float]](list)  # Each text was announced at these times.
        self._unsaid: list[str] = []

    def report(self, note: Note) -> None:
        if note.type == "heard":
            if not self._transcripts:  # Transcripts are hidden by default, because recognisers invent swear words.
                return
            self._transcript = note.text
        with self._lock:
            self.show(note)

    def complain(self, topic: str, text: str | None) -> None:
        """Post a notice on a topic, or clear the topic if `text` is None.

        A problem is announced once while it lasts, and again if it comes back.
        """
        with self._lock:
            if text is None:
                self._notices.pop(topic, None)
                if self._announced.pop(topic, None) and topic == "input":
                    self._announce(topic, BACK)
                return
            self._notices[topic] = text
            if not any(text in texts for texts in self._announced.values()) and self._may_announce(text):
                self._announced[topic].add(text)
                self._times[text].append(time.monotonic())
                self._announce(topic, text)

    def _may_announce(self, text: str) -> bool:
        delayed_times = len(self._times[text]) - UNDELAYED_TIMES
        return delayed_times < 0 or time.monotonic() >= self._times[text][-1] + FIRST_DELAY * 2.0**delayed_times

    def _announce(self, topic: str, text: str) -> None:
        if topic in SPOKEN:  # Only the cause is spoken. The remedy is on the screen.
            self._unsaid.append(re.split("[;:.]", text)[0] + ".")
        self.show(Note("notice", text))

    def take_unsaid(self) -> list[str]:
        """Return the notices that the referee has yet to say aloud, and forget them."""
        with self._lock:
            unsaid, self._unsaid = self._unsaid, []
        return unsaid

    @contextmanager
    def progress(self, title: str, total: int) -> Iterator[Callable[[int], None]]:
        """Show the progress of a download before the game, both in the terminal and on the page."""
        done, before = 0, self._view

        def advance(count: int) -> None:
            nonlocal done
            done += count
            advance_bar(count)
            self._view = View(loading=Loading(f"Fetching {title}", 100 * done // total))

        try:
            with progress_bar(title, total) as advance_bar:
                advance(0)
                yield advance
        finally:
            self._view = before

    def post(self, view: View, level: float | None = None) -> None:
        self._view, self._level = view, level

    @property
    def view(self) -> View:
        with self._lock:
            notices = tuple(dict.fromkeys(self._notices.values()))
        return replace(self._view, notices=notices, level=self._level, transcript=self._transcript)
