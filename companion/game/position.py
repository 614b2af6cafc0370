"""One reading of the game: where the cards may be, and the bookkeeping that moves them.

A position's fields are all immutable, so a copy is cheap. Copy one, then change the copy.
"""

from collections.abc import Hashable, Iterable
from copy import copy
from typing import Any, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import astuple, replace

from companion.game.moves import Rank, Seat
from companion.game.rules import Rules
from companion.game.table import NONE, Asked, Event, Refill, Span, Wanted, next_seat


class Player(Struct, frozen=True):
    hand: Span
    holds: tuple[Rank, ...] = ()  # cards known to be in the hand, sorted
    lacks: frozenset[Rank] = frozenset()  # true until the next draw
    sips: int = 0
    finished_drinks: int = 0
    streak: int = 0  # lucky catches running
    left: bool = False


class Set(NamedTuple):
    player: Seat
    rank: Rank | None
    payers: tuple[Seat, ...]  # kept so that a correction can refund them
    called: bool = False  # said aloud, and not only deduced


class Debt(NamedTuple):
    """Sips that one of `suspects` owes."""

    sips: int
    rank: Rank | None
    suspects: frozenset[Seat]
    undrawn: frozenset[Seat]  # those of them who have not drawn since


class Claim(NamedTuple):
    """The latest answered ask for a rank."""

    rank: Rank
    asker: Seat
    givers: frozenset[Seat]  # who may have handed it over; empty after a miss


class Draw(NamedTuple):
    """The latest miss, with what the drawer's hand was like before it."""

    ask: Asked
    before: Player
    possible: bool  # the pond may have had a card
    caught: bool = False


class Position(Struct):
    rules: Rules
    gaps: int
    slipped: bool  # the latest utterance contradicted this reading
    events: tuple[Event, ...]
    # Positions that agree from here on are the same reading.
    players: tuple[Player, ...]
    pond: Span
    turn: Seat = 0
    ask: Asked | None = None
    answered: Asked | None = None
    draw: Draw | None = None
    sets: tuple[Set, ...] = ()
    fresh_sets: int = 0  # laid since the latest answer: a call of one of these is an echo
    claims: frozenset[Claim] = frozenset()
    debts: tuple[Debt, ...] = ()
    wanted: Wanted | None = None
    stopped: bool = False

    @classmethod
    def dealt(cls, rules: Rules, players: int) -> Self:
        cards = rules.hand_size(players)
        pond = Span.exactly(rules.deck_size - cards * players)
        return cls(rules, 0, False, (), (Player(Span.exactly(cards)),) * players, pond)

    def key(self) -> Hashable:
        return astuple(self)[4:]

    def copy(self) -> Self:
        return copy(self)

    # What is known

    def others(self, seat: Seat) -> list[Seat]:
        return [other for other, player in enumerate(self.players) if other != seat and not player.left]

    def is_out(self, seat: Seat) -> bool:
        player = self.players[seat]
        return player.left or not (player.hand.most or self.pond.most)

    def in_play(self, rank: Rank) -> int:
        """How many cards of this rank are not yet down."""
        if rank not in self.rules.ranks:
            return 0
        return self.rules.copies - self.rules.set_size * sum(laid.rank == rank for laid in self.sets)

    def unseen(self, rank: Rank) -> int:
        """How many cards of this rank could be anywhere."""
        return self.in_play(rank) - sum(player.holds.count(rank) for player in self.players)

    def may_hold(self, seat: Seat, rank: Rank | None) -> bool:
        player = self.players[seat]
        if rank is None:
            return player.hand.most > 0
        if rank in player.holds:
            return True
        return rank not in player.lacks and player.hand.most > len(player.holds) and self.unseen(rank) > 0

    def claim(self, rank: Rank | None) -> Claim | None:
        return next((claim for claim in self.claims if claim.rank == rank), None)

    @property
    def over(self) -> bool:
        dry = self.rules.ends == "dry-pond" and not self.pond.most
        alone = sum(not player.left for player in self.players) < 2
        return self.stopped or dry or alone or len(self.sets) >= self.rules.total_sets

    # Changes

    def update(self, seat: Seat, **changes: Any) -> None:
        players = list(self.players)
        players[seat] = replace(players[seat], **changes)
        self.players = tuple(players)

    def happen(self, event: Event) -> None:
        self.events += (event,)

    def know(self, seat: Seat, rank: Rank | None, count: int) -> None:
        """The player holds at least `count` of this rank, and no more are known of."""
        if rank is not None:
            player = self.players[seat]
            holds = tuple(sorted([held for held in player.holds if held != rank] + [rank] * count))
            lacks = player.lacks - {rank} if count else player.lacks
            self.update(seat, holds=holds, lacks=lacks, hand=player.hand.at_least(len(holds)))

    def rule_out(self, seat: Seat, rank: Rank | None) -> None:
        if rank is not None:
            player = self.players[seat]
            holds = tuple(held for held in player.holds if held != rank)
            self.update(seat, holds=holds, lacks=player.lacks | {rank})

    def take_from_pond(self, seat: Seat, count: int) -> None:
        if self.pond.most:
            self.update(seat, hand=self.players[seat].hand.plus(self.pond.capped(count)), lacks=frozenset())
            self.pond = self.pond.minus(Span.exactly(count))
            self.debts = tuple(debt._replace(undrawn=debt.undrawn - {seat}) for debt in self.debts)

    def charge(self, seats: Iterable[Seat], sips: int) -> None:
        for seat in seats if sips else ():
            self.update(seat, sips=self.players[seat].sips + sips)

    def charge_one_of(self, suspects: frozenset[Seat], sips: int, rank: Rank | None) -> None:
        if len(suspects) == 1:
            self.charge(suspects, sips)
        elif sips:
            self.debts += (Debt(sips, rank, suspects, suspects),)

    def lay(self, seat: Seat, rank: Rank | None, givers: frozenset[Seat] = frozenset()) -> None:
        rules, player = self.rules, self.players[seat]
        # A set from a hand that we thought too small for one shows that the count was wrong.
        fits = player.hand.most >= rules.set_size
        self.update(seat, hand=player.hand.minus(Span.exactly(rules.set_size)) if fits else Span(0, rules.set_size))
        if rank is None:
            self.update(seat, holds=())
        elif rules.set_size == 2 and self.answered:  # only the deal can leave a third card behind
            self.rule_out(seat, rank)
        else:
            self.know(seat, rank, max(0, player.holds.count(rank) - rules.set_size))
        payers = tuple(self.others(seat))
        if rules.set_payer == "maker":
            payers = (seat,)
        elif rules.set_payer == "giver" and len(givers) > 1:
            payers = ()
            self.charge_one_of(givers, rules.set_price(rank), rank)
        elif rules.set_payer == "giver" and givers:
            payers = tuple(givers)
        self.charge(payers, rules.set_price(rank))
        self.sets += (Set(seat, rank, payers),)
        self.fresh_sets += 1
        if rank is not None and self.in_play(rank) <= 0:
            self.claims = frozenset(claim for claim in self.claims if claim.rank != rank)
            for other, holder in enumerate(self.players):
                if rank in holder.holds:
                    self.rule_out(other, rank)

    def mark_called(self, index: int) -> None:
        sets = list(self.sets)
        sets[index] = sets[index]._replace(called=True)
        self.sets = tuple(sets)

    def pick_up(self, index: int) -> Set:
        """Take a set back into its maker's hand."""
        laid = self.sets[index]
        self.fresh_sets -= index >= len(self.sets) - self.fresh_sets
        self.sets = self.sets[:index] + self.sets[index + 1 :]
        self.charge(laid.payers, -self.rules.set_price(laid.rank))
        hand = self.players[laid.player].hand.plus(Span.exactly(self.rules.set_size))
        self.update(laid.player, hand=hand, lacks=frozenset())
        return laid

    def empty_hand(self, seat: Seat) -> None:
        self.update(seat, hand=NONE, holds=())

    def forget(self) -> None:
        self.players = tuple(replace(player, holds=(), lacks=frozenset()) for player in self.players)
        self.claims = frozenset()

    # Refills wait for the next answer, because a set called meanwhile changes who draws first.

    def refill(self, seat: Seat) -> tuple[Refill, ...]:
        """Top up a hand that is or may be empty. Reports the refill only if it is certain."""
        hand, cards = self.players[seat].hand, self.pond.capped(self.rules.refill)
        if hand.fewest or not cards.most or self.players[seat].left:
            return ()
        if hand.most:
            self.update(seat, hand=Span(min(1, cards.fewest), max(hand.most, cards.most)), lacks=frozenset())
            self.pond = self.pond.minus(Span(0, cards.most))
            return ()
        self.take_from_pond(seat, self.rules.refill)
        return (Refill(seat, cards.most),) if cards.fewest else ()

    def refill_hands(self, but: Seat | None = None) -> tuple[Refill, ...]:
        if self.rules.refill_when != "at-once" or not self.pond.most:
            return ()
        first = self.answered.asker if self.answered else 0
        seats = [seat for seat in (first, *self.others(first)) if seat != but]
        return tuple(refill for seat in seats for refill in self.refill(seat))

    def settle(self) -> tuple[Refill, ...]:
        """Do what must happen before the next ask: refill hands, and skip those who are out."""
        refills = self.refill_hands()
        if self.is_out(self.turn):
            self.turn = self.left_of(self.turn)
        return refills + self.refill(self.turn)

    def left_of(self, seat: Seat) -> Seat:
        count = len(self.players)
        return next_seat(seat, count, filter(self.is_out, range(count)))

    def balance(self) -> None:
        """Hands, pond and sets make up the deck: narrow each range by the rest, or widen all if they cannot."""
        spans = [*(player.hand for player in self.players), self.pond]
        cards = max(0, self.rules.deck_size - len(self.sets) * self.rules.set_size)
        spare = cards - sum(span.fewest for span in spans)
        room = sum(span.most for span in spans) - cards
        if spare == room == 0:
            return
        if spare < 0:
            spans = [Span(max(0, fewest + spare), min(most, cards)) for fewest, most in spans]
        elif room < 0 and any(span.most for span in spans):
            spans = [Span(fewest, most and most - room) for fewest, most in spans]
        elif room < 0:
            spans = [*(NONE if player.left else Span(0, cards) for player in self.players), NONE]
        else:
            spans = [Span(max(fewest, most - room), min(most, fewest + spare)) for fewest, most in spans]
        self.pond = spans.pop()
        for seat, hand in enumerate(spans):
            if hand != self.players[seat].hand:
                self.update(seat, hand=hand)
