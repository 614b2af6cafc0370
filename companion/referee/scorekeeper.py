"""Puts entries in a game's log and in storage, and tells the table what they changed when the moment is right."""

from msgspec.structs import replace

from companion.game.game import Game
from companion.game.log import Amend, Entry, Fact, Heard
from companion.game.moves import Player, TurnTalk
from companion.game.table import Asked, Caught, Event, Flipped, Hit, Missed, Ruling, Table
from companion.options.settings import Settings
from companion.presenters import presenter_of
from companion.presenters.presenter import Presenter
from companion.referee.conversation import PATIENCE, Conversation
from companion.referee.host import Cue, GameFile, Note
from companion.wording import descriptions
from companion.wording.announcements import NOBODY, Changes

CUES: dict[type, Cue] = {Asked: "tick", Flipped: "tick", Missed: "splash", Hit: "rise", Caught: "rise"}
AFTER_MISS = 2.0  # A player gets this many seconds to draw and to call a lucky catch.
AFTER_HIT = 0.5  # A player gets this many seconds to call a book.
DRINKING = 8.0  # A drink stays on the screens for this many seconds.


class Scorekeeper:
    def __init__(self, talk: Conversation, game: Game, file: GameFile | None) -> None:
        self.talk, self.game, self.file = talk, game, file
        self.presenter = presenter_of(game.rules)(game, talk.lines)
        self.announcer = Announcer(talk, self.presenter)
        self.last_move = ""
        self._ruled: set[Ruling] = set()  # Overheard talk draws each ruling only once.

    def record(self, entry: Entry) -> None:
        """Applies the entry, and only then saves it, so that the file always replays. Announcements come after both."""
        game, headline = self.game, self.presenter.caption()
        game.append(entry)
        if self.presenter.caption() == headline:
            self.talk.subtitles.outdate()
        else:  # What was said about the last turn would contradict the new headline.
            self.talk.subtitles.clear()
        if self.file:
            self.file.append(entry)
        result = game.result()
        if (result if result.over else None) != game.announced:
            self.record(result)

    def play(self, entry: Heard | Fact) -> bool:
        """Records play. Returns False if it was only a doubtful line, and nothing came of it."""
        before, talk = self.game.table, self.talk
        self.record(entry)
        table = self.game.table
        moves = entry.moves if isinstance(entry, Fact) else entry.alternatives[0].moves
        if not (moves or table.events):
            return False
        if table.events or (table.over and not before.over):
            talk.withdraw()
        if table.events and talk.playback.busy:
            talk.playback.hush()
            self.announcer.cut_off()
        if text := self._describe(before, table):
            self.last_move = text
            talk.report(Note("move", text))
        if cue := _cue(before, table):
            talk.playback.cue(cue)
        for event in table.events:
            if isinstance(event, Asked) and event == table.ask and talk.repeats_asks:
                talk.tell(f"{descriptions.describe(event, self.game, talk.lines)}.")
            if isinstance(event, Ruling) and (isinstance(entry, Fact) or event not in self._ruled):
                self._ruled.add(event)
                talk.tell(descriptions.ruling(event, self.game, talk.lines))
        turn_named = any(isinstance(move, TurnTalk) and move.player in (None, table.turn) for move in moves)
        self.announcer.changed(turn_named=turn_named)
        return True

    def repair(self, entry: Entry, read_back: str) -> None:
        """Records a repair. What it changed is announced after the read-back."""
        self.talk.withdraw()
        self.record(entry)
        shown, self.last_move = self.last_move, self._describe(self.game.table, self.game.table)
        if isinstance(entry, Amend) and self.last_move not in ("", shown):
            self.talk.report(Note("move", self.last_move))
        self.talk.tell(read_back)
        self.announcer.changed(repaired=True)

    def _describe(self, before: Table, table: Table) -> str:
        lines, game = self.talk.lines, self.game
        moves = [text for event in table.events if (text := descriptions.describe(event, game, lines))]
        moves += [descriptions.describe_set(laid, game, lines) for laid in table.sets[len(before.sets) :]]
        return ". ".join(moves[-2:])


def _cue(before: Table, table: Table) -> Cue | None:
    if table.over and not before.over:
        return "fanfare"
    cues = [CUES[type(event)] for event in table.events if type(event) in CUES]
    return cues[-1] if cues else "rise" if len(table.sets) > len(before.sets) else None


class Announcer:
    """It announces the difference between the table as it was last told and the table now, so no line goes stale."""

    def __init__(self, talk: Conversation, presenter: Presenter) -> None:
        self._talk, self._presenter, self._game = talk, presenter, presenter.game
        self._told = self._game.table
        self._told_before: Table | None = None  # This is kept until the line that is being spoken has been heard out.
        self._events: list[Event] = []
        self._repaired = False
        self._named: Player | None = None
        self.pending, self._due = False, 0.0
        self._urgent_since: float | None = None  # Sips have been due, or the game has been won, since this time.
        self._drinks: dict[Player, tuple[str, float]] = {}  # Each drink is shown until the time beside it.
        self.restart_reminders()

    @property
    def drinks(self) -> dict[Player, str]:
        """What each player has just been told to drink."""
        return {player: drink for player, (drink, until) in self._drinks.items() if self._talk.now < until}

    @property
    def about_to_speak(self) -> bool:
        return self.pending and self._game.table.ask is None

    def changed(self, repaired: bool = False, turn_named: bool = False) -> None:
        """`turn_named` means that the table has just said whose turn it is, so the referee need not."""
        table = self._game.table
        self._named = table.turn if turn_named else None
        self._told = self._told.with_players_of(table)
        self._told_before = self._told_before and self._told_before.with_players_of(table)
        self._events = [] if repaired else [*self._events, *table.events]
        self._repaired |= repaired
        self._due = self._talk.now + (0 if repaired else self._time_to_call(table))
        self._make_pending()
        self.restart_reminders()

    def _time_to_call(self, table: Table) -> float:
        match table.events[-1:]:
            case [Missed(drew=True)]:
                return AFTER_MISS
            case [Hit() | Caught()] if len(table.sets) == len(self._told.sets):
                return AFTER_HIT
        return 0

    def name_the_turn(self) -> None:
        self._told = replace(self._told, turn=NOBODY)
        self._make_pending()

    def cut_off(self) -> None:
        """The last line was not heard out, so what it had to say is carried into the next."""
        if self._told_before and not self._told.over:
            self._told = self._told_before
            self._make_pending()
        self._told_before = None

    def _make_pending(self) -> None:
        table, told, self.pending = self._game.table, self._told, True
        urgent = table.over or (table.sips, table.unassigned_sips) != (told.sips, told.unassigned_sips)
        if urgent and self._urgent_since is None:
            self._urgent_since = self._talk.now

    def take_line(self, talking: bool) -> str:
        """This is called only while the referee is silent, so its last line has been heard out."""
        now, table, self._told_before = self._talk.now, self._game.table, None
        overdue = self._urgent_since is not None and now >= self._urgent_since + PATIENCE
        # An open ask is about to be answered, and nothing should be said over that.
        gap = now >= self._due and not talking and (table.ask is None or self._repaired)
        if not (self.pending and (gap or overdue)):
            return ""
        changes = Changes(self._told, self._events, self._repaired, self._named, self._talk.wordiness)
        line, due = self._presenter.announcement(changes), self._presenter.drinks.due(self._told, table, self._repaired)
        if self._repaired:
            self._drinks.clear()
        self._drinks |= {player: (drink, now + DRINKING) for player, drink in due.items()}
        self._told_before = self._told if line else None
        self._told, self._events, self._urgent_since = table, [], None
        self.pending = self._repaired = False
        return line

    def restart_reminders(self) -> None:
        self._quiet_since, self._reminders_given = self._talk.now, 0

    def take_reminder(self, settings: Settings) -> str:
        """A quiet table gets a nudge, then an example, and then is left in peace. A setting of 0 means never."""
        quiet_for = self._talk.now - self._quiet_since
        if self._reminders_given < 2 and 0 < settings.example_after <= quiet_for:
            self._reminders_given = 2
            return self._presenter.example()
        if self._reminders_given < 1 and 0 < settings.nudge_after <= quiet_for:
            self._reminders_given = 1
            return self._presenter.nudge()
        return ""
