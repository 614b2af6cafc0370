"""The one error that users see."""

import errno
import sys
from collections.abc import Callable
from pathlib import Path

# It is given a topic and what is wrong with it, or None once that is right again.
Complain = Callable[[str, str | None], None]


class Problem(Exception):
    """Something that the user can put right. Its message names the cause and the cure."""


def refusal(error: OSError, folder: Path) -> str:
    """Why something could not be saved in mid-game, and the cure."""
    cure = "free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "make that folder writable"
    return f"{error.strerror or error}, in {folder}. Play goes on; {cure}, or set GOFISH_HOME to another folder."


def would_not_load(library: str, error: Exception) -> Problem:
    cure = (
        "install Microsoft's Visual C++ runtime from https://aka.ms/vs/17/release/vc_redist.x64.exe"
        if sys.platform == "win32"
        else "install gofish again"
    )
    return Problem(f"{library} would not load ({error}); {cure}, or add --no-mic and type.")
