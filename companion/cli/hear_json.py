"""The JSON that `gofish hear` prints. Each key is written out, so that changing a class cannot change the format."""

from collections.abc import Iterable, Sequence

from companion.cards.changes import ChooseDeck
from companion.game import moves
from companion.game.log import Alias, Dry, Rename
from companion.game.repairs import Edit
from companion.parsing import commands
from companion.parsing.commands import SPEAKER, Act, Newcomer, Remark, Request, Unsure, unchecked
from companion.screens.json_lines import Json
from companion.understanding.meaning import Understood

MOVES: dict[type, tuple[str, ...]] = {
    moves.Ask: ("ask", "player", "rank"),
    moves.Give: ("give", "count"),
    moves.GoFish: ("go_fish",),
    moves.Lucky: ("lucky",),
    moves.Book: ("book", "player", "rank"),
    moves.Out: ("out", "player"),
    moves.PondEmpty: ("pond_empty",),
    moves.Turn: ("turn", "player"),
    moves.Tally: ("tally", "player", "count"),
    moves.Owner: ("owner", "player", "rank"),
    moves.Deny: ("deny", "rank"),
    moves.Giver: ("giver", "player"),
    moves.Treat: ("treat", "player", "count"),
    moves.Leave: ("leave", "player"),
    moves.Stop: ("stop",),
    Edit: ("amend", "rank", "player", "count"),
    Dry: ("dry", "player", "dry"),
    Alias: ("alias", "player", "word"),
    Newcomer: ("join", "word"),
}
OTHER_REQUESTS: dict[type, str] = {
    moves.LastSet: "last_set",
    commands.DryNewcomer: "dry_newcomer",
    commands.LastAsk: "last_ask",
    commands.SkipTurn: "skip",
    commands.Seats: "seats",
    commands.Adjust: "adjust",
    commands.Propose: "terms",
    commands.Pronounce: "pronounce",
    commands.Choose: "rules",
    ChooseDeck: "deck",
    Rename: "rename",
}
# These requests are printed under "moves", and all others under "requests".
REQUESTS_AS_MOVES = {Request.UNDO, Request.REDO, Request.SCORE, Request.WHOSE_TURN, Request.REPEAT}


def heard_line(heard: Sequence[Understood], names: Sequence[str]) -> Json:
    said = [act for understood in heard for act in understood.acts]
    hints = [hint for act in said if (hint := _hint(act))]
    acts = _net(unchecked(act) for act in said if not _hint(act))
    line: Json = {
        "text": " ".join(understood.text for understood in heard if understood.text),
        "moves": [_move(act, names) for act in acts if type(act) in MOVES or act in REQUESTS_AS_MOVES],
    }
    requests = [act.name.lower() for act in acts if isinstance(act, Request) and act not in REQUESTS_AS_MOVES]
    requests += [OTHER_REQUESTS[type(act)] for act in acts if type(act) in OTHER_REQUESTS]
    meant = [act for understood in heard for act in understood.meanings[0].acts]
    remarks: list[str] = [act.kind for act in meant if isinstance(act, Remark)]
    return line | {key: found for key, found in (("requests", requests), ("remarks", remarks + hints)) if found}


def _hint(act: Act) -> str:
    match act:
        case Unsure(Dry(dry=True)):
            return "maybe_dry"
        case Unsure(moves.Leave()):
            return "maybe_leave"
    return ""


def _net(acts: Iterable[Act]) -> list[Act]:
    """Merge repeats and self-corrections into the acts that they refer to, even across a pause."""
    net: list[Act] = []
    for act in acts:
        if isinstance(act, Edit) and net and (edited := act.applied_to(net[-1])):
            net[-1] = edited
        elif isinstance(act, moves.Give | moves.GoFish) and net and type(net[-1]) is type(act):
            net[-1] = act if isinstance(act, moves.Give) and act.count else net[-1]
        else:
            net.append(act.answer if isinstance(act, Edit) and act.answer else act)
    return net


def _move(act: Act, names: Sequence[str]) -> Json:
    if isinstance(act, Request):
        return {"move": act.name.lower()}
    kind, *keys = MOVES[type(act)]
    move: Json = {"move": kind} | {key: getattr(act, key) for key in keys}
    player = move.get("player")
    return move | ({} if player is None else {"player": None if player == SPEAKER else names[player]})
