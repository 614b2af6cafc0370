"""A dealt game whose players talk as real people do: they leave moves unsaid, repeat themselves, chat and cheat."""

import random
import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from simulation.dealer import NAMES, PLURAL, Deal, LaidSets
from simulation.decks import OWN_WORDINGS, Card, OwnDeck

WORDINGS: dict[str, list[str]] = tomllib.loads(Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8"))
OWN_WORDS = 0.85  # A table that has its own question uses it, or its answers, in this share of the lines that could.


@dataclass(frozen=True)
class Habits:
    """The probability that a table does each thing when it has the chance. By default it does none of them."""

    unnamed_ask: float = 0
    repeated_ask: float = 0
    coaching: float = 0  # A grown-up prompts an ask or a "go fish", or passes an ask on.
    remembering: float = 0  # The asker goes for a card that an earlier ask gave away.
    silent_give: float = 0
    uncounted_give: float = 0
    bare_no: float = 0  # The answer is "no" without "go fish".
    repeated_miss: float = 0
    fib: float = 0
    extra_draw: float = 0
    uncalled_set: float = 0
    uncalled_pair: float = 0  # The pair that an ask has just won is laid without a word.
    rankless_set: float = 0
    late_call: float = 0
    turn_talk: float = 0
    out_of_turn: float = 0
    chatter: float = 0
    lost: float = 0  # The referee does not hear a line.
    wrong_voice: float = 0  # A line is put down to a random speaker.
    chorus: float = 0  # A repeated "go fish" comes from a random player.

    @classmethod
    def of_some_table(cls, chance: random.Random) -> "Habits":
        """Draws the habits of a random table.

        The ranges are guesses. They cover both one transcribed family game and a table that announces every move.
        """

        def up_to(most: float) -> float:
            return most * chance.random() ** 2

        quiet = chance.random() < 0.15  # A quiet table mostly hands over cards and lays sets without a word.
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
    """The true state of the game at one moment."""

    turn: str
    asked: str | None  # the player who was asked most recently
    laid: LaidSets


class Line(NamedTuple):
    kind: str  # What the line is for, such as "ask". The kind of a repeated line ends in "_again".
    speaker: str
    wording: str  # The template from WORDINGS, before its names and ranks are filled in.
    words: str  # This is empty if the line was not said, or was not heard.
    truth: Truth  # The state of the game after the line.


class RealDeal(Deal):
    """One whole game at a table with the given habits, or with random ones. The talk is in `script`."""

    def __init__(
        self,
        seed: int | str,
        players: int = 3,
        preset: str = "family",
        house: Collection[str] = (),
        habits: Habits | None = None,
        names: Sequence[str] = NAMES,
        own_deck: OwnDeck | None = None,
    ) -> None:
        self.habits = habits or Habits.of_some_table(random.Random(f"habits {seed}"))
        self.script: list[Line] = []
        self.starts: dict[int, Truth] = {}  # The state before each ask, keyed by its place in the script.
        self.decisions: list[tuple[str, bool]] = []  # Each chance for a habit, and whether the table took it.
        self._turn, self._missed = names[0], False
        self._asked: str | None = None
        self._laid_ranks: list[str] = []
        self._rank_just_won: str | None = None
        self._shown: set[tuple[str, str]] = set()  # The players and ranks that earlier asks gave away.
        self._late_calls: list[tuple[str, str, bool]] = []  # The owner, the rank, and whether an ask won the pair.
        super().__init__(seed, players, preset, house, names=names, own_deck=own_deck)
        self._tell_late()
        self._tell("closing", self._anyone())

    @property
    def truth(self) -> Truth:
        return Truth(self._turn, self._asked, tuple(zip(self.makers, self._laid_ranks, strict=True)))

    def _does(self, habit: str) -> bool:
        self.decisions.append((habit, self.random.random() < getattr(self.habits, habit)))
        return self.decisions[-1][1]

    def _anyone(self, *but: str) -> str:
        return self.random.choice([name for name in self.names if name not in but] or self.names)

    def _ask(self, asker: str) -> str:
        could_jump_in = [name for name in self.names if name != asker and self.hands[name]]
        new_turn, self._turn = asker != self._turn or not self._asked or self._missed, asker
        self.starts[len(self.script)] = self.truth
        if could_jump_in and self._does("out_of_turn"):
            asker = self._turn = self.random.choice(could_jump_in)
        self._chat(self.habits.chatter)
        if new_turn and self._does("turn_talk"):
            own = self.random.random() < 0.2
            self._tell("my_turn" if own else "turn_talk", asker if own else self._anyone(asker), name=asker)
        target, rank = self._choose(asker)
        self._tell_ask(asker, target, rank)
        self._tell_late()
        count = self.hands[target].pop(rank, 0)
        again = self._hit(asker, target, rank, count) if count else self._miss(asker, target, rank)
        self._missed, self._rank_just_won = not again, rank if again else None
        self._lay(asker, giver=target if count else None)
        self._rank_just_won = None
        for name in (asker, target):
            self._refill(name)
        return asker if again else self._turn

    def _choose(self, asker: str) -> tuple[str, str]:
        """Returns the player to ask, and the rank to ask for."""
        others = [name for name in self.names if name != asker]
        targets = [name for name in others if self.hands[name]] or others
        options = [(name, rank) for name in targets for rank in sorted(self.hands[asker])]
        remembered = [(name, rank) for name, rank in options if (name, rank) in self._shown and self.hands[name][rank]]
        target, rank = self.random.choice(remembered if remembered and self._does("remembering") else options)
        self._shown = self._shown - {(target, rank)} | {(asker, rank)}
        return target, rank

    def _tell_ask(self, asker: str, target: str, rank: str) -> None:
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

    def _hit(self, asker: str, target: str, rank: str, count: int) -> bool:
        """Hands the cards over. Returns whether the asker goes again, which they always do."""
        self.hands[asker][rank] += count
        self.sips[target] += count * (3 if rank in "AJQK" else 2)
        wording = "give_uncounted" if self._does("uncounted_give") else "give"
        if self._does("fib"):
            self._tell("fib", target, "refusal", rank=rank)
            self._tell("challenge", self._anyone(target), name=target, rank=rank)
            wording = "own_up"
        self._tell("give", target, None if self._does("silent_give") else wording, rank=rank, count=count)
        return True

    def _miss(self, asker: str, target: str, rank: str) -> bool:
        """Sends the asker fishing. Returns whether they drew the rank that they asked for, and so go again."""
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

    def _call(self, name: str, rank: str, nth: int, named: bool) -> None:
        self._laid_ranks.append(rank)
        won_by_ask = self.size == 2 and rank == self._rank_just_won
        silent = self._does("uncalled_pair" if won_by_ask else "uncalled_set")
        wording = None if silent else "set_rankless" if self._does("rankless_set") else "set"
        if wording == "set" and self._asked and self._does("late_call"):
            self._late_calls.append((name, rank, won_by_ask))
        else:
            self._tell("pair" if won_by_ask else "set", name, wording, rank=rank)

    def _tell_late(self) -> None:
        for name, rank, won_by_ask in self._late_calls:
            self._tell("pair" if won_by_ask else "set", name, "set", rank=rank)
        self._late_calls = []

    def _chat(self, probability: float) -> None:
        while self.random.random() < probability:
            self._tell("chatter", self._anyone(), "stray" if self.random.random() < 0.1 else "chatter")

    def _tell(
        self,
        kind: str,
        speaker: str,
        wording: str | None = "",
        name: str = "",
        rank: str = "",
        count: int = 1,
        asker: str = "",
    ) -> None:
        """Adds a line to the script. `wording` is a key of WORDINGS, by default `kind`, or None for a silent move."""
        heard = wording is not None and (kind == "closing" or not self._does("lost"))
        wording = self._wording(wording or kind) if heard else ""
        card = self.own_deck.card(rank) if self.own_deck and rank else rank or "A"
        words = worded(wording, self.word, name, asker, card, count)
        self.script.append(Line(kind, speaker, wording, words, self.truth))

    def _wording(self, key: str) -> str:
        """Only a table with its own question draws more chances here, so that no other seed's game depends on them."""
        deck = self.own_deck
        if not (deck and deck.question and key in OWN_WORDINGS and self.random.random() < OWN_WORDS):
            return self.random.choice(WORDINGS[key])
        own = {"question": deck.question, "yes": self.random.choice(deck.yes), "no": self.random.choice(deck.no)}
        wording = re.sub(r"\{(question|yes|no)\}", lambda slot: own[slot[1]], self.random.choice(OWN_WORDINGS[key]))
        return re.sub(r"(?<=\. )\w", lambda letter: letter[0].upper(), wording)


def worded(wording: str, set_word: str, name: str, asker: str, rank: str | Card, count: int) -> str:
    """`rank` is that of a playing card, or else a card from the table's own deck."""
    card = rank if isinstance(rank, Card) else _playing_card(rank)
    counted = ["one", "two", "three"][count - 1]
    words = wording.format(name=name, asker=asker, ranks=card.asked, a_rank=card.one, count=counted, set=set_word)
    return words[:1].upper() + words[1:]


def _playing_card(rank: str) -> Card:
    return Card(rank, PLURAL[rank], f"{'an' if rank in 'A8' else 'a'} {'six' if rank == '6' else PLURAL[rank][:-1]}")
