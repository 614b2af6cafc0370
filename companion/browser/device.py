"""Runs the referee on the device that shows the page.

worker.js calls `step` with the page's messages, stores whatever files have changed, passes the orders that came back to
the page, and then calls `think` if there is an utterance to recognise. A message or an order is a list: its name, and
then its details. `_take` has a case for each message, and link.js has a function for each order.
"""

import time
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from companion import paths
from companion.audio.detector import silero
from companion.browser.one_thread import Chores
from companion.browser.sound import DeviceVoice, Ear
from companion.engines.whisper import Whisper
from companion.faults import LINGER, Guard
from companion.options.settings import Settings
from companion.referee.plan import Plan
from companion.referee.referee import Referee
from companion.referee.view import View
from companion.runtime.history import DOCUMENTS
from companion.runtime.home import host_at_home
from companion.runtime.live_loop import IDLE_POLL, LivePlay
from companion.runtime.recognition import Recognition
from companion.runtime.screen_feed import ScreenFeed
from companion.sampling import RATE
from companion.screens.page.messages import pressed
from companion.store.settings import load_rulebook
from companion.understanding.interpreter import Interpreter

# Taps wait while an utterance is recognised. So listening is given up once PATIENCE of the LATEST recognitions have
# each taken more than HOPELESS seconds. Every other one may take no time, as it only confirms the one before.
HOPELESS, PATIENCE, LATEST = 5.0, 3, 6
BEHIND = "This device cannot keep up with the talk, so some was skipped; close other apps, or tap the moves."
TOO_SLOW = "This device is too slow to follow the talk, so I have stopped listening; tap the moves, or use a newer one."
SILENT = "The microphone gives pure silence; end any call, and check that it is not switched off in the settings."
FAILED = "A fault interrupted me, so I may have missed something"


class Device:
    def __init__(self) -> None:
        self._orders: list[tuple[object, ...]] = []
        self._feed, self._voice = ScreenFeed(lambda note: None, transcripts=False), DeviceVoice(self._order)
        self._guard = Guard(self._feed.complain, "device", FAILED, LINGER)
        self._chores, self._delays = Chores(), deque[float](maxlen=LATEST)
        self._began = time.monotonic()
        self._hidden_at: float | None = None
        self._has_model = False  # The page has a model, even if it has yet to be opened.
        self._interpreter: Interpreter | None = None  # It is None until the model has been opened.
        self._rate = 0  # This is the microphone's sample rate, or 0 while it is not working.
        self._ear: Ear | None = None  # There is one only while there is both a microphone and a model.
        self._shown: View | None = None
        self._referee: Referee | None = None
        self._play: LivePlay | None = None

    def open_model(self, folder: str) -> None:
        """The page has said beforehand that there is a model, so that the greeting need not wait for this."""
        silero()  # If the detector will not load, this is the time to find out.
        self._interpreter = Interpreter(Whisper(Path(folder)))

    def step(self, messages: Sequence[Sequence[Any]]) -> str:
        """Returns, as JSON, the orders, the seconds until the next step is due, and whether `think` has work."""
        # The greeting depends on whether it can hear, so a start comes after the news that came with it.
        for message in sorted(messages, key=lambda message: message[0] == "start"):
            with self._guard:
                self._take(message)
        if self._play and self._hidden_at is None:
            with self._guard:
                self._tick(self._play)
        if self._play:
            self._show()
        orders, self._orders, poll = self._orders, [], self._play.poll if self._play else IDLE_POLL
        return msgspec.json.encode({"orders": orders, "poll": poll, "thinking": bool(self._chores)}).decode()

    def think(self) -> None:
        """Recognises one utterance."""
        self._delays.append(self._chores.do_one())
        if sum(delay > HOPELESS for delay in self._delays) >= PATIENCE:
            self._feed.complain("recogniser", TOO_SLOW)
            self._order("stop-listening")

    def _order(self, *order: object) -> None:
        self._orders.append(order)

    def _take(self, message: Sequence[Any]) -> None:
        match message:
            case ["start"]:
                self._start()
            case ["microphone", rate]:
                self._listen(rate, self._has_model)
            case ["model", usable]:
                self._listen(self._rate, usable)
            case ["sound", block, voice_is_speaking] if self._ear and self._play:
                self._ear.add(np.asarray(block, np.float32), voice_is_speaking)
            case ["spoken"]:
                self._voice.finished()
            case ["press", text] if self._play:
                self._play.take(pressed(text))
            case ["document", name]:
                self._send_document(name)
            case ["notice", topic, text]:
                self._feed.complain(topic, text or None)
            case ["hidden", True]:
                self._hidden_at = self._hidden_at or time.monotonic()
            case ["hidden", False] if self._hidden_at:
                self._began += time.monotonic() - self._hidden_at
                self._hidden_at = None

    def _clock(self) -> float:
        """Time stands still while the page is hidden, so that no question takes its default unseen."""
        return (self._hidden_at or time.monotonic()) - self._began

    def _start(self) -> None:
        """Begins an evening, which "Ref, quit" can end."""
        self._began = self._hidden_at or time.monotonic()
        host = host_at_home(load_rulebook(paths.home()), Settings(), self._voice, self._feed)
        self._referee = Referee(replace(host, can_hear=self._can_hear))
        self._play = LivePlay(self._referee, self._feed, self._clock)
        self._referee.welcome(Plan())  # If the saved games make this fail, there is still a form to fill in.

    def _can_hear(self) -> bool:
        return self._ear is not None

    def _listen(self, rate: int, has_model: bool) -> None:
        self._rate, self._has_model = rate, has_model
        if bool(rate and has_model) == self._can_hear():
            return
        self._ear = Ear(rate) if rate and has_model else None
        if self._referee and self._ear:
            self._referee.listen_again()

    def _recognition(self, play: LivePlay, referee: Referee, interpreter: Interpreter) -> Recognition:
        # The first recognition is much the slowest, so it is got over while the referee says its greeting.
        self._chores.submit(interpreter.recognise, np.zeros(RATE, np.float32), referee.context)
        return Recognition(
            interpreter,
            self._chores,
            self._voice.said_during,
            wake=lambda: play.take("recognised"),
            end_early=lambda utterance: self._ear.cutter.end_early(utterance) if self._ear else None,
        )

    def _tick(self, play: LivePlay) -> None:
        assert self._referee
        ear = self._ear
        if self._interpreter and not play.recognition:
            play.recognition = self._recognition(play, self._referee, self._interpreter)
        cutting = ear if self._interpreter else None  # Until the model is open, the sound waits in the ear.
        for utterance in cutting.utterances() if cutting else ():
            play.take(utterance)
        self._feed.complain("sound", SILENT if ear and ear.health.complaint else None)
        self._feed.complain("speed", BEHIND if ear and play.recognition and play.recognition.behind else None)
        play.tick(bool(cutting and cutting.cutter.speaking), round(ear.health.level, 2) if ear else None)
        if self._referee.finished and not self._voice.busy:
            self._referee.close()
            self._referee = self._play = self._shown = None
            self._order("quit")

    def _show(self) -> None:
        """The level goes by itself, since it changes all the time and is no sign that there is anything to store."""
        view, shown = self._feed.view, self._shown
        if shown is None or replace(view, level=shown.level) != shown:
            self._order("show", view)
        elif view.level != shown.level:
            self._order("level", view.level)
        self._shown = view

    def _send_document(self, name: str) -> None:
        """The page is answered even after a fault, so that it is not left waiting."""
        text = None
        try:
            text = DOCUMENTS[name]().decode()
        finally:
            self._order("document", name, text)
