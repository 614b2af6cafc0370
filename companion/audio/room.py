"""Live sound in and out, kept going through unplugged devices and dead sound servers."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from companion.audio import RATE, Samples, devices
from companion.audio.devices import NOUN, Kind
from companion.audio.echo import BLOCK, echo_filter
from companion.audio.health import OVERFLOW, Health
from companion.audio.streams import Microphone, Speaker
from companion.audio.utterances import Cutter, Utterance
from companion.errors import Problem

POLL = 0.03  # seconds
RETRY = 2.0  # between tries at a device that is missing
OVERFLOWS = 5  # before it is worth saying


class Room:
    """`wanted` names the devices to open: a part of a name, or None for the system's choice.

    `complain` is given a topic and what is wrong with it, or None when it is right again.
    Utterances are timed by time.monotonic.
    """

    def __init__(
        self,
        wanted: dict[Kind, str | None],
        heard: Callable[[Utterance], None],
        complain: Callable[[str, str | None], None],
    ) -> None:
        self._wanted, self._heard, self._complain = wanted, heard, complain
        self.microphone: Microphone | None = None
        self.speaker: Speaker | None = None
        self.health = Health()
        self._cutter, self._echo = Cutter(), echo_filter()
        self._near: Samples = np.zeros(0, np.float32)
        self._far: Samples = np.zeros(0, np.float32)
        self._retry_at: float | None = None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> "Room":
        self._open()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.join(RETRY)

    @property
    def talking(self) -> bool:
        return self.microphone is not None and self._cutter.speaking

    @property
    def playing(self) -> bool:
        speaker = self.speaker
        return speaker is not None and speaker.playing

    def play(self, samples: Samples, rate: int) -> None:
        if speaker := self.speaker:
            speaker.play(samples, rate)

    def stop(self) -> None:
        if speaker := self.speaker:
            speaker.stop()

    def _run(self) -> None:
        while not self._closing.wait(POLL):
            self._listen()
            dead = [stream.device.kind for stream in (self.microphone, self.speaker) if stream and not stream.alive]
            for kind in dead:
                self._complain(
                    kind, f"The {NOUN[kind]} has stopped; check its cable, and I will carry on when it is back."
                )
            retry = self._retry_at is not None and time.monotonic() > self._retry_at
            if dead or (retry and not self.talking and not self.playing):
                self._close()
                self._open(rescan=True)
        self._close()

    def _open(self, rescan: bool = False) -> None:
        self._retry_at = None
        for kind, part in self._wanted.items():
            try:
                if rescan and not (self.microphone or self.speaker):
                    devices.rescan()
                self._open_one(kind, part)
            except Problem as problem:
                self._complain(kind, str(problem))
                # Looking again means closing what works, so do it seldom while something does.
                self._retry_at = time.monotonic() + RETRY
        if self._retry_at and (self.microphone or self.speaker):
            self._retry_at += 4 * RETRY

    def _open_one(self, kind: Kind, part: str | None) -> None:
        complaint = None
        try:
            device = devices.find(kind, part)
        except Problem as problem:
            device = devices.find(kind, None)
            complaint = f'{problem} For now I am using "{device.name}".'
            self._retry_at = time.monotonic() + RETRY
        if kind == "input":
            self.microphone = Microphone(device)
        else:
            self.speaker = Speaker(device)
        self._complain(kind, complaint)

    def _close(self) -> None:
        streams, self.microphone, self.speaker = (self.microphone, self.speaker), None, None
        for stream in filter(None, streams):
            with suppress(Problem):
                stream.close()
        self._near = self._far = np.zeros(0, np.float32)

    def _listen(self) -> None:
        if (microphone := self.microphone) is None:
            return
        self._near = np.concatenate([self._near, microphone.read()])
        if self.speaker:
            self._far = np.concatenate([self._far, self.speaker.read_played()])
        # The reference must keep step with the microphone, and must never fall behind its own echo.
        self._far = self._far[-(len(self._near) + RATE // 5) :]
        if len(self._near) - len(self._far) > (RATE // 8 if self.speaker else 0):
            self._far = np.pad(self._far, (0, len(self._near) - len(self._far)))
        while min(len(self._near), len(self._far)) >= BLOCK:
            near, far, self._near, self._far = (
                self._near[:BLOCK],
                self._far[:BLOCK],
                self._near[BLOCK:],
                self._far[BLOCK:],
            )
            self.health.watch(near, far)
            was_talking = self.talking
            for utterance in self._cutter.feed(self._echo.process(near, far)):
                shift = time.monotonic() - self._cutter.clock
                self._heard(replace(utterance, start=utterance.start + shift, end=utterance.end + shift))
            if self.speaker and self.talking != was_talking:
                self.speaker.ducked = self.talking and self.playing
        self._complain("signal", self.health.complaint)
        if microphone.overflows >= OVERFLOWS:
            self._complain("overflow", OVERFLOW)
