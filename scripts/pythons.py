"""Finds a Python for which every locked package has a wheel, or says why there is none."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Callable, Iterator, NamedTuple

# These are minor versions of Python 3. ONNX Runtime has no wheels for later ones.
OLDEST, NEWEST, NEWEST_ON_INTEL_MAC = 11, 14, 13
OLDEST_MACOS = {"arm64": 14, "x86_64": 13}
UV = "uv==0.14.0"

# The probe reports the interpreter's architecture, which can differ from the computer's: Windows on ARM emulates x64, a
# Mac's Python is universal, and a 32-bit system may have a 64-bit kernel.
PROBE = """
import json, platform, sys, sysconfig
machine = sysconfig.get_platform() if sys.platform == "win32" else platform.machine()
print(json.dumps([
    sys._base_executable, sys.version_info[1], sys.platform, machine, sys.maxsize > 2**32,
    platform.mac_ver()[0] or platform.libc_ver()[1],
    platform.python_implementation() == "CPython" and not sysconfig.get_config_var("Py_GIL_DISABLED"),
]))
"""


class Python(NamedTuple):
    path: str
    minor: int
    system: str
    machine: str
    is_64_bit: bool
    release: str  # This is the version of macOS, or of Linux's C library.
    is_standard: bool

    @property
    def newest(self) -> int:
        """The newest minor version that suits this Python's system."""
        return NEWEST_ON_INTEL_MAC if (self.system, self.machine) == ("darwin", "x86_64") else NEWEST

    @property
    def obstacle(self) -> str | None:
        """The reason why gofish cannot be installed with this Python, and the remedy, or None if it can be."""
        cure = f"Install Python 3.{self.newest} from python.org, then run this again."
        if self.system_obstacle:
            return self.system_obstacle
        if not OLDEST <= self.minor <= self.newest:
            return f"gofish needs Python 3.{OLDEST} to 3.{self.newest}, and this is 3.{self.minor}. {cure}"
        if not self.is_standard:
            return f"gofish needs the standard Python, not PyPy or a free-threaded one. {cure}"
        return None

    @property
    def system_obstacle(self) -> str | None:
        """An obstacle that another version of Python would not remove."""
        if self.system == "win32" and self.machine != "win-amd64":
            return (
                "On Windows, gofish needs the x64 Python, which Windows 11 on ARM also runs. Get Python "
                f'3.{NEWEST}\'s "Windows installer (64-bit)" from python.org, then run this again.'
            )
        if not self.is_64_bit:
            return "gofish needs a 64-bit system. On a Raspberry Pi, install the 64-bit Raspberry Pi OS."
        if self.system == "darwin" and self._release < [OLDEST_MACOS[self.machine]]:
            return f"gofish needs macOS {OLDEST_MACOS[self.machine]} or newer on this Mac. Update macOS first."
        if self.system not in ("darwin", "win32") and not self._is_common_linux:
            return (
                "gofish needs Windows, macOS, or Linux on x86-64 or ARM with glibc 2.28 or newer, "
                "such as Debian, Ubuntu or Fedora."
            )
        return None

    @property
    def _release(self) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", self.release)]

    @property
    def _is_common_linux(self) -> bool:
        # A musl system reports version 1.x or nothing, so it fails the comparison below.
        return self.system == "linux" and self.machine in ("x86_64", "aarch64") and self._release >= [2, 28]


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


def best(say: Callable[[str], None]) -> Python:
    """Return the first installed Python that suits gofish, or one that uv can fetch, or else the closest."""
    python = min(installed(), key=lambda each: (bool(each.obstacle), bool(each.system_obstacle)))
    if not python.obstacle or python.system_obstacle:
        return python
    say(f"This Python (3.{python.minor}) cannot run gofish, so I am asking uv for 3.{python.newest} as well...")
    return _from_uv(python) or python


def _from_uv(python: Python) -> Python | None:
    """Have uv find a Python that is not on the PATH, or else download one into uv's own folder."""
    with tempfile.TemporaryDirectory() as scratch:
        uv = shutil.which("uv") or _install_uv(python, Path(scratch))
        if not uv:
            return None
        find = (uv, "python", "find", "--system", "--no-project", f"cpython>=3.{OLDEST},<3.{python.newest + 1}")
        if not output_of(*find):
            output_of(uv, "python", "install", "--no-bin", "--no-registry", f"3.{python.newest}")
        return probe(output_of(*find).strip())


def _install_uv(python: Python, folder: Path) -> str | None:
    programs = str(folder / ("Scripts" if python.system == "win32" else "bin"))
    output_of(python.path, "-m", "venv", folder)
    if pip := shutil.which("pip", path=programs):
        output_of(pip, "install", "--only-binary=:all:", UV)
    return shutil.which("uv", path=programs)
