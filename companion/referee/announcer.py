"""When to tell the table what has changed."""

from msgspec.structs import replace

from companion.game.game import Game
from companion.game.moves import Player
from companion.game.table import Caught, Event, Hit, Missed, Table
from companion.referee.speech_queue import PATIENCE
from companion.wording.announcements import NOBODY, Announcement, Talk
from companion.wording.drinks import Drinks
from companion.wording.lines import Lines

AFTER_MISS = 2.0  # seconds: time to draw, and to call a lucky catch
AFTER_HIT = 0.5  # time to call the book
DRINKING = 8.0  # for which a drink is shown


class Announcer:
    def __init__(self, game: Game, say: Lines) -> None:
        self._game, self._say = game, say
        self._told = game.table
        self._events: list[Event] = []
        self._repaired = False
        self._named: Player | None = None  # by the table, just now, as the next to ask
        self._pending = False
        self._urgent_since: float | None = None  # sips are due, or the game is won
        self._due = 0.0
        self._before_last_line: Table | None = None
        self._drinks: dict[Player, tuple[str, float]] = {}  # and until when each is shown

    def drinks(self, now: float) -> dict[Player, str]:
        """What each player has just been told to drink."""
        return {player: drink for player, (drink, until) in self._drinks.items() if now < until}

    @property
    def about_to_speak(self) -> bool:
        return self._pending and self._game.table.ask is None

    def changed(self, now: float, repaired: bool = False, turn_named: bool = False) -> None:
        table = self._game.table
        self._named = table.turn if turn_named else None
        self._told = self._told.with_players_of(table)
        self._before_last_line = self._before_last_line and self._before_last_line.with_players_of(table)
        events = () if repaired else table.events
        self._events = [] if repaired else [*self._events, *events]
        self._repaired |= repaired
        self._mark(now)
        last = events[-1] if events else None
        self._due = now + (AFTER_MISS if isinstance(last, Missed) and last.drew else 0)
        if isinstance(last, Hit | Caught) and len(table.sets) == len(self._told.sets):
            self._due = now + AFTER_HIT

    def name_the_turn(self, now: float) -> None:
        self._told = replace(self._told, turn=NOBODY)
        self._mark(now)

    def _mark(self, now: float) -> None:
        table, told, self._pending = self._game.table, self._told, True
        urgent = table.over or (table.sips, table.unassigned_sips) != (told.sips, told.unassigned_sips)
        if urgent and self._urgent_since is None:
            self._urgent_since = now

    def cut_off(self, now: float) -> None:
        """The last line was not heard out, so what it owed is carried into the next."""
        if self._before_last_line and not self._told.over:
            self._told = self._before_last_line
            self._mark(now)
        self._before_last_line = None

    def heard_out(self) -> None:
        self._before_last_line = None

    def take_line(self, now: float, talking: bool, talk: Talk) -> str:
        if not self._pending:
            return ""
        table = self._game.table
        overdue = self._urgent_since is not None and now >= self._urgent_since + PATIENCE
        # An open ask is about to be answered, and nothing should be said over that.
        gap = now >= self._due and not talking and (table.ask is None or self._repaired)
        if not (gap or overdue):
            return ""
        line = Announcement(self._game, self._told, self._events, self._say, talk, self._repaired, self._named).text()
        due = Drinks(self._game, self._say).due(self._told, table, self._repaired)
        if self._repaired:
            self._drinks.clear()
        self._drinks |= {player: (drink, now + DRINKING) for player, drink in due.items()}
        self._before_last_line = self._told if line else None
        self._told, self._events, self._urgent_since = table, [], None
        self._pending = self._repaired = False
        return line
