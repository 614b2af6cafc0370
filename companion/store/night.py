"""Who is not drinking tonight: by name, through the games that they sit out, and through restarts."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path

import msgspec

from companion.errors import Complain, refusal
from companion.store.atomic import private_folder, private_lock, write_whole

FORMAT = 1
PATIENCE = 1.0  # seconds to wait while another copy writes
NIGHT_ENDS = timedelta(hours=5)  # one in the morning belongs to the evening before


def night_of(moment: datetime) -> date:
    return (moment - NIGHT_ENDS).date()


class Saved(msgspec.Struct):
    format: int
    night: date
    not_drinking: frozenset[str]


class Night:
    """Other copies of gofish may share the file, so each change is merged into what is there."""

    def __init__(
        self,
        home: Path | None = None,
        complain: Complain = lambda topic, text: None,
        clock: Callable[[], datetime] = datetime.now,
    ) -> None:
        """With no home, nothing is kept."""
        self._path, self._complain, self._clock = home and home / "night.json", complain, clock
        self.date = night_of(clock())
        self.not_drinking: frozenset[str] = frozenset()
        self._unsaved: dict[str, bool] = {}  # whether each of these names is now on the list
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
        """Takes in what other copies have heard, and saves what the disk has so far refused."""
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
        # A night that is yet to come shows that the clock has been set back, and that is no reason to drink.
        return saved.not_drinking if saved.night >= self.date else frozenset()

    def _save(self, path: Path) -> None:
        private_folder(path.parent)
        with private_lock(path.with_suffix(".lock"), PATIENCE):
            with suppress(msgspec.DecodeError):  # a damaged list is replaced by the one in memory
                self.not_drinking = self._changed(self._read(path))
            write_whole(path, msgspec.json.encode(Saved(FORMAT, self.date, self.not_drinking), order="sorted"))
        self._unsaved = {}
