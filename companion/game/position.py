"""What lies face up in a game of Go Fish, and the rules that act on it: who pays, when it ends, and who wins."""

from collections.abc import Mapping
from enum import IntEnum, auto
from typing import Any, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from companion.game.deck import Rank
from companion.game.moves import Player
from companion.game.rules import Rules
from companion.game.sips import Tab
from companion.game.table import Asked, Event, Laid, Span, Wanted


class Certainty(IntEnum):
    """How the referee knows that a set is down, from the weakest evidence to the strongest."""

    SUSPECTED = auto()  # It is a guess at a table that usually calls its sets, so it is not scored yet.
    GUESSED = auto()  # It is scored, but rests on something that nobody heard.
    KNOWN = auto()  # It was called, or the cards force it.
    FACT = auto()  # The table has told the referee so.


class Set(NamedTuple):
    """A book or a pair, with all that is needed to refund its sips and charge them again if it is corrected."""

    player: Player
    rank: Rank | None
    givers: frozenset[Player]  # One of these players handed over the cards that completed it.
    drinkers: frozenset[Player]  # These players were drinking when it went down.
    paid: tuple[int, ...]  # It cost each player this many sips.
    certainty: Certainty
    dated: bool  # Its place in the order of the sets is known, so it can break a tie.
    called: bool = False  # Somebody announced it aloud.

    @property
    def guessed(self) -> bool:
        return self.certainty <= Certainty.GUESSED

    @property
    def shown(self) -> Laid:
        return Laid(self.player, self.rank, self.guessed, self.dated)


class Claim(NamedTuple):
    """The latest answered ask for a rank. A set of that rank probably belongs to its asker."""

    asker: Player
    givers: frozenset[Player]  # One of these players handed over cards. After a miss there are none.


class Position(Struct, kw_only=True):
    """Every field holds an immutable value, so a copy is cheap. To try a move, copy a position and change the copy."""

    rules: Rules
    seating: tuple[Player, ...]
    pond: Span
    tab: Tab
    turn: Player = 0
    ask: Asked | None = None  # This ask is waiting for its answer.
    answered: Asked | None = None  # This ask was the last to get an answer.
    claims: Mapping[Rank | None, Claim] = {}
    sets: tuple[Set, ...] = ()
    new_sets: int = 0  # This many sets have gone down since the last answer.
    just_corrected: bool = False  # The table has corrected the sets since the last answer.
    left: frozenset[Player] = frozenset()
    skipping: frozenset[Player] = frozenset()  # These players will miss their next turn.
    wanted: Wanted | None = None
    stopped: bool = False
    tie_stands: bool = False  # The table has said that it does not know who made the last set.
    events: tuple[Event, ...] = ()  # These came of the latest utterance.

    def copy(self) -> Self:
        return replace(self)

    def happen(self, event: Event) -> None:
        self.events += (event,)

    # The players

    @property
    def present(self) -> list[Player]:
        return [player for player in range(len(self.seating)) if player not in self.left]

    def others(self, player: Player) -> list[Player]:
        return [other for other in range(len(self.seating)) if other != player and other not in self.left]

    @property
    def drinkers(self) -> frozenset[Player]:
        return self.tab.drinking(self.present)

    # The sets

    @property
    def scores(self) -> list[int]:
        scores = [0] * len(self.seating)
        for laid in self.sets:
            scores[laid.player] += 1
        return scores

    @property
    def first_new_set(self) -> int:
        return len(self.sets) - self.new_sets

    @property
    def all_sets_are_down(self) -> bool:
        return len(self.sets) >= self.rules.total_sets

    def in_play(self, rank: Rank) -> int:
        """Returns how many cards of this rank are not yet down."""
        if not (rank in self.rules.ranks or self.rules.can_learn(rank)):
            return 0
        return self.rules.copies - self.rules.set_size * [laid.rank for laid in self.sets].count(rank)

    def is_gone(self, rank: Rank | None) -> bool:
        return rank is not None and self.in_play(rank) <= 0

    def can_lay(self, rank: Rank | None) -> bool:
        return not (self.all_sets_are_down or self.is_gone(rank))

    def givers_of(self, rank: Rank | None) -> frozenset[Player]:
        return self.claims[rank].givers if rank in self.claims else frozenset()

    def lay(
        self,
        player: Player,
        rank: Rank | None,
        givers: frozenset[Player] = frozenset(),
        certainty: Certainty = Certainty.KNOWN,
        drinkers: frozenset[Player] | None = None,
    ) -> None:
        """Puts a set down and charges for it, or does nothing if the deck has no such set left.

        For a set that really went down some time ago, `drinkers` are the players who were drinking then.
        """
        if not self.can_lay(rank):
            return
        self._cards_leave_hand(player, rank)
        drinkers = self.drinkers if drinkers is None else drinkers
        paid = self._charge_for_set(player, rank, givers, drinkers)
        # A set that is added straight after a correction is part of it, and may have gone down at any time.
        dated = certainty > Certainty.GUESSED and not self.just_corrected
        self.sets += (Set(player, rank, givers, drinkers, paid, certainty, dated),)
        self.new_sets += 1
        if rank is not None and self.is_gone(rank):
            self._rank_leaves_play(rank)

    def pick_up(self, index: int) -> Set:
        """Takes a set off the table and refunds its sips."""
        laid = self.sets[index]
        self.new_sets -= index >= self.first_new_set
        self.sets = self.sets[:index] + self.sets[index + 1 :]
        self.tab = self.tab.refund(laid.paid)
        return laid

    def _cards_leave_hand(self, player: Player, rank: Rank | None) -> None:
        """Hands are not face up, so only a subclass that keeps track of them has anything to do."""

    def _rank_leaves_play(self, rank: Rank) -> None:
        self.claims = {other: claim for other, claim in self.claims.items() if other != rank}

    def revise_set(self, index: int, **changes: Any) -> None:
        sets = list(self.sets)
        sets[index] = sets[index]._replace(**changes)
        self.sets = tuple(sets)

    def mark_called(self, index: int, certainty: Certainty = Certainty.KNOWN) -> None:
        laid = self.sets[index]
        self.revise_set(index, called=True, certainty=max(laid.certainty, certainty), dated=laid.dated or laid.guessed)

    def put_last(self, player: Player | None) -> None:
        """Makes this player's latest set the last of all. With no player, a tie can no longer be broken."""
        self.tie_stands = player is None
        for index in [index for index, laid in enumerate(self.sets) if laid.player == player][-1:]:
            self.sets = (*self.sets[:index], *self.sets[index + 1 :], self.sets[index]._replace(dated=True))

    def rearrange_sets(self, wanted: Mapping[int, Laid], givers: frozenset[Player] = frozenset()) -> None:
        """Replaces the sets by those in `wanted`, whose keys are places in the order. Only changes move any sips."""
        old, first_new = dict(enumerate(self.sets)), self.first_new_set
        places = {place: laid for place, laid in old.items() if place in wanted and wanted[place][:2] == laid[:2]}
        for place in sorted(old.keys() - places.keys(), reverse=True):
            self.pick_up(place)
        for place in sorted(wanted.keys() - places.keys()):
            player, rank, _, dated = wanted[place]
            if self.can_lay(rank):
                was = old.get(place)
                # Nobody knows when a new set went down, so it is not charged to anyone who may have been spared it.
                drinkers = was.drinkers if was else self.drinkers - self.tab.spared_in_play
                self.lay(player, rank, was.givers if was and was.player == player else givers, drinkers=drinkers)
                places[place] = self.sets[-1]._replace(dated=dated, called=bool(was and was.called))
        self.sets = tuple(places[place] for place in sorted(places))
        self.new_sets = sum(place >= first_new for place in places)

    # Who pays

    def charge_for_cards(self, asked: Asked, count: int, givers: frozenset[Player]) -> None:
        """Charges for a hand-over, or for a lucky catch, which has no givers."""
        price = self.rules.card_price(asked.rank)
        if self.rules.hand_over_payer == "others":
            self.tab = self.tab.charge(self.others(asked.asker), price)
        else:
            self.tab = self.tab.charge_one_of(givers, count * price, asked.rank)

    def charge_for_miss(self, asker: Player, answerers: frozenset[Player]) -> None:
        payers = answerers if self.rules.miss_payer == "asked" else frozenset([asker])
        self.tab = self.tab.charge_one_of(payers, self.rules.miss_sips, None)

    def _charge_for_set(
        self, maker: Player, rank: Rank | None, givers: frozenset[Player], drinkers: frozenset[Player]
    ) -> tuple[int, ...]:
        """Returns the sips that each player is known to have paid."""
        payer, price, tab = self.rules.set_payer, self.rules.set_price(rank), self.tab
        if payer == "giver" and givers:
            self.tab = tab.charge_one_of(givers, price, rank, drinkers)
        else:
            self.tab = tab.backdate(drinkers & {maker} if payer == "maker" else drinkers - {maker}, price)
        return self.tab.paid_since(tab)

    @property
    def unpriced_set(self) -> Laid | None:
        """A set that was just called, or counted at the deal, without the rank on which its price depends."""
        if self.rules.set_sips == self.rules.court_set_sips or not self.rules.deck.court:
            return None
        unnamed = (laid for laid in self.sets[self.first_new_set :] if laid.rank is None)
        return next((laid.shown for laid in unnamed if laid.called or not self.answered), None)

    def tab_at_the_end(self, settled: Mapping[Player, int]) -> Tab:
        """Adds the closing sips. `settled` holds any that were already announced and must not change."""
        tab, scores = self.tab, self.scores
        for player, score in enumerate(scores):
            due = max(scores) - score if self.rules.closing_sips and player in self.drinkers else 0
            tab = tab.backdate([player], settled.get(player, due))
        return tab

    # The end

    @property
    def over(self) -> bool:
        fished_out = self.rules.ends == "dry-pond" and not self.pond.most
        alone = len(self.seating) - len(self.left) < 2
        return self.stopped or fished_out or alone or self.all_sets_are_down

    @property
    def leaders(self) -> tuple[Player, ...]:
        scores = self.scores
        return tuple(player for player in self.seating if scores[player] == max(scores))

    @property
    def winners(self) -> tuple[Player, ...] | None:
        """This is None if a tie goes to the maker of the last set, and it is not yet known who that was."""
        leaders = self.leaders
        if not self.sets or self.rules.tie == "shared":
            return leaders if self.sets else ()
        may_be_last: set[Player] = set()
        for laid in reversed([laid for laid in self.sets if laid.player in leaders]):
            may_be_last.add(laid.player)
            if laid.dated:
                break
        return tuple(may_be_last) if len(may_be_last) == 1 else leaders if self.tie_stands else None
