"""The classifier's features. Names and cards become placeholders, so that one model suits any players and any deck."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from companion.parsing.context import Context
from companion.parsing.dictionary import pronunciation
from companion.parsing.grammar import grammar
from companion.parsing.intents import INTENTS, Value
from companion.parsing.names import namelike
from companion.parsing.oaths import oath_end
from companion.parsing.segments import Matcher, Segment, as_name, words_in
from companion.vocabulary import AMOUNTS

# This maps each placeholder to what it is a mention of. When several placeholders match, the earliest wins.
BLANKS = {"name": "player", "whose": "player", "ranks": "rank", "rank": "rank"}
_WINDOWS = [(0, 1), (-1, 0), (1, 2), (-2, 0), (1, 3), (-1, 1), (0, 2), (-1, 2), (-2, -1), (2, 3)]


class Mention(NamedTuple):
    place: int  # This is the index of its first token.
    value: Value
    segment: Segment
    facts: tuple[str, ...] = ()


class Option(NamedTuple):
    """A candidate value for a slot, with the features that score it."""

    value: Value
    features: list[str]


@cache
def _groups() -> dict[str, str]:
    return {word: f"<{group}>" for group, words in grammar().lists.alike.items() for word in words.split()}


class Features:
    def __init__(self, segments: Sequence[Segment], context: Context, addressed: bool) -> None:
        """The word "Ref" is left out, so that a wording that was learned with it is also known without it."""
        self._segments = [segment for segment in segments if segment.intent != "ref"]
        self._context, self._addressed = context, "at set-up" if context.mode == "setup" else addressed
        self._state = ("asked" if context.ask else str(context.missed)) if context.mode == "go-fish" else context.mode
        self.tokens: list[str] = []
        self.mentions: dict[str, list[Mention]] = defaultdict(list)
        self._strange: list[str] = []  # These words are not in the phrase table.
        self._words = words_in(self._segments)
        self._sworn = {each for at in range(len(self._words)) for each in range(at, oath_end(self._words, at) or at)}
        owners = [segment for segment in self._segments for _ in segment.words]
        matcher, at = Matcher(self._words, context), 0
        while at < len(self._words):
            self._note_new_words(matcher, at, owners[at])
            at = self._take(matcher, at, owners[at])
            self.tokens += self._words[at - 1].pause

    def _take(self, matcher: Matcher, at: int, segment: Segment) -> int:
        """Add the token that begins at word `at`, and return the index of the word after it."""
        token, end, place = matcher.texts[at], at + 1, len(self.tokens)
        found = {name: max(matcher.slot(name, at), key=lambda match: match[0], default=None) for name in BLANKS}
        # The phrase shows that "an ace" is a card, even if a player is called Ace.
        if segment.get("rank") is not None and segment.get("player") is None:
            found |= {"name": None, "whose": None} if found["rank"] or found["ranks"] else {}
        elif segment.intent == "player":
            found |= {"rank": None, "ranks": None}
        # In "a sheep" or "a two", the article shows that the word is one card, and neither a plural nor a count.
        if single := found["rank"] and self.tokens[-1:] in (["a"], ["an"]):
            found["ranks"] = None
        for name, match in reversed(found.items()):
            if match:
                token, end = f"<{name}>", match[0]
                self.mentions[BLANKS[name]].append(Mention(place, match[1][BLANKS[name]], segment))
        if not single and (number := max(matcher.slot("number", at), key=lambda match: match[0], default=None)):
            self.mentions["count"].append(Mention(place, count := number[1]["count"], segment, ("a number",)))
            token, end = ("<many>", number[0]) if count > 10 else ("<few>" if count in (2, 3) else token, end)
        elif token in AMOUNTS:
            self.mentions["count"].append(Mention(place, AMOUNTS[token], segment))
        for slot in ("game", "rule"):
            self.mentions[slot] += (Mention(place, fields[slot], segment) for _, fields in matcher.slot(slot, at))
        if token == matcher.texts[at] and matcher.strange(at):
            self._strange.append(token)
        self.tokens.append(token)
        return end

    def _note_new_words(self, matcher: Matcher, at: int, segment: Segment) -> None:
        """Note each run of words from here that could be a new name, or the sound of one."""
        for end in range(at + 1, min(at + 4, len(self._words)) + 1):
            run, after = self._words[at:end], self._words[end : end + 1]
            seated = tuple(word.spelling for word in run) in matcher.lexicon.slots["name"]
            marks = [(namelike(word.spelling), word.written[0].isupper(), word.joint == "-") for word in run]
            if self._sworn.intersection(range(at, end)) or run[0].joint == "-" or any(word.pause for word in run[:-1]):
                return
            unusual = [any(mark) or matcher.strange(place) for place, mark in enumerate(marks, start=at)]
            whole = not after or after[0].joint != "-"
            if whole and (seated or all(unusual[1:] or unusual)):
                facts = (f"looks {marks}", f"seated {seated}", f"then {run[-1].pause or (after and after[0].text)}")
                self.mentions["word"].append(Mention(len(self.tokens), as_name(run), segment, facts))

    @cached_property
    def _grams(self) -> list[str]:
        marked = ["^", *self.tokens, "$"]
        words = [token for token in marked if token not in ",.?!"]
        return list(dict.fromkeys([*_runs(words, 1, 2, 3), *_runs(marked, 1, 2), *_skips(words)]))

    def of_the_whole(self) -> tuple[list[str], list[str]]:
        """Return the features that decide the intent: those that hold at any time, and those of this state of play."""
        asked = self._context.ask or self._context.fishing
        unknown = min(4, sum(segment.phrase is None for segment in self._segments))
        shape = ["^", *(segment.intent or "?" for segment in self._segments if segment.intent != "aside"), "$"]
        about = {f"rank asked {asked is not None and each.value == asked.rank}" for each in self.mentions["rank"]}
        summary = [f"unknown {unknown}", f"strange {min(3, len(self._strange))}", *sorted(about)]
        evidence = [
            f"{each.intent} {each.placement} {min(4, len(each.words))} {'rank' in each.fields}"
            for each in self._segments
            if each.phrase and each.intent != "aside"
        ]
        blanked = ["^", *("_" if token in self._strange else token for token in self.tokens), "$"]
        plain = [
            *(f"rank then {self._after(each.segment)}" for each in self.mentions["rank"][-1:]),
            *(f"then {self._after(each)}" for each in self._segments if each.phrase and len(each.words) > 1),
            *self._grams,
            *(f"shape {run}" for run in _runs(shape, 1, 2, 3)),
            *(f"{each} & {fact}" for each in ["", *evidence] for fact in ["", *summary]),
            *(f"blanked {run}" for run in _runs(blanked, 2, 3) if "_" in run),
            f"length {min(12, len(self.tokens))}",
        ]
        near = [f"{token} & {fact}" for token in self.tokens for fact in summary[1:]]
        return [*plain, *near, *self._of_its_vocabulary()], [f"{self._state}: {each}" for each in plain]

    def _of_its_vocabulary(self) -> Iterator[str]:
        """Yield features that carry over to words and wordings that the corpus does not have."""
        grouped = [_groups().get(token, token) for token in self.tokens if token not in ",.?!"]
        general = [token for token in grouped if token.startswith("<") or token in ("i", "me", "my", "not", "no")]
        yield from (f"grouped {run}" for run in _runs(grouped, 1, 2) if "<" in run)
        yield from (f"{one} and later {other}" for at, one in enumerate(general) for other in general[at + 1 : at + 6])
        yield from (f"letters {part}" for word in self._strange for part in (word[:4], word[-3:]))
        yield from (f"addressed {self._addressed} {token}" for token in ["", *grouped])
        not_english = sum(not pronunciation(word) for word in self._strange)
        for share in (not_english, len(self._strange)):
            yield f"{not_english} not English, {4 * share // max(1, len(self._words))} quarters"
        yield from (f"has {slot} {min(2, len(self.mentions[slot]))}" for slot in ("player", "count", "game", "rule"))
        yield f"repeats a player {len(self.mentions['player']) - len({each.value for each in self.mentions['player']})}"
        yield from (f"new {each.facts[:2]}" for each in self.mentions["word"] if each.place)

    def has_a_word_of(self, groups: set[str]) -> bool:
        return any(token in groups or _groups().get(token) in groups for token in self.tokens)

    def _after(self, segment: Segment) -> str:
        """Describe what follows a phrase, since "any two" and "any two minutes" differ in little else."""
        following = self._segments[self._segments.index(segment) + 1 :]
        return f"{segment.intent} {segment.pause or (following[0].intent or '?' if following else '$')}"

    def options(self, intent: str, name: str) -> list[Option]:
        """Return the candidate values for one slot of an intent."""
        slot, context = INTENTS[intent].slots[name], self._context
        mentions, tokens = self.mentions[slot.mention], ["^", "^", *self.tokens, "$", "$", "$"]
        asked = context.ask or context.fishing
        short = [f"among {len(mentions)}", *(gram for gram in self._grams if gram.count(" ") < 2)]
        # A game or a rule may be described instead of named.
        described = {"game": context.games, "rule": context.house_rules}.get(name, ())
        unsaid = dict.fromkeys([*slot.unsaid, *(value for _, value in described)])
        found = [Option(value, [f"{value} {gram}" for gram in short]) for value in unsaid]
        for order, (at, value, segment, facts) in enumerate(mentions):
            around = [f"{start} {' '.join(tokens[at + 2 + start : at + 2 + end])}" for start, end in _WINDOWS]
            later = [f"before {token}" for token in tokens[at + 3 : at + 7]]
            earlier = [f"after {_groups().get(token, token)}" for token in self.tokens[max(0, at - 4) : at]]
            facts += (
                f"in {segment.intent} {segment.get(name) == value}",
                f"from the end {len(mentions) - order} of {len(mentions)}",
                f"asked {asked is not None and value in (asked.rank, asked.asker)}",
            )
            if slot.within is None or value in slot.within:
                found.append(Option(value, [*around, *later, *earlier, *facts]))
        return [Option(value, [f"{name} {by} {each}" for each in seen for by in ("", intent)]) for value, seen in found]


def _runs(tokens: Sequence[str], *sizes: int) -> Iterator[str]:
    return (" ".join(tokens[at : at + size]) for size in sizes for at in range(len(tokens) - size + 1))


def _skips(tokens: Sequence[str]) -> Iterator[str]:
    return (f"{one} .. {other}" for at, one in enumerate(tokens) for other in tokens[at + 2 : at + 5])
