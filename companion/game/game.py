"""A game as a fold over its log. Undo, edits, changed rules and resuming are all: append, then derive."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from companion.game import opinion
from companion.game.deduction import Deduction
from companion.game.fish_pond import FishPond
from companion.game.log import Alias, Begin, Dry, Entry, Join, Log, Pause, Recast, Result, Standing, can_be_undone
from companion.game.moves import Move, Player
from companion.game.position import Story
from companion.game.rules import Rules
from companion.game.steps import Step, steps
from companion.game.table import Event, Table

KINDS: dict[str, type[Deduction | FishPond]] = {"go-fish": Deduction, "fish-pond": FishPond}


class Happening(NamedTuple):
    """One step of the game, as it is now understood."""

    step: Step
    moves: tuple[Move, ...]  # those that it is taken to stand for, heard or inferred
    before: Deduction | FishPond
    after: Deduction | FishPond


class Game:
    """Who is playing, and by which rules, is read off the log. The table is deduced only when it is asked for."""

    def __init__(self, begin: Begin, entries: Iterable[Entry] = ()) -> None:
        self.begin, self.log = begin, Log(begin, entries)
        self._rules: Rules | None = None  # that the states were derived under
        self._steps: list[Step] = []
        self._states: list[Deduction | FishPond] = []  # at the deal, and after each step
        self._derived = False
        self._read_log()

    def append(self, entry: Entry) -> None:
        """Applies the entry at once. If that raises, the game is left as it was."""
        entries = len(self.log.entries)
        try:
            self.log.append(entry)
            self._read_log()
            self.result()
        except Exception:
            self.log = Log(self.begin, self.log.entries[:entries])
            self._read_log()
            raise

    def _read_log(self) -> None:
        self.rules, self.names = self.begin.rules, self.log.names
        self.waiting: tuple[str, ...] = ()  # for the next game
        self.dry: frozenset[Player] = frozenset()
        self.aliases: dict[str, Player] = {}
        self.announced: Result | None = None
        self.paused = self._derived = False
        for entry in self.log.standing.values():
            match entry:
                case Recast(rules):
                    self.rules = rules
                case Join(name, waiting=True):
                    self.waiting += (name,)
                case Dry(player, dry):
                    self.dry = self.dry | {player} if dry else self.dry - {player}
                case Alias(player, word):
                    self.aliases[word] = player
                case Pause(paused):
                    self.paused = paused
                case Result(over):
                    self.announced = entry if over else None
        _check_players(self.aliases.values(), len(self.names))

    def _derive(self) -> list[Deduction | FishPond]:
        """Only from the first step that has changed."""
        if not self._derived:
            if self._rules != self.rules:
                self._states = [KINDS[self.rules.game].dealt(self.rules, len(self.begin.names))]
                self._rules, self._steps = self.rules, []
            wanted = steps(self.begin, self.log)
            same = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(self._steps, wanted, strict=False))))
            del self._states[same + 1 :], self._steps[same:]
            for step in wanted[same:]:
                _check_players(step.named, step.players)
                self._states.append(self._states[-1].after(step))
                self._steps.append(step)
            self._derived = True
        return self._states

    @property
    def table(self) -> Table:
        return self._derive()[-1].table

    @property
    def second_names(self) -> dict[str, str]:
        return {word: self.names[player] for word, player in self.aliases.items()}

    @property
    def begun(self) -> bool:
        return any(map(can_be_undone, self.log.standing.values()))

    @property
    def under_way(self) -> bool:
        """Whether anyone has asked for a card, or flipped one."""
        return any(state.table.events for state in self._derive())

    def accounts(self) -> Iterator[Iterator[Happening]]:
        """The game, latest first, by each plausible reading of it, best first."""
        return map(self._backwards, self._derive()[-1].stories)

    def backwards(self) -> Iterator[Happening]:
        return next(self.accounts())

    def _backwards(self, story: Story) -> Iterator[Happening]:
        states = self._states
        for at, told in zip(reversed(range(len(self._steps))), story.backwards(), strict=False):
            yield Happening(self._steps[at], told.moves, states[at], states[at + 1])

    def speakers(self, steps: int, by_voice: bool) -> dict[int, dict[str, float]]:
        """Who said each of the last few entries, as far as play shows."""
        state = self._derive()[-1]
        chances = opinion.speakers(state.beam, steps, by_voice) if isinstance(state, Deduction) else []
        return {
            step.entry: {self.names[player]: chance for player, chance in each.items()}
            for step, each in zip(reversed(self._steps), chances, strict=False)
        }

    def events(self) -> list[Event]:
        """Everything that has happened, in order."""
        return [event for state in self._derive() for event in state.table.events]

    def result(self) -> Result:
        table, counted = self.table, self.rules.drinks == "counted"
        players = (
            Standing(self.names[each], table.count(each), table.sips[each] * counted, table.finished_drinks[each])
            for each in table.seating
        )
        return Result(table.over, tuple(self.names[each] for each in table.winners), tuple(players))


def _check_players(named: Iterable[Player], players: int) -> None:
    if strangers := set(named).difference(range(players)):
        raise LookupError(f"There is no player {min(strangers)}")
