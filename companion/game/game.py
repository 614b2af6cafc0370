"""A game as a fold over its log. Undo, edits, changed rules and resuming are all: append, then derive."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice

from msgspec.structs import replace

from companion.game.deduction import Deduction
from companion.game.fish_pond import FishPond
from companion.game.log import Alias, Amend, Begin, Dry, Entry, Heard, Recast, Redo, Result, Standing, Undo, certain
from companion.game.moves import Ask, Give, GoFish, Lucky, Seat, Tally
from companion.game.rules import Rules
from companion.game.table import Event, Table

EDITABLE = 6  # how many utterances back an amendment may reach


@dataclass(frozen=True, eq=False)
class Moment:
    """The game after an utterance, linked to the moment before."""

    rules: Rules
    state: Deduction | FishPond
    heard: Heard | None = None
    previous: "Moment | None" = None

    @classmethod
    def dealt(cls, rules: Rules, players: int) -> "Moment":
        kind = FishPond if rules.game == "fish-pond" else Deduction
        return cls(rules, kind.dealt(rules, players))

    def after(self, heard: Heard) -> "Moment":
        return Moment(self.rules, self.state.after(heard), heard, self)

    def backwards(self) -> Iterator[tuple["Moment", Heard]]:
        """Each utterance, latest first, with the moment before it."""
        moment = self
        while moment.previous and moment.heard:
            yield moment.previous, moment.heard
            moment = moment.previous


class Game:
    def __init__(self, begin: Begin, entries: Iterable[Entry] = ()) -> None:
        self.names = begin.names
        self.dry: frozenset[Seat] = frozenset()
        self.aliases: dict[str, Seat] = {}
        self.announced: Result | None = None
        self._done = [Moment.dealt(begin.rules, len(begin.names))]
        self._undone: list[Moment] = []
        for entry in entries:
            self.apply(entry)

    @property
    def rules(self) -> Rules:
        return self._done[-1].rules

    @property
    def table(self) -> Table:
        return self._done[-1].state.table

    @property
    def begun(self) -> bool:
        return len(self._done) > 1

    def events(self) -> list[Event]:
        """Everything that has happened, in order."""
        now = self._done[-1]
        moments = [now, *(moment for moment, _ in now.backwards())]
        return [event for moment in reversed(moments) for event in moment.state.table.events]

    def result(self) -> Result:
        table, counted = self.table, self.rules.drinks == "counted"
        players = (
            Standing(name, table.count(seat), table.sips[seat] if counted and seat not in self.dry else 0)
            for seat, name in enumerate(self.names)
        )
        return Result(table.over, tuple(self.names[seat] for seat in table.winners), tuple(players))

    def apply(self, entry: Entry) -> bool:
        """Take the next entry of the log. False if there was nothing for it to act on."""
        now = self._done[-1]
        match entry:
            case Heard():
                return self._advance(now.after(entry))
            case Amend(rank=None, answer=Give() | GoFish() as answer) if self.table.ask:
                return self._advance(now.after(certain(answer)))
            case Amend():
                return self._advance(_amended(now, entry))
            case Recast(rules):
                heard = [heard for _, heard in now.backwards()]
                if rules.set_size != now.rules.set_size:  # so many pairs are not so many books
                    heard = [
                        each for each in heard if not any(isinstance(move, Tally) for move in each.readings[0].moves)
                    ]
                return self._advance(reduce(Moment.after, reversed(heard), Moment.dealt(rules, len(self.names))))
            case Undo() if len(self._done) > 1:
                self._undone.append(self._done.pop())
            case Redo() if self._undone:
                self._done.append(self._undone.pop())
            case Dry(player, dry):
                self.dry = self.dry | {player} if dry else self.dry - {player}
            case Alias(player, word):
                self.aliases[word] = player
            case Result():
                self.announced = entry if entry.over else None
            case _:
                return False
        return True

    def _advance(self, moment: Moment | None) -> bool:
        if moment is None:
            return False
        now = self._done[-1]
        if moment.rules == now.rules and not moment.state.table.events and _outward(moment) == _outward(now):
            # An echo or a doubt: evidence worth keeping, but not a step that "undo" should stop at.
            self._done[-1] = moment
        else:
            self._done.append(moment)
            self._undone.clear()
        return True


def _outward(moment: Moment) -> Table:
    return replace(moment.state.table, events=(), gaps=0)


def _amended(now: Moment, amend: Amend) -> Moment | None:
    later: list[Heard] = []
    for before, heard in islice(now.backwards(), EDITABLE):
        moves = heard.readings[0].moves
        for index in reversed(range(len(moves))):
            if edited := amend.edit(moves[index]):
                replay = [certain(*moves[:index], edited, *moves[index + 1 :], at=heard.at), *reversed(later)]
                return reduce(Moment.after, replay, before)
        # What only followed from the old answer goes with it: a lucky catch, or the next player's ask.
        if not (amend.answer and all(isinstance(move, Lucky | Ask) for move in moves)):
            later.append(heard)
    return None
