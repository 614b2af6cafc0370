"""The classifier's features. Names and cards become placeholders, so that one model suits any players and any deck."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from companion.parsing.context import Context
from companion.parsing.segments import Matcher, Segment, words_in
from companion.vocabulary import AMOUNTS

# Each slot can also take these values, which do not come from a name, rank or number in the utterance.
UNSAID = {"player": (None, "me", "all", "nobody"), "rank": (None,), "count": (None,)}
# This maps each placeholder to the slot that it can fill. When several placeholders match, the earliest wins.
BLANKS = {"name": "player", "whose": "player", "ranks": "rank", "rank": "rank"}
Value = str | int | None


class Option(NamedTuple):
    """A candidate value for a slot, with the features that score it."""

    value: Value
    features: list[str]


class Features:
    def __init__(self, segments: Sequence[Segment], context: Context) -> None:
        self._segments, self._context = segments, context
        self._state = ("asked" if context.ask else str(context.missed)) if context.mode == "go-fish" else "pond"
        self._tokens: list[str] = []
        self._mentions: dict[str, list[tuple[Value, int, Segment]]] = {slot: [] for slot in UNSAID}
        self._foreign: list[str] = []
        words = words_in(segments)
        owners = [segment for segment in segments for _ in segment.words]
        matcher, at = Matcher(words, context), 0
        while at < len(words):
            at = self._take(matcher, at, owners[at])
            self._tokens += words[at - 1].pause

    def _take(self, matcher: Matcher, at: int, segment: Segment) -> int:
        """Add the token that begins at word `at`, and return the index of the word after it."""
        token, end, place = matcher.texts[at], at + 1, len(self._tokens)
        found = {name: max(matcher.slot(name, at), key=lambda match: match[0], default=None) for name in BLANKS}
        # The phrase shows that "an ace" is a card, even if a player is called Ace.
        if segment.get("rank") is not None and segment.get("player") is None:
            found |= {"name": None, "whose": None} if found["rank"] or found["ranks"] else {}
        elif segment.intent == "player":
            found |= {"rank": None, "ranks": None}
        # In "a sheep" or "a two", the article shows that the word is one card, and neither a plural nor a count.
        if single := found["rank"] and self._tokens[-1:] in (["a"], ["an"]):
            found["ranks"] = None
        for name, match in reversed(found.items()):
            if match:
                token, end = f"<{name}>", match[0]
                self._mentions[BLANKS[name]].append((match[1][BLANKS[name]], place, segment))
        number = max(matcher.slot("number", at), key=lambda match: match[0], default=None)
        if not single and (count := number[1]["count"] if number else AMOUNTS.get(token)) is not None:
            self._mentions["count"].append((count, place, segment))
            token = "<few>" if number and count in (2, 3) else token
        if token == matcher.texts[at] and matcher.strange(at):
            self._foreign.append(token)
        self._tokens.append(token)
        return end

    @cached_property
    def _grams(self) -> list[str]:
        marked = ["^", *self._tokens, "$"]
        words = [token for token in marked if token not in ",.?!"]
        return list(dict.fromkeys([*_runs(words, 1, 2, 3), *_runs(marked, 1, 2), *_skips(words)]))

    def of_the_whole(self) -> list[str]:
        """Return the features of the whole utterance, which decide its kind."""
        state, asked = self._state, self._context.ask or self._context.fishing
        unknown = min(4, sum(segment.phrase is None for segment in self._segments))
        shape = ["^", *(segment.intent or "?" for segment in self._segments if segment.intent != "aside"), "$"]
        about = {f"rank asked {asked is not None and value == asked.rank}" for value, *_ in self._mentions["rank"]}
        summary = [f"unknown {unknown}", f"foreign {min(3, len(self._foreign))}", *sorted(about)]
        evidence = [
            f"{each.intent} {each.placement} {min(4, len(each.words))} {'rank' in each.fields}"
            for each in self._segments
            if each.phrase and each.intent != "aside"
        ]
        blanked = ["^", *("_" if token in self._foreign else token for token in self._tokens), "$"]
        plain = [
            *(f"rank then {self._after(segment)}" for *_, segment in self._mentions["rank"][-1:]),
            *self._grams,
            *(f"shape {run}" for run in _runs(shape, 1, 2, 3)),
            *(f"{each} & {fact}" for each in ["", *evidence] for fact in ["", *summary]),
            *(f"blanked {run}" for run in _runs(blanked, 2, 3) if "_" in run),
            f"length {min(12, len(self._tokens))}",
        ]
        near = [f"{token} & {fact}" for token in self._tokens for fact in summary[1:]]
        letters = [f"letters {part}" for word in self._foreign for part in (word[:4], word[-3:])]
        return list(dict.fromkeys([*plain, *(f"{state}: {each}" for each in plain), *near, *letters]))

    def _after(self, segment: Segment) -> str:
        """Describe what follows a phrase, since "any two" and "any two minutes" differ in little else."""
        following = self._segments[self._segments.index(segment) + 1 :]
        return f"{segment.intent} {segment.pause or (following[0].intent or '?' if following else '$')}"

    def options(self, slot: str, kind: str) -> list[Option]:
        """Return the candidate values for one slot, assuming that the utterance is of the given kind."""
        mentions, tokens = self._mentions[slot], ["^", "^", *self._tokens, "$", "$", "$"]
        asked = self._context.ask or self._context.fishing
        short = [gram for gram in self._grams if gram.count(" ") < 2]
        found = [
            Option(value, [f"{value} {gram}" for gram in [f"among {len(mentions)}", *short]]) for value in UNSAID[slot]
        ]
        for order, (value, at, segment) in enumerate(mentions):
            around = [f"{start} {' '.join(tokens[at + 2 + start : at + 2 + end])}" for start, end in _WINDOWS]
            later = [f"before {token}" for token in tokens[at + 3 : at + 7]]
            facts = [
                f"in {segment.intent} {segment.get(slot) == value}",
                f"from the end {len(mentions) - order} of {len(mentions)}",
                f"asked {asked is not None and value in (asked.rank, asked.asker)}",
            ]
            found.append(Option(value, [*around, *later, *facts]))
        return [Option(value, [f"{slot} {k} {each}" for each in seen for k in ("", kind)]) for value, seen in found]

    def mentioned(self, slot: str) -> list[Value]:
        return list(dict.fromkeys(value for value, *_ in self._mentions[slot]))


_WINDOWS = [(0, 1), (-1, 0), (1, 2), (-2, 0), (1, 3), (-1, 1), (0, 2), (-1, 2), (-2, -1), (2, 3)]


def _runs(tokens: Sequence[str], *sizes: int) -> Iterator[str]:
    return (" ".join(tokens[at : at + size]) for size in sizes for at in range(len(tokens) - size + 1))


def _skips(tokens: Sequence[str]) -> Iterator[str]:
    return (f"{one} .. {other}" for at, one in enumerate(tokens) for other in tokens[at + 2 : at + 5])
