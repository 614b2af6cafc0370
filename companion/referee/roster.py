"""Keeps a game's log up to date with its players: who joins, what else they are called, and who is on water."""

from collections.abc import Iterable, Mapping
from functools import partial

from companion.errors import Problem
from companion.game.log import Alias, Dry, Fact, Join, Rename
from companion.game.moves import Ask, Book, Failed, Highest, Out, Player, Reseat, Skip, Slowest, Treat, Turn
from companion.game.rules import MAX_PLAYERS
from companion.game.sips import limit_of
from companion.parsing import names
from companion.parsing.commands import Act, Adjust, Seats, SkipTurn
from companion.referee.plan import Plan, rearranged
from companion.referee.scorekeeper import Scorekeeper
from companion.referee.stage import TheEvening
from companion.vocabulary import listed, number

NeedsItsPlayer = Ask | Book | Out | Treat | Failed | Slowest | Highest | Turn | SkipTurn


class Roster:
    def __init__(self, keeper: Scorekeeper, evening: TheEvening) -> None:
        self._keeper, self._talk, self._game = keeper, evening.talk, keeper.game
        self._drinkers, self._host = evening.drinkers, evening.host
        self._stopped_at: dict[Player, int] = {}  # A limit put each of these players on water, at this tally.

    def introduce(self, second_names: Mapping[str, str]) -> None:
        """Records what is known of the players from outside the game."""
        game = self._game
        for word, meant in second_names.items():
            for player in names.people_called(meant, [[name] for name in game.names]):
                if word not in game.aliases:
                    self._keeper.record(Alias(player, word, kept=True))
        self.record_who_is_on_water()

    def add_second_name(self, entry: Alias) -> None:
        self._keeper.record(entry)
        self._talk.say("alias", alias=entry.word, name=self._game.names[entry.player])
        if entry.player in self._game.dry:  # Tonight's list needs the new name too.
            self.stop_drinking(entry.player)
        self.say_who_is_on_water(self.record_who_is_on_water())

    def rename(self, player: Player, name: str) -> None:
        game, old, name = self._game, self._game.names[player], names.tidy(name)
        second_names = [word for word, owner in game.aliases.items() if owner != player]
        if names.people_called(name, [[each] for each in (*second_names, *game.waiting)]):
            return self._talk.say("name-taken", name=game.second_names.get(name, name))
        try:
            names.checked([*(other for other in game.names if other != old), name])
        except Problem as problem:
            return self._talk.tell(str(problem))
        self._keeper.repair(Rename(player, name), self._talk.lines("renamed", old=old, name=name))
        if player in game.dry:  # Tonight's list needs the new name too.
            self.stop_drinking(player)
        return self.say_who_is_on_water(self.record_who_is_on_water())

    # The order of play

    def reseat(self, change: Seats) -> None:
        table = self._game.table
        order = rearranged(table.seating, change)
        seated = listed(self._game.names[player] for player in order if player not in table.left)
        self._keeper.repair(Fact((Reseat(order),)), self._talk.lines("reseated", names=seated))

    def skip(self, player: Player | None) -> None:
        game, table = self._game, self._game.table
        up = table.ask.asker if table.ask else table.turn
        player = up if player is None else player
        if table.ended or not (player == up or game.rules.has_sets):
            return self._talk.say("game-over" if table.ended else "everyone-plays")
        read_back = self._talk.lines("skipped" if player == up else "will-skip", name=game.names[player])
        return self._keeper.repair(Fact((Skip(player),)), read_back)

    # Drinking

    def keep_to_the_limits(self) -> str:
        """Puts anyone who has reached their limit on water, and returns the words that say so.

        If a repair then takes back the sips that got them there, it asks whether they are drinking again.
        """
        game, lines = self._game, []
        for player in game.table.present if game.terms else ():
            sips = game.table.sips[player]
            if player not in game.dry and self._is_at_their_limit(player):
                self.stop_drinking(player)
                self._stopped_at[player] = sips
                lines.append(self._talk.lines("at-the-limit", name=game.names[player]))
            elif sips < self._stopped_at.get(player, 0) and player in game.dry:
                del self._stopped_at[player]
                self._drinkers.ask("is-drinking-again", player, game, partial(self.drink_again, player))
        return " ".join(lines)

    def _is_at_their_limit(self, player: Player) -> bool:
        game = self._game
        return game.rules.drinks != "none" and game.table.sips[player] >= limit_of(player, game.limits)

    def record_who_is_on_water(self) -> list[Player]:
        """Records those who are on tonight's list and not yet in the log, and returns them."""
        game = self._game
        self._drinkers.refresh()
        spared = sorted(self._drinkers.on_water(game) - game.dry)
        for player in spared:
            self._keeper.record(Dry(player, sips=game.table.sips[player]))
        return spared

    def say_who_is_on_water(self, players: Iterable[Player]) -> None:
        for player in players if self._game.rules.drinks != "none" else ():
            self._talk.say("dry", name=self._game.names[player])

    def stop_drinking(self, player: Player) -> None:
        self._drinkers.stop(player, self._game)
        self.record_who_is_on_water()

    def stop_drinking_before_joining(self, name: str) -> None:
        waiting = self._game.waiting
        for place in names.people_called(name, [[each] for each in waiting]):
            self._drinkers.stop(place, Plan(waiting))
            self._talk.say("dry", name=waiting[place])

    def drink_again(self, player: Player) -> None:
        game = self._game
        if self._is_at_their_limit(player):
            self._talk.say("at-the-limit", name=game.names[player])
            return
        self._drinkers.start_again(player, game)
        if player in game.dry:
            self._keeper.record(Dry(player, dry=False))
        if game.rules.drinks != "none":
            self._talk.say("wet", name=game.names[player])

    # Coming and going

    def join(self, name: str, after: Player | None) -> None:
        talk, game, present = self._talk, self._game, self._keeper.presenter.present().values()
        if name in game.waiting or name in present:
            return talk.say("already-playing", name=name)
        try:
            names.checked([*(other for other in game.names if other != name), name][-MAX_PLAYERS:])
        except Problem as problem:
            return talk.tell(str(problem))
        cards = game.rules.hand_size(len(game.begin.names))
        waiting = not self._has_room(name, cards, len(present) + 1)
        self._keeper.record(Join(name, after, waiting))
        talk.say("joins-next-game" if waiting else "joins", name=name, cards=number(cards))
        self.introduce(self._host.settings.aliases)
        return self._keeper.announcer.changed()

    def _has_room(self, name: str, cards: int, players: int) -> bool:
        """A table that would need a second deck for one more player is full."""
        table, rules = self._game.table, self._game.rules
        if table.ended or (table.pond and table.pond.most < cards) or len({*self._game.names, name}) > MAX_PLAYERS:
            return False
        try:
            rulebook = self._host.rulebook
            return rulebook.rules(rules.name, rules.house, players, rulebook.chosen_deck(rules)).decks == rules.decks
        except Problem:
            return False

    def objection(self, act: Act) -> str:
        """Returns a gentle ruling if the move names someone who has gone, or gives a drink to someone on water."""
        game = self._game
        match act:
            case Seats(how, player, other):
                named = {player, other} if how != "reverse" else set()
            case Adjust("sips", "add", player):
                named = {player}
            case _:
                named = {act.player} if isinstance(act, NeedsItsPlayer) and act.player is not None else set()
        if gone := named & game.table.left:
            return self._talk.lines("has-left", name=game.names[min(gone)])
        if isinstance(act, Treat) and act.player in game.dry and (game.table.wanted == "shark" or game.table.prize):
            return self._talk.lines("treat-another", name=game.names[act.player])
        return ""
