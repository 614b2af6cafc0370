"""The secret in the page's local link, which is saved so that an open tab can reconnect after a restart."""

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
    """Return the saved secret, or make and save a new one. A secret that cannot be saved lasts for this run only."""
    path, fresh = home / "page.json", token_urlsafe(12)
    with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
        if msgspec.json.decode(data := path.read_bytes(), type=Version).format > FORMAT:
            return fresh  # A newer gofish wrote the file, so it must not be overwritten.
        return msgspec.json.decode(data, type=Saved).secret
    with suppress(OSError):
        write_whole(path, msgspec.json.encode(Saved(FORMAT, fresh)))
    return fresh
