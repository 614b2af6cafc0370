"""A game is derived from its log. A move, an undo, an edit and a change of rules each only append an entry."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import takewhile
from typing import NamedTuple, Protocol

from companion.game.deck import Deck
from companion.game.log import (
    Agree,
    Alias,
    Begin,
    Dry,
    Entry,
    Join,
    Log,
    Pause,
    Recast,
    Result,
    Standing,
    can_be_undone,
)
from companion.game.moves import Deal, Limit, Move, Player, Price, Term
from companion.game.rules import Rules
from companion.game.sips import NO_LIMITS, Limits, limits_after
from companion.game.steps import Step, steps
from companion.game.table import Event, Table


class State(Protocol):
    """How one kind of game stands after some steps. It is immutable, so an undo just goes back to an earlier one."""

    @property
    def table(self) -> Table: ...

    def after(self, step: Step) -> "State": ...

    def accounts(self) -> Iterable[Iterable[tuple[Move, ...]]]:
        """Gives each plausible account of the game, best first. An account lists each step's moves, latest first."""

    def speakers(self, steps: int, by_voice: bool) -> list[dict[Player, float]]:
        """Gives the chance that each player spoke each of the last few steps, latest first."""


class Happening(NamedTuple):
    """One step of the game, as it is now understood."""

    step: Step
    moves: tuple[Move, ...]  # The step is taken to stand for these, of which some may have gone unheard.
    before: State
    after: State


class Game:
    """Who is playing, and by which rules, is read off the log. The table is deduced only when it is asked for."""

    def __init__(self, deal: Callable[[Rules, int], State], begin: Begin, entries: Iterable[Entry] = ()) -> None:
        """`deal` makes the first state, from the rules and the number of players."""
        self._deal, self.begin, self.log = deal, begin, Log(begin, entries)
        self._rules: Rules | None = None  # The states were derived under these rules.
        self._steps: list[Step] = []
        self._states: list[State] = []  # There is one for the deal, and one after each step.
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
        rules, self.names = self.begin.rules, self.log.names
        self.terms: tuple[Term, ...] = ()
        self.waiting: tuple[str, ...] = ()  # These people will be dealt into the next game.
        self.dry: frozenset[Player] = frozenset()  # These players are not drinking.
        self.aliases: dict[str, Player] = {}
        self.announced: Result | None = None
        self.paused = self._derived = False
        for entry in self.log.in_force.values():
            match entry:
                case Recast():
                    rules = entry.rules
                case Agree(terms):
                    self.terms += terms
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
        self.rules = with_terms(rules, self.terms)
        # A price is a step of the game, so that it never changes what was drunk before it.
        self._rules_at_the_deal = with_terms(rules, (term for term in self.terms if isinstance(term, Deal)))
        _check_players(self.aliases.values(), len(self.names))

    def _derive(self) -> list[State]:
        """Brings the states up to date, starting from the first step that has changed."""
        if not self._derived:
            if self._rules != self._rules_at_the_deal:
                self._states = [self._deal(self._rules_at_the_deal, len(self.begin.names))]
                self._rules, self._steps = self._rules_at_the_deal, []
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
    def rules_now(self) -> Rules:
        """The rules, with any cards that play has added to an open deck."""
        deck = self.rules.deck.open and self.table.learnt_deck
        return self.rules.with_deck(deck) if deck else self.rules

    @property
    def deck(self) -> Deck:
        return self.rules_now.deck

    @property
    def second_names(self) -> dict[str, str]:
        return {word: self.names[player] for word, player in self.aliases.items()}

    @property
    def limits(self) -> Limits:
        return reduce(limits_after, (term for term in self.terms if isinstance(term, Limit)), NO_LIMITS)

    @property
    def begun(self) -> bool:
        return any(map(can_be_undone, self.log.in_force.values()))

    @property
    def under_way(self) -> bool:
        """Someone has asked for a card, or flipped one."""
        return any(state.table.events for state in self._derive())

    def accounts(self) -> Iterator[Iterator[Happening]]:
        """Gives each plausible account of the game, best first. An account runs from the latest step backwards."""
        return map(self._happenings, self._derive()[-1].accounts())

    def backwards(self) -> Iterator[Happening]:
        return next(self.accounts())

    def _happenings(self, account: Iterable[tuple[Move, ...]]) -> Iterator[Happening]:
        for at, moves in zip(reversed(range(len(self._steps))), account, strict=False):
            yield Happening(self._steps[at], moves, self._states[at], self._states[at + 1])

    def speakers(self, steps: int, by_voice: bool) -> dict[int, dict[str, float]]:
        """Returns who spoke each of the last few entries, as far as the play shows."""
        chances = self._derive()[-1].speakers(steps, by_voice)
        return {
            step.entry: {self.names[player]: chance for player, chance in each.items()}
            for step, each in zip(reversed(self._steps), chances, strict=False)
        }

    def events(self) -> list[Event]:
        return [event for state in self._derive() for event in state.table.events]

    def result(self) -> Result:
        table, counted = self.table, self.rules.drinks == "counted"
        players = (
            Standing(self.names[each], table.count(each), table.sips[each] * counted, table.finished_drinks[each])
            for each in table.seating
        )
        return Result(table.over, tuple(self.names[each] for each in table.winners), tuple(players))


def with_terms(rules: Rules, terms: Iterable[Term]) -> Rules:
    for term in terms:
        match term:
            case Deal(cards):
                rules = rules.dealing(cards)
            case Price(of, sips):
                rules = rules.pricing(of, sips)
    return rules


def _check_players(named: Iterable[Player], players: int) -> None:
    if strangers := set(named).difference(range(players)):
        raise LookupError(f"There is no player {min(strangers)}")
