"""The gist of an utterance that matches no phrase, from the cue words in config/gists.toml."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

import msgspec

from companion.config_files import read_config
from companion.parsing.context import Context
from companion.parsing.grammar import Placement, grammar
from companion.parsing.segments import Matcher, Segment
from companion.parsing.words import Word

LONGEST = 12  # words


class Gist(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    intent: str = msgspec.field(name="is")
    when: Literal["asked", "fishing", "unasked", "any"]
    needs: list[str]
    never: str
    foreign: int = 0


class Gists(msgspec.Struct, frozen=True):
    never: str
    gist: list[Gist]


@cache
def _gists() -> Gists:
    return read_config("gists.toml", Gists)


def gist(words: Sequence[Word], context: Context) -> list[Segment]:
    """The whole utterance as one segment, or nothing."""
    texts, table = {word.text for word in words}, _gists()
    if context.mode != "go-fish" or len(words) > LONGEST or texts & set(table.never.split()):
        return []
    matcher = Matcher(words, context)
    slots = _slots(matcher)
    foreign = [word.text for at, word in enumerate(words) if matcher.strange(at) and not any(matcher.slot("name", at))]
    asked = context.ask is not None
    timely = {"any": True, "asked": asked, "unasked": not asked, "fishing": asked or context.fishing is not None}
    for each in table.gist:
        cues = [set(group.split()) & (texts | slots.keys()) for group in each.needs]
        strangers = [text for text in foreign if not any(text in found for found in cues)]
        if timely[each.when] and all(cues) and len(strangers) <= each.foreign and not texts & set(each.never.split()):
            fields = {
                key: value for found in cues for cue in sorted(found) for key, value in slots.get(cue, {}).items()
            }
            if each.intent == "give":
                fields.setdefault("count", 1)  # "a seven"
            phrase = next(phrase for phrase in grammar().phrases if phrase.intent == each.intent)
            return [Segment(words, phrase, Placement.ALONE, fields)]
    return []


def _slots(matcher: Matcher) -> dict[str, dict[str, Any]]:
    """What each slot holds, where the utterance gives it exactly one value."""
    words = matcher.words
    places = {
        "name": range(len(words)),
        "ranks": range(len(words)),
        "rank": [at for at in range(1, len(words)) if words[at - 1].text in ("a", "an", "single")],
        "count": range(len(words)),
    }
    found = {name: [fields for at in ats for _, fields in matcher.slot(name, at)] for name, ats in places.items()}
    return {f"{{{name}}}": each[0] for name, each in found.items() if each and each.count(each[0]) == len(each)}
