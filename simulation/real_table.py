"""A dealt game at a table that says nothing for a referee's benefit."""

import random
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from simulation.dealer import NAMES, PLURAL, Deal

WORDINGS = tomllib.loads(Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Habits:
    """How often a table does each thing. By default it does none of them."""

    unnamed_ask: float = 0
    repeated_ask: float = 0
    coaching: float = 0  # a grown-up prompts an ask or a miss, or relays an ask
    remembering: float = 0
    silent_give: float = 0
    uncounted_give: float = 0
    bare_no: float = 0
    repeated_miss: float = 0
    fib: float = 0
    extra_draw: float = 0
    uncalled_set: float = 0
    uncalled_pair: float = 0  # made by the ask
    rankless_set: float = 0
    late_call: float = 0
    turn_talk: float = 0
    out_of_turn: float = 0
    chatter: float = 0
    lost: float = 0  # of lines: never heard
    wrong_voice: float = 0
    chorus: float = 0  # anyone may be the one to repeat a miss

    @classmethod
    def of_some_table(cls, chance: random.Random) -> "Habits":
        """The ranges are guesses, wide enough to take in one transcribed family game and a table that says all."""

        def up_to(most: float) -> float:
            return most * chance.random() ** 2

        quiet = chance.random() < 0.15  # hands over, and lays sets, without a word
        uncalled = chance.uniform(0.7, 1) if quiet else up_to(0.3)
        return cls(
            unnamed_ask=chance.uniform(0, 0.6),
            repeated_ask=up_to(0.15),
            coaching=up_to(0.25),
            remembering=chance.uniform(0, 0.9),
            silent_give=chance.uniform(0.5, 0.9) if quiet else up_to(0.6),
            uncounted_give=chance.uniform(0.3, 1),
            bare_no=up_to(0.6),
            repeated_miss=chance.uniform(0.02, 0.3),
            fib=up_to(0.03),
            extra_draw=up_to(0.02),
            uncalled_set=uncalled,
            uncalled_pair=max(uncalled, chance.uniform(0, 0.9)),
            rankless_set=chance.uniform(0, 0.5),
            late_call=up_to(0.2),
            turn_talk=up_to(0.6),
            out_of_turn=chance.uniform(0.03, 0.12) if chance.random() < 0.25 else 0,
            chatter=chance.uniform(0.1, 0.6),
            lost=up_to(0.07),
            wrong_voice=up_to(0.2),
            chorus=up_to(0.8),
        )


class Truth(NamedTuple):
    turn: str
    asked: str | None
    laid: tuple[tuple[str, str], ...]  # who, and which rank


class Line(NamedTuple):
    kind: str  # a key of WORDINGS, or what it is a repeat of with "_again"
    speaker: str
    wording: str  # before its names and ranks are filled in
    words: str  # none if it went unsaid, or unheard
    truth: Truth  # once it has been said


class RealDeal(Deal):
    def __init__(self, seed, players=3, preset="family", house=(), habits=None, names=NAMES):
        self.habits = habits or Habits.of_some_table(random.Random(f"habits {seed}"))
        self.script: list[Line] = []
        self.starts: dict[int, Truth] = {}  # by the line that begins each exchange
        self.decisions: list[tuple[str, bool]] = []  # each habit that had its chance, and whether it showed
        self._turn, self._asked, self._ranks, self._rank = names[0], None, [], None
        self._shown, self._late = set(), []
        super().__init__(seed, players, preset, house, names=names)
        self._tell_late()
        self._tell("closing", self._anyone())

    @property
    def truth(self):
        return Truth(self._turn, self._asked, tuple(zip(self.makers, self._ranks, strict=True)))

    def _does(self, habit):
        self.decisions.append((habit, self.random.random() < getattr(self.habits, habit)))
        return self.decisions[-1][1]

    def _anyone(self, *but):
        return self.random.choice([name for name in self.names if name not in but] or self.names)

    def _ask(self, asker):
        thieves = [name for name in self.names if name != asker and self.hands[name]]
        new_turn, self._turn = asker != self._turn or not self._asked or self._missed, asker
        self.starts[len(self.script)] = self.truth
        if thieves and self._does("out_of_turn"):
            asker = self._turn = self.random.choice(thieves)
        self._chat(self.habits.chatter)
        if new_turn and self._does("turn_talk"):
            own = self.random.random() < 0.2
            self._tell("my_turn" if own else "turn_talk", asker if own else self._anyone(asker), name=asker)
        target, rank = self._choose(asker)
        self._put(asker, target, rank)
        self._tell_late()
        count = self.hands[target].pop(rank, 0)
        again = self._hit(asker, target, rank, count) if count else self._miss(asker, target, rank)
        self._missed, self._rank = not again, rank if again else None
        self._lay(asker, giver=target if count else None)
        self._rank = None
        for name in (asker, target):
            self._refill(name)
        return asker if again else self._turn

    def _choose(self, asker):
        others = [name for name in self.names if name != asker]
        targets = [name for name in others if self.hands[name]] or others
        options = [(name, rank) for name in targets for rank in sorted(self.hands[asker])]
        remembered = [(name, rank) for name, rank in options if (name, rank) in self._shown and self.hands[name][rank]]
        target, rank = self.random.choice(remembered if remembered and self._does("remembering") else options)
        self._shown = self._shown - {(target, rank)} | {(asker, rank)}
        return target, rank

    def _put(self, asker, target, rank):
        self._asked, coach = target, self._anyone(asker, target)
        coached = self.random.choice(["prompt", "relay"]) if self._does("coaching") and len(self.names) > 2 else None
        if coached == "prompt":
            self._tell("prompt", coach, name=target, rank=rank)
        self._tell("ask", asker, "ask_unnamed" if self._does("unnamed_ask") else "ask", name=target, rank=rank)
        if coached == "relay":
            self._tell("relay", coach, name=target, rank=rank, asker=asker)
        self._chat(self.habits.chatter / 4)
        if self._does("repeated_ask"):
            self._tell("ask_again", asker, "ask", name=target, rank=rank)

    def _hit(self, asker, target, rank, count):
        self.hands[asker][rank] += count
        self.sips[target] += count * (3 if rank in "AJQK" else 2)
        wording = "give_uncounted" if self._does("uncounted_give") else "give"
        if self._does("fib"):
            self._tell("fib", target, "refusal", rank=rank)
            self._tell("challenge", self._anyone(target), name=target, rank=rank)
            wording = "own_up"
        self._tell("give", target, None if self._does("silent_give") else wording, count=count)
        return True

    def _miss(self, asker, target, rank):
        self.sips[asker] += 1
        caught = self._draw(asker, 1) == [rank]
        if self._does("extra_draw"):
            self._draw(asker, 1)
        self._turn = asker if caught else target if "turn-to-asked" in self.house else self._left_of(asker)
        self._tell("go_fish", target, "refusal" if self._does("bare_no") else "go_fish", rank=rank)
        if self._does("coaching"):
            self._tell("coach_miss", self._anyone(target), name=target)
        if self._does("repeated_miss"):
            self._tell("go_fish_again", self._anyone() if self._does("chorus") else target)
        if caught:
            self._tell("lucky", asker, rank=rank)
        return caught

    def _call(self, name, rank, nth, named):
        self._ranks.append(rank)
        seen = self.size == 2 and rank == self._rank
        silent = self._does("uncalled_pair" if seen else "uncalled_set")
        wording = None if silent else "set_rankless" if self._does("rankless_set") else "set"
        if wording == "set" and self._asked and self._does("late_call"):
            self._late.append((name, rank, seen))
        else:
            self._tell("pair" if seen else "set", name, wording, rank=rank)

    def _tell_late(self):
        for name, rank, seen in self._late:
            self._tell("pair" if seen else "set", name, "set", rank=rank)
        self._late = []

    def _chat(self, odds):
        while self.random.random() < odds:
            self._tell("chatter", self._anyone(), "stray" if self.random.random() < 0.1 else "chatter")

    def _tell(self, kind, speaker, wording="", name="", rank="A", count=1, asker=""):
        heard = wording is not None and (kind == "closing" or not self._does("lost"))
        wording = self.random.choice(WORDINGS[wording or kind]) if heard else ""
        words = worded(wording, self.word, name, asker, rank, count)
        self.script.append(Line(kind, speaker, wording, words, self.truth))


def worded(wording: str, set_word: str, name: str, asker: str, rank: str, count: int) -> str:
    one = f"{'an' if rank in 'A8' else 'a'} {'six' if rank == '6' else PLURAL[rank][:-1]}"
    counted = ["one", "two", "three"][count - 1]
    words = wording.format(name=name, asker=asker, ranks=PLURAL[rank], a_rank=one, count=counted, set=set_word)
    return words[:1].upper() + words[1:]
