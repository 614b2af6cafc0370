"""The one error that users see."""

import sys


class Problem(Exception):
    """Something that the user can put right. Its message names the cause and the cure."""


def would_not_load(library: str, error: Exception) -> Problem:
    cure = (
        "install Microsoft's Visual C++ runtime from https://aka.ms/vs/17/release/vc_redist.x64.exe"
        if sys.platform == "win32"
        else "install gofish again"
    )
    return Problem(f"{library} would not load ({error}); {cure}, or add --no-mic and type.")
