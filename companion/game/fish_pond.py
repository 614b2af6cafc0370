"""Fish Pond: rounds of beating a card, which the referee calls and the table reports."""

from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Self

from companion.game.deck import Rank
from companion.game.moves import Card, Failed, Highest, King, Leave, Move, Out, Player, Sit, Slowest, Stop, Treat, Turn
from companion.game.position import Story
from companion.game.rules import Rules
from companion.game.steps import Step
from companion.game.table import Event, Flipped, HandsPassed, RoundOver, Table, Wanted, left_of, seated


@dataclass(frozen=True)
class Round:
    card: Rank | None = None
    failed: frozenset[Player] = frozenset()
    slowest: Slowest | None = None
    highest: Highest | None = None
    king: bool | None = None

    @property
    def missing(self) -> Wanted | None:
        """What the table has yet to report."""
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
    sips: tuple[int, ...]
    seating: tuple[Player, ...]
    leader: Player = 0
    round: Round = Round()
    left: frozenset[Player] = frozenset()
    winners: tuple[Player, ...] = ()
    prize: int = 0  # drinks that the winner has yet to give out
    events: tuple[Event, ...] = ()
    said: Story = field(default=Story(), compare=False)

    @classmethod
    def dealt(cls, rules: Rules, players: int) -> Self:
        return cls(rules, (0,) * players, tuple(range(players)))

    @property
    def stories(self) -> list[Story]:
        return [self.said]

    def after(self, step: Step) -> "FishPond":
        moves = step.heard.alternatives[0].moves
        now = reduce(FishPond._play, moves, replace(self, events=(), said=Story(moves, self.said)))
        events = now.events
        if now.round.passes_hands and not self.round.passes_hands and not now.winners:
            events += (HandsPassed(),)
        if now.round.missing is None and (self.round.missing or now.leader != self.leader):
            events += (RoundOver(),)
        return replace(now, events=events)

    def _play(self, move: Move) -> "FishPond":
        this = self.round
        match move:
            case Treat(player, count) if self.prize:
                drinks = min(count or self.prize, self.prize)
                return replace(self._drink(player, drinks), prize=self.prize - drinks)
            case Failed(int(player)) if player not in this.failed:
                return self._drink(player, self.rules.short_sips)._note(failed=this.failed | {player})
            case Slowest(player):
                refunded = self._drink(this.slowest.player if this.slowest else None, -self.rules.slowest_sips)
                return refunded._drink(player, self.rules.slowest_sips)._note(slowest=move)
            case Sit(player, after):
                sips = (*self.sips, 0) if player == len(self.sips) else self.sips
                return replace(self, sips=sips, seating=seated(player, after, self.seating), left=self.left - {player})
            case _ if self.winners:
                return self
            case Card("K") if this.missing == "king":
                return self._note(king=True)
            case Card(this.card) if this.missing:
                return self  # called twice
            case Card(rank):
                return replace(self, round=Round(rank, king=rank == "K" or None), events=(Flipped(rank),))
            case Highest(player, rank):
                # Only an ace can hide a king beneath it.
                king = None if rank == "A" or (rank is None and player is not None) else rank == "K"
                leader = self.leader if player is None else player
                return replace(self, leader=leader)._note(highest=move, king=this.king or king)
            case King(shown):
                return self._note(king=bool(this.king) or shown)
            case Turn(player):
                return replace(self, leader=player)
            case Out(int(player)):
                return replace(self, winners=(player,), prize=self.rules.prize_sips)
            case Leave(player):
                now = replace(self, left=self.left | {player})
                return now._play(Stop()) if len(now.left) >= len(self.sips) - 1 else now
            case Stop():
                # Nobody went out, so those who drank least did best.
                players = [player for player in range(len(self.sips)) if player not in self.left]
                least = min(self.sips[player] for player in players)
                return replace(self, winners=tuple(player for player in players if self.sips[player] == least))
        return self

    def _note(self, **reports: object) -> "FishPond":
        return replace(self, round=replace(self.round, **reports))  # type: ignore[arg-type]

    def _drink(self, player: Player | None, drinks: int) -> "FishPond":
        return replace(self, sips=tuple(sips + drinks * (each == player) for each, sips in enumerate(self.sips)))

    @cached_property
    def table(self) -> Table:
        wanted: Wanted | None = self.round.missing or "card"
        if self.winners:
            wanted = "prize" if self.prize else None
        elif self.round.card is None and not self.round.reported:
            wanted = "card"
        players = len(self.sips)
        return Table(
            turn=left_of(self.leader, self.seating, self.left) if self.leader in self.left else self.leader,
            seating=self.seating,
            sips=self.sips,
            finished_drinks=(0,) * players,
            left=self.left,
            ranks=self.rules.ranks,
            over=bool(self.winners),
            winners=self.winners,
            to_beat=self.round.card if self.round.missing and not self.winners else None,
            prize=self.prize,
            wanted=wanted,
            events=self.events,
        )
