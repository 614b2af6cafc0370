"""Who is at the table in mid-game: joining, second names, who is not drinking, and who has gone."""

from collections.abc import Iterable

from companion.errors import Problem
from companion.game.log import Alias, Dry, Join
from companion.game.moves import Ask, Book, Failed, Highest, Out, Player, Slowest, Treat, Turn
from companion.game.rules import MAX_PLAYERS
from companion.parsing import names
from companion.parsing.commands import Act
from companion.referee.drinkers import Aliases
from companion.referee.scorekeeper import Scorekeeper
from companion.vocabulary import number


class Roster:
    def __init__(self, keeper: Scorekeeper) -> None:
        self._keeper, self._session, self._game = keeper, keeper.session, keeper.game

    def introduce(self, aliases: Aliases) -> None:
        """Tell the log what is known of its players from outside the game."""
        game = self._game
        for word, meant in aliases.items():
            for player in names.people_called(meant, [[name] for name in game.names]):
                if word not in game.aliases:
                    self._keeper.record(Alias(player, word, kept=True))
        self.spare()

    def spare(self) -> list[Player]:
        """Puts those on water who are on tonight's list and not yet in the log. Nobody comes off it unasked."""
        game, drinkers = self._game, self._session.drinkers
        drinkers.refresh()
        spared = sorted(drinkers.on_water(game.names, game.second_names) - game.dry)
        for player in spared:
            self._keeper.record(Dry(player, sips=game.table.sips[player]))
        return spared

    def say_who_is_on_water(self, players: Iterable[Player]) -> None:
        for player in players if self._game.rules.drinks != "none" else ():
            self._session.say("dry", name=self._game.names[player])

    def say_who_is_unknown(self) -> None:
        game = self._game
        if game.rules.drinks != "none":
            for name in self._session.drinkers.take_unmatched(game.names, game.second_names):
                self._session.say("dry-unknown", name=name)

    def stop_drinking(self, player: Player) -> None:
        self._session.drinkers.stop(player, self._game.names, self._game.second_names)
        self.spare()

    def spare_from_the_next_game(self, name: str) -> None:
        waiting = self._game.waiting
        for place in names.people_called(name, [[each] for each in waiting]):
            self._session.drinkers.stop(place, waiting, {})
            self._session.say("dry", name=waiting[place])

    def drink_again(self, player: Player) -> None:
        game = self._game
        self._session.drinkers.start_again(player, game.names, game.second_names)
        if player in game.dry:
            self._keeper.record(Dry(player, dry=False))
        if game.rules.drinks != "none":
            self._session.say("wet", name=game.names[player])

    def alias(self, entry: Alias) -> None:
        self._keeper.record(entry)
        self._session.say("alias", alias=entry.word, name=self._game.names[entry.player])
        if entry.player in self._game.dry:  # so that tonight's list has this name too
            self.stop_drinking(entry.player)
        self.say_who_is_on_water(self.spare())

    def join(self, name: str, after: int | None) -> None:
        session, game = self._session, self._game
        if name in self._present() or name in game.waiting:
            return session.say("already-playing", name=name)
        try:
            names.checked([*(other for other in game.names if other != name), name][-MAX_PLAYERS:])
        except Problem as problem:
            return session.tell(str(problem))
        cards = game.begin.rules.hand_size(len(game.begin.names))
        waiting = not self._has_room(name, cards)
        self._keeper.record(Join(name, after, waiting))
        session.say("joins-next-game" if waiting else "joins", name=name, cards=number(cards))
        self.introduce(session.settings.aliases)
        return self._keeper.announcer.changed(session.now)

    def _present(self) -> list[str]:
        return [name for player, name in enumerate(self._game.names) if player not in self._game.table.left]

    def _has_room(self, name: str, cards: int) -> bool:
        game, table = self._game, self._game.table
        if table.ended or (table.pond and table.pond.most < cards) or len({*game.names, name}) > MAX_PLAYERS:
            return False
        try:  # a table that would need a second deck is full too
            bigger = self._session.rulebook.rules(
                game.rules.name, game.rules.house, len(self._present()) + 1, game.rules.deck.pictures
            )
        except Problem:
            return False
        return bigger.deck == game.rules.deck

    def objection(self, act: Act) -> str:
        """A gentle ruling, if the move names someone who has gone, or gives a drink to someone who is not drinking."""
        game = self._game
        if not isinstance(act, Ask | Book | Out | Treat | Failed | Slowest | Highest | Turn) or act.player is None:
            return ""
        if act.player in game.table.left:
            return self._session.lines("has-left", name=game.names[act.player])
        if isinstance(act, Treat) and act.player in game.dry and (game.table.wanted == "shark" or game.table.prize):
            return self._session.lines("treat-another", name=game.names[act.player])
        return ""
