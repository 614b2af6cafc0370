"""One game in progress: puts what was said in the log, and reacts to what it did."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.errors import Problem
from companion.game.game import Game
from companion.game.log import Alias, Amend, Dry, Entry, Heard, Reading, Recast, Redo, Undo, certain
from companion.game.moves import Book, Giver, Move, Owner, Tally, Turn
from companion.game.table import Asked, Caught, Flipped, Hit, Missed, Ruling, Table
from companion.language import describing
from companion.language.announcing import Talk, opening
from companion.language.commands import Act, Choose, Reply, Request
from companion.language.vocabulary import PLURAL, counted, number
from companion.referee.announcer import Announcer
from companion.referee.answers import answer
from companion.referee.desk import Desk
from companion.referee.floor import Cue, Note
from companion.referee.inquiries import Inquiries
from companion.referee.reminders import Reminders
from companion.referee.roll_call import RollCall
from companion.store.games import GameFile
from companion.understanding.meaning import Meaning, Understood

CUES: dict[type, Cue] = {Asked: "tick", Flipped: "tick", Missed: "splash", Hit: "rise", Caught: "rise"}
UNSURE = 0.5  # the cost of a move that was too doubtful to act on; what follows may yet bear it out


class Match:
    def __init__(self, desk: Desk, game: Game, file: GameFile | None) -> None:
        self.desk, self.game, self._file = desk, game, file
        self.announcer = Announcer(game, desk.lines)
        self.reminders = Reminders(desk.settings.nudge_after, desk.settings.example_after)
        self.reminders.restart(desk.now)
        self.last_move = ""
        self._inquiries = Inquiries(desk, game, self.repair, self.play, self.count_up)
        self._roll_call: RollCall | None = None
        self._ruled: set[Ruling] = set()

    def open(self) -> None:
        self.desk.tell(opening(self.game, self.desk.lines))
        if self.game.rules.set_size == 2 and self.game.rules.game == "go-fish":
            self._roll_call = RollCall(self.desk, self.game, self._opening_counted)

    def reopen(self, introductions: Sequence[Entry]) -> None:
        self.reminders.restart(self.desk.now)
        for entry in introductions:
            self.record(entry)
        self.desk.say("resumed")
        for request in (Request.SCORE, Request.WHOSE_TURN):
            self.desk.tell(answer(request, self.game, "", self.desk.lines))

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
                self.repair(certain(act, at=self.desk.now))
            case Dry(player, dry):
                self.record(act)
                if self.game.rules.drinks != "none":
                    self.desk.say("dry" if dry else "wet", name=self.game.names[player])
            case Alias(player, word):
                self.record(act)
                self.desk.say("alias", alias=word, name=self.game.names[player])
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
                self._observe(certain(*books, at=self.desk.now))
                self.desk.questions.answer(Reply())
                return
            self.desk.questions.drop()  # before the move, so that the counts come first in the log
        self._observe(self._heard(meanings))

    def _heard(self, meanings: Sequence[Meaning]) -> Heard:
        readings = (
            Reading(tuple(act for act in meaning.acts if isinstance(act, Move)), round(meaning.cost, 2))
            for meaning in meanings
        )
        return Heard(tuple(readings), round(self.desk.now, 2))

    def _doubt(self, understood: Understood, meanings: Sequence[Meaning]) -> None:
        moves = [Meaning(acts, max(cost, UNSURE)) for acts, cost in meanings if acts]
        heard = self._heard([Meaning(()), *moves])
        self._observe(heard, doubted=True)
        if understood.verdict == "ask":
            self._inquiries.about_doubt(understood)

    def _observe(self, heard: Heard, doubted: bool = False) -> None:
        before, desk = self.game.table, self.desk
        self.record(heard)
        table = self.game.table
        if doubted and not table.events:
            return
        if table.events:
            desk.questions.drop()
        if table.events and desk.floor.mouth.busy:
            desk.floor.mouth.hush()
            self.announcer.cut_off(desk.now)
        self._show(before, table)
        if cue := "fanfare" if table.over and not before.over else self._cue(before, table):
            desk.floor.mouth.cue(cue)
        for event in table.events:
            if isinstance(event, Ruling) and event.kind != "lost" and event not in self._ruled:
                self._ruled.add(event)
                desk.tell(describing.ruling(event, self.game.names, desk.lines))
        self.announcer.changed(desk.now)
        self.reminders.restart(desk.now)
        self._inquiries.after_move(before)

    @staticmethod
    def _cue(before: Table, table: Table) -> Cue | None:
        cues = [CUES[type(event)] for event in table.events if type(event) in CUES]
        return cues[-1] if cues else "rise" if len(table.sets) > len(before.sets) else None

    def _show(self, before: Table, table: Table) -> None:
        lines, game = self.desk.lines, self.game
        moves = [text for event in table.events if (text := describing.describe(event, game.names, lines))]
        moves += [describing.describe_set(laid, game, lines) for laid in table.sets[len(before.sets) :]]
        if moves:
            self.last_move = ". ".join(moves[-2:])
            self.desk.floor.report(Note("move", self.last_move))

    # Repairs

    def repair(self, entry: Entry) -> None:
        desk = self.desk
        desk.questions.drop()
        before = self.game.table
        if not self.record(entry):
            desk.say({Undo: "nothing-to-undo", Redo: "nothing-to-redo"}.get(type(entry), "nothing-to-change"))
            return
        self.last_move = ""
        self._show(self.game.table, self.game.table)
        desk.tell(self._read_back(entry, before))
        self.announcer.changed(desk.now, repaired=True)
        self.reminders.restart(desk.now)

    def _read_back(self, entry: Entry, before: Table) -> str:
        """The repair in a word or two. What it changed is announced after."""
        say, game = self.desk.lines, self.game
        match entry:
            case Undo():
                return say("undone")
            case Redo():
                return say("redone")
            case Recast(rules):
                return say("changed-to", what=describing.title(rules, say))
            case Amend(rank=str(rank)):
                return say("changed-to", what=PLURAL[rank])
            case Amend(player=int(seat)):
                return say("changed-to", what=game.names[seat])
            case Amend(count=int(count)):
                return say("changed-to", what=number(count))
            case Heard(readings=(Reading(moves=(Turn(seat),)),)) if before.turn == seat and not before.ask:
                return describing.whose_turn(game, say)
            case Heard(readings=(Reading(moves=(Tally(seat, count),)),)) if before.count(seat) == count:
                return say("has-sets", name=game.names[seat], sets=counted(count, describing.set_word(game.rules)))
        return say("changed")

    def _choose(self, choice: Choose) -> None:
        rules, rulebook = self.game.rules, self.desk.rulebook
        if self.game.table.sets and not choice.meant:
            self.desk.say("rules-locked", set=describing.set_word(rules), rule=(choice.rule or "").replace("-", " "))
            return
        try:
            house = (
                rulebook.adding(rules.house, choice.rule)
                if choice.rule
                else rulebook.fitting(choice.game or "", rules.house)
            )
            new = rulebook.rules(choice.game or rules.name, house, len(self.game.names))
        except Problem as problem:
            self.desk.tell(str(problem))
            return
        if new.game == rules.game:
            self.repair(Recast(new))
        else:
            self.desk.say("other-game")

    # Roll calls

    def count_up(self) -> None:
        self._roll_call = RollCall(self.desk, self.game, self._counted_up)

    def _opening_counted(self, tallies: list[Tally]) -> None:
        if tallies := [tally for tally in tallies if tally.count != self.game.table.count(tally.player)]:
            self._observe(certain(*tallies, at=self.desk.now))
        self.announcer.name_the_turn(self.desk.now)

    def _counted_up(self, tallies: list[Tally]) -> None:
        table, rules = self.game.table, self.game.rules
        total = len(table.sets) + sum(tally.count - table.count(tally.player) for tally in tallies)
        if total > rules.total_sets or (len(table.sets) == rules.total_sets != total):
            self.desk.say("count-wrong", count=number(total), total=number(rules.total_sets))
        elif tallies:
            self.repair(certain(*tallies, at=self.desk.now))

    def take_reminder(self) -> str:
        if self.game.table.over or self.desk.talk is Talk.SCORE or self.desk.questions.open:
            return ""
        line = self.reminders.take_line(self.desk.now, self.game, self.desk.lines)
        return "" if line and self._inquiries.about_a_stall() else line
