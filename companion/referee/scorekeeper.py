"""Puts entries in a game's log and in storage, and sees that what they did is shown and announced."""

from companion.game.game import Game
from companion.game.log import Amend, Entry, Fact, Heard
from companion.game.moves import TurnTalk
from companion.game.table import Asked, Caught, Flipped, Hit, Missed, Ruling, Table
from companion.presenters import presenter_of
from companion.referee.announcer import Announcer
from companion.referee.conversation import Conversation
from companion.referee.host import Cue, GameFile, Note
from companion.wording import descriptions

CUES: dict[type, Cue] = {Asked: "tick", Flipped: "tick", Missed: "splash", Hit: "rise", Caught: "rise"}


class Scorekeeper:
    def __init__(self, talk: Conversation, game: Game, file: GameFile | None) -> None:
        self.talk, self.game, self.file = talk, game, file
        self.presenter = presenter_of(game.rules)(game, talk.lines)
        self.announcer = Announcer(talk, self.presenter)
        self.last_move = ""
        self._ruled: set[Ruling] = set()  # Overheard talk draws each ruling only once.

    def record(self, entry: Entry) -> None:
        """Applies the entry, and only then saves it, so that the file always replays. Announcements come after both."""
        game = self.game
        game.append(entry)
        self.talk.subtitles.outdate()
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
            if isinstance(event, Ruling) and (isinstance(entry, Fact) or event not in self._ruled):
                self._ruled.add(event)
                talk.tell(descriptions.ruling(event, self.game.names, talk.lines))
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
        moves = [text for event in table.events if (text := descriptions.describe(event, game.names, lines))]
        moves += [descriptions.describe_set(laid, game, lines) for laid in table.sets[len(before.sets) :]]
        return ". ".join(moves[-2:])


def _cue(before: Table, table: Table) -> Cue | None:
    if table.over and not before.over:
        return "fanfare"
    cues = [CUES[type(event)] for event in table.events if type(event) in CUES]
    return cues[-1] if cues else "rise" if len(table.sets) > len(before.sets) else None
