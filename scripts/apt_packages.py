"""Installs system packages with apt, asking before sudo.

No failure is fatal, because a typed game needs none of them.
"""

from __future__ import annotations

import os
import subprocess
import sys
from typing import Sequence

from pythons import output_of


def say(message: str, end: str = "\n") -> None:
    print(message, end=end, file=sys.stderr, flush=True)


def install(packages: Sequence[str]) -> None:
    missing = [name for name in packages if output_of("dpkg-query", "-Wf${db:Status-Status}", name) != "installed"]
    if not missing:
        return
    names = " ".join(missing)
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo and not _agreed(f"Install {names} with sudo apt-get?"):
        say(f"Going on without them. To install them later: sudo apt-get install {names}")
        return
    say(f"Installing {names}...")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    try:
        for step in (["update"], ["install", "-y", "--no-install-recommends", *missing]):
            subprocess.check_call([*apt, *step], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError) as error:
        say(f"{error}\nGoing on without them. Try: sudo apt-get install {names}")


def _agreed(question: str) -> bool:
    if not os.isatty(0):
        return False
    say(f"{question} [Y/n] ", end="")
    answer = sys.stdin.readline()
    return bool(answer) and answer.strip().lower() in ("", "y", "yes")
