"""One game in progress: puts what was said in the log, and reacts to what it did."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.errors import Problem
from companion.game.game import Game
from companion.game.log import Alias, Alternative, Amend, Dry, Entry, Heard, Recast, Redo, Undo, certain
from companion.game.moves import Book, Giver, Move, Owner, Tally, Turn
from companion.game.table import Asked, Caught, Flipped, Hit, Missed, Ruling, Table
from companion.parsing.commands import Act, Choose, Reply, Request
from companion.referee.announcer import Announcer
from companion.referee.answers import answer
from companion.referee.clarifying import Clarifier
from companion.referee.reminders import Reminders
from companion.referee.roll_call import RollCall
from companion.referee.session import Session
from companion.referee.speech_queue import Cue, Note
from companion.store.games import GameFile
from companion.understanding.meaning import Meaning, Understood
from companion.vocabulary import counted, number, plural
from companion.wording import descriptions
from companion.wording.announcements import Talk, opening

CUES: dict[type, Cue] = {Asked: "tick", Flipped: "tick", Missed: "splash", Hit: "rise", Caught: "rise"}
UNSURE = 0.5  # the cost of a move that was too doubtful to act on; what follows may yet bear it out


class Match:
    def __init__(self, session: Session, game: Game, file: GameFile | None) -> None:
        self.session, self.game, self._file = session, game, file
        self.announcer = Announcer(game, session.lines)
        self.reminders = Reminders(session.settings.nudge_after, session.settings.example_after)
        self.reminders.restart(session.now)
        self.last_move = ""
        self._clarifier = Clarifier(session, game, self.repair, self.play, self.count_up)
        self._roll_call: RollCall | None = None
        self._ruled: set[Ruling] = set()

    def open(self) -> None:
        self.session.tell(opening(self.game, self.session.lines))
        if self.game.rules.set_size == 2 and self.game.rules.game == "go-fish":
            self._roll_call = RollCall(self.session, self.game, self._opening_counted)

    def reopen(self, introductions: Sequence[Entry]) -> None:
        self.reminders.restart(self.session.now)
        for entry in introductions:
            self.record(entry)
        self.session.say("resumed")
        for request in (Request.SCORE, Request.WHOSE_TURN):
            self.session.tell(answer(request, self.game, "", self.session.lines))

    def close(self) -> None:
        if self._file:
            self._file.close()

    def record(self, entry: Entry) -> bool:
        """Saves before anything is announced, so that a crash cannot lose a move that the table was told of."""
        if not self.game.apply(entry):
            return False
        if self._file:
            self._file.append(entry)
        result = self.game.result()
        if (result if result.over else None) != self.game.announced:
            self.record(result)
        return True

    # Moves

    def hear(self, understood: Understood) -> None:
        """Take the moves and repairs in an utterance. Requests are the referee's own business."""
        without_requests = [
            Meaning(tuple(act for act in acts if not isinstance(act, Request | Reply)), cost)
            for acts, cost in understood.meanings
        ]
        meanings = [meaning for meaning in without_requests if all(isinstance(act, Move) for act in meaning.acts)]
        acts = without_requests[0].acts if understood.acts else ()
        if acts and not any(map(self._is_repair, acts)):
            self._play_readings(meanings)
        elif acts:
            for act in acts:
                self.do(act)
        elif not understood.acts and any(meaning.acts for meaning in meanings):
            self._doubt(understood, meanings)

    def do(self, act: Act) -> None:
        match act:
            case Giver(player) if not self.game.table.unassigned_sips:
                self.do(Owner(player) if self.game.table.wanted == "owner" else Amend(player=player))
            case Undo() | Redo() | Amend():
                self.repair(act)
            case Turn() | Tally() | Owner():
                self.repair(certain(act, at=self.session.now))
            case Dry(player, dry):
                self.record(act)
                if self.game.rules.drinks != "none":
                    self.session.say("dry" if dry else "wet", name=self.game.names[player])
            case Alias(player, word):
                self.record(act)
                self.session.say("alias", alias=word, name=self.game.names[player])
            case Choose():
                self._choose(act)
            case _ if isinstance(act, Move):
                self.play(act)

    @staticmethod
    def _is_repair(act: Act) -> bool:
        return not isinstance(act, Move) or isinstance(act, Turn | Tally | Owner | Giver)

    def play(self, *moves: Move) -> None:
        self._play_readings([Meaning(moves)])

    def _play_readings(self, meanings: Sequence[Meaning]) -> None:
        roll_call, first = self._roll_call, meanings[0].acts[0]
        if roll_call and (called := roll_call.called) is not None:
            if isinstance(first, Book) and first.player is None and not self.game.table.ask:
                # "Maya?" "Pair of fours."
                books = [replace(act, player=called) for act in meanings[0].acts if isinstance(act, Book)]
                self._observe(certain(*books, at=self.session.now))
                self.session.questions.answer(Reply())
                return
            self.session.questions.drop()  # before the move, so that the counts come first in the log
        self._observe(self._heard(meanings))

    def _heard(self, meanings: Sequence[Meaning]) -> Heard:
        readings = (
            Alternative(tuple(act for act in meaning.acts if isinstance(act, Move)), round(meaning.cost, 2))
            for meaning in meanings
        )
        return Heard(tuple(readings), round(self.session.now, 2))

    def _doubt(self, understood: Understood, meanings: Sequence[Meaning]) -> None:
        moves = [Meaning(acts, max(cost, UNSURE)) for acts, cost in meanings if acts]
        heard = self._heard([Meaning(()), *moves])
        self._observe(heard, doubted=True)
        if understood.verdict == "ask":
            self._clarifier.about_doubt(understood)

    def _observe(self, heard: Heard, doubted: bool = False) -> None:
        before, session = self.game.table, self.session
        self.record(heard)
        table = self.game.table
        if doubted and not table.events:
            return
        if table.events:
            session.questions.drop()
        if table.events and session.speech.playback.busy:
            session.speech.playback.hush()
            self.announcer.cut_off(session.now)
        self._show(before, table)
        if cue := "fanfare" if table.over and not before.over else self._cue(before, table):
            session.speech.playback.cue(cue)
        for event in table.events:
            if isinstance(event, Ruling) and event.kind != "lost" and event not in self._ruled:
                self._ruled.add(event)
                session.tell(descriptions.ruling(event, self.game.names, session.lines))
        self.announcer.changed(session.now)
        self.reminders.restart(session.now)
        self._clarifier.after_move(before)

    @staticmethod
    def _cue(before: Table, table: Table) -> Cue | None:
        cues = [CUES[type(event)] for event in table.events if type(event) in CUES]
        return cues[-1] if cues else "rise" if len(table.sets) > len(before.sets) else None

    def _show(self, before: Table, table: Table) -> None:
        lines, game = self.session.lines, self.game
        moves = [text for event in table.events if (text := descriptions.describe(event, game.names, lines))]
        moves += [descriptions.describe_set(laid, game, lines) for laid in table.sets[len(before.sets) :]]
        if moves:
            self.last_move = ". ".join(moves[-2:])
            self.session.speech.report(Note("move", self.last_move))

    # Repairs

    def repair(self, entry: Entry) -> None:
        session = self.session
        session.questions.drop()
        before = self.game.table
        if not self.record(entry):
            session.say({Undo: "nothing-to-undo", Redo: "nothing-to-redo"}.get(type(entry), "nothing-to-change"))
            return
        self.last_move = ""
        self._show(self.game.table, self.game.table)
        session.tell(self._read_back(entry, before))
        self.announcer.changed(session.now, repaired=True)
        self.reminders.restart(session.now)

    def _read_back(self, entry: Entry, before: Table) -> str:
        """The repair in a word or two. What it changed is announced after."""
        say, game = self.session.lines, self.game
        match entry:
            case Undo():
                return say("undone")
            case Redo():
                return say("redone")
            case Recast(rules):
                return say("changed-to", what=descriptions.title(rules))
            case Amend(rank=str(rank)):
                return say("changed-to", what=plural(rank))
            case Amend(player=int(seat)):
                return say("changed-to", what=game.names[seat])
            case Amend(count=int(count)):
                return say("changed-to", what=number(count))
            case Heard(readings=(Alternative(moves=(Turn(seat),)),)) if before.turn == seat and not before.ask:
                return descriptions.whose_turn(game, say)
            case Heard(readings=(Alternative(moves=(Tally(seat, count),)),)) if before.count(seat) == count:
                return say("has-sets", name=game.names[seat], sets=counted(count, descriptions.set_word(game.rules)))
        return say("changed")

    def _choose(self, choice: Choose) -> None:
        rules, rulebook = self.game.rules, self.session.rulebook
        if self.game.table.sets and not choice.meant:
            self.session.say(
                "rules-locked", set=descriptions.set_word(rules), rule=(choice.rule or "").replace("-", " ")
            )
            return
        try:
            house = (
                rulebook.adding(rules.house, choice.rule)
                if choice.rule
                else rulebook.fitting(choice.game or "", rules.house)
            )
            new = rulebook.rules(choice.game or rules.name, house, len(self.game.names))
        except Problem as problem:
            self.session.tell(str(problem))
            return
        if new.game == rules.game:
            self.repair(Recast(new))
        else:
            self.session.say("other-game")

    # Roll calls

    def count_up(self) -> None:
        self._roll_call = RollCall(self.session, self.game, self._counted_up)

    def _opening_counted(self, tallies: list[Tally]) -> None:
        if tallies := [tally for tally in tallies if tally.count != self.game.table.count(tally.player)]:
            self._observe(certain(*tallies, at=self.session.now))
        self.announcer.name_the_turn(self.session.now)

    def _counted_up(self, tallies: list[Tally]) -> None:
        table, rules = self.game.table, self.game.rules
        total = len(table.sets) + sum(tally.count - table.count(tally.player) for tally in tallies)
        if total > rules.total_sets or (len(table.sets) == rules.total_sets != total):
            self.session.say("count-wrong", count=number(total), total=number(rules.total_sets))
        elif tallies:
            self.repair(certain(*tallies, at=self.session.now))

    def take_reminder(self) -> str:
        if self.game.table.over or self.session.talk is Talk.SCORE or self.session.questions.open:
            return ""
        line = self.reminders.take_line(self.session.now, self.game, self.session.lines)
        return "" if line and self._clarifier.about_a_stall() else line
