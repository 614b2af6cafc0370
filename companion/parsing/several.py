"""One sentence may speak of several players: "Jo and Sam are driving", "Leo has two books and Maya has three"."""

from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from companion.game.log import Dry
from companion.game.moves import Failed, Owner, Player, Tally
from companion.game.repairs import Edit
from companion.parsing.commands import SPEAKER, Act, Adjust, Unsure
from companion.parsing.features import Features

FAILING = frozenset(["failed", "missed", "short", "lost"])


def for_each_player(act: Act, said: Features, players: int) -> list[Act]:
    """Return a copy of the act for each player that the sentence applies it to."""
    named: list[tuple[int, Any]] = [(each.place, each.value) for each in said.mentions["player"]]
    people = sorted([*named, *((at, SPEAKER) for at, token in enumerate(said.tokens) if token in ("i", "me"))])
    match act:
        case Unsure(hinted):
            return list(map(Unsure, for_each_player(hinted, said, players)))
        case Dry(player, dry=True) | Adjust(player=player):
            return [replace(act, player=each) for each in _listed_with(player, people, said.tokens)]
        case Tally():
            counts = [(each.place, each.value) for each in said.mentions["count"] if each.facts]
            pairs = _paired(people, counts) or _paired(named, counts)
            return [Tally(*pair) for pair in pairs if len(dict(pairs)) == len(pairs)] or [act]
        case Owner():
            ranks = [(each.place, each.value) for each in said.mentions["rank"] if said.tokens[each.place] == "<ranks>"]
            pairs = _paired(named, ranks)
            # A rank that comes twice is being corrected, as in "not Leo's sevens, Maya's sevens".
            return [Owner(*pair) for pair in pairs if len({rank for _, rank in pairs}) == len(pairs)] or [act]
        case Failed(player) if player not in (None, SPEAKER):
            if excepted := _excepted(named, said.tokens):
                if not _the_others_failed(said.tokens):
                    return list(map(Failed, excepted))
                rest = [each for _, each in named if each not in excepted] or range(players)
                return [Failed(each) for each in dict.fromkeys(rest) if each not in excepted]
            passed = [each for at, each in named if said.tokens[at - 1 : at] == ["not"]]
            failed = dict.fromkeys(each for _, each in named) if isinstance(player, int) else range(players)
            return [Edit(player=each, passed=True) if each in passed else Failed(each) for each in failed]
    return [act]


def _excepted(named: list[tuple[int, Player]], tokens: list[str]) -> list[Player]:
    """Return the players in "everyone except Jo and Sam", or in "but Jo didn't"."""
    for at, player in named:
        before, after = [token for token in tokens[:at] if token != "for"][-2:], tokens[at + 1 :]
        of_everyone = before[-1:] == ["except"] or before in (["everyone", "but"], ["everybody", "but"])
        if of_everyone or (before[-1:] == ["but"] and after == ["did", "not"]):
            return _listed_with(player, named, tokens)
    return []


def _the_others_failed(tokens: list[str]) -> bool:
    """They did in "everyone failed except Jo" and "nobody beat it except Jo", but not in "nobody failed except Jo"."""
    of_nobody = "nobody" in tokens or ("no", "one") in pairwise(tokens)
    return FAILING.isdisjoint(tokens) if of_nobody else not FAILING.isdisjoint(tokens)


def _listed_with(player: Player, people: list[tuple[int, Player]], tokens: list[str]) -> list[Player]:
    """Return everyone in the same list as the player.

    A list needs an "and" or an "or", because "Tom, Jo is driving" only addresses Tom.
    """
    run, found = [each for _, each in people[:1]], [player]
    for (earlier, _), (later, each) in pairwise(people):
        between = [token for token in tokens[earlier + 1 : later] if token != ","]
        run = [*run, each] if between in ([], ["and"], ["or"]) else [each]
        if between and len(run) > 1 and player in run:
            found = list(dict.fromkeys(run))
    return found


def _paired(people: list[tuple[int, Player]], things: list[tuple[int, Any]]) -> list[tuple[Player, Any]]:
    """Pair each player with a count or a rank, provided that the mentions divide evenly into two or more pairs."""
    places = [sorted([person[0], thing[0]]) for person, thing in zip(people, things, strict=False)]
    apart = len(people) == len(things) > 1 and all(one[1] < other[0] for one, other in pairwise(places))
    return [(person[1], thing[1]) for person, thing in zip(people, things, strict=True)] if apart else []
