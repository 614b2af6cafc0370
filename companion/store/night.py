"""The names of those who are not drinking tonight, which last across games and restarts."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path

import msgspec

from companion.errors import Complain, refusal
from companion.store.atomic import private_folder, private_lock, write_whole

FORMAT = 1
PATIENCE = 1.0  # A save waits this many seconds for another running gofish to finish writing.
NIGHT_ENDS = timedelta(hours=5)  # A night ends at 5 a.m., so the small hours belong to the evening before.


def night_of(moment: datetime) -> date:
    return (moment - NIGHT_ENDS).date()


class Saved(msgspec.Struct):
    format: int
    night: date
    not_drinking: frozenset[str]


class Night:
    """Tonight's non-drinkers.

    Another running gofish may share the file, so each change is merged into the saved list.
    """

    def __init__(
        self,
        home: Path | None = None,
        complain: Complain = lambda topic, text: None,
        clock: Callable[[], datetime] = datetime.now,
    ) -> None:
        """If `home` is None, the list is kept only in memory."""
        self._path, self._complain, self._clock = home and home / "night.json", complain, clock
        self.date = night_of(clock())
        self.not_drinking: frozenset[str] = frozenset()
        # This maps each name with an unsaved change to whether the name is now on the list.
        self._unsaved: dict[str, bool] = {}
        self.refresh()

    def add(self, names: Iterable[str]) -> None:
        self._change(dict.fromkeys(names, True))

    def remove(self, names: Iterable[str]) -> None:
        self._change(dict.fromkeys(names, False))

    def _change(self, changes: dict[str, bool]) -> None:
        self._pass_time()
        self._unsaved |= changes
        self.refresh()

    def _pass_time(self) -> None:
        if (tonight := night_of(self._clock())) > self.date:
            self.date, self.not_drinking, self._unsaved = tonight, frozenset(), {}

    def refresh(self) -> None:
        """Read the changes that another running gofish has made, and try again to save any unsaved changes."""
        self._pass_time()
        self.not_drinking = self._changed(self.not_drinking)
        if self._path is None:
            return
        try:
            if self._unsaved:
                self._save(self._path)
            else:
                self.not_drinking = self._read(self._path)
        except OSError as error:
            self._complain("night", f"Cannot save who is not drinking: {refusal(error, self._path.parent)}")
        except msgspec.DecodeError:
            self._complain("night", f"Cannot read who is not drinking: {self._path} is damaged. Tell me again.")
        else:
            self._complain("night", None)

    def _changed(self, names: frozenset[str]) -> frozenset[str]:
        return frozenset(name for name in {*names, *self._unsaved} if self._unsaved.get(name, True))

    def _read(self, path: Path) -> frozenset[str]:
        try:
            saved = msgspec.json.decode(path.read_bytes(), type=Saved)
        except (FileNotFoundError, NotADirectoryError):
            return frozenset()
        # A saved night in the future means that the clock was set back, so its list still applies.
        return saved.not_drinking if saved.night >= self.date else frozenset()

    def _save(self, path: Path) -> None:
        private_folder(path.parent)
        with private_lock(path.with_suffix(".lock"), PATIENCE):
            with suppress(msgspec.DecodeError):  # A damaged list is replaced by the one in memory.
                self.not_drinking = self._changed(self._read(path))
            write_whole(path, msgspec.json.encode(Saved(FORMAT, self.date, self.not_drinking), order="sorted"))
        self._unsaved = {}
