"""Creates .venv from a lock file, and repairs it when it is broken. This script needs only the standard library."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Sequence

import apt_packages
import pythons
from apt_packages import say
from pythons import output_of

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"


def program(name: str) -> Path:
    return VENV / "Scripts" / f"{name}.exe" if sys.platform == "win32" else VENV / "bin" / name


def set_up(lock: str, packages: Sequence[str]) -> None:
    """Make gofish ready to run, or exit with a message that says why it cannot be."""
    try:
        _set_up(ROOT / lock, packages)
    except OSError as error:
        sys.exit(f"gofish could not be set up: {error}")
    except KeyboardInterrupt:
        say("\nStopped. Run this again to finish setting up.")
        sys.exit(130)


def _set_up(lock: Path, packages: Sequence[str]) -> None:
    stamp = VENV / f"{lock.name}.installed"
    wanted = lock.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    if stamp.exists() and stamp.read_bytes() == wanted and _runs():
        _install_system_packages(packages)
        return

    kept = _reusable_python()
    python = kept or pythons.best(say)
    if python.obstacle:
        sys.exit(python.obstacle)
    # Debian ships venv and ensurepip in a separate package.
    if not output_of(python.path, "-m", "ensurepip", "--version"):
        packages = [*packages, f"python3.{python.minor}-venv"]
    _install_system_packages(packages)

    say(f"Setting up {VENV}, once. This takes a minute or two...")
    if not kept:
        if VENV.exists():
            shutil.rmtree(VENV)
        _step("Making the environment", python.path, "-m", "venv", VENV)
    # The lock lists every dependency, so pip resolves none. A missing wheel should fail clearly rather than be
    # compiled, except for srt, which is pure Python but has no wheel.
    pip = (str(program("python")), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps")
    _step("Installing the Python packages", *pip, "--only-binary=:all:", "--no-binary=srt", "--requirement", lock)
    _step("Installing gofish", *pip, "--editable", ROOT)
    stamp.write_bytes(wanted)


def _runs() -> bool:
    """Whether the environment works. It does not if its Python was removed or replaced by another version."""
    return program("gofish").exists() and bool(output_of(program("python"), "-I", "-c", "import pip; print(pip)"))


def _reusable_python() -> pythons.Python | None:
    """Return the existing environment's Python, if it is usable.

    An environment that was moved or copied is not usable, because its scripts point to the old folder.
    """
    python = pythons.probe(program("python"))
    at_home = str(VENV.resolve()) in output_of(program("pip"), "--version")
    return python if python and at_home and not python.obstacle else None


def _install_system_packages(packages: Sequence[str]) -> None:
    if shutil.which("apt-get"):
        apt_packages.install(packages)
    elif packages and sys.platform == "linux" and not VENV.exists():
        say(f"Install your system's equivalents of these Debian packages: {' '.join(packages)}")


def _step(what: str, *command: str | Path) -> None:
    # Standard input and output belong to the game, which may be piped.
    status = subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    if status:
        sys.exit(f"{what} failed (exit status {status}). Mend the cause shown above, then run this again.")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit("usage: scripts/setup LOCK_FILE [DEBIAN_PACKAGE...]")
    set_up(sys.argv[1], sys.argv[2:])
