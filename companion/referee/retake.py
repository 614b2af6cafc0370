"""An ask that a grown-up corrects, and that is then said again, is one ask."""

from msgspec.structs import replace

from companion.game import repairs
from companion.game.deck import Rank
from companion.game.moves import Ask, Give, GoFish
from companion.game.table import Asked
from companion.parsing.commands import Act
from companion.referee.scorekeeper import Scorekeeper


class Retake:
    """Nothing is said about it, since the child is being helped by someone else."""

    def __init__(self, keeper: Scorekeeper) -> None:
        self._keeper, self._game = keeper, keeper.game
        self._corrected: Asked | None = None
        self._meant: Rank | None = None

    def correct(self, meant: Rank | None) -> None:
        self._corrected, self._meant = self._game.table.ask, meant

    def before(self, act: Act) -> Act:
        """Makes way for the next move. A new ask replaces the one that was corrected, and is of the same player."""
        game, corrected, self._corrected = self._game, self._corrected, None
        if corrected is None or game.table.ask != corrected:
            return act
        if isinstance(act, Ask):
            while game.table.ask == corrected and (undo := repairs.undo_of_an_ask(game)):
                self._keeper.record(undo)
            return replace(act, player=corrected.target) if act.player is None and len(game.names) > 2 else act
        edit = repairs.Edit(rank=self._meant)
        if isinstance(act, Give | GoFish) and self._meant and (amendment := repairs.spoken_change(game, edit)):
            self._keeper.record(amendment)
        return act
