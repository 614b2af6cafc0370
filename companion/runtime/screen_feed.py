"""What the screens read: the latest view, with what is wrong around it. Any thread may post here."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from queue import SimpleQueue

from companion.referee.speech_queue import Note
from companion.referee.view import Loading, View
from companion.screens.progress import progress_bar

SPOKEN = ("input", "signal", "disk")  # nobody is watching the screen, so these are said too
STARTING = View(loading=Loading("Getting ready"))


class ScreenFeed:
    def __init__(self, show: Callable[[Note], None], transcripts: bool) -> None:
        self.show, self._transcripts = show, transcripts
        self._view = STARTING
        self._level: float | None = None
        self.to_say: SimpleQueue[str] = SimpleQueue()
        self._notices: dict[str, str] = {}
        self._given: dict[str, set[str]] = {}
        self._transcript = ""
        self._lock = threading.RLock()

    def report(self, note: Note) -> None:
        if note.type == "heard":
            if not self._transcripts:  # recognisers invent swear words
                return
            self._transcript = note.text
        with self._lock:
            self.show(note)

    def complain(self, topic: str, text: str | None) -> None:
        """Post what is wrong with something, or None once it is right. Each complaint is voiced once."""
        with self._lock:
            if text is None:
                if self._notices.pop(topic, None) and topic == "input":
                    self._voice(topic, "The microphone is back.")
                    self._given.pop(topic, None)
                return
            self._notices[topic] = text
            if not any(text in given for given in self._given.values()):
                self._given.setdefault(topic, set()).add(text)
                self._voice(topic, text)

    def _voice(self, topic: str, text: str) -> None:
        self.show(Note("notice", text))
        if topic in SPOKEN:
            self.to_say.put(re.split("[;:.]", text)[0] + ".")  # the cause; the cure is on the screen

    @contextmanager
    def progress(self, title: str, total: int) -> Iterator[Callable[[int], None]]:
        """Of a download before the game, in the terminal and on the page."""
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
