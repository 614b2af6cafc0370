"""The kinds of utterance in play, and the act that each produces. training/corpus/README.md has examples."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from companion.game import moves
from companion.game.log import Alias, Dry
from companion.game.repairs import Edit
from companion.parsing.commands import (
    Act,
    Choose,
    DryNewcomer,
    MaybeDry,
    MaybeLeaving,
    Newcomer,
    OfTheSpeaker,
    Remark,
    Request,
)
from companion.parsing.context import Context
from companion.parsing.grammar import Mode

Allows = Callable[[Any], bool]


class Kind(NamedTuple):
    make: Callable[..., Act | None]  # This function builds the act from the values of the slots.
    # The slots are in the order in which a corpus label lists their values.
    slots: dict[str, Allows] = {}  # noqa: RUF012
    mode: Mode | None = None  # A kind with a mode occurs only in that game.


def _one_of(*others: str | None) -> Allows:
    return lambda value: isinstance(value, int) or value in others


def _request(request: Request, mode: Mode | None = None) -> Kind:
    return Kind(lambda **_: request, mode=mode)


_NAMED, _OPTIONAL, _PERSON, _REPORTED = _one_of(), _one_of(None), _one_of("me"), _one_of("me", "nobody")
_RANK: dict[str, Allows] = {"rank": lambda value: value is not None}
_ANY_RANK: dict[str, Allows] = {"rank": lambda value: True}
_CARDS: dict[str, Allows] = {"count": lambda value: value in (None, 1, 2, 3)}

KINDS = {
    "none": Kind(lambda: None),
    "ask": Kind(moves.Ask, {"player": _OPTIONAL, **_RANK}, "go-fish"),
    "give": Kind(moves.Give, _CARDS, "go-fish"),
    "go_fish": Kind(moves.GoFish, mode="go-fish"),
    "lucky": Kind(moves.Lucky, mode="go-fish"),
    "book": Kind(moves.Book, {"player": _OPTIONAL, **_ANY_RANK}, "go-fish"),
    "coach": Kind(partial(Remark, "coaching"), mode="go-fish"),
    "relay": Kind(partial(Remark, "relayed_ask"), {"player": _OPTIONAL, **_ANY_RANK}, "go-fish"),
    "challenge": Kind(partial(Remark, "challenge"), mode="go-fish"),
    "turn_talk": Kind(partial(Remark, "turn_talk"), {"player": _one_of(None, "me")}),
    "counting": Kind(partial(Remark, "counting"), {"count": _NAMED}, "go-fish"),
    "turn": Kind(moves.Turn, {"player": _NAMED}),
    "out": Kind(moves.Out, {"player": _one_of(None, "me")}),
    "pond_empty": Kind(moves.PondEmpty, mode="go-fish"),
    "tally": Kind(moves.Tally, {"player": _PERSON, "count": _NAMED}, "go-fish"),
    "owner": Kind(moves.Owner, {"player": _PERSON, **_ANY_RANK}, "go-fish"),
    "deny": Kind(moves.Deny, _ANY_RANK, "go-fish"),
    "amend_rank": Kind(Edit, _RANK),
    "amend_player": Kind(Edit, {"player": _NAMED}, "go-fish"),
    "amend_count": Kind(Edit, {"count": lambda value: value in (1, 2, 3)}, "go-fish"),
    "amend_give": Kind(lambda count: Edit(answer=moves.Give(count)), _CARDS, "go-fish"),
    "dry": Kind(Dry, {"player": _PERSON}),
    "maybe_dry": Kind(MaybeDry, {"player": _PERSON}),
    "wet": Kind(partial(Dry, dry=False), {"player": _PERSON}),
    "leave": Kind(moves.Leave, {"player": _PERSON}),
    "maybe_leave": Kind(MaybeLeaving, {"player": _PERSON}),
    "card": Kind(moves.Card, _RANK, "fish-pond"),
    "failed": Kind(moves.Failed, {"player": _one_of("me", "nobody", "all")}, "fish-pond"),
    "slowest": Kind(moves.Slowest, {"player": _REPORTED}, "fish-pond"),
    "highest": Kind(moves.Highest, {"player": _REPORTED, **_ANY_RANK}, "fish-pond"),
    "king": Kind(partial(moves.King, True), mode="fish-pond"),
    "no_king": Kind(partial(moves.King, False), mode="fish-pond"),
    "treat": Kind(moves.Treat, {"player": _NAMED, "count": _OPTIONAL}, "fish-pond"),
    "end": _request(Request.END, "go-fish"),
    **{name: _request(Request[name.upper()]) for name in ("undo", "repeat", "help", "score", "whose_turn", "sips")},
    **{name: _request(Request[name.upper()]) for name in ("why", "who_won", "last_winner", "dispute")},
}

# When one of these phrases is the whole utterance, its act is built directly, without the classifier.
# Asks, answers and sets always go to the classifier.
PHRASES: dict[str, Callable[..., Any]] = {
    **{name: KINDS[name].make for name in ("turn", "out", "tally", "owner", "deny", "leave", "treat")},
    **{name: KINDS[name].make for name in ("card", "failed", "slowest", "highest")},
    "lucky": moves.Lucky,
    "king": moves.King,
    "giver": moves.Giver,
    "stop": moves.Stop,
    **{request.value: _request(request).make for request in Request},
    "pond-empty": moves.PondEmpty,
    "amend": Edit,
    "dry": Dry,
    "alias": Alias,
    "choose": Choose,
    "late-join": Newcomer,
    "dry-newcomer": DryNewcomer,
    "last-set": moves.LastSet,
}


def acts_of(kind: str, slots: dict[str, Any], mentioned: Iterable[object], context: Context) -> list[Act]:
    player = slots.get("player")
    if kind == "failed" and player != "me":
        everyone = range(len(context.names)) if player == "all" else () if player == "nobody" else mentioned
        return [moves.Failed(each) for each in everyone if isinstance(each, int)] or [moves.Failed()]
    act = KINDS[kind].make(**slots | ({"player": None} if isinstance(player, str) else {}))
    if act is None or player != "me" or (kind == "out" and context.mode == "go-fish"):
        return [] if act is None else [act]
    return [replace(act, mine=True) if isinstance(act, Remark) else OfTheSpeaker(act)]
