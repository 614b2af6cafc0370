"""Shuffles and deals a deck, plays the game to its end, and writes down what the players say.

The rules are written out again here instead of being read from config/, so the scores check the referee independently.
"""

import random
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from simulation.decks import OwnDeck

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
PLURAL = dict(
    zip(
        RANKS,
        [
            "aces",
            "twos",
            "threes",
            "fours",
            "fives",
            "sixes",
            "sevens",
            "eights",
            "nines",
            "tens",
            "jacks",
            "queens",
            "kings",
        ],
        strict=True,
    )
)
NAMES = ["Maya", "Leo", "Sam", "Grandma", "Oliver", "Nina", "Ben", "Rosa", "Hugo", "Priya"]
CHATTER = ["Any more juice?", "Tea is at six.", "I've got two cats.", "Who wants a biscuit?", "We had fish on Friday."]

MoveKind = Literal["ask", "give", "go_fish", "lucky", "book"]
LaidSets = tuple[tuple[str, str], ...]  # The owner and the rank of each set, in the order that they were laid.


@dataclass(frozen=True)
class Done:
    """A move that was made, with the sets and the sips as they stood after it."""

    kind: MoveKind
    player: str  # who made it
    rank: str
    other: str  # who was asked
    count: int  # how many cards were given
    laid: LaidSets
    sips: dict[str, int]


class Checkpoint(NamedTuple):
    """The true state of the game just before an ask."""

    hand_sizes: tuple[int, ...]
    pond_size: int
    turn: int  # the seat of the player who is about to ask


class Deal:
    """One whole game, played from a seed. If `loose`, the players chat and sometimes leave out names and counts."""

    def __init__(
        self,
        seed: int | str,
        players: int = 3,
        preset: str = "family",
        house: Collection[str] = (),
        loose: bool = False,
        names: Sequence[str] = NAMES,
        own_deck: OwnDeck | None = None,
    ) -> None:
        self.random, self.loose = random.Random(seed), loose
        self.names, self.preset = list(names[:players]), preset
        self.house = set(house) | ({"two-decks"} if players > 6 else set())
        self.family = preset == "family"
        in_books = (self.family and "pairs" not in house) or self.house & {"books", "two-decks"}
        self.own_deck = own_deck
        ranks = [card.rank for card in own_deck.cards] if own_deck else RANKS[1:7] if "mini" in house else RANKS
        copies = (own_deck.each if own_deck else 4) * (2 if "two-decks" in self.house else 1)
        self.size, self.word = (4, "book") if in_books and copies >= 4 else (2, "pair")
        self.pond = ranks * copies
        self.random.shuffle(self.pond)
        self.deck = len(self.pond)
        self.hands: dict[str, Counter[str]] = {name: Counter() for name in self.names}
        self.sips: Counter[str] = Counter()
        self.makers: list[str] = []  # The owner of each set, in the order that they were laid.
        self.moves: list[Done] = []
        self._laid: LaidSets = ()
        self.lines: list[tuple[str, str]] = []  # The speaker and the words of each line.
        self.checkpoints: dict[int, Checkpoint] = {}  # The key is the number of lines said so far.
        self._play()

    @property
    def words(self) -> list[str]:
        return [words for _, words in self.lines]

    @property
    def sets(self) -> dict[str, int]:
        return {name: self.makers.count(name) for name in self.names}

    @property
    def winners(self) -> list[str]:
        leaders = [name for name, count in self.sets.items() if count == max(self.sets.values())]
        if self.family and "shared-wins" not in self.house and self.makers:
            return [next(name for name in reversed(self.makers) if name in leaders)]
        return leaders

    @property
    def final_sips(self) -> dict[str, int]:
        best = max(self.sets.values())
        return {name: (self.sips[name] + best - self.sets[name]) * (self.preset == "drinking") for name in self.names}

    def _over(self) -> bool:
        return len(self.makers) * self.size == self.deck or ("quick" in self.house and not self.pond)

    def _play(self) -> None:
        big_hands = "mini" not in self.house and len(self.names) <= (3 if self.family else 2)
        hand = 7 if big_hands else 5
        if self.own_deck:  # Where the usual deal would leave no pond, fewer are dealt.
            hand = min(hand, (self.deck - 1) // len(self.names))
        for name in self.names:
            self._draw(name, hand)
        for name in self.names:
            self._lay(name, named=True)
        turn = self.names[0]
        for name in self.names:
            self._refill(name)
        while not self._over():
            if not self.hands[turn]:
                self._draw(turn, 1)
            if self._over():
                break
            turn = self._ask(turn) if self.hands[turn] else self._left_of(turn)

    def _plural(self, rank: str) -> str:
        return self.own_deck.card(rank).asked if self.own_deck else PLURAL[rank]

    def _left_of(self, name: str) -> str:
        return self.names[(self.names.index(name) + 1) % len(self.names)]

    def _ask(self, asker: str) -> str:
        """Plays one ask and its answer, and returns the player whose turn comes next."""
        sizes = tuple(self.hands[name].total() for name in self.names)
        self.checkpoints[len(self.lines)] = Checkpoint(sizes, len(self.pond), self.names.index(asker))
        others = [name for name in self.names if name != asker]
        rank = self.random.choice(sorted(self.hands[asker]))
        holders = [name for name in others if self.hands[name][rank]]
        knows_a_holder = holders and self.random.random() < 0.3
        with_cards = [name for name in others if self.hands[name]]
        target = self.random.choice(holders if knows_a_holder else with_cards or others)
        if self._talks_loosely(0.15):
            self._say(target, self.random.choice(CHATTER))
        unnamed = self.family and "turn-to-asked" not in self.house and self._talks_loosely(0.25)
        wordings = ["{0}, any {1}?", "{0}, do you have any {1}?", "Got any {1}, {0}?"]
        wording = "Do you have any {1}?" if unnamed else self.random.choice(wordings)
        if self.own_deck and self.own_deck.question:
            card = self.own_deck.card(rank)
            question = self.own_deck.question.format(ranks=card.asked, a_rank=card.one)
            wording = f"{question.capitalize()}?" if unnamed else f"{{0}}, {question}?"
        self._say(asker, wording.format(target, self._plural(rank)))
        self._record("ask", asker, rank, target)
        count = self.hands[target].pop(rank, 0)
        again = bool(count)
        if count:
            uncounted = (self.family or self.size == 2) and self._talks_loosely(0.4)
            self._say(target, "Here you go." if uncounted else f"Yes, here's {['one', 'two', 'three'][count - 1]}.")
            self.hands[asker][rank] += count
            self.sips[target] += count * (3 if rank in "AJQK" else 2)
            self._record("give", target, rank, count=count)
        else:
            self._say(target, "Go fish!")
            self.sips[asker] += 1
            self._record("go_fish", target, rank)
            if again := self._draw(asker, 1) == [rank]:
                self._say(asker, "I fished my wish!")
                self._record("lucky", asker, rank)
        self._lay(asker, giver=target if count else None)
        for name in (asker, target):
            self._refill(name)
        if count and self.loose and not self.pond and not self._over():
            for name in (asker, target):
                if not self.hands[name]:
                    self._say(name, f"{name} is out of cards.")
        elif self.loose and not self.pond and not self._over() and not self.hands[asker]:
            self._say(asker, f"{asker} is out of cards.")
        return asker if again else target if "turn-to-asked" in self.house else self._left_of(asker)

    def _draw(self, name: str, count: int) -> list[str]:
        cards = [self.pond.pop() for _ in range(min(count, len(self.pond)))]
        self.hands[name].update(cards)
        return cards

    def _refill(self, name: str) -> None:
        while self.family and not self.hands[name] and self._draw(name, 5):
            self._lay(name, named=True)

    def _lay(self, name: str, named: bool = False, giver: str | None = None) -> None:
        """Lays down every complete set in a player's hand. If `named`, the call says whose set it is."""
        for rank in sorted(self.hands[name]):
            for nth in range(self.hands[name][rank] // self.size):
                self.hands[name] -= Counter({rank: self.size})
                self.makers.append(name)
                for payer in [giver] if giver and "giver-pays" in self.house else set(self.names) - {name}:
                    self.sips[payer] += 4 if rank in "AJQK" and "face-tax" in self.house else 2
                self._laid += ((name, rank),)
                self._record("book", name, rank)
                self._call(name, rank, nth, named)

    def _record(self, kind: MoveKind, player: str, rank: str, other: str = "", count: int = 0) -> None:
        self.moves.append(Done(kind, player, rank, other, count, self._laid, dict(self.sips)))

    def _call(self, name: str, rank: str, nth: int, named: bool) -> None:
        """Announces a set. `nth` counts from 0 among the sets of this rank that are laid together."""
        called = f"{self.word} of {self._plural(rank)}"
        self._say(name, f"{name} has {'another' if nth else 'a'} {called}." if named else f"{called.capitalize()}!")

    def _talks_loosely(self, chance: float) -> bool:
        return self.loose and self.random.random() < chance

    def _say(self, speaker: str, words: str) -> None:
        self.lines.append((speaker, words))
