"""Carries out what is settled in one game: a fact, a request or a move goes to the helper whose job it is."""

from dataclasses import replace
from functools import partial

from companion.game import moves
from companion.game.log import Alias, Dry, Fact, Heard, Pause, Rename
from companion.game.moves import Book, LastSet, Move, Owner, Stop
from companion.game.repairs import Edit
from companion.parsing import commands
from companion.parsing.commands import (
    Act,
    Adjust,
    Request,
)
from companion.presenters.question import yes_or_no
from companion.referee.clarifier import Clarifier
from companion.referee.counting import Counting, Occasion
from companion.referee.plan import Plan
from companion.referee.repairer import Repairer
from companion.referee.roster import Roster
from companion.referee.scorekeeper import Scorekeeper
from companion.referee.stage import TheEvening

Aside = Rename | commands.Seats | commands.SkipTurn | commands.Propose  # A roll call goes on after one of these.


class Clerk:
    def __init__(self, keeper: Scorekeeper, evening: TheEvening) -> None:
        self._keeper, self._evening, self._talk, self._game = keeper, evening, keeper.talk, keeper.game
        self.repairer = Repairer(keeper, evening.host.rulebook)
        self.roster = Roster(keeper, evening)
        self.clarifier = Clarifier(keeper, self.apply)
        self.counting = Counting(keeper, self.clarifier)

    @property
    def plan(self) -> Plan:
        return Plan.like(self._game, self._evening.host.rulebook)

    def record_play(self, entry: Heard | Fact) -> None:
        before = self._game.table
        if self._keeper.play(entry):
            self.clarifier.asks += self._game.table.ask not in (None, before.ask)
            self.counting.after_move(before)
            if not self.counting.asking:
                self.clarifier.after_move(before)

    def apply(self, act: Act) -> None:
        """Takes a tap, a correction or an answer as a fact."""
        game, table = self._game, self._game.table
        if objection := self.roster.objection(act):
            self._talk.tell(objection)
            if table.wanted == "shark":
                self.clarifier.ask("shark")
            return
        if not isinstance(act, Aside | Dry | commands.DryNewcomer | Alias | Book | Request):
            self.counting.end()
        match act:
            case Request():
                self.obey(act)
            case Dry(player, dry=True):
                self.roster.stop_drinking(player)
                self.roster.say_who_is_on_water([player])
                self.clarifier.after_water()
            case Dry(player):
                self.roster.drink_again(player)
                self.clarifier.after_water()
            case commands.DryNewcomer(word):
                self.roster.stop_drinking_before_joining(word)
            case commands.Newcomer(word, player, after):
                self.roster.join(game.second_names.get(word, word) if player is None else game.names[player], after)
            case Alias():
                self.roster.add_second_name(act)
            case Rename(player, word):
                self.roster.rename(player, word)
            case commands.Seats():
                self.roster.reseat(act)
            case commands.SkipTurn(player):
                self.roster.skip(player)
            case Adjust():
                self.repairer.adjust(act)
            case commands.Propose():
                self.repairer.agree(act)
            case commands.Choose(game=str(preset)):
                self._change_game(act, preset)
            case moves.Giver(player) if not table.unassigned_sips:  # "That was Leo" must be about something else.
                meanings: dict[object, Act] = {"last_set": LastSet(player), "owner": Owner(player)}
                self.apply(meanings.get(table.wanted, Edit(player=player)))
            case _ if isinstance(act, Edit | moves.Turn | commands.Choose | moves.SetCorrection):
                self.repairer.repair(act)
            case Stop():
                if not table.ended:
                    self.counting.stop()
            case Book(int(player)) if self.counting.at_the_deal:
                self._keeper.play(Fact((act,)))
                self.counting.after_a_tapped_set(player)
            case _ if isinstance(act, Move):
                self.counting.end()
                self.record_play(Fact((act,)))
        if isinstance(act, Aside):
            self.counting.carry_on()

    def _change_game(self, choice: commands.Choose, preset: str) -> None:
        """A game that was meant all along is replayed. Any other is dealt afresh."""
        rulebook, talk = self._evening.host.rulebook, self._talk
        plan, rules = self.plan.playing(preset, rulebook), rulebook.preset(preset).rules
        if choice.meant and rules.game == self._game.rules.game:
            self.repairer.repair(choice)
        elif preset == self._game.rules.name and not self._game.table.over:
            talk.say("same-game", game=rules.title)
        else:
            start = partial(self._evening.start, replace(plan, terms=()))  # Its deal and its prices are its own.
            talk.ask(yes_or_no("new_game", talk.lines("confirm-other-game", game=rules.title), start))

    def obey(self, request: Request) -> None:
        self._keeper.announcer.restart_reminders()
        still_to_count = self._game.rules.has_sets and not self._game.table.ended
        match request:
            case Request.UNDO | Request.REDO:
                self.counting.call_off()
                self.repairer.undo_or_redo(request)
            case Request.NEW_GAME:
                self._evening.set_up(replace(self.plan, names=(), house=(), deck=None, terms=()), self.plan).prompt()
            case Request.REMATCH:
                self._evening.rematch(self.plan)
            case Request.PAUSE:
                self.counting.call_off()
                self._talk.withdraw()
                self._keeper.record(Pause())
                self._talk.say("paused")
            case Request.END | Request.WHO_WON if still_to_count:
                self.counting.after_talk_of_the_end(clear=True)
            case Request.IS_OVER if still_to_count and self.counting.may_be_over:
                self.counting.after_talk_of_the_end(clear=True)
            case Request.COUNT_UP if self._game.rules.has_sets:
                self.counting.begin(Occasion.REQUEST)
            case _:
                if request is Request.RESUME and self._game.paused:
                    self._keeper.record(Pause(False))
                self._talk.tell(self._keeper.presenter.answer(request, self._keeper.last_move))
