"""One reading of the game: where the cards may be, and the bookkeeping that moves them.

A position's fields are all immutable, so a copy is cheap. Copy one, then change the copy.
"""

from collections.abc import Hashable, Iterator, Mapping
from enum import IntEnum, auto
from math import exp, log
from typing import Any, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from companion.game.deck import Rank
from companion.game.habits import Habit, Habits, Sign
from companion.game.hand import Hand
from companion.game.moves import Ask, Move, Player
from companion.game.rules import Rules
from companion.game.sips import Tab
from companion.game.table import NONE, Asked, Event, Laid, Refill, Span, Wanted, left_of

NEVER = 1e-12
DEALT_PAIRS = 0.3  # in an opening hand
CALLING = 0.33  # the share of its sets that a table may leave uncalled, and still be one that calls them
UNLIKE_THEMSELVES = 0.1  # of voices that are misplaced


class Certainty(IntEnum):
    """How the referee knows of a set."""

    SUSPECTED = auto()  # a guess at a table that calls its sets, which is not scored yet
    GUESSED = auto()  # it rests on something that nobody heard
    KNOWN = auto()  # it was called, or the cards force it
    FACT = auto()  # the table has told the referee so


class Set(NamedTuple):
    player: Player
    rank: Rank | None
    # A correction must refund what the set cost, and charge it again to those who were drinking at the time.
    givers: frozenset[Player]
    drinkers: frozenset[Player]
    paid: tuple[int, ...]
    certainty: Certainty
    dated: bool  # it is known when it went down, and not only that it did
    called: bool = False  # said aloud, and not only deduced

    @property
    def guessed(self) -> bool:
        return self.certainty <= Certainty.GUESSED

    @property
    def shown(self) -> Laid:
        return Laid(self.player, self.rank, self.guessed, self.dated)


class Claim(NamedTuple):
    """The latest answered ask for a rank."""

    rank: Rank
    asker: Player
    givers: frozenset[Player]  # who may have handed it over; empty after a miss


class Draw(NamedTuple):
    """The latest miss."""

    ask: Asked
    streak: int  # the asker's lucky catches running, before it
    sets: Mapping[Rank, float]  # the chance that the card completed each
    catch: float  # and that it was the one asked for
    possible: bool  # the pond may have had a card
    caught: bool = False


class Story(NamedTuple):
    """The moves that a reading takes an utterance for, and the same for those before it."""

    moves: tuple[Move, ...] = ()
    earlier: "Story | None" = None
    speaker: Player | None = None  # where the play implies one
    voice: float = 1.0  # the chance that they would sound as the utterance did

    def backwards(self) -> Iterator["Story"]:
        story: Story | None = self
        while story:
            yield story
            story = story.earlier


class Position(Struct):
    rules: Rules
    opening_hand: int
    hands: tuple[Hand, ...]
    seating: tuple[Player, ...]
    pond: Span
    tab: Tab
    habits: Habits
    turn: Player = 0
    ask: Asked | None = None
    answered: Asked | None = None
    draw: Draw | None = None
    unanswered: "Position | None" = None  # with the latest ask still open, while talk may yet revise its answer
    sets: tuple[Set, ...] = ()
    fresh_sets: int = 0  # laid since the latest answer: a call of one of these is an echo
    disputed: bool = False  # the sets are as the table corrected them, so none may be assumed on top
    claims: frozenset[Claim] = frozenset()
    wanted: Wanted | None = None
    stopped: bool = False
    tie_stands: bool = False  # the table cannot say who made the last set
    gaps: int = 0  # moves that were assumed, or could not be
    cost: float = 0.0  # minus the log of its chance
    story: Story = Story()
    # Of the latest utterance
    voices: tuple[float, ...] = ()  # how much it sounded like each player, if that is known
    events: tuple[Event, ...] = ()
    signs: tuple[Sign, ...] = ()

    @classmethod
    def dealt(cls, rules: Rules, players: int) -> Self:
        cards = rules.hand_size(players)
        hand = Hand.empty(rules.ranks).drawing(cards, Span.exactly(cards))
        hands = (replace(hand, unchecked=DEALT_PAIRS * (rules.set_size == 2)),) * players
        pond = Span.exactly(rules.deck.size - cards * players)
        return cls(rules, cards, hands, tuple(range(players)), pond, Tab().with_newcomers(players), Habits.usual())

    def key(self) -> Hashable:
        """Positions that agree on this will hardly ever be told apart, and count as one reading."""
        hands = tuple([(hand.size, hand.holds, hand.streak) for hand in self.hands])
        caught = self.draw and self.draw.caught
        sets = tuple([(laid.player, laid.rank, laid.called) for laid in self.sets])
        return hands, self.pond, self.turn, self.ask, self.answered, caught, sets, self.wanted, self.stopped

    def copy(self) -> Self:
        return replace(self)

    # Evidence

    def weigh(self, chance: float) -> None:
        self.cost -= log(max(chance, NEVER))

    def weigh_habit(self, habit: Habit, if_so: float, if_not: float) -> None:
        self.weigh(if_not + self.habits.rates[habit] * (if_so - if_not))
        self.signs += ((habit, if_so, if_not),)

    def did(self, habit: Habit) -> None:
        self.weigh_habit(habit, 1, 0)

    def did_not(self, *habits: Habit) -> None:
        for habit in habits:
            self.weigh_habit(habit, 0, 1)

    @property
    def any_voice(self) -> float:
        """The chance that a player would sound as the utterance did. A shout can sound like nobody's voice."""
        return sum(self.voices) / len(self.voices) + UNLIKE_THEMSELVES * (1 - max(self.voices)) if self.voices else 1.0

    def voice_of(self, player: Player) -> float:
        """The chance that this player would sound as the utterance did."""
        wrong = self.habits.rates[Habit.WRONG_VOICE]
        return wrong * self.any_voice + (1 - wrong) * self.voices[player] if self.voices else 1.0

    def said_by(self, player: Player) -> None:
        if self.voices:
            self.story = self.story._replace(speaker=player, voice=self.voice_of(player))
            self.weigh_habit(Habit.WRONG_VOICE, self.any_voice, self.voices[player])

    # What is known

    def others(self, player: Player) -> list[Player]:
        return [other for other, hand in enumerate(self.hands) if other != player and not hand.left]

    @property
    def drinkers(self) -> frozenset[Player]:
        return self.tab.drinking(player for player, hand in enumerate(self.hands) if not hand.left)

    def is_out(self, player: Player) -> bool:
        hand = self.hands[player]
        return hand.left or not (hand.size.most or self.pond.most)

    def in_play(self, rank: Rank) -> int:
        """How many cards of this rank are not yet down."""
        if rank not in self.rules.ranks:
            return 0
        return self.rules.copies - self.rules.set_size * [laid.rank for laid in self.sets].count(rank)

    def unseen(self, rank: Rank) -> int:
        """How many cards of this rank could be anywhere."""
        return self.in_play(rank) - sum(hand.holds.count(rank) for hand in self.hands)

    @property
    def scores(self) -> list[int]:
        scores = [0] * len(self.hands)
        for laid in self.sets:
            scores[laid.player] += 1
        return scores

    def uncalled(self, player: Player) -> float:
        """How many more sets than we know of this player is likely to have."""
        return self.hands[player].unchecked * self.habits.rates[Habit.UNCALLED_SET]

    @property
    def calls_its_sets(self) -> bool:
        """Whether the table has been calling them, so that a set that it has not called is suspect."""
        habit = Habit.UNCALLED_PAIR if self.rules.set_size == 2 else Habit.UNCALLED_SET
        return self.habits.rates[habit] < CALLING

    @property
    def guess(self) -> Certainty:
        return Certainty.SUSPECTED if self.calls_its_sets else Certainty.GUESSED

    def claim(self, rank: Rank | None) -> Claim | None:
        return next((claim for claim in self.claims if claim.rank == rank), None)

    @property
    def over(self) -> bool:
        dry = self.rules.ends == "dry-pond" and not self.pond.most
        alone = [hand.left for hand in self.hands].count(False) < 2
        return self.stopped or dry or alone or len(self.sets) >= self.rules.total_sets

    # Changes

    def set_hand(self, player: Player, hand: Hand) -> None:
        self.hands = (*self.hands[:player], hand, *self.hands[player + 1 :])

    def update(self, player: Player, **changes: Any) -> None:
        self.set_hand(player, replace(self.hands[player], **changes))

    def resize(self, player: Player, size: Span) -> None:
        self.set_hand(player, self.hands[player].sized(size))

    def take_as(self, move: Move) -> None:
        if isinstance(move, Ask) and self.ask:
            move = Ask(move.player, move.rank, self.ask.asker)
        self.story = Story((*self.story.moves, move), self.story.earlier, self.story.speaker, self.story.voice)

    def happen(self, event: Event) -> None:
        self.events += (event,)

    def rule_out(self, player: Player, rank: Rank | None) -> None:
        if rank is not None:
            self.set_hand(player, self.hands[player].lacking(rank))

    def take_from_pond(self, player: Player, count: int) -> None:
        if self.pond.most:
            hand, cards = self.hands[player], self.pond.capped(count)
            self.set_hand(player, hand.drawing(cards.middle, hand.size.plus(cards)))
            self.pond = self.pond.minus(Span.exactly(count))
            self.tab = self.tab.after_draw(player)

    def lay(
        self,
        player: Player,
        rank: Rank | None,
        givers: frozenset[Player] = frozenset(),
        certainty: Certainty = Certainty.KNOWN,
        drinkers: frozenset[Player] | None = None,
    ) -> None:
        """Unless the deck has no such set left. `drinkers` are given for a set that went down some time ago."""
        rules, hand = self.rules, self.hands[player]
        if len(self.sets) >= rules.total_sets or (rank is not None and self.in_play(rank) <= 0):
            return
        if rank is None:
            hand = hand.blurred(*hand.holds).revealing(rules.set_size)
        elif rules.set_size == 2 and not self.answered:  # only the deal can leave a third card behind
            hand = hand.revealing(2)
        else:
            surplus = hand.holds.count(rank) - rules.set_size
            # Of the cards that it had not shown, about half came to it face up.
            hand = hand.revealing(-surplus / 2).lacking(rank).holding(rank, max(0, surplus))
        # A set from a hand that we thought too small for one shows that the count was wrong.
        fits = hand.size.most >= rules.set_size
        size = hand.size.minus(Span.exactly(rules.set_size)) if fits else Span(0, rules.set_size)
        self.set_hand(player, hand.sized(size.at_least(len(hand.holds)) if size.most >= len(hand.holds) else size))
        drinkers = self.drinkers if drinkers is None else drinkers
        paid = self._charge_for_set(player, rank, givers, drinkers)
        # A set that is added straight after a correction is part of it, and may have gone down at any time.
        dated = certainty > Certainty.GUESSED and not self.disputed
        self.sets += (Set(player, rank, givers, drinkers, paid, certainty, dated),)
        self.fresh_sets += 1
        if rank is not None and self.in_play(rank) <= 0:
            self.claims = frozenset(claim for claim in self.claims if claim.rank != rank)
            for other, holder in enumerate(self.hands):
                if rank in holder.holds:
                    self.rule_out(other, rank)

    def _charge_for_set(
        self, maker: Player, rank: Rank | None, givers: frozenset[Player], drinkers: frozenset[Player]
    ) -> tuple[int, ...]:
        """Returns what each player is known to have paid."""
        payer, price, tab = self.rules.set_payer, self.rules.set_price(rank), self.tab
        if payer == "giver" and givers:
            self.tab = tab.charge_one_of(givers, price, rank, drinkers)
        else:
            self.tab = tab.backdate(drinkers & {maker} if payer == "maker" else drinkers - {maker}, price)
        return self.tab.paid_since(tab)

    def revise_set(self, index: int, **changes: Any) -> None:
        sets = list(self.sets)
        sets[index] = sets[index]._replace(**changes)
        self.sets = tuple(sets)

    def mark_called(self, index: int, certainty: Certainty = Certainty.KNOWN) -> None:
        laid = self.sets[index]
        self.revise_set(index, called=True, certainty=max(laid.certainty, certainty), dated=laid.dated or laid.guessed)

    def pick_up(self, index: int) -> Set:
        """Take a set back into its maker's hand."""
        laid = self.sets[index]
        self.fresh_sets -= index >= len(self.sets) - self.fresh_sets
        self.sets = self.sets[:index] + self.sets[index + 1 :]
        self.tab = self.tab.refund(laid.paid)
        hand, cards = self.hands[laid.player], self.rules.set_size
        self.set_hand(laid.player, hand.drawing(cards, hand.size.plus(Span.exactly(cards))))
        return laid

    def rearrange_sets(self, wanted: Mapping[int, Laid], givers: frozenset[Player] = frozenset()) -> None:
        """Make the sets as wanted, by their places in the order. Those that are not listed are picked up."""
        old, first_fresh = dict(enumerate(self.sets)), len(self.sets) - self.fresh_sets
        places = {place: laid for place, laid in old.items() if place in wanted and wanted[place][:2] == laid[:2]}
        for place in sorted(old.keys() - places.keys(), reverse=True):
            self.pick_up(place)
        for place in sorted(wanted.keys() - places.keys()):
            player, rank, _, dated = wanted[place]
            was, count = old.get(place), len(self.sets)
            # Nobody knows when a new set went down, so it is not charged to anyone who may have been spared it.
            drinkers = was.drinkers if was else self.drinkers - self.tab.spared_in_play
            self.lay(player, rank, was.givers if was and was.player == player else givers, drinkers=drinkers)
            if len(self.sets) > count:
                places[place] = self.sets[-1]._replace(dated=dated, called=bool(was and was.called))
        self.sets = tuple(places[place] for place in sorted(places))
        self.fresh_sets = sum(place >= first_fresh for place in places)

    def empty_hand(self, player: Player) -> None:
        self.set_hand(player, self.hands[player].emptied())

    # Refills wait for the next answer, because a set called meanwhile changes who draws first.

    def refill(self, player: Player) -> tuple[Refill, ...]:
        """Top up a hand that is or may be empty. Reports the refill only if it is certain."""
        size, cards = self.hands[player].size, self.pond.capped(self.rules.refill)
        if size.fewest or not cards.most or self.hands[player].left:
            return ()
        if size.most:
            hand = self.hands[player]
            likely = cards.middle * exp(-hand.hidden)
            self.set_hand(player, hand.drawing(likely, Span(min(1, cards.fewest), max(size.most, cards.most))))
            self.pond = self.pond.minus(Span(0, cards.most))
            return ()
        self.take_from_pond(player, self.rules.refill)
        return (Refill(player, cards.most),) if cards.fewest else ()

    def refill_hands(self, but: Player | None = None) -> tuple[Refill, ...]:
        if self.rules.refill_when != "at-once" or not self.pond.most:
            return ()
        if all(hand.size.fewest for hand in self.hands):
            return ()
        first = self.answered.asker if self.answered else 0
        players = [player for player in (first, *self.others(first)) if player != but]
        return tuple(refill for player in players for refill in self.refill(player))

    def settle(self) -> tuple[Refill, ...]:
        """Do what must happen before the next ask: refill hands, and skip those who are out."""
        refills = self.refill_hands()
        self.pass_over_those_who_are_out()
        return refills + self.refill(self.turn)

    def pass_over_those_who_are_out(self) -> None:
        if self.is_out(self.turn):
            self.turn = left_of(self.turn, self.seating, list(filter(self.is_out, self.seating)))

    def balance(self) -> None:
        """Hands, pond and sets make up the deck: narrow each range by the rest, or widen all if they cannot."""
        spans = [*(hand.size for hand in self.hands), self.pond]
        cards = max(0, self.rules.deck.size - len(self.sets) * self.rules.set_size)
        spare = cards - sum(span.fewest for span in spans)
        room = sum(span.most for span in spans) - cards
        if spare == room == 0:
            return
        if spare < 0:
            spans = [Span(max(0, fewest + spare), min(most, cards)) for fewest, most in spans]
        elif room < 0 and any(span.most for span in spans):
            spans = [Span(fewest, most and most - room) for fewest, most in spans]
        elif room < 0:
            spans = [*(NONE if hand.left else Span(0, cards) for hand in self.hands), NONE]
        else:
            spans = [Span(max(fewest, most - room), min(most, fewest + spare)) for fewest, most in spans]
        self.pond = spans.pop()
        for player, size in enumerate(spans):
            if size != self.hands[player].size:
                self.resize(player, size)

    def balance_hands(self) -> None:
        """The same after a correction that did not name the pond, which stays as it is if the hands allow."""
        pond = self.pond
        self.balance()
        held = sum(hand.size.fewest for hand in self.hands) + len(self.sets) * self.rules.set_size
        if held + pond.fewest <= self.rules.deck.size:
            self.pond = pond


Outcomes = Iterator[Position]  # each way that a move could have gone
