"""The secret in the page's link on this computer. It is kept, so that an open tab finds a restarted referee."""

from contextlib import suppress
from pathlib import Path
from secrets import token_urlsafe
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from companion.store.atomic import write_whole

FORMAT = 1


class Version(Struct):
    format: int


class Saved(Version):
    secret: Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{16,64}\Z")]


def page_secret(home: Path) -> str:
    """One that cannot be kept serves for this run."""
    path, fresh = home / "page.json", token_urlsafe(12)
    with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
        if msgspec.json.decode(data := path.read_bytes(), type=Version).format > FORMAT:
            return fresh  # The file is a newer gofish's, which will want it again.
        return msgspec.json.decode(data, type=Saved).secret
    with suppress(OSError):
        write_whole(path, msgspec.json.encode(Saved(FORMAT, fresh)))
    return fresh
