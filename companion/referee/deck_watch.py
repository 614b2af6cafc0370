"""Changes the deck of a game that has begun: when the table says so, or plainly asks for things that are no ranks."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from companion.cards.changes import ChooseDeck, DeckChange
from companion.errors import Problem
from companion.game.deck import Deck
from companion.game.game import with_terms
from companion.game.log import Heard, Recast, Undo
from companion.game.moves import Ask, Move
from companion.game.rules import Rules
from companion.options.rulebook import check_table
from companion.parsing.context import Context
from companion.parsing.parser import parse
from companion.presenters.question import yes_or_no
from companion.referee.deck_choice import check, chosen, save
from companion.referee.host import Host
from companion.referee.scorekeeper import Scorekeeper
from companion.understanding.meaning import Understood, understand_text
from companion.wording.descriptions import about_the_deck

THINGS = 2  # The referee offers to switch once this many different things have been asked for.
RANKS_ASKED = 3  # A table that has asked for this many ranks has playing cards, whatever else it asks for.
MOST_LINES = 40  # It keeps at most this many lines, to hear them again after a switch.
ANY_PICTURES = ChooseDeck(DeckChange(open=True))


class DeckWatch:
    def __init__(
        self, keeper: Scorekeeper, host: Host, context: Callable[[], Context], hear: Callable[[Understood], object]
    ) -> None:
        self._keeper, self._talk, self._game, self._host = keeper, keeper.talk, keeper.game, host
        self._context, self._hear = context, hear
        self._ranks_asked = len({laid.rank for laid in keeper.game.table.sets})
        self._things: set[str] = set()
        self._lines: list[Understood] = []  # These were heard since the first ask for a thing.
        self._first_entry = 0  # The log was this long before them.
        self._offered = False

    @property
    def _may_be_other_cards(self) -> bool:
        rules = self._game.rules
        return rules.has_sets and (rules.own_deck is not None or self._ranks_asked < RANKS_ASKED)

    def before(self, understood: Understood) -> bool:
        """Notes a line before it is played. Returns whether it is time to offer a switch, once it has been."""
        if self._game.rules.own_deck or not self._may_be_other_cards or not understood.text:
            return False
        if any(isinstance(act, Ask) and act.rank for act in understood.acts):
            self._ranks_asked, self._things, self._lines = self._ranks_asked + 1, set(), []
            return False
        # The offer waits for the line after the ask, so that a "yes" to the ask is not taken for a yes to the offer.
        due = len(self._things) >= THINGS and not self._offered
        as_pictures = parse(understood.text, replace(self._context(), own_deck=Deck(open=True))).acts
        self._things.update(act.rank for act in as_pictures if isinstance(act, Ask) and act.rank)
        if not self._lines:
            self._first_entry = len(self._game.log.entries)
        if self._things and len(self._lines) < MOST_LINES:
            self._lines.append(understood)
        return due

    def offer(self) -> None:
        self._offered = True
        question = yes_or_no("deck", self._talk.lines("offer-pictures"), partial(self._agreed, ANY_PICTURES))
        self._talk.ask(replace(question, for_anyone=True))

    def hear(self, choice: ChooseDeck, addressed: bool) -> None:
        """Every change is checked first, since it plays the whole game again."""
        if choice.save_as is not None:
            return save(self._game.deck, choice.save_as, self._host, self._talk, then=lambda deck: None)
        if not (addressed or self._may_be_other_cards):
            return None
        try:
            rules = self._rules_with(choice)
        except Problem as problem:
            return self._talk.tell(str(problem)) if addressed else None
        if rules.deck == self._game.rules.deck:
            return self._talk.tell(about_the_deck(rules)) if addressed else None
        text = check(self._game.rules.deck, rules, self._talk.lines)
        return self._talk.ask(yes_or_no("deck", text, partial(self._switch, rules)))

    def _rules_with(self, choice: ChooseDeck) -> Rules:
        game, rulebook, players = self._game, self._host.rulebook, len(self._game.begin.names)
        deck = chosen(choice, game.rules.deck, None, rulebook.decks)
        rules = rulebook.rules(game.rules.name, game.rules.house, players, deck)
        check_table(with_terms(rules, game.terms), players)
        return rules

    def _agreed(self, choice: ChooseDeck) -> None:
        try:
            self._switch(self._rules_with(choice))
        except Problem as problem:
            self._talk.tell(str(problem))

    def _switch(self, rules: Rules) -> None:
        """The asks that were not understood are heard again, so that the game need not start afresh."""
        lines, self._lines, in_force = self._lines, [], self._game.log.in_force
        since = {number: entry for number, entry in in_force.items() if number >= self._first_entry}
        # A tap or a join could not be heard again, so then the game stays as it was followed.
        if len(lines) == MOST_LINES or not all(isinstance(entry, Heard) for entry in since.values()):
            lines = []
        if lines and since:
            self._keeper.record(Undo(min(since)))
        self._keeper.repair(Recast(rules), self._talk.lines("changed"))
        for line in lines:
            again = understand_text(line.text, self._context())
            if all(isinstance(act, Move) for act in again.acts):
                self._hear(replace(again, speakers=line.speakers))
