"""Turns the phrases of an utterance into acts, net of self-correction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import asdict, replace

from companion.game import moves
from companion.game.deck import Rank
from companion.game.log import Alias, Dry
from companion.game.moves import Ask, Book, Failed, Give, GoFish, Lucky, Player
from companion.game.repairs import Edit
from companion.parsing import commands
from companion.parsing.commands import Act, Request
from companion.parsing.context import Context
from companion.parsing.segments import Segment

_ACTS: dict[str, Callable[..., Act]] = {
    "out": moves.Out,
    "pond-empty": moves.PondEmpty,
    "turn": moves.Turn,
    "tally": moves.Tally,
    "owner": moves.Owner,
    "giver": moves.Giver,
    "treat": moves.Treat,
    "leave": moves.Leave,
    "stop": moves.Stop,
    "card": moves.Card,
    "slowest": moves.Slowest,
    "highest": moves.Highest,
    "king": moves.King,
    "amend": Edit,
    "deny": moves.Deny,
    "late-join": commands.Newcomer,
    "dry": Dry,
    "choose": commands.Choose,
    "alias": Alias,
    "rename": commands.Rename,
    "drop": commands.Drop,
}
_REQUESTS = {request.value: request for request in Request}


@dataclass
class Composer:
    """Walks the segments in order. Later ones refine or replace earlier ones of the same kind."""

    context: Context
    segments: list[Segment]
    acts: list[Act] = field(default_factory=list)
    stray: Give | GoFish | None = None
    names: list[Player] = field(default_factory=list)  # said, and not yet used
    correcting: bool = False
    firm: bool = False  # the answer so far is more than a bare yes or no

    def compose(self) -> tuple[Act, ...]:
        for index, segment in enumerate(self.segments):
            self._take(segment, self.segments[index + 1 :])
        if not self.firm and any(isinstance(act, Request | Edit) for act in self.acts):
            self.acts = [act for act in self.acts if not isinstance(act, Give | GoFish)]
        if any(isinstance(act, Ask) for act in self.acts):  # "Same again, Sam, any tens?"
            self.acts = [act for act in self.acts if act not in (Request.REMATCH, Request.WHY, Request.HELP)]
        return tuple(self.acts)

    @property
    def last(self) -> Act | None:
        return self.acts[-1] if self.acts else None

    @property
    def asked(self) -> tuple[bool, Rank | None]:
        """Whether an ask is open, or was until this utterance answered it, and for which rank."""
        ask = next((act for act in reversed(self.acts) if isinstance(act, Ask)), self.context.ask)
        return ask is not None, ask.rank if ask else None

    @property
    def _missed_rank(self) -> Rank | None:
        return self.context.fishing.rank if self.context.fishing and self.correcting else None

    def _take(self, segment: Segment, rest: Sequence[Segment]) -> None:
        fields: dict[str, Any] = dict(segment.fields or {})
        match segment.intent:
            case "aside" | "ref":
                self.correcting |= isinstance(self.last, Book) and segment.words[-1].text == "sorry"
                return
            case "correction":
                self.correcting = True
                return
            case "player":
                self._name(fields["player"], segment, rest)
                return
            case "no" if (
                isinstance(self.last, Ask | Book | Give) and rest and rest[0].intent in ("rank", "player", "number")
            ):
                self.correcting = True
                return
            case "ask":
                self._ask(Ask(fields.get("player"), fields["rank"]))
            case "rank":
                self._rank(segment, rest)
            case "number":
                self._number(fields["count"], rest)
            case "yes" | "no" if self.context.mode == "go-fish":
                self._answer(Give() if segment.intent == "yes" else GoFish(), None, firm=False, weak=True)
            case "give" if segment.pause == "?" and isinstance(self.last, Ask):  # "A king, got one?"
                return
            case "give" | "go-fish":
                answer = Give(fields.get("count"), fields.get("player")) if segment.intent == "give" else GoFish()
                weak = bool(segment.phrase and segment.phrase.weak) or "rank" in fields
                self._answer(answer, fields.get("rank"), firm=True, weak=weak)
            case "lucky":
                self._lucky(fields.get("rank"))
            case "book" if self._is_two_cards(segment):
                self._answer(Give(2), fields["rank"], firm=True, weak=False)
            case "book":
                self._book(Book(**fields))
            case "failed":
                self.acts += [*map(Failed, self.names), Failed(**fields)]
                self.names.clear()
            case intent if intent in _REQUESTS:
                self._once(_REQUESTS[intent])
            case intent if intent in _ACTS:
                self._once(_ACTS[intent](**fields))
        self.correcting = False

    def _is_two_cards(self, segment: Segment) -> bool:
        """In a game of books, "a pair of sevens" answers an ask for sevens."""
        pair = any(word.text == "pair" for word in segment.words) and self.context.set_word == "book"
        return pair and segment.get("rank") is not None and self.asked == (True, segment.get("rank"))

    def _once(self, act: Act) -> None:
        if act not in self.acts:
            self.acts.append(act)

    def _name(self, player: Player, segment: Segment, rest: Sequence[Segment]) -> None:
        if isinstance(self.last, Ask) and (self.last.player is None or self.correcting or not rest):
            self.acts[-1] = replace(self.last, player=player)
        elif not (isinstance(self.last, Give | GoFish) and segment.pause in (".", "!")):  # "Go fish, Maya."
            self.names.append(player)

    def _ask(self, ask: Ask) -> None:
        if ask.player is None and self.names:
            ask = replace(ask, player=self.names[-1])
        self.names.clear()
        self.stray = None
        if isinstance(self.last, Ask):
            self.acts[-1] = _merged(self.last, ask)
        else:
            self.acts.append(ask)

    def _rank(self, segment: Segment, rest: Sequence[Segment]) -> None:
        rank, last, (is_open, asked) = segment.get("rank"), self.last, self.asked
        single = segment.words[0].text in ("a", "an", "it") and not segment.words[-1].text.endswith("s")
        if isinstance(last, Ask | Book):
            self.acts[-1] = replace(last, rank=rank)
        elif isinstance(last, Give) and single and rank == asked:
            self.acts[-1] = replace(last, count=last.count or 1)
        elif single and segment.words[0].text == "it" and (isinstance(last, GoFish) or not is_open):  # "It's a seven!"
            self._lucky(rank, only_if_fishing=True)
        elif self.context.mode == "go-fish" and (not is_open or rank != asked) and not isinstance(last, Lucky):
            # "Kings, Leo?" is an ask; a rank on its own is only someone thinking aloud.
            named = self.names or any(other.intent == "player" for other in rest)
            polite = any(other.words[-1].text == "please" for other in rest)
            plural = segment.words[-1].text.endswith("s")
            if (named and (plural or single or segment.pause == "?")) or (plural and (polite or segment.pause == "?")):
                self._ask(Ask(rank=rank))

    def _number(self, count: int, rest: Sequence[Segment]) -> None:
        if isinstance(self.last, Ask | Book) and self.correcting and 2 <= count <= 10:
            self.acts[-1] = replace(self.last, rank=str(count))
        elif self.context.mode != "go-fish" or any(segment.intent == "number" for segment in rest[:1]):
            return  # counting aloud
        elif count <= 3 and sum(segment.intent == "number" for segment in self.segments) < 3:
            self._answer(Give(count) if count else GoFish(), None, firm=True, weak=True)

    def _answer(self, answer: Give | GoFish, rank: Rank | None, firm: bool, weak: bool) -> None:
        (is_open, asked), last = self.asked, self.last
        if isinstance(last, Book) and last.rank is None and rank is not None:  # "A match! Two sixes!"
            self.acts[-1] = replace(last, rank=rank)
        elif isinstance(answer, Give) and is_open and rank is not None and asked != rank == self._missed_rank:
            self.acts.append(Edit(rank=rank, answer=answer))  # "Oh wait, I do have a two", an ask too late
        elif isinstance(answer, GoFish) and isinstance(last, Ask | Book) and rank not in (None, asked):
            self.acts[-1] = replace(last, rank=rank)  # "fives, no, sixes"
        elif isinstance(answer, GoFish) and isinstance(last, Give) and rank in ("2", "3") and rank != asked:
            self.acts[-1] = replace(last, count=int(rank or 0))  # "one, no, two"
        elif rank is not None and asked not in (None, rank):
            return  # about some other card
        elif isinstance(last, Lucky | Book) and weak:
            return  # "Book of nines, yes!"
        elif isinstance(last, Edit) and last.answer:
            self.acts[-1] = Edit(answer=_merged(last.answer, answer) if type(last.answer) is type(answer) else answer)
        elif isinstance(last, Give | GoFish):
            if type(last) is type(answer):
                self.acts[-1] = _merged(last, answer)
            elif firm or self.correcting or not self.firm:
                self.acts[-1] = answer
            self.firm |= firm
        elif is_open:
            self.acts.append(answer)
            self.firm = firm
        elif self.correcting and firm and isinstance(answer, Give) == self.context.missed:
            self.acts.append(Edit(answer=answer))
        elif rank is not None and answer == Give(1) and self.context.fishing:
            self._lucky(rank)
        elif weak:
            self.stray = answer
        else:
            self.acts.append(answer)
            self.firm = True

    def _lucky(self, rank: Rank | None, only_if_fishing: bool = False) -> None:
        is_open, asked = self.asked
        fishing = self.context.fishing
        wished = {asked} if is_open else set[Rank | None]()
        wished |= {fishing.rank} if fishing else set()
        if rank is None or rank in wished or (None in wished and not only_if_fishing):
            if isinstance(self.last, Give | GoFish) and not self.firm:  # "Yes! I fished my wish."
                self.acts.pop()
            self._once(Lucky())

    def _book(self, book: Book) -> None:
        last = self.last
        if isinstance(last, Give | GoFish) and not self.firm and book.rank != self.asked[1]:
            self.acts.pop()
        same = (
            isinstance(last, Book)
            and not book.another
            and (self.correcting or last.rank in (None, book.rank or last.rank))
        )
        if same and isinstance(last, Book) and (None in (last.player, book.player) or last.player == book.player):
            self.acts[-1] = _merged(last, book)
        else:
            self.acts.append(book)


def _merged(earlier: Any, later: Any) -> Any:
    return replace(earlier, **{name: value for name, value in asdict(later).items() if value is not None})
