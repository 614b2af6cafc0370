"""The sound devices that PortAudio can see."""

import sys
from dataclasses import dataclass
from typing import Any, Literal

from companion.errors import Problem

Kind = Literal["input", "output"]
NOUN = {"input": "microphone", "output": "speaker"}
LONGEST_NAME = 31  # Windows cuts a device's name to this many characters.


@dataclass(frozen=True)
class Device:
    index: int  # The index changes whenever a device is plugged in, so devices are remembered by name.
    name: str
    kind: Kind
    rate: int
    channels: int
    default: bool


def portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise Problem(
            "PortAudio is not installed, so I can neither listen nor speak; "
            "on Debian or Ubuntu, run: sudo apt install libportaudio2"
        ) from error
    except Exception as error:  # The error is a PortAudioError, a class that cannot be named until the import succeeds.
        raise Problem(f"The sound system would not start ({error}); restart it, or the computer.") from error
    return sounddevice


def rescan() -> None:
    """Restart PortAudio, which lists devices only when it starts. Every stream must be closed first."""
    library = portaudio()
    try:
        if library._initialized:
            library._terminate()
        library._initialize()
    except library.PortAudioError as error:
        raise Problem(f"The sound system is not answering ({error}); restart it, and I will carry on.") from error


def devices(kind: Kind) -> list[Device]:
    library = portaudio()
    default = library.default.device[kind]
    # Windows lists each device under four interfaces, one of which also lists those that are switched off.
    usable = [
        each
        for each in library.query_devices()
        if sys.platform != "win32" or each["hostapi"] == library.default.hostapi
    ]
    return [
        Device(info["index"], info["name"], kind, int(info["default_samplerate"]), channels, info["index"] == default)
        for info in usable
        if (channels := info[f"max_{kind}_channels"])
    ]


def find(kind: Kind, part: str | None) -> Device:
    """Return the device with `part` in its name, or the system's default if `part` is None."""
    found = devices(kind)
    if not found:
        cure = "plug one in, or type the moves" if kind == "input" else "plug one in, or read my lines on the screen"
        raise Problem(f"No {NOUN[kind]} was found; {cure}.")
    if part is None:
        return next((device for device in found if device.default), found[0])
    matching = [device for device in found if _is_called(device, part)]
    if not matching:
        names = ", ".join(f'"{device.name}"' for device in found)
        raise Problem(f'No {NOUN[kind]} has "{part}" in its name; plug it in, or choose from {names}.')
    return min(matching, key=lambda device: device.name.casefold() != part.casefold())


def _is_called(device: Device, part: str) -> bool:
    name, part = device.name.casefold(), part.casefold()
    return part in name or (len(name) == LONGEST_NAME and part.startswith(name))
