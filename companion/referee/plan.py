"""A game that is about to begin, and what a spoken list of names does to its players."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

from companion.errors import Problem
from companion.game.deck import Deck
from companion.game.game import Game, with_terms
from companion.game.log import Begin
from companion.game.moves import Deal, Limit, Player, Price, Term
from companion.game.rules import Rules
from companion.game.sips import NO_LIMITS, limits_after
from companion.options.rulebook import Rulebook, check_table
from companion.parsing.commands import Names, Seats
from companion.parsing.context import Context
from companion.parsing.names import checked, closest, spellings, tidy
from companion.parsing.words import texts_of
from companion.referee.view import PlayerView, View
from companion.wording.lines import Lines, fragment

MISHEARD = 0.5  # "No, Mia" corrects a name whose sound is at least this similar, from 0 to 1.


@dataclass(frozen=True)
class Plan:
    names: tuple[str, ...] = ()
    preset: str = "family"
    house: tuple[str, ...] = ()
    second_names: dict[str, str] = field(default_factory=dict)  # An example is {"Daddy": "Tom"}.
    deck: Deck | None = None  # With None, the preset decides.
    terms: tuple[Deal | Price, ...] = ()
    limits: dict[str | None, int | None] = field(default_factory=dict)  # Everyone's limit is filed under None.

    @classmethod
    def like(cls, game: Game, rulebook: Rulebook) -> "Plan":
        automatic = rulebook.automatic(game.rules, len(game.begin.names))
        staying = game.table.present
        names = [game.names[player] for player in (staying if len(staying) > 1 else game.table.seating)]
        return cls(
            tuple(dict.fromkeys([*names, *game.waiting])),
            game.rules.name,
            tuple(name for name in game.rules.house if name not in automatic),
            game.second_names,
            rulebook.chosen_deck(game.rules_now),
            tuple(term for term in game.terms if not isinstance(term, Limit)),
            {None if player is None else game.names[player]: most for player, most in game.limits.items()},
        )

    def renamed(self, old: str, new: str) -> "Plan":
        def mended(name: str) -> str:
            return new if name == old else name

        second_names = {word: mended(name) for word, name in self.second_names.items()}
        seated = (mended(name) for name in self.names if name != new or new == old)
        limits = {name and mended(name): most for name, most in self.limits.items()}
        return replace(self, names=tuple(seated), second_names=second_names, limits=limits)

    def playing(self, preset: str, rulebook: Rulebook) -> "Plan":
        """Another game keeps the house rules and the cards that suit it, and any terms and limits."""
        deck = self.deck if rulebook.preset(preset).rules.has_sets else None
        house = rulebook.fitting(preset, self.house)
        return replace(self, preset=preset, house=house, deck=deck)

    def agreeing(self, term: Term) -> "Plan":
        if not isinstance(term, Limit):
            return replace(self, terms=(*self.terms, term))
        limits = reduce(limits_after, [*self.agreed_limits, term], NO_LIMITS).items()
        return replace(self, limits={None if seat is None else self.names[seat]: most for seat, most in limits})

    @property
    def agreed_limits(self) -> list[Limit]:
        """Everyone's limit comes first, so that each player's own outranks it."""
        seats: dict[str | None, Player | None] = {None: None, **{name: seat for seat, name in enumerate(self.names)}}
        return [Limit(seat, self.limits[name]) for name, seat in seats.items() if name in self.limits]

    def rules(self, rulebook: Rulebook) -> Rules:
        """Raises a problem if the names so far, or the rules, will not do."""
        rules = with_terms(self.usual_rules(rulebook), self.terms)
        if len(self.names) > 1:
            check_table(rules, len(self.names))
        return rules

    def usual_rules(self, rulebook: Rulebook) -> Rules:
        """Returns the rules without the table's own terms."""
        players = len(checked(self.names))
        return rulebook.rules(self.preset, self.house, players if players > 1 else None, self.deck)

    def deck_in_use(self, rulebook: Rulebook) -> Deck:
        return self.deck or rulebook.preset(self.preset).rules.deck

    def problem(self, rulebook: Rulebook) -> str:
        """Says why the plan cannot be dealt, if so. That is no error while a form is still being filled in."""
        try:
            self.rules(rulebook)
        except Problem as problem:
            return str(problem)
        return ""

    def begin(self, rulebook: Rulebook) -> Begin:
        if len(self.names) < 2:
            raise Problem(fragment("too-few-names"))
        self.rules(rulebook)
        return Begin(self.usual_rules(rulebook), tuple(map(tidy, self.names)))

    def context(self, blank: Context, rulebook: Rulebook) -> Context:
        seats = {name: seat for seat, name in enumerate(self.names)}
        aliases = tuple((word, seats[name]) for word, name in self.second_names.items() if name in seats)
        deck = self.deck_in_use(rulebook)
        own_deck = None if deck.of_playing_cards else deck
        drinking = rulebook.preset(self.preset).rules.drinks != "none"
        return replace(blank, mode="setup", names=self.names, aliases=aliases, own_deck=own_deck, drinking=drinking)

    def view(self, blank: View) -> View:
        return replace(blank, preset=self.preset, house=self.house, players=tuple(map(PlayerView, self.names)))


def rearranged(order: Sequence[Player], change: Seats) -> tuple[Player, ...]:
    """Returns the order of play after a change of seats. It begins at the same seat as before."""
    player, other = change.player, change.other
    if change.how == "reverse":
        return (*order[:1], *order[:0:-1])
    if change.how == "swap" or player == other:
        return tuple({player: other, other: player}.get(each, each) for each in order)
    rest = [each for each in order if each != player]
    rest.insert(rest.index(other) + 1 if change.how == "after" else rest.index(other) or len(rest), player)
    return tuple(rest)


@dataclass
class NameList:
    """Takes in names as they are spoken. A mishearing must never replace the players so far."""

    say: Lines
    gathering: bool  # The list is still being given, a name or two at a time.
    replaceable: bool = True  # Nobody has said these names tonight, or the table has said that they are wrong.
    unnamed: str | None = None  # This stands in for whoever said "me", until they give their name.
    doubted: tuple[str, ...] = ()  # This list was not believed, but will be if it is said again.

    def misheard(self, plan: Plan, said: Names) -> str | None:
        """Returns the name that a single new one replaces, if there is one."""
        seated = plan.names
        if len(said.names) != 1:
            return None
        if self.unnamed in seated:
            return self.unnamed
        if (said.correcting or self.replaceable) and said.names[0] not in seated:
            seat = closest("".join(texts_of(said.names[0])), spellings(seated, ()), MISHEARD)
            return None if seat is None or (said.adding and not said.correcting) else seated[seat]
        return None

    def take(self, plan: Plan, said: Names) -> Plan:
        seated, doubted, self.doubted = plan.names, self.doubted, ()
        newcomers = all(name not in seated for name in said.names)
        afresh = len(said.names) > 1 and (said.correcting or (self.replaceable and not said.adding))
        if not afresh and (said.adding or (self.gathering and newcomers)):
            kept = seated
        elif len(said.names) == 1:
            return plan  # One name on its own is only someone being spoken to.
        elif afresh or said.names == doubted or _is_a_revision(said.names, seated):
            kept, self.gathering = (), True
        else:
            self.doubted = said.names
            return plan
        self.gathering, self.replaceable = self.gathering and not said.closed, False
        names = list(dict.fromkeys([*kept, *said.names]))
        if "" in names:
            self.unnamed = names[names.index("")] = self.say("unnamed", seat=names.index("") + 1)
        return replace(plan, names=tuple(names))


def _is_a_revision(new: tuple[str, ...], old: tuple[str, ...]) -> bool:
    """Tells a real new list from a garbled ask, which can sound like a short list with one player in it."""
    kept = len(set(new) & set(old))
    return kept == len(old) or (len(new) > 2 and (kept == 0 or kept > len(new) / 2))
