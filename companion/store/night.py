"""Who is not drinking tonight: by name, through the games that they sit out, and through restarts."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path

import msgspec

from companion.store.atomic import write_whole

FORMAT = 1
NIGHT_ENDS = timedelta(hours=5)  # one in the morning belongs to the evening before


def night_of(moment: datetime) -> date:
    return (moment - NIGHT_ENDS).date()


class Saved(msgspec.Struct):
    format: int
    night: date
    not_drinking: frozenset[str]


class Night:
    def __init__(self, home: Path | None = None) -> None:
        """With no home, nothing is kept."""
        self._path = home and home / "night.json"
        self.not_drinking: frozenset[str] = frozenset()
        with suppress(OSError, msgspec.DecodeError):
            saved = self._path and msgspec.json.decode(self._path.read_bytes(), type=Saved)
            if saved and saved.night == night_of(datetime.now()):
                self.not_drinking = saved.not_drinking

    def add(self, names: Iterable[str]) -> None:
        self._keep(self.not_drinking.union(names))

    def remove(self, names: Iterable[str]) -> None:
        gone = {name.casefold() for name in names}
        self._keep(frozenset(name for name in self.not_drinking if name.casefold() not in gone))

    def _keep(self, names: frozenset[str]) -> None:
        changed, self.not_drinking = names != self.not_drinking, names
        if changed and self._path:
            with suppress(OSError):  # a disk that refuses this is reported when the game is saved
                write_whole(
                    self._path, msgspec.json.encode(Saved(FORMAT, night_of(datetime.now()), names), order="sorted")
                )
