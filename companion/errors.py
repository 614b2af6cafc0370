"""The exception that is shown to users, and the wording of some common failures."""

import errno
import sys
from collections.abc import Callable
from pathlib import Path

# A Complain callback takes a topic and a description of its problem, or None once the problem is over.
Complain = Callable[[str, str | None], None]


class Problem(Exception):
    """An error that the user can put right. The message names the cause and the remedy."""


def refusal(error: OSError, folder: Path) -> str:
    """Return a message that says why a save failed during a game, and what to do about it."""
    cause = error.strerror or error
    return f"{cause}, in {folder}. Play goes on; {cure_for(error)}, or set GOFISH_HOME to another folder."


def cure_for(error: OSError) -> str:
    """Return what to do about a folder that could not be written to."""
    return "free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "make that folder writable"


def would_not_load(library: str, error: Exception) -> Problem:
    cure = (
        "install Microsoft's Visual C++ runtime from https://aka.ms/vs/17/release/vc_redist.x64.exe"
        if sys.platform == "win32"
        else "install gofish again"
    )
    return Problem(f"{library} would not load ({error}); {cure}, or add --no-mic and type.")
