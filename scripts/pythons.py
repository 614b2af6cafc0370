"""Finds a Python for which every locked package has a wheel, or says why there is none."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Iterator, NamedTuple

# These are minor versions of Python 3. Versions after NEWEST_IN_FULL have no echo canceller.
OLDEST, NEWEST_IN_FULL, NEWEST = 11, 14, 15
GET_PYTHON = f"Install Python 3.{NEWEST_IN_FULL} from python.org, then run this again."

# The probe reports the interpreter's architecture, which can differ from the computer's: Windows on ARM emulates x64, a
# Mac's Python is universal, and a 32-bit system may have a 64-bit kernel.
PROBE = """
import json, platform, sys, sysconfig
machine = sysconfig.get_platform() if sys.platform == "win32" else platform.machine()
print(json.dumps([
    sys._base_executable, sys.version_info[1], sys.platform, machine, sys.maxsize > 2**32, platform.libc_ver()[1],
    platform.python_implementation() == "CPython" and not sysconfig.get_config_var("Py_GIL_DISABLED"),
]))
"""


class Python(NamedTuple):
    path: str
    minor: int
    system: str
    machine: str
    is_64_bit: bool
    libc: str
    is_standard: bool

    @property
    def obstacle(self) -> str | None:
        """The reason why gofish cannot be installed with this Python, and the remedy, or None if it can be."""
        if self.system == "win32" and self.machine != "win-amd64":
            return (
                "On Windows, gofish needs the x64 Python, which Windows 11 on ARM also runs. Get Python "
                f'3.{NEWEST_IN_FULL}\'s "Windows installer (64-bit)" from python.org, then run this again.'
            )
        if not self.is_64_bit:
            return "gofish needs a 64-bit system. On a Raspberry Pi, install the 64-bit Raspberry Pi OS."
        if self.system == "darwin" and self.machine != "arm64":
            return (
                "gofish's voice detector is not made for Intel Macs; use a Mac with an Apple chip, Windows or Linux. "
                f"If this Mac has an Apple chip, its Python is an Intel one. {GET_PYTHON}"
            )
        if self.system not in ("darwin", "win32") and not self._is_common_linux:
            return (
                "gofish needs Windows, macOS, or Linux on x86-64 or ARM with glibc 2.28 or newer, "
                "such as Debian, Ubuntu or Fedora."
            )
        if not OLDEST <= self.minor <= NEWEST:
            return f"gofish needs Python 3.{OLDEST} to 3.{NEWEST}, and this is 3.{self.minor}. {GET_PYTHON}"
        if not self.is_standard:
            return f"gofish needs the standard Python, not PyPy or a free-threaded one. {GET_PYTHON}"
        return None

    @property
    def drawback(self) -> str | None:
        """The feature that gofish lacks with this Python, and the remedy, or None if it lacks nothing."""
        if self.minor <= NEWEST_IN_FULL:
            return None
        return (
            f"Python 3.{self.minor} has no echo canceller, so the referee will not hear you while it speaks. "
            f"To have one, install Python 3.{NEWEST_IN_FULL} and delete the .venv folder."
        )

    @property
    def _is_common_linux(self) -> bool:
        # A musl system reports version 1.x or nothing, so it fails the comparison below.
        glibc = [int(number) for number in re.findall(r"\d+", self.libc)]
        return self.system == "linux" and self.machine in ("x86_64", "aarch64") and glibc >= [2, 28]


def output_of(*command: str | Path) -> str:
    """Return what a command prints, or an empty string if it fails or cannot be run."""
    with suppress(OSError, subprocess.CalledProcessError):
        return subprocess.check_output(
            command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, text=True, errors="replace"
        )
    return ""


def probe(path: str | Path) -> Python | None:
    facts = output_of(path, "-I", "-c", PROBE)
    return Python(*json.loads(facts)) if facts else None


def installed() -> Iterator[Python]:
    """Yield this Python, then the others on the PATH, then those that the Windows launcher knows."""
    names = [sys.executable, *(f"python3.{minor}" for minor in range(NEWEST, OLDEST - 1, -1)), "python3", "python"]
    launched = re.findall(r"[A-Za-z]:\\.*\.exe", output_of("py", "--list-paths"))
    return filter(None, map(probe, filter(None, map(shutil.which, names + launched))))


def best() -> Python:
    """Return the first installed Python that supports gofish fully, or else the one that comes closest."""
    return min(installed(), key=lambda python: (bool(python.obstacle), bool(python.drawback)))
