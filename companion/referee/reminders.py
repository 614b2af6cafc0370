"""A kind nudge for whoever the table waits for, then an example, then silence."""

from dataclasses import dataclass

from companion.game.game import Game
from companion.game.table import left_of
from companion.vocabulary import plural
from companion.wording.lines import Lines


@dataclass
class Reminders:
    nudge_after: float  # seconds; 0 for never
    example_after: float
    _since: float = 0.0
    _given: int = 0

    def restart(self, now: float) -> None:
        self._since, self._given = now, 0

    def take_line(self, now: float, game: Game, say: Lines) -> str:
        waited = now - self._since
        if self._given < 2 and 0 < self.example_after <= waited:
            self._given = 2
            return _example(game, say)
        if self._given < 1 and 0 < self.nudge_after <= waited:
            self._given = 1
            return _nudge(game, say)
        return ""


def _nudge(game: Game, say: Lines) -> str:
    table, names = game.table, game.names
    if game.rules.game == "fish-pond":
        return say("nudge-flip", name=names[table.turn]) if table.wanted == "card" else ""
    if (ask := table.ask) is None:
        return say("nudge-ask", name=names[table.turn])
    if ask.target is None or ask.rank is None:
        return say("nudge-answer-any", asker=names[ask.asker])
    return say("nudge-answer", name=names[ask.target], ranks=plural(ask.rank))


def _example(game: Game, say: Lines) -> str:
    table, names = game.table, game.names
    if game.rules.game == "fish-pond":
        return say("example-flip") if table.wanted == "card" else ""
    if table.ask:
        return say("example-answer")
    # Always the first rank in play, so that the example gives no hand away.
    neighbour, rank = left_of(table.turn, table.seating, table.out), (table.ranks or game.rules.ranks)[0]
    return say("example-ask", name=names[table.turn], example=f"{names[neighbour]}, any {plural(rank)}?")
