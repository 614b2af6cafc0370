"""The last game that was saved: what "same again" means, and the offer to carry on with it."""

from dataclasses import dataclass, replace

from companion.cards.changes import ChooseDeck
from companion.game.deck import Deck
from companion.game.game import Game
from companion.game.log import Dry
from companion.parsing.commands import Choose, Request, WhoPlays, has_call, unchecked
from companion.parsing.context import Context
from companion.presenters.question import yes_or_no
from companion.referee.host import GameFile, Host
from companion.referee.inputs import Button, Command, is_for_any_stage
from companion.referee.match import Match
from companion.referee.plan import Plan
from companion.referee.stage import TheEvening
from companion.referee.view import View
from companion.understanding.meaning import Understood
from companion.vocabulary import listed
from companion.wording.lines import fragment


class LastGame:
    def __init__(self, host: Host) -> None:
        self._archive, self._rulebook = host.archive, host.rulebook
        self._newest: Game | None = None
        self._played: tuple[str, Game] | None = None  # This is the newest game that got further than the deal.
        for name, game in self._archive.newest_first() if self._archive else ():
            self._rulebook.learn(game.rules)
            self._newest = self._newest or game
            if game.begun or game.paused:
                self._played = name, game
                break

    def plan(self, tonight: Plan, keep_rules: bool) -> Plan | None:
        """Returns what "same again" means. Rules that were asked for tonight still hold."""
        if self._newest is None:
            return None
        last = Plan.like(self._newest, self._rulebook)
        last = replace(last, second_names=last.second_names | tonight.second_names)
        return replace(last, preset=tonight.preset, house=tonight.house, deck=tonight.deck) if keep_rules else last

    def reopen(self, names: tuple[str, ...] | None, rules: Plan | None) -> tuple[Game, GameFile] | None:
        """Returns None if the game is over, is held by another referee, or has other names or rules than these."""
        if not (self._played and self._archive) or self._played[1].announced:
            return None
        name, game = self._played
        same_rules = not rules or (rules.preset == game.rules.name and set(rules.house) <= set(game.rules.house))
        same_rules &= not (rules and rules.deck) or _as_played(rules.deck) == _as_played(game.rules.deck)
        same_names = names in (None, game.begin.names, Plan.like(game, self._rulebook).names)
        return self._archive.reopen(name) if same_rules and same_names else None


def _as_played(deck: Deck) -> tuple[object, ...]:
    return deck.ranks, deck.each, deck.question


@dataclass
class Resume:
    """The stage in which the table decides whether to carry on."""

    evening: TheEvening
    match: Match
    tonight: Plan  # This is the game that the flags and the settings ask for.
    last: Plan | None
    names_given: bool

    def context(self, blank: Context) -> Context:
        context = self.tonight.context(blank, self.evening.host.rulebook)
        return replace(context, own_deck=self.match.game.rules_now.own_deck)

    def view(self, blank: View) -> View:
        return replace(self.tonight.view(blank), offered=self.match.view(blank))

    def prompt(self) -> None:
        """Silence carries on with the game, but is no reason to end a pause in it."""
        talk = self.evening.talk
        text = talk.lines("offer-resume", game=self.match.game.rules.title, names=listed(self.match.plan.names))
        question = yes_or_no("carry_on", text, self._accept, self._decline, default=lambda: self._accept(unpause=False))
        yes, no = question.choices
        carry_on = yes._replace(label=fragment("carry-on"))
        new_game = no._replace(label=fragment("new-game"), warning=fragment("game-is-lost"))
        talk.ask(replace(question, choices=(carry_on, new_game)))

    def acknowledge(self, understood: Understood) -> None:
        if understood.addressed:
            self.prompt()

    def hear(self, understood: Understood) -> None:
        # The table has simply played on, or is saying who does not drink in this game.
        if has_call(understood.acts) or any(isinstance(unchecked(act), Dry) for act in understood.acts):
            self._accept()
        elif any(
            isinstance(unchecked(act), WhoPlays | Choose | ChooseDeck)
            for act in understood.acts
            if not is_for_any_stage(act)
        ):
            # It is talking of a new game.
            self.evening.set_up(self.tonight, self.last)

    def do(self, command: Command) -> None:
        match command:
            case Request.RESUME | Request.START:
                self._accept()
            case Request.REMATCH | Request.NEW_GAME | Button.SET_UP:
                self.evening.set_up(self.tonight, self.last).do(command)
            case Request.HELP | Request.HOW_TO_PLAY | Request.WAIT:
                self.prompt()

    def _accept(self, unpause: bool = True) -> None:
        self.evening.enter(self.match)
        self.match.reopen(self.tonight, unpause)

    def _decline(self) -> None:
        if self.names_given:
            self.evening.start(self.tonight)
        else:
            self.evening.set_up(self.tonight, self.last).prompt()
