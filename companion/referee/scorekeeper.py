"""Puts entries in a game's log and on disk, and sees that what they did is shown and announced."""

from companion.game.game import Game
from companion.game.log import Amend, Entry, Fact, Heard
from companion.game.moves import TurnTalk
from companion.game.table import Asked, Caught, Flipped, Hit, Missed, Ruling, Table
from companion.referee.announcer import Announcer
from companion.referee.reminders import Reminders
from companion.referee.session import Session
from companion.referee.speech_queue import Cue, Note
from companion.store.games import GameFile
from companion.wording import descriptions

CUES: dict[type, Cue] = {Asked: "tick", Flipped: "tick", Missed: "splash", Hit: "rise", Caught: "rise"}


class Scorekeeper:
    def __init__(self, session: Session, game: Game, file: GameFile | None) -> None:
        self.session, self.game, self.file = session, game, file
        self.announcer = Announcer(game, session.lines)
        self.reminders = Reminders(session.settings.nudge_after, session.settings.example_after)
        self.last_move = ""
        self._ruled: set[Ruling] = set()

    def record(self, entry: Entry) -> None:
        """Applies the entry, and only then saves it, so that the file always replays. Announcements come after both."""
        game = self.game
        game.append(entry)
        self.session.subtitles.outdate()
        if self.file:
            self.file.append(entry)
        result = game.result()
        if (result if result.over else None) != game.announced:
            self.record(result)

    def observe(self, entry: Heard | Fact) -> bool:
        """Record play. False if it was only a doubt, and nothing came of it."""
        before, session = self.game.table, self.session
        self.record(entry)
        table, playback = self.game.table, session.speech.playback
        moves = entry.moves if isinstance(entry, Fact) else entry.alternatives[0].moves
        if not (moves or table.events):
            return False
        if table.events or (table.over and not before.over):
            session.questions.close()
        if table.events and playback.busy:
            playback.hush()
            self.announcer.cut_off(session.now)
        if text := self._describe(before, table):
            self.last_move = text
            session.report(Note("move", text))
        if cue := _cue(before, table):
            playback.cue(cue)
        for event in table.events:
            if isinstance(event, Ruling) and (isinstance(entry, Fact) or event not in self._ruled):
                self._ruled.add(event)
                session.tell(descriptions.ruling(event, self.game.names, session.lines))
        talk = [move.player for move in moves if isinstance(move, TurnTalk)]
        self.announcer.changed(session.now, turn_named=table.turn in talk or None in talk)
        self.reminders.restart(session.now)
        return True

    def repair(self, entry: Entry, read_back: str) -> None:
        """Record a repair. What it changed is announced after the read-back."""
        session = self.session
        session.questions.close()
        self.record(entry)
        shown, self.last_move = self.last_move, self._describe(self.game.table, self.game.table)
        if isinstance(entry, Amend) and self.last_move not in ("", shown):
            session.report(Note("move", self.last_move))
        session.tell(read_back)
        self.announcer.changed(session.now, repaired=True)
        self.reminders.restart(session.now)

    def _describe(self, before: Table, table: Table) -> str:
        lines, game = self.session.lines, self.game
        moves = [text for event in table.events if (text := descriptions.describe(event, game.names, lines))]
        moves += [descriptions.describe_set(laid, game, lines) for laid in table.sets[len(before.sets) :]]
        return ". ".join(moves[-2:])


def _cue(before: Table, table: Table) -> Cue | None:
    if table.over and not before.over:
        return "fanfare"
    cues = [CUES[type(event)] for event in table.events if type(event) in CUES]
    return cues[-1] if cues else "rise" if len(table.sets) > len(before.sets) else None
