"""Writes the files in gofish's home folder atomically, and makes them readable only by the user."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from filelock import BaseFileLock, FileLock

from companion import paths

FILE_MODE, FOLDER_MODE = 0o600, 0o700
OTHER_ACCOUNTS = stat.S_IRWXG | stat.S_IRWXO
OURS = ("games", "games/*.jsonl", "games/*.format-*", "games/*.lock", "night.json", "remembered.json", "page.json")


def write_whole(path: Path, data: bytes) -> None:
    private_folder(path.parent)
    draft = path.with_suffix(f".{token_hex(4)}")
    try:
        # The file is created private, because anyone who opened it before a later chmod could go on reading it.
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, FILE_MODE)) as file:
            _set_mode(draft, FILE_MODE)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def private_folder(path: Path) -> None:
    """Create the folder and any missing parents for the user alone. An existing folder keeps its permissions."""
    for folder in reversed([each for each in (path, *path.parents) if not each.is_dir()]):
        folder.mkdir(FOLDER_MODE, exist_ok=True)
        _set_mode(folder, FOLDER_MODE)


def private_lock(path: Path, timeout: float = 0) -> BaseFileLock:
    """Return a private file lock. Call `private_folder` first, or filelock will make a folder that anyone can read."""
    return FileLock(path, timeout=timeout, mode=FILE_MODE, thread_local=False)


def tighten_home() -> None:
    """Remove other accounts' access to the files that older releases left readable."""
    home = paths.home()
    if not os.environ.get("GOFISH_HOME"):  # A folder that the user chose may have other uses.
        _tighten(home)
    for pattern in OURS:
        with suppress(OSError):
            for path in home.glob(pattern):
                if not path.is_symlink():
                    _tighten(path)


def _tighten(path: Path) -> None:
    with suppress(OSError):
        if (mode := stat.S_IMODE(path.stat().st_mode)) & OTHER_ACCOUNTS:
            path.chmod(mode & ~OTHER_ACCOUNTS)


def _set_mode(path: Path, mode: int) -> None:
    """Set the exact mode, because the umask may have removed the user's own permissions."""
    with suppress(OSError):  # Some file systems, such as a memory stick's, have no modes but can still hold a game.
        path.chmod(mode)
