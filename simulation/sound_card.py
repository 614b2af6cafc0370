"""A private PulseAudio server as a sound card with no hardware, and a live gofish to talk to through it.

say -> [room] -> microphone -> gofish -> [speaker] -> recording
          ^------------- echo --------------'
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, NotRequired, Self, TypedDict, TypeVar

import numpy as np

from companion.sampling import RATE, Samples

AVAILABLE = all(map(shutil.which, ["pulseaudio", "pactl", "pacat"]))
GOFISH = (sys.executable, "-m", "companion")
RAW = ["--raw", "--format=float32le", f"--rate={RATE}", "--channels=1", "--latency-msec=30"]

T = TypeVar("T")


def eventually(condition: Callable[[], T | None], seconds: float = 60) -> T:
    """Waits until `condition` returns a true value, and returns it. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


class SoundCard:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="card", dir="/tmp"))  # a socket's path must be short
        (self.folder / "client.conf").write_text("autospawn = no\n")
        (self.folder / "alsa.conf").write_text("pcm.default { type pulse }\nctl.default { type pulse }\n")
        self.env = {
            "PULSE_SERVER": f"unix:{self.folder}/socket",
            "PULSE_CLIENTCONFIG": f"{self.folder}/client.conf",
            "PULSE_COOKIE": f"{self.folder}/cookie",
            "ALSA_CONFIG_PATH": f"{self.folder}/alsa.conf",
        }
        self.recorded: list[tuple[float, Samples]] = []  # Each 10 ms of the speaker's sound, with its time of arrival.
        self._processes: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        # Without norewinds, an idle null sink buffers two seconds of sound, which would delay everything played.
        sink = "module-null-sink rate=48000 channels=1 norewinds=1 sink_name="
        modules = [
            f"module-native-protocol-unix auth-anonymous=1 socket={self.folder}/socket",
            f"{sink}speaker",
            f"{sink}room",
            "module-remap-source source_name=mic master=room.monitor",
        ]
        script = [
            *(f"load-module {module}" for module in modules),
            "set-default-sink speaker",
            "set-default-source mic",
        ]
        (self.folder / "card.pa").write_text("\n".join(script) + "\n")
        (self.folder / "socket").unlink(missing_ok=True)
        private = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], str(self.folder))
        private["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={self.folder}/none"
        flags = ["-n", f"--file={self.folder}/card.pa", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes"]
        self._spawn(["pulseaudio", *flags, "--daemonize=no", "--realtime=no"], private)
        eventually(lambda: self._pactl("get-default-source") == "mic")
        recorder = self._spawn(["pacat", "--record", "--device=speaker.monitor", *RAW], stdout=subprocess.PIPE)
        threading.Thread(target=self._record, args=(recorder.stdout,), daemon=True).start()

    def stop(self) -> None:
        while self._processes:
            process = self._processes.pop()
            process.kill()
            process.wait()

    def _spawn(
        self, command: Sequence[str], env: Mapping[str, str] | None = None, stdout: int | None = None
    ) -> subprocess.Popen[bytes]:
        env = {**os.environ, **self.env, **(env or {})}
        process = subprocess.Popen(command, env=env, stdout=stdout, stderr=subprocess.DEVNULL)
        self._processes.append(process)
        return process

    def _pactl(self, *arguments: str) -> str:
        env = os.environ | self.env | {"LC_ALL": "C"}
        return subprocess.run(
            ["pactl", *arguments], env=env, capture_output=True, text=True, check=False
        ).stdout.strip()

    def _record(self, stream: IO[bytes]) -> None:
        with stream:
            while len(data := stream.read(4 * RATE // 100)) == 4 * RATE // 100:
                self.recorded.append((time.monotonic(), np.frombuffer(data, np.float32)))

    def echo(self, decibels: int) -> None:
        """Feeds the speaker's sound back into the microphone, at this gain."""
        self._pactl(
            "load-module", "module-loopback", "source=speaker.monitor", "sink=room", "latency_msec=30", "adjust_time=0"
        )
        loop = eventually(lambda: self._pactl("list", "short", "sink-inputs")).split()[0]
        volume = round(65536 * 10 ** (decibels / 60))  # PulseAudio's volume is the cube root of the amplitude.
        self._pactl("set-sink-input-volume", loop, str(volume))
        assert f"{decibels}.00 dB" in self._pactl("list", "sink-inputs")

    def hiss(self, peak: float = 0.002) -> None:
        """Adds the noise floor that every real microphone has, for the next 15 minutes."""
        (self.folder / "hiss").write_bytes(
            np.random.default_rng(0).uniform(-peak, peak, 900 * RATE).astype("<f4").tobytes()
        )
        self._spawn(["pacat", "--device=room", *RAW, str(self.folder / "hiss")])

    def say(self, samples: Samples) -> None:
        """Plays the sound into the microphone, and returns when it has finished."""
        subprocess.run(
            ["pacat", "--device=room", *RAW],
            input=samples.astype("<f4").tobytes(),
            env=os.environ | self.env,
            check=True,
        )

    def first_sound_after(self, moment: float) -> float | None:
        return next(
            (when for when, block in self.recorded[-3000:] if when > moment and np.abs(block).max() > 0.01), None
        )

    def sounding(self, within: float = 0.3) -> bool:
        """Whether the speaker has made a sound in the last `within` seconds."""
        return self.first_sound_after(time.monotonic() - within) is not None

    def speaker_sound(self, since: float = 0.0) -> Samples:
        return np.concatenate([block for when, block in self.recorded if when > since])


class PrintedPlayer(TypedDict):
    name: str
    sets: int


class PrintedNote(TypedDict):
    """The fields that are used here of a line from `gofish play --json`. Only the summary has players."""

    type: str
    text: str
    players: NotRequired[list[PrintedPlayer]]


def printed(line: str) -> PrintedNote:
    """Turns a line of gofish's plain output into the form that --json would have given it."""
    kind = "said" if line.startswith("Ref: ") else "move" if line.startswith("  ") else "summary"
    return {"type": kind, "text": line.removeprefix("Ref: ").strip()}


class LiveGofish:
    """A gofish process that listens and speaks through the sound card."""

    def __init__(
        self,
        card: SoundCard,
        *arguments: str,
        env: Mapping[str, str] | None = None,
        program: Sequence[str] = GOFISH,
    ) -> None:
        """Runs `gofish play --json` with the arguments. Without any, it runs a bare `gofish`, as a new user would."""
        command = [*program, *(["play", "--json", *arguments] if arguments else [])]
        read: Callable[[str], PrintedNote] = json.loads if arguments else printed
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **card.env, **(env or {})},
            text=True,
        )
        assert self.process.stdout
        self.notes: list[PrintedNote] = []
        self._reader = threading.Thread(target=self.notes.extend, args=(map(read, self.process.stdout),))
        self._reader.start()

    def __enter__(self) -> Self:
        eventually(lambda: self.texts("said"))
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self._reader.join(10)
        self.process.kill()
        self.process.communicate()

    def texts(self, kind: str) -> list[str]:
        return [note["text"] for note in self.notes if note["type"] == kind]

    def wait_for(self, kind: str, part: str) -> bool:
        return eventually(lambda: any(part in text for text in self.texts(kind)))

    def type(self, line: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(line + "\n")
        self.process.stdin.flush()
