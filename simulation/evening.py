"""Plays a `RealDeal` to the referee, answers its questions, and counts how often it has the game right."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Unpack

from companion.referee.view import QuestionView
from companion.vocabulary import number
from simulation.decks import DECKS
from simulation.real_table import RealDeal, Truth
from simulation.table import SettingsOverrides, Table

TABLES = [
    ("family", (), 2),
    ("family", (), 3),
    ("family", (), 5),
    ("family", ("pairs",), 3),
    ("drinking", (), 3),
    ("drinking", (), 6),
]
UNKNOWN_SPEAKER = 0.15  # The share of lines whose speaker is not recognised.
IGNORED = 0.15  # The share of the referee's mid-game questions that nobody answers.


def deals(seed: str, count: int) -> Iterator[RealDeal]:
    for n in range(count):
        preset, house, players = TABLES[n % len(TABLES)]
        yield RealDeal(f"{seed} {n}", players, preset, house)


def deck_of(seed: int) -> str:
    return list(DECKS)[seed % len(DECKS)]


def deck_deal(seed: int, playing_cards: bool = False) -> RealDeal:
    """The seed chooses the deck and the table. With `playing_cards`, that table collects sets of the same size."""
    deck, players = DECKS[deck_of(seed)], 2 + sum(divmod(seed, len(DECKS))) % 3
    if playing_cards:
        return RealDeal(f"decks {seed}", players, house=["pairs"] if deck.each == 2 else [])
    return RealDeal(f"decks {seed}", players, own_deck=deck)


class Evening:
    """One game in front of a referee. With `voices`, most lines are labelled with a speaker, some with a wrong one."""

    def __init__(self, deal: RealDeal, voices: bool, **options: Unpack[SettingsOverrides]) -> None:
        self.deal, self._voices, self._chance = deal, voices, random.Random(str(deal.script[-1]))
        names = None if deal.own_deck else deal.names  # A table with its own deck sets the game up by voice.
        self.table = Table(names, deal.preset, sorted(deal.house - {"two-decks"}), **options)
        self.marks: Counter[str] = Counter()
        self.transcript = [f"Ref: {self.table.opening}"]
        self._answered: QuestionView | None = None

    def play(self) -> Counter[str]:
        """Plays the whole game, and returns counts such as "asks", "turns_right" and "questions"."""
        deal, table, first = self.deal, self.table, min(self.deal.starts)
        if deal.own_deck:
            self._set_up(deal.own_deck.set_up)
        if not table.referee.game:
            return Counter(games=1, not_begun=1)
        self._answer(deal.starts[first], mid_game=False)
        # In a game of pairs the referee has just asked for the dealt pairs, so their calls are skipped.
        for at in range(first if deal.size == 2 else 0, len(deal.script)):
            line = deal.script[at]
            if at in deal.starts:
                self._check(deal.starts[at])
            if line.words:
                self._say(line.speaker, line.words, line.kind)
                truth = self._on_the_table(at)
                self._answer(truth, mid_game=len(truth.laid) < len(deal.makers))
            else:
                self._note("(nothing is heard)", f"{line.speaker}, {line.kind}")
        for _ in range(4):
            self._hear(table.wait(4))
            self._answer(deal.truth, mid_game=False)
        result = table.result
        right = result.over and table.sets == deal.sets and sorted(result.winners) == sorted(deal.winners)
        off = sum(abs(table.sips[name] - deal.final_sips[name]) for name in deal.names)
        self.marks.update(games=1, ended_right=right, sips=sum(deal.final_sips.values()), sips_off=off)
        self._note(f"({'over' if result.over else 'not over'}, {table.sets}, won by {result.winners})", "the end")
        self._note("", f"{deal.sets}, won by {deal.winners}")
        return self.marks

    def _on_the_table(self, at: int) -> Truth:
        """A set is down as soon as the answer has made it, although the line that calls it comes later."""
        script, starts = self.deal.script, self.deal.starts
        began = max((start for start in starts if start <= at), default=at)
        if not any(line.kind in ("give", "go_fish") for line in script[began : at + 1]):
            return script[at].truth
        next_ask = next((starts[start] for start in sorted(starts) if start > at), self.deal.truth)
        return script[at].truth._replace(laid=next_ask.laid)

    def _set_up(self, about_the_deck: Sequence[str]) -> None:
        *others, last = self.deal.names
        game = [] if self.deal.family else [f"We're playing {self.deal.preset} go fish."]
        house = [f"With {rule.replace('-', ' ')}." for rule in sorted(self.deal.house)]
        for words in (f"{', '.join(others)} and {last}.", *game, *house, *about_the_deck, "Yes."):
            self.transcript.append(words)
            self._hear(self.table.say(words))

    def _check(self, truth: Truth) -> None:
        scores = Counter(name for name, _ in truth.laid)
        over = self.table.result.over
        turn_right = not over and self.table.turn == truth.turn
        self.marks.update(asks=1, turns_right=turn_right, early_winners=over)
        if self.deal.habits.uncalled_set < 0.5:  # Nobody can follow the score if most sets go uncalled.
            right = sum(count == scores[name] for name, count in self.table.sets.items())
            self.marks.update(scores=len(self.deal.names), scores_right=right)
        true_sets = {name: scores[name] for name in self.deal.names}
        shown = f"({'over' if over else f'{self.table.turn} to ask'}, {self.table.sets})"
        self._note(shown, f"{truth.turn} to ask{'' if turn_right else ' (missed)'}, {true_sets}")

    def _note(self, shown: str, truth: str) -> None:
        """Writes the truth beside what the referee heard or showed."""
        self.transcript.append(f"{shown:<72} # {truth}")

    def _say(self, speaker: str, words: str, kind: str = "reply") -> None:
        truth = f"{speaker}, {kind}"
        if self._chance.random() < self.deal.habits.wrong_voice:
            speaker = self._chance.choice(self.deal.names)
        labelled = self._chance.random() > UNKNOWN_SPEAKER and self._voices
        heard = f"{speaker}: {words}" if labelled else words
        self._note(heard, truth)
        self._hear(self.table.say(heard))

    def _hear(self, said: str) -> None:
        self.transcript += [f"Ref: {said}"] * bool(said)

    def _answer(self, truth: Truth, mid_game: bool) -> None:
        """Answers the referee until it stops asking. Asking each player for their sets counts as one question."""
        roll_call = False
        while (question := self.table.referee.question) and question != self._answered:
            self._answered = question
            if mid_game and not (roll_call and question.about == "sets"):
                self.marks.update({"questions": 1, f"about {question.about}": 1})
                if self._chance.random() < IGNORED:
                    return
            roll_call = question.about == "sets"
            if words := self._reply(question, truth, mid_game):
                self._say(question.player or self.deal.names[-1], words)

    def _reply(self, question: QuestionView, truth: Truth, mid_game: bool) -> str | None:
        deck = self.deal.own_deck
        meant = deck.rank_called(question.rank) if deck and question.rank else question.rank
        owners = [name for name, rank in truth.laid if meant in (None, rank)]
        makers = [name for name in owners if name in question.choices]
        match question.about:
            case "sets":
                return number(sum(name == question.player for name, _ in truth.laid))
            case "turn":
                return truth.turn
            case "giver" | "asked":
                return truth.asked
            case "owner" if makers:
                return makers[-1]
            case "laid":
                assert question.player is not None
                scored = self.table.game.table.sets_of(self.table.game.names.index(question.player))
                more = owners.count(question.player) > sum(question.rank in (None, laid.rank) for laid in scored)
                return "Yes." if more else "No."
            case "over" | "count_up":
                return "No." if mid_game else "Yes."
        return None
