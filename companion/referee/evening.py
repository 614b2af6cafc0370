"""Moves from one stage of the evening to the next, and keeps hold of the games."""

from collections.abc import Sequence
from dataclasses import replace

from companion.errors import Problem
from companion.game.game import Game
from companion.parsing.commands import Act
from companion.parsing.context import Context
from companion.referee.conversation import Conversation
from companion.referee.deck_choice import cautions
from companion.referee.drinkers import Drinkers
from companion.referee.host import GameFile, Host
from companion.referee.match import Match
from companion.referee.plan import Plan
from companion.referee.repairer import about_the_finished_game
from companion.referee.resume import LastGame, Resume
from companion.referee.setup import Setup
from companion.referee.stage import Stage
from companion.referee.view_builder import blank_context
from companion.variants import open_game
from companion.wording.descriptions import the_deck


class Evening:
    def __init__(self, host: Host, not_drinking: Sequence[str]) -> None:
        self.host, self.talk = host, Conversation(host)
        self.drinkers = Drinkers(host, self.talk, not_drinking)
        self.stage: Stage = Setup(self, Plan(), None)
        self.match: Match | None = None  # The latest game stays open until another begins, so that set-up can go back.
        self.games = 0  # This counts the times that the game on show has changed.
        self._set_aside: Match | None = None  # After "same again" two games are open, and this one is not on show.
        self._revisiting = False  # The finished game is being put right, and the rematch is the one set aside.
        self._cautions_given: set[str] = set()

    @property
    def blank_context(self) -> Context:
        return blank_context(self.host.rulebook)

    @property
    def playing(self) -> Match | None:
        """The match, if that is the present stage."""
        return self.match if self.stage is self.match else None

    @property
    def mid_game(self) -> bool:
        return self.playing is not None and not self.playing.game.table.over

    def welcome(self, plan: Plan, names_given: bool, rules_given: bool) -> None:
        """Offers an unfinished game, if it fits what was asked for. Otherwise it starts, or asks who is playing."""
        last_game = LastGame(self.host)
        last = last_game.plan(plan, keep_rules=rules_given)
        if unfinished := last_game.reopen(plan.names if names_given else None, plan if rules_given else None):
            self.enter(Resume(self, self._open(*unfinished), plan, last, names_given))
            self.stage.prompt()
        elif names_given:
            self.start(plan)
        else:
            self.set_up(plan, last).prompt()

    def enter(self, stage: Stage) -> None:
        self.leave_stage()
        self.stage = stage

    def set_up(self, plan: Plan, last: Plan | None) -> Stage:
        self.enter(Setup(self, plan, last))
        return self.stage

    def start(self, plan: Plan, aloud: bool = True) -> None:
        rulebook, archive = self.host.rulebook, self.host.archive
        try:
            begin = plan.begin(rulebook)
        except Problem as problem:
            self.talk.tell(str(problem))
            return
        other_deck = self.match and self.match.game.rules.decks != begin.rules.decks
        match = self._open(open_game(begin), archive.create(begin) if archive else None)
        self.enter(match)
        if other_deck or rulebook.automatic(begin.rules, len(begin.names)):
            self.talk.tell(the_deck(begin.rules, self.talk.lines))
        self.warn_of_cards(plan)
        match.open(plan, aloud)

    def warn_of_cards(self, plan: Plan) -> None:
        """Each warning is given once in an evening."""
        for caution in cautions(plan.deck_in_use(self.host.rulebook), plan.names):
            if caution not in self._cautions_given:
                self._cautions_given.add(caution)
                self.talk.tell(caution)

    @property
    def just_left_a_game(self) -> bool:
        """Set-up has only just begun, so it may have been asked for by mistake."""
        unfinished = self.match is not None and not self.match.game.table.over
        return unfinished and isinstance(self.stage, Setup) and not self.stage.plan.names

    def go_back(self) -> None:
        if self.match and not self.playing:
            self.enter(self.match)
            if self.mid_game:
                self.match.reopen(self.match.plan, unpause=False)

    def rematch(self, plan: Plan) -> None:
        """The finished game is kept at hand, since a mistake in it is often noticed only while the cards are dealt."""
        if self._revisiting:
            self._swap_games()
        elif not self.mid_game:  # In mid-game, "same again" is a tap that came late, or is about the drinks.
            finished = self.match
            self.start(plan)
            self._set_aside = finished if self.match is not finished else self._set_aside

    def revisit_for(self, acts: Sequence[Act]) -> None:
        """Until the first ask of a rematch, a repair that cannot be about the new game is about the finished one."""
        if not (self._set_aside and self.playing) or self._revisiting:
            return
        if self.playing.game.under_way:
            self._set_aside = None
        elif any(about_the_finished_game(act, self._set_aside.game, self.playing.game) for act in acts):
            self._swap_games()

    def return_to_the_rematch(self) -> None:
        """The rematch comes back once the game that was being put right is over again, and all is said about it."""
        match = self.playing
        if self._revisiting and match and not (self.mid_game or match.about_to_announce or self.talk.question):
            self._swap_games()

    def _swap_games(self) -> None:
        assert self._set_aside
        self.leave_stage()
        self.match, self._set_aside, self._revisiting = self._set_aside, self.match, not self._revisiting
        self.games += 1
        self.stage = self.match
        self.talk.say("back-to-the-last-game" if self._revisiting else "back-to-the-rematch")
        if not self._revisiting:
            self.match.open(self.match.plan, aloud=True)

    def _open(self, game: Game, file: GameFile | None) -> Match:
        self.leave_stage()
        self.close_games()
        self.match, self._set_aside, self._revisiting = Match(self, game, file), None, False
        self.games += 1
        return self.match

    def forget_deleted_games(self) -> None:
        """A game that has been deleted cannot be put right any more, so its table goes back to set-up."""
        if self._set_aside and self._set_aside.deleted:
            self._set_aside = None
        if (match := self.match) and match.deleted:
            if self._revisiting:
                self._swap_games()
                self._set_aside = None
            elif not isinstance(self.stage, Setup):
                self.set_up(replace(match.plan, names=()), match.plan)
            self.match = None if self.match is match else self.match

    def leave_stage(self) -> None:
        self.talk.drop_questions()
        self.talk.subtitles.clear()
        if self.playing:
            self.playing.leave()

    def close_games(self) -> None:
        for match in filter(None, [self._set_aside, self.match]):
            match.close()
