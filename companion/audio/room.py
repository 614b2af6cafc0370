"""Live audio input and output, with recovery from unplugged devices and crashed sound servers."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

from companion.audio import devices
from companion.audio.devices import NOUN, Device, Kind
from companion.audio.health import OVERFLOW, Health
from companion.audio.listener import Listener
from companion.audio.native_stderr import native_stderr_dropped
from companion.audio.streams import Microphone, Speaker
from companion.audio.utterances import Utterance
from companion.errors import Complain, Problem
from companion.faults import LINGER, PAUSE, Guard, notice
from companion.sampling import Samples

POLL = 0.16  # The audio thread wakes at least this often, in seconds, and for every block while anyone speaks.
RETRY = 2.0  # A missing device is looked for again after this many seconds.
SLOW_RETRY = 10.0  # While another device works, the wait is this many seconds, because a rescan closes every device.
FAILED = "A fault interrupted my sound, so I may have missed something"


class Room:
    """Owns the microphone and the speaker, and passes each utterance to `heard`, timed by time.monotonic.

    `wanted` names the devices to open, each by a part of its name, or by None for the system's default.
    """

    def __init__(
        self,
        wanted: dict[Kind, str | None],
        heard: Callable[[Utterance], None],
        complain: Complain,
    ) -> None:
        self._wanted, self._heard, self._complain = wanted, heard, complain
        self.microphone: Microphone | None = None
        self.speaker: Speaker | None = None
        self.health = Health()
        self._listener = Listener(self.health) if "input" in wanted else None
        # A caveat is a notice that stays on show while a substitute device is in use.
        self._caveats: dict[Kind, str | None] = {}
        self._retry_at: float | None = None
        self._sound_at = time.monotonic()  # This is when the microphone was last healthy, or was reopened.
        self._guard = Guard(complain, "sound", FAILED, LINGER)
        self._mend_at: float | None = None  # After a fault, this is the time at which to try again.
        self._news, self._closing = threading.Event(), False
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> "Room":
        with ExitStack() as stack:
            stack.enter_context(native_stderr_dropped())
            self._open()
            self._thread.start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._stack:
            self._closing = True
            self._news.set()
            self._thread.join(RETRY)

    @property
    def talking(self) -> bool:
        return bool(self.microphone and self._listener and self._listener.talking and self._mend_at is None)

    @property
    def playing(self) -> bool:
        speaker = self.speaker
        return speaker is not None and speaker.playing

    def end_early(self, utterance: Utterance) -> None:
        if self._listener:
            self._listener.end_early(utterance)
            self._news.set()

    def play(self, samples: Samples, rate: int) -> None:
        if speaker := self.speaker:
            speaker.play(samples, rate)

    def stop(self) -> None:
        if speaker := self.speaker:
            speaker.stop()

    def _wake(self) -> None:
        """Wake the audio thread for new sound, but only during speech, since only the end of speech is urgent."""
        if self.talking or self.playing:
            self._news.set()

    def _run(self) -> None:
        while not self._closing:
            self._news.wait(POLL)
            self._news.clear()
            self._tend()
        self._close()

    def _tend(self) -> None:
        if self._mend_at is not None and time.monotonic() < self._mend_at:
            return
        with self._guard:
            if self._mend_at is not None:
                self._mend()
            self._keep_open()
            self._listen()
            return
        self._mend_at = time.monotonic() + PAUSE  # The microphone buffers its sound during the pause.
        if self.speaker:
            self.speaker.ducked = False

    def _mend(self) -> None:
        """Replace the listener, which a fault may have left half updated.

        The devices are reopened only later, so that the notice of the fault can be spoken first.
        """
        self._mend_at = None
        self._retry_at = self._retry_at or time.monotonic() + SLOW_RETRY
        if self._listener:
            self._listener = Listener(self.health)

    def _keep_open(self) -> None:
        if self._report_deaths() or (self._worth_reopening() and not self.talking and not self.playing):
            self._close()
            self._open(rescan=True)

    def _report_deaths(self) -> bool:
        died = False
        streams = self.microphone, self.speaker
        for stream in filter(None, streams):
            kind = stream.device.kind
            if not stream.alive:
                died = True
                self._complain(
                    kind, f"The {NOUN[kind]} has stopped; check its cable, and I will carry on when it is back."
                )
            elif stream.pulse:  # A reopened device counts as working only once it has called back.
                self._complain(kind, self._caveats[kind])
        return died

    def _worth_reopening(self) -> bool:
        now = time.monotonic()
        silent = self.microphone is not None and now > self._sound_at + SLOW_RETRY
        return silent or (self._retry_at is not None and now > self._retry_at)

    def _open(self, rescan: bool = False) -> None:
        self._caveats, missing = {}, False
        for kind, part in self._wanted.items():
            try:
                if rescan and not (self.microphone or self.speaker):
                    devices.rescan()
                self._open_one(kind, part)
            except Exception as error:
                self._complain(kind, notice(f"A fault stopped me opening the {NOUN[kind]}", error))
                missing = True
        self._sound_at = now = time.monotonic()
        wait = SLOW_RETRY if self.microphone or self.speaker else RETRY
        self._retry_at = now + wait if missing or any(self._caveats.values()) else None

    def _open_one(self, kind: Kind, part: str | None) -> None:
        caveat = None
        try:
            self._start(devices.find(kind, part))
        except Problem as problem:
            if part is None:
                raise
            self._start(device := devices.find(kind, None))
            caveat = f'{problem} For now I am using "{device.name}".'
        self._caveats[kind] = caveat
        if caveat:
            self._complain(kind, caveat)

    def _start(self, device: Device) -> None:
        if device.kind == "input":
            self.microphone = Microphone(device, self._wake)
        else:
            self.speaker = Speaker(device)

    def _close(self) -> None:
        streams, self.microphone, self.speaker = (self.microphone, self.speaker), None, None
        for stream in filter(None, streams):
            with suppress(Exception):  # Closing can fail if this stream is what caused the fault.
                stream.close()
        if self._listener:
            self._listener.restart()

    def _listen(self) -> None:
        if not (self.microphone and self._listener):
            self._complain("signal", None)
            self._complain("overflow", None)
            return
        was_talking = self.talking
        heard, played = self.microphone.read(), self.speaker.read() if self.speaker else None
        for utterance in self._listener.feed(heard, played):
            self._heard(utterance)
        if self.speaker and self.talking != was_talking:
            self.speaker.ducked = self.talking and self.playing
        self._complain("signal", self.health.complaint)
        if not self.health.complaint:
            self._sound_at = time.monotonic()
        overflows, self.microphone.overflows = self.microphone.overflows, 0
        self.health.overflowed(overflows)
        self._complain("overflow", OVERFLOW if self.health.losing_sound else None)
