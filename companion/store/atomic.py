"""How gofish writes in its home: whole or not at all, and for the user's eyes alone."""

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
        # It is private from its first moment, since whoever opened it sooner could go on reading.
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, FILE_MODE)) as file:
            _set_mode(draft, FILE_MODE)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def private_folder(path: Path) -> None:
    """Makes it, with any parents that it lacks. One that is there already is left as it is."""
    for folder in reversed([each for each in (path, *path.parents) if not each.is_dir()]):
        folder.mkdir(FOLDER_MODE, exist_ok=True)
        _set_mode(folder, FOLDER_MODE)


def private_lock(path: Path, timeout: float = 0) -> BaseFileLock:
    """Call `private_folder` before acquiring it, or filelock will make a folder that anyone can read."""
    return FileLock(path, timeout=timeout, mode=FILE_MODE, thread_local=False)


def tighten_home() -> None:
    """Shuts other accounts out of what older releases left readable."""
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
    """The umask may have taken the user's own rights away."""
    with suppress(OSError):  # A memory stick has no modes, and can still keep a game.
        path.chmod(mode)
