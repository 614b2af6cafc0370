"""One way that the game may have gone: a position, the hands behind it, and how well it explains what was heard."""

from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from math import log
from typing import Any, NamedTuple, Self

from msgspec.structs import replace

from companion.deduction import likelihood
from companion.deduction.habits import Habits, Observation
from companion.deduction.hand import Hand
from companion.deduction.likelihood import Habit
from companion.game.deck import Rank
from companion.game.moves import Ask, Move, Player
from companion.game.position import Certainty, Position, Set
from companion.game.rules import Rules
from companion.game.sips import Tab
from companion.game.table import Asked, Span

NEVER = 1e-12  # This stands in for a chance of zero, which has no logarithm.
SELDOM_UNCALLED = 0.33  # A table that leaves less than this share of its sets uncalled counts as one that calls them.


class Draw(NamedTuple):
    """The card that was drawn after the latest miss."""

    ask: Asked
    streak: int  # The asker had made this many lucky catches running, before the miss.
    sets: Mapping[Rank, float]  # The card completes a set of each rank with this chance.
    catch: float  # The card is of the rank that was asked for with this chance.
    possible: bool  # The pond may still have had a card.
    caught: bool = False


class Story(NamedTuple):
    """The moves that a hypothesis takes the latest utterance for, linked to the same for each earlier utterance."""

    moves: tuple[Move, ...] = ()
    earlier: "Story | None" = None
    speaker: Player | None = None  # It is None unless the moves imply who spoke.
    voice: float = 1.0  # This is the likelihood of the utterance's sound, if that player spoke it.

    def backwards(self) -> Iterator["Story"]:
        story: Story | None = self
        while story:
            yield story
            story = story.earlier


class Hypothesis(Position, kw_only=True):
    opening_hand: int
    hands: tuple[Hand, ...]
    habits: Habits
    draw: Draw | None = None
    before_answer: "Hypothesis | None" = None  # This is kept for as long as more talk could change the last answer.
    assumptions: int = 0  # This counts the times that it had to assume a move, or to overlook a contradiction.
    cost: float = 0.0  # This is minus the logarithm of its likelihood, in nats.
    story: Story = Story()
    voices: tuple[float, ...] = ()  # The latest utterance sounded this much like each player, from 0 to 1.
    observations: tuple[Observation, ...] = ()  # The habits are updated with these once the utterance is done.

    @classmethod
    def dealt(cls, rules: Rules, players: int) -> Self:
        cards = rules.hand_size(players)
        hand = Hand.empty(rules.ranks).drawing(cards, Span.exactly(cards))
        pond = rules.deck_size - cards * players
        return cls(
            rules=rules,
            seating=tuple(range(players)),
            pond=Span.exactly(pond) if rules.size_is_known else Span(1, max(1, pond)),
            tab=Tab().with_newcomers(players),
            opening_hand=cards,
            hands=(replace(hand, drawn_sets=likelihood.PAIRS_IN_THE_DEAL * rules.plays_pairs),) * players,
            habits=Habits.usual(),
        )

    def key(self) -> Hashable:
        """Hypotheses with the same key will hardly ever be told apart, so they are merged."""
        hands = tuple([(hand.size, hand.known, hand.streak) for hand in self.hands])
        caught = self.draw and self.draw.caught
        sets = tuple([(laid.player, laid.rank, laid.called) for laid in self.sets])
        turn = self.turn, self.skipping
        return hands, self.pond, turn, self.ask, self.answered, caught, sets, self.wanted, self.stopped

    # Weighing the evidence

    def weigh(self, chance: float) -> None:
        """Multiplies the likelihood of this hypothesis by the chance of something that it needs."""
        self.cost -= log(max(chance, NEVER))

    def weigh_habit(self, habit: Habit, if_so: float, if_not: float) -> None:
        """Weighs something whose chance is `if_so` when the habit shows itself, and `if_not` when it does not."""
        self.weigh(if_not + self.habits.rates[habit] * (if_so - if_not))
        self.observations += ((habit, if_so, if_not),)

    def did(self, habit: Habit) -> None:
        self.weigh_habit(habit, 1, 0)

    def did_not(self, *habits: Habit) -> None:
        for habit in habits:
            self.weigh_habit(habit, 0, 1)

    @property
    def any_voice(self) -> float:
        """The likelihood of the utterance's sound, if any of the players may have spoken it."""
        if not self.voices:
            return 1.0
        return sum(self.voices) / len(self.voices) + likelihood.VOICE_IS_UNLIKE_ITS_OWNER * (1 - max(self.voices))

    def voice_of(self, player: Player) -> float:
        """Returns the likelihood of the utterance's sound, if this player spoke it."""
        wrong = self.habits.rates[Habit.WRONG_VOICE]
        return wrong * self.any_voice + (1 - wrong) * self.voices[player] if self.voices else 1.0

    def said_by(self, player: Player | None) -> None:
        """Weighs the voice as this player's, or with None as anyone's."""
        if player is None:
            self.weigh(self.any_voice)
        elif self.voices:
            self.story = self.story._replace(speaker=player, voice=self.voice_of(player))
            self.weigh_habit(Habit.WRONG_VOICE, self.any_voice, self.voices[player])

    def take_as(self, move: Move) -> None:
        """Adds a move to the story of the latest utterance."""
        if isinstance(move, Ask) and self.ask:
            move = Ask(move.player, move.rank, self.ask.asker)
        self.story = Story((*self.story.moves, move), self.story.earlier, self.story.speaker, self.story.voice)

    # Sets that nobody calls

    @property
    def not_calling(self) -> Habit:
        """The habit of not calling a set that an ask has just made."""
        return Habit.UNCALLED_PAIR if self.rules.set_size == 2 else Habit.UNCALLED_SET

    @property
    def guess(self) -> Certainty:
        """The certainty of a set that has to be assumed. A table that calls its sets would have called this one."""
        return Certainty.SUSPECTED if self.habits.rates[self.not_calling] < SELDOM_UNCALLED else Certainty.GUESSED

    def uncalled_sets(self, player: Player) -> float:
        """Returns how many sets this player is expected to have besides those that are scored."""
        return self.hands[player].drawn_sets * self.habits.rates[Habit.UNCALLED_SET]

    # An open deck

    @property
    def cards_shown_by_play(self) -> int:
        """The deck has at least this many cards. One that is only on its list may not be in this table's box."""
        return len({*self.claims, *(laid.rank for laid in self.sets)} - {None}) * self.rules.set_size

    def learn(self, rank: Rank | None) -> None:
        """Gives a new card the place of a rank that had no name, if the deck is open."""
        if rank is None or not self.rules.can_learn(rank):
            return
        before, self.rules = self.rules, _learning(self.rules, rank)
        more = len(self.rules.ranks) - len(before.ranks)
        self.hands = tuple(hand.with_ranks(self.rules.ranks) for hand in self.hands)
        if self.pond.most:
            fewest = self.pond.fewest if self.rules.size_is_known == before.size_is_known else 0
            self.pond = Span(fewest, self.pond.most + more * before.copies)

    # The hands

    def is_out(self, player: Player) -> bool:
        return player in self.left or not (self.hands[player].size.most or self.pond.most)

    def with_cards(self, players: list[Player]) -> list[Player]:
        return [player for player in players if self.hands[player].size.most]

    def set_hand(self, player: Player, hand: Hand) -> None:
        self.hands = (*self.hands[:player], hand, *self.hands[player + 1 :])

    def update_hand(self, player: Player, **changes: Any) -> None:
        self.set_hand(player, replace(self.hands[player], **changes))

    def resize_hand(self, player: Player, size: Span) -> None:
        self.set_hand(player, self.hands[player].resized(size))

    def pick_up(self, index: int) -> Set:
        laid = super().pick_up(index)
        hand, cards = self.hands[laid.player], self.rules.set_size
        self.set_hand(laid.player, hand.drawing(cards, hand.size.plus(Span.exactly(cards))))
        return laid

    def _cards_leave_hand(self, player: Player, rank: Rank | None) -> None:
        hand, cards = self.hands[player], self.rules.set_size
        if rank is None:
            hand = hand.unsure_of(*hand.known).revealing(cards)
        elif cards == 2 and not self.answered:  # Only an opening hand can still have the rank after laying a pair.
            hand = hand.revealing(cards)
        else:
            surplus = hand.known.count(rank) - cards
            # About half of the set's unknown cards were handed over uncounted, and were never among the hidden ones.
            hand = hand.revealing(-surplus / 2).lacking(rank).holding(rank, max(0, surplus))
        # A set from a hand that was thought too small for one shows that the count was wrong.
        size = hand.size.minus(Span.exactly(cards)) if hand.size.most >= cards else Span(0, cards)
        self.set_hand(player, hand.shrunk_to(size))

    def _rank_leaves_play(self, rank: Rank) -> None:
        super()._rank_leaves_play(rank)
        self.hands = tuple(hand.lacking(rank) if rank in hand.known else hand for hand in self.hands)


@lru_cache(maxsize=64)
def _learning(rules: Rules, rank: Rank) -> Rules:
    """Many hypotheses learn the same card, so they share the result."""
    return rules.with_deck(rules.deck.learning(rank))


Outcomes = Iterator[Hypothesis]  # A move yields one hypothesis for each way that it could have gone.
