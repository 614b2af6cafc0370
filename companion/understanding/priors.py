"""The prior cost of each act in the current state, in nats. An unexpected act costs more, but is never ruled out."""

from collections.abc import Sequence

from companion.game.moves import Ask, Book, Give, GoFish, Lucky, Out, PondMove
from companion.parsing.commands import Act, Reply
from companion.parsing.context import Context

UNUSUAL = 1.0
OUT_OF_PLACE = 2.0
RARE = 3.5  # Repairs and requests are rare, so they must be heard clearly.


def surprise(acts: Sequence[Act], context: Context) -> float:
    total, asked = 0.0, context.ask is not None
    for act in acts:
        total += _surprise(act, asked, context)
        asked = isinstance(act, Ask) or (asked and not isinstance(act, Give | GoFish))
    return total


def _surprise(act: Act, asked: bool, context: Context) -> float:
    match act:
        case Ask(player, rank):
            to_self = player is not None and player == context.turn and not (asked or context.fishing)
            return OUT_OF_PLACE * (asked + to_self + (rank not in context.ranks))
        case Give(int()) if context.uncounted:
            return 0.0
        case Give() | GoFish():
            return 0.0 if asked else OUT_OF_PLACE
        case Lucky():
            return 0.0 if context.fishing else UNUSUAL
        case Book(player, rank):
            # A rank that is out of play costs nothing, because players still call a set that was scored unprompted.
            return UNUSUAL * (asked + (player is not None) + (rank is None))
        case Out():
            return OUT_OF_PLACE
    return 0.0 if isinstance(act, Reply | PondMove) or context.mode == "setup" else RARE
