"""Holds the latest view and the current notices for the screens to read. Any thread may post to the feed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from companion.referee.host import Note
from companion.referee.view import Loading, View
from companion.runtime.notices import Notices
from companion.screens.progress import progress_bar

STARTING = View(loading=Loading("Getting ready"))


class ScreenFeed:
    def __init__(self, show: Callable[[Note], None], transcripts: bool) -> None:
        self.show, self._transcripts = show, transcripts
        self._view = STARTING
        self._level: float | None = None
        self._notices = Notices(lambda text: self.show(Note("notice", text)))
        self._transcript = ""
        self._lock = threading.RLock()

    def report(self, note: Note) -> None:
        if note.type == "heard":
            if not self._transcripts:  # Transcripts are hidden by default, because recognisers invent swear words.
                return
            self._transcript = note.text
        with self._lock:
            self.show(note)

    def complain(self, topic: str, text: str | None) -> None:
        """Post a notice on a topic, or clear the topic if `text` is None."""
        with self._lock:
            if text is None:
                self._notices.clear(topic)
            else:
                self._notices.post(topic, text)

    def take_unsaid(self) -> list[str]:
        """Return the notices that the referee has yet to say aloud, and forget them."""
        with self._lock:
            return self._notices.take_unsaid()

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
            notices = self._notices.on_show
        return replace(self._view, notices=notices, level=self._level, transcript=self._transcript)
