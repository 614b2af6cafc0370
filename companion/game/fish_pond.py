"""Fish Pond: rounds of beating a card, which the referee calls and the table reports."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

from companion.game.deck import Rank
from companion.game.moves import (
    AddSips,
    Card,
    Failed,
    Highest,
    King,
    Leave,
    Limit,
    Move,
    Out,
    Player,
    Price,
    Reseat,
    Sit,
    Skip,
    Slowest,
    Stop,
    Treat,
    Turn,
    Water,
)
from companion.game.rules import Rules
from companion.game.sips import Tab
from companion.game.steps import Step
from companion.game.table import Event, Flipped, HandsPassed, RoundOver, Table, Wanted, left_of, reseated, seated


@dataclass(frozen=True)
class Round:
    card: Rank | None = None
    failed: frozenset[Player] = frozenset()
    slowest: Slowest | None = None
    slowest_paid: tuple[int, ...] = ()  # These drinks are refunded if it turns out to have been someone else.
    highest: Highest | None = None
    king: bool | None = None

    @property
    def missing(self) -> Wanted | None:
        """The next thing that the table has yet to report about this round."""
        reports: dict[Wanted, object] = {"highest": self.highest, "slowest": self.slowest, "king": self.king}
        return next((wanted for wanted, report in reports.items() if report is None), None)

    @property
    def reported(self) -> bool:
        return bool(self.failed or self.slowest or self.highest)

    @property
    def passes_hands(self) -> bool:
        return bool(self.king) and self.missing is None


@dataclass(frozen=True)
class FishPond:
    rules: Rules
    tab: Tab
    seating: tuple[Player, ...]
    leader: Player = 0
    round: Round = Round()
    left: frozenset[Player] = frozenset()
    over: bool = False
    winners: tuple[Player, ...] = ()
    went_out: bool = False  # The game ended because someone emptied their hand, and was not stopped.
    prize: int = 0  # The winner has this many drinks still to give out.
    events: tuple[Event, ...] = ()
    played: tuple[tuple[Move, ...], ...] = ()  # These are the moves of each step, latest first.

    @classmethod
    def dealt(cls, rules: Rules, players: int) -> Self:
        return cls(rules, Tab().with_newcomers(players), tuple(range(players)))

    def accounts(self) -> list[tuple[tuple[Move, ...], ...]]:
        """Every report is taken at its word, so there is only one account."""
        return [self.played]

    def speakers(self, steps: int, by_voice: bool) -> list[dict[Player, float]]:
        """Anyone may report anything, so the play never shows who spoke."""
        return []

    def after(self, step: Step) -> "FishPond":
        moves = step.moves
        now = reduce(FishPond._play, moves, replace(self, events=(), played=(moves, *self.played)))
        events = now.events
        if now.round.passes_hands and not self.round.passes_hands and not now.over:
            events += (HandsPassed(),)
        if now.round.missing is None and (self.round.missing or now.leader != self.leader):
            events += (RoundOver(),)
        return replace(now, events=events)

    def _play(self, move: Move) -> "FishPond":
        this = self.round
        match move:
            case Water() | Limit() | AddSips():
                return replace(self, tab=self.tab.after(move))
            case Price():
                return replace(self, rules=self.rules.pricing(move.of, move.sips))
            case Reseat(order):
                return replace(self, seating=reseated(order, self.seating))
            case Treat(player, count) if self.prize:
                drinks = min(count or self.prize, self.prize)
                return replace(self._drink(player, drinks), prize=self.prize - drinks)
            case Failed(int(player)) if player not in this.failed:
                return self._drink(player, self.rules.short_sips)._note(failed=this.failed | {player})
            case Slowest(player):
                refunded = replace(self, tab=self.tab.refund(this.slowest_paid))
                now = refunded._drink(player, self.rules.slowest_sips)
                return now._note(slowest=move, slowest_paid=now.tab.paid_since(refunded.tab))
            case Sit(player, after):
                tab = self.tab.with_newcomers(player not in self.seating)
                return replace(self, tab=tab, seating=seated(player, after, self.seating), left=self.left - {player})
            case _ if self.over:
                return self
            case Card("K") if this.missing == "king":
                return self._note(king=True)
            case Card(this.card) if this.missing:
                return self  # The same card was called twice.
            case Card(rank):
                flipped = Round(rank, king=rank == "K" or None)
                return replace(self, round=flipped, tab=self.tab.after_play(), events=(Flipped(rank),))
            case Highest(player, rank):
                # The highest card shows whether there was a king, unless it was an ace or was not named.
                # If nobody beat the card that was flipped, then that card was the highest.
                top = this.card if player is None and rank is None else rank
                king = None if top == "A" or (top is None and player is not None) else top == "K"
                leader = self.leader if player is None else player
                return replace(self, leader=leader)._note(highest=move, king=this.king or king)
            case King(shown):
                return self._note(king=bool(this.king) or shown)
            case Turn(player):
                return replace(self, leader=player)
            case Skip(player) if player == self.table.turn:
                return replace(self, leader=left_of(player, self.seating, self.left))
            case Out(int(player)):
                return replace(self, over=True, went_out=True, winners=(player,), prize=self.rules.prize_sips)
            case Leave(player):
                now = replace(self, left=self.left | {player})
                return now._play(Stop()) if len(now.left) >= len(self.seating) - 1 else now
            case Stop():
                # Nobody went out, so of those who drank throughout, whoever drank least did best.
                sips, players = self.tab.sips, self.tab.drinking(self.seating) - self.left - self.tab.spared_in_play
                least = min((sips[player] for player in players), default=0)
                return replace(self, over=True, winners=tuple(sorted(each for each in players if sips[each] == least)))
        return self

    def _note(self, **reports: object) -> "FishPond":
        return replace(self, round=replace(self.round, **reports))  # type: ignore[arg-type]

    def _drink(self, player: Player | None, drinks: int) -> "FishPond":
        return replace(self, tab=self.tab.charge([] if player is None else [player], drinks))

    @cached_property
    def table(self) -> Table:
        wanted: Wanted | None = self.round.missing or "card"
        if self.went_out and self.round.card and not self.round.slowest:  # Someone was last in the final round too.
            wanted = "slowest"
        elif self.over:
            wanted = "prize" if self.prize else None
        elif self.round.card is None and not self.round.reported:
            wanted = "card"
        return Table(
            turn=left_of(self.leader, self.seating, self.left) if self.leader in self.left else self.leader,
            seating=self.seating,
            sips=self.tab.sips,
            finished_drinks=self.tab.finished_drinks,
            left=self.left,
            out=frozenset(self.winners if self.went_out else ()),
            ranks=self.rules.ranks,
            over=self.over,
            winners=self.winners,
            to_beat=self.round.card if self.round.missing and not self.over else None,
            prize=self.prize,
            wanted=wanted,
            events=self.events,
        )
