"""One sentence may speak of several players: "Jo and Sam are driving", "Leo has two books and Maya has three"."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from msgspec.structs import replace

from companion.game.log import Dry
from companion.game.moves import Failed, Owner, Tally
from companion.game.repairs import Edit
from companion.parsing.commands import Act, MaybeDry, OfTheSpeaker
from companion.parsing.context import Context
from companion.parsing.segments import FIELDS, Matcher, Segment, words_in
from companion.parsing.words import Word

SPEAKER = "me"


class Mention(NamedTuple):
    start: int
    end: int
    field: str
    value: Any


def for_each_player(act: Act, segments: Sequence[Segment], context: Context) -> list[Act]:
    """Return a copy of the act for each player that the sentence applies it to."""
    words = words_in(segments)
    match act:
        case Dry(player, dry=True) | MaybeDry(player):
            return [_about(each, act) for each in _listed_with(player, words, context)]
        case OfTheSpeaker(Dry(dry=True) | MaybeDry() as mine):
            return [_about(each, mine) for each in _listed_with(SPEAKER, words, context)]
        case Tally():
            pairs = _pairs(_mentions(words, context, "name", "whose", "number"))
            return [Tally(pair["player"], pair["count"]) for pair in pairs if _all_differ(pairs, "player")] or [act]
        case Owner():
            pairs = _pairs(_mentions(words, context, "name", "whose", "ranks"))
            return [Owner(pair["player"], pair["rank"]) for pair in pairs if _all_differ(pairs, "rank")] or [act]
        case Failed(int(player)) if any(each.value == player for each in _denied(words, context)):
            return [Edit(player=player, passed=True)]
    return [act]


def _about(player: int | str, act: Dry | MaybeDry) -> Act:
    return OfTheSpeaker(replace(act, player=None)) if player == SPEAKER else replace(act, player=player)


def _mentions(words: Sequence[Word], context: Context, *slots: str) -> list[Mention]:
    matcher, found = Matcher(words, context), list[Mention]()
    for at in range(len(words)):
        here = [
            Mention(at, end, FIELDS[slot], fields[FIELDS[slot]])
            for slot in slots
            for end, fields in matcher.slot(slot, at)
        ]
        if here and not (found and found[-1].end > at):
            found.append(max(here, key=lambda mention: mention.end))
    return found


def _denied(words: Sequence[Word], context: Context) -> list[Mention]:
    """Return the names that follow "not", such as Sam in "Jo failed, not Sam"."""
    return [each for each in _mentions(words, context, "name") if each.start and words[each.start - 1].text == "not"]


def _listed_with(player: int | str, words: Sequence[Word], context: Context) -> list[int | str]:
    """Return everyone in the same list as the player.

    A list needs an "and" or an "or", because "Tom, Jo is driving" only addresses Tom.
    """
    speakers = [Mention(at, at + 1, "player", SPEAKER) for at, word in enumerate(words) if word.text in ("i", "me")]
    people = sorted([*_mentions(words, context, "name"), *speakers])
    run = people[:1]
    for earlier, later in pairwise(people):
        between = [word.text for word in words[earlier.end : later.start]]
        joined = between in ([], ["and"], ["or"]) and words[earlier.end - 1].pause in ("", ",")
        run = [*run, later] if joined else [later]
        if joined and between and player in (listed := [each.value for each in run]):
            return list(dict.fromkeys(listed))
    return [player]


def _pairs(mentions: Sequence[Mention]) -> list[dict[str, Any]]:
    """Pair each player with a count or a rank, provided that the mentions divide evenly into two or more pairs."""
    pairs = [{each.field: each.value for each in mentions[at : at + 2]} for at in range(0, len(mentions), 2)]
    return pairs if len(pairs) > 1 and all(len(pair) == 2 for pair in pairs) else []


def _all_differ(pairs: Sequence[dict[str, Any]], field: str) -> bool:
    """Whether no value of the field repeats. A repeat is a correction, as in "not Leo's sevens, Maya's sevens"."""
    return len({pair[field] for pair in pairs}) == len(pairs)
