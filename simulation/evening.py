"""Plays a `RealDeal` to the referee, answers its questions, and counts how often it has the game right."""

import random
from collections import Counter
from collections.abc import Iterator
from typing import Unpack

from companion.referee.view import QuestionView
from companion.vocabulary import number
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


class Evening:
    """One game in front of a referee. With `voices`, most lines are labelled with a speaker, some with a wrong one."""

    def __init__(self, deal: RealDeal, voices: bool, **options: Unpack[SettingsOverrides]) -> None:
        self.deal, self._voices, self._chance = deal, voices, random.Random(str(deal.script[-1]))
        self.table = Table(deal.names, deal.preset, sorted(deal.house - {"two-decks"}), **options)
        self.marks: Counter[str] = Counter()
        self.transcript = [f"Ref: {self.table.opening}"]
        self._answered: QuestionView | None = None

    def play(self) -> Counter[str]:
        """Plays the whole game, and returns counts such as "asks", "turns_right" and "questions"."""
        deal, table, first = self.deal, self.table, min(self.deal.starts)
        self._answer(deal.starts[first], mid_game=False)
        # In a game of pairs the referee has just asked for the dealt pairs, so their calls are skipped.
        for at in range(first if deal.size == 2 else 0, len(deal.script)):
            line = deal.script[at]
            if at in deal.starts:
                self._check(deal.starts[at])
            if line.words:
                self._say(line.speaker, line.words)
                self._answer(line.truth, mid_game=len(line.truth.laid) < len(deal.makers))
        for _ in range(4):
            self._hear(table.wait(4))
            self._answer(deal.truth, mid_game=False)
        result = table.result
        right = result.over and table.sets == deal.sets and sorted(result.winners) == sorted(deal.winners)
        off = sum(abs(table.sips[name] - deal.final_sips[name]) for name in deal.names)
        self.marks.update(games=1, ended_right=right, sips=sum(deal.final_sips.values()), sips_off=off)
        return self.marks

    def _check(self, truth: Truth) -> None:
        scores = Counter(name for name, _ in truth.laid)
        over = self.table.result.over
        turn_right = not over and self.table.turn == truth.turn
        self.marks.update(asks=1, turns_right=turn_right, early_winners=over)
        if self.deal.habits.uncalled_set < 0.5:  # Nobody can follow the score if most sets go uncalled.
            right = sum(count == scores[name] for name, count in self.table.sets.items())
            self.marks.update(scores=len(self.deal.names), scores_right=right)
        self.transcript.append(f"# {truth.turn} to ask{'' if turn_right else ' (missed)'}, {dict(scores)}")

    def _say(self, speaker: str, words: str) -> None:
        if self._chance.random() < self.deal.habits.wrong_voice:
            speaker = self._chance.choice(self.deal.names)
        labelled = self._chance.random() > UNKNOWN_SPEAKER and self._voices
        self.transcript.append(f"{speaker}: {words}" if labelled else words)
        self._hear(self.table.say(self.transcript[-1]))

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
        owners = [name for name, rank in truth.laid if question.rank in (None, rank)]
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
