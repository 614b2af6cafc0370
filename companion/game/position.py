"""One reading of the game: where the cards may be, and the bookkeeping that moves them.

A position's fields are all immutable, so a copy is cheap. Copy one, then change the copy.
"""

from collections.abc import Hashable, Iterator, Mapping
from copy import copy
from typing import Any, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import astuple, replace

from companion.game.deck import Rank
from companion.game.moves import Move, Player
from companion.game.rules import Rules
from companion.game.sips import Tab
from companion.game.table import NONE, Asked, Event, Laid, Refill, Span, Wanted, left_of


class Hand(Struct, frozen=True):
    size: Span
    holds: tuple[Rank, ...] = ()  # cards known to be in the hand, sorted
    lacks: frozenset[Rank] = frozenset()  # true until the next draw
    streak: int = 0  # lucky catches running
    left: bool = False


class Set(NamedTuple):
    player: Player
    rank: Rank | None
    payers: tuple[Player, ...]  # kept so that a correction can refund them
    called: bool = False  # said aloud, and not only deduced


class Claim(NamedTuple):
    """The latest answered ask for a rank."""

    rank: Rank
    asker: Player
    givers: frozenset[Player]  # who may have handed it over; empty after a miss


class Draw(NamedTuple):
    """The latest miss, with what the drawer's hand was like before it."""

    ask: Asked
    before: Hand
    possible: bool  # the pond may have had a card
    caught: bool = False


class Story(NamedTuple):
    """The moves that a reading takes an utterance for, and the same for those before it."""

    moves: tuple[Move, ...] = ()
    earlier: "Story | None" = None

    def backwards(self) -> Iterator[tuple[Move, ...]]:
        story: Story | None = self
        while story:
            yield story.moves
            story = story.earlier


class Position(Struct):
    rules: Rules
    opening_hand: int
    gaps: int
    slipped: bool  # the latest utterance contradicted this reading
    events: tuple[Event, ...]
    story: Story
    # Positions that agree from here on are the same reading.
    hands: tuple[Hand, ...]
    seating: tuple[Player, ...]
    pond: Span
    tab: Tab
    turn: Player = 0
    ask: Asked | None = None
    answered: Asked | None = None
    draw: Draw | None = None
    sets: tuple[Set, ...] = ()
    fresh_sets: int = 0  # laid since the latest answer: a call of one of these is an echo
    disputed: bool = False  # the sets are as the table corrected them, so none may be assumed on top
    claims: frozenset[Claim] = frozenset()
    wanted: Wanted | None = None
    stopped: bool = False

    @classmethod
    def dealt(cls, rules: Rules, players: int) -> Self:
        cards = rules.hand_size(players)
        hands, pond = (Hand(Span.exactly(cards)),) * players, Span.exactly(rules.deck.size - cards * players)
        return cls(
            rules, cards, 0, False, (), Story(), hands, tuple(range(players)), pond, Tab().with_newcomers(players)
        )

    def key(self) -> Hashable:
        return astuple(self)[6:]

    def copy(self) -> Self:
        return copy(self)

    # What is known

    def others(self, player: Player) -> list[Player]:
        return [other for other, hand in enumerate(self.hands) if other != player and not hand.left]

    def is_out(self, player: Player) -> bool:
        hand = self.hands[player]
        return hand.left or not (hand.size.most or self.pond.most)

    def in_play(self, rank: Rank) -> int:
        """How many cards of this rank are not yet down."""
        if rank not in self.rules.ranks:
            return 0
        return self.rules.deck.copies - self.rules.set_size * sum(laid.rank == rank for laid in self.sets)

    def unseen(self, rank: Rank) -> int:
        """How many cards of this rank could be anywhere."""
        return self.in_play(rank) - sum(hand.holds.count(rank) for hand in self.hands)

    def may_hold(self, player: Player, rank: Rank | None) -> bool:
        hand = self.hands[player]
        if rank is None:
            return hand.size.most > 0
        if rank in hand.holds:
            return True
        return rank not in hand.lacks and hand.size.most > len(hand.holds) and self.unseen(rank) > 0

    def claim(self, rank: Rank | None) -> Claim | None:
        return next((claim for claim in self.claims if claim.rank == rank), None)

    @property
    def over(self) -> bool:
        dry = self.rules.ends == "dry-pond" and not self.pond.most
        alone = sum(not hand.left for hand in self.hands) < 2
        return self.stopped or dry or alone or len(self.sets) >= self.rules.total_sets

    # Changes

    def update(self, player: Player, **changes: Any) -> None:
        hands = list(self.hands)
        hands[player] = replace(hands[player], **changes)
        self.hands = tuple(hands)

    def take_as(self, *moves: Move) -> None:
        self.story = Story((*self.story.moves, *moves), self.story.earlier)

    def happen(self, event: Event) -> None:
        self.events += (event,)

    def know(self, player: Player, rank: Rank | None, count: int) -> None:
        """The player holds at least `count` of this rank, and no more are known of."""
        if rank is not None:
            hand = self.hands[player]
            holds = tuple(sorted([held for held in hand.holds if held != rank] + [rank] * count))
            lacks = hand.lacks - {rank} if count else hand.lacks
            self.update(player, holds=holds, lacks=lacks, size=hand.size.at_least(len(holds)))

    def rule_out(self, player: Player, rank: Rank | None) -> None:
        if rank is not None:
            hand = self.hands[player]
            holds = tuple(held for held in hand.holds if held != rank)
            self.update(player, holds=holds, lacks=hand.lacks | {rank})

    def take_from_pond(self, player: Player, count: int) -> None:
        if self.pond.most:
            self.update(player, size=self.hands[player].size.plus(self.pond.capped(count)), lacks=frozenset())
            self.pond = self.pond.minus(Span.exactly(count))
            self.tab = self.tab.after_draw(player)

    def lay(self, player: Player, rank: Rank | None, givers: frozenset[Player] = frozenset()) -> None:
        """Unless the deck has no such set left."""
        rules, hand = self.rules, self.hands[player]
        if len(self.sets) >= rules.total_sets or (rank is not None and self.in_play(rank) <= 0):
            return
        # A set from a hand that we thought too small for one shows that the count was wrong.
        fits = hand.size.most >= rules.set_size
        self.update(player, size=hand.size.minus(Span.exactly(rules.set_size)) if fits else Span(0, rules.set_size))
        if rank is None:
            self.update(player, holds=())
        elif rules.set_size == 2 and self.answered:  # only the deal can leave a third card behind
            self.rule_out(player, rank)
        else:
            self.know(player, rank, max(0, hand.holds.count(rank) - rules.set_size))
        self.sets += (Set(player, rank, self._charge_for_set(player, rank, givers)),)
        self.disputed = False
        self.fresh_sets += 1
        if rank is not None and self.in_play(rank) <= 0:
            self.claims = frozenset(claim for claim in self.claims if claim.rank != rank)
            for other, holder in enumerate(self.hands):
                if rank in holder.holds:
                    self.rule_out(other, rank)

    def _charge_for_set(self, maker: Player, rank: Rank | None, givers: frozenset[Player]) -> tuple[Player, ...]:
        """Returns those who are known to have paid."""
        payer, price = self.rules.set_payer, self.rules.set_price(rank)
        if payer == "giver" and givers:
            self.tab = self.tab.charge_one_of(givers, price, rank)
            return tuple(givers) if len(givers) == 1 else ()
        payers = (maker,) if payer == "maker" else tuple(self.others(maker))
        self.tab = self.tab.charge(payers, price)
        return payers

    def mark_called(self, index: int) -> None:
        sets = list(self.sets)
        sets[index] = sets[index]._replace(called=True)
        self.sets = tuple(sets)

    def pick_up(self, index: int) -> Set:
        """Take a set back into its maker's hand."""
        laid = self.sets[index]
        self.fresh_sets -= index >= len(self.sets) - self.fresh_sets
        self.sets = self.sets[:index] + self.sets[index + 1 :]
        self.tab = self.tab.charge(laid.payers, -self.rules.set_price(laid.rank))
        size = self.hands[laid.player].size.plus(Span.exactly(self.rules.set_size))
        self.update(laid.player, size=size, lacks=frozenset())
        return laid

    def rearrange_sets(self, wanted: Mapping[int, Laid], givers: frozenset[Player] = frozenset()) -> None:
        """Make the sets as wanted, by their places in the order. Those that are not listed are picked up."""
        count, first_fresh = len(self.sets), len(self.sets) - self.fresh_sets
        places = {place: laid for place, laid in enumerate(self.sets) if wanted.get(place) == laid[:2]}
        for place in reversed(range(count)):
            if place not in places:
                self.pick_up(place)
        for place in sorted(wanted.keys() - places.keys()):
            self.lay(*wanted[place], givers)
            places[place] = self.sets[-1]
        self.sets = tuple(places[place] for place in sorted(places))
        self.fresh_sets = sum(place >= first_fresh for place in places)

    def empty_hand(self, player: Player) -> None:
        self.update(player, size=NONE, holds=())

    def forget(self) -> None:
        self.hands = tuple(replace(hand, holds=(), lacks=frozenset()) for hand in self.hands)
        self.claims = frozenset()

    # Refills wait for the next answer, because a set called meanwhile changes who draws first.

    def refill(self, player: Player) -> tuple[Refill, ...]:
        """Top up a hand that is or may be empty. Reports the refill only if it is certain."""
        size, cards = self.hands[player].size, self.pond.capped(self.rules.refill)
        if size.fewest or not cards.most or self.hands[player].left:
            return ()
        if size.most:
            self.update(player, size=Span(min(1, cards.fewest), max(size.most, cards.most)), lacks=frozenset())
            self.pond = self.pond.minus(Span(0, cards.most))
            return ()
        self.take_from_pond(player, self.rules.refill)
        return (Refill(player, cards.most),) if cards.fewest else ()

    def refill_hands(self, but: Player | None = None) -> tuple[Refill, ...]:
        if self.rules.refill_when != "at-once" or not self.pond.most:
            return ()
        first = self.answered.asker if self.answered else 0
        players = [player for player in (first, *self.others(first)) if player != but]
        return tuple(refill for player in players for refill in self.refill(player))

    def settle(self) -> tuple[Refill, ...]:
        """Do what must happen before the next ask: refill hands, and skip those who are out."""
        refills = self.refill_hands()
        if self.is_out(self.turn):
            self.turn = left_of(self.turn, self.seating, list(filter(self.is_out, self.seating)))
        return refills + self.refill(self.turn)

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
                self.update(player, size=size)
