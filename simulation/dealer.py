"""Deals real cards, plays them out, and writes down what the table says.

It knows the rules by the names of the presets and house rules, not from config/, so its sums are a second opinion.
"""

import random
from collections import Counter
from typing import NamedTuple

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


class Done(NamedTuple):
    """A move, and the table once it has been made."""

    kind: str  # ask, give, go_fish, lucky or book
    player: str  # who made it
    rank: str
    other: str  # who was asked
    count: int
    laid: tuple[tuple[str, str], ...]  # who, and which rank
    sips: dict[str, int]


class Deal:
    """`loose` talk leaves out names and counts, and has chatter in it."""

    def __init__(self, seed, players=3, preset="family", house=(), loose=False, names=NAMES):
        self.random, self.loose = random.Random(seed), loose
        self.names, self.preset = names[:players], preset
        self.house = set(house) | ({"two-decks"} if players > 6 else set())
        self.family = preset == "family"
        in_books = (self.family and "pairs" not in house) or self.house & {"books", "two-decks"}
        self.size, self.word = (4, "book") if in_books else (2, "pair")
        self.pond = (RANKS[1:7] if "mini" in house else RANKS) * (8 if "two-decks" in self.house else 4)
        self.random.shuffle(self.pond)
        self.deck = len(self.pond)
        self.hands = {name: Counter() for name in self.names}
        self.sips, self.makers = Counter(), []
        self.moves, self._laid = [], ()
        self.lines = []  # (speaker, words)
        self.checkpoints = {}  # by the number of lines said: (hand sizes, pond, whose turn)
        self._play()

    @property
    def words(self):
        return [words for _, words in self.lines]

    @property
    def sets(self):
        return {name: self.makers.count(name) for name in self.names}

    @property
    def winners(self):
        level = [name for name, count in self.sets.items() if count == max(self.sets.values())]
        if self.family and "shared-wins" not in self.house and self.makers:
            return [next(name for name in reversed(self.makers) if name in level)]
        return level

    @property
    def final_sips(self):
        best = max(self.sets.values())
        return {name: (self.sips[name] + best - self.sets[name]) * (self.preset == "drinking") for name in self.names}

    def _over(self):
        return len(self.makers) * self.size == self.deck or ("quick" in self.house and not self.pond)

    def _play(self):
        big = "mini" not in self.house and len(self.names) <= (3 if self.family else 2)
        for name in self.names:
            self._draw(name, 7 if big else 5)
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

    def _left_of(self, name):
        return self.names[(self.names.index(name) + 1) % len(self.names)]

    def _ask(self, asker):
        sizes = tuple(self.hands[name].total() for name in self.names)
        self.checkpoints[len(self.lines)] = (sizes, len(self.pond), self.names.index(asker))
        others = [name for name in self.names if name != asker]
        rank = self.random.choice(sorted(self.hands[asker]))
        holders = [name for name in others if self.hands[name][rank]]
        sharp = holders and self.random.random() < 0.3
        target = self.random.choice(holders if sharp else [name for name in others if self.hands[name]] or others)
        if self._slips(0.15):
            self._say(target, self.random.choice(CHATTER))
        unnamed = self.family and "turn-to-asked" not in self.house and self._slips(0.25)
        wordings = ["{0}, any {1}?", "{0}, do you have any {1}?", "Got any {1}, {0}?"]
        self._say(
            asker, ("Do you have any {1}?" if unnamed else self.random.choice(wordings)).format(target, PLURAL[rank])
        )
        self._do("ask", asker, rank, target)
        count = self.hands[target].pop(rank, 0)
        again = bool(count)
        if count:
            uncounted = (self.family or self.size == 2) and self._slips(0.4)
            self._say(target, "Here you go." if uncounted else f"Yes, here's {['one', 'two', 'three'][count - 1]}.")
            self.hands[asker][rank] += count
            self.sips[target] += count * (3 if rank in "AJQK" else 2)
            self._do("give", target, rank, count=count)
        else:
            self._say(target, "Go fish!")
            self.sips[asker] += 1
            self._do("go_fish", target, rank)
            if again := self._draw(asker, 1) == [rank]:
                self._say(asker, "I fished my wish!")
                self._do("lucky", asker, rank)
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

    def _draw(self, name, count):
        cards = [self.pond.pop() for _ in range(min(count, len(self.pond)))]
        self.hands[name].update(cards)
        return cards

    def _refill(self, name):
        while self.family and not self.hands[name] and self._draw(name, 5):
            self._lay(name, named=True)

    def _lay(self, name, named=False, giver=None):
        for rank in sorted(self.hands[name]):
            for nth in range(self.hands[name][rank] // self.size):
                self.hands[name] -= Counter({rank: self.size})
                self.makers.append(name)
                for payer in [giver] if giver and "giver-pays" in self.house else set(self.names) - {name}:
                    self.sips[payer] += 4 if rank in "AJQK" and "face-tax" in self.house else 2
                self._laid += ((name, rank),)
                self._do("book", name, rank)
                self._call(name, rank, nth, named)

    def _do(self, kind, player, rank, other="", count=0):
        self.moves.append(Done(kind, player, rank, other, count, self._laid, dict(self.sips)))

    def _call(self, name, rank, nth, named):
        called = f"{self.word} of {PLURAL[rank]}"
        self._say(name, f"{name} has {'another' if nth else 'a'} {called}." if named else f"{called.capitalize()}!")

    def _slips(self, chance):
        return self.loose and self.random.random() < chance

    def _say(self, speaker, words):
        self.lines.append((speaker, words))
