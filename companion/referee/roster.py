"""Who is at the table in mid-game: joining, second names, who is not drinking, and who has gone."""

from companion.errors import Problem
from companion.game.log import Alias, Dry, Join
from companion.game.moves import Ask, Book, Failed, Highest, Out, Slowest, Treat
from companion.game.rules import MAX_PLAYERS
from companion.parsing import names
from companion.parsing.commands import Act
from companion.referee.plan import Plan
from companion.referee.scorekeeper import Scorekeeper
from companion.vocabulary import number


class Roster:
    def __init__(self, keeper: Scorekeeper) -> None:
        self._keeper, self._session, self._game = keeper, keeper.session, keeper.game

    def introduce(self, plan: Plan) -> None:
        """Tell the log what is known of its players from outside the game."""
        game, night = self._game, self._session.night
        night.add(game.names[player] for player in game.dry)
        for player, name in enumerate(game.names):
            if player not in game.dry and names.among(name, night.not_drinking):
                self._keeper.record(Dry(player, kept=True))
            for word, meant in plan.aliases.items():
                if game.aliases.get(word) != player and names.among(name, [meant]):
                    self._keeper.record(Alias(player, word, kept=True))

    def drinking(self, entry: Dry) -> None:
        self._keeper.record(entry)
        if self._game.rules.drinks != "none":
            self._session.say("dry" if entry.dry else "wet", name=self._game.names[entry.player])

    def alias(self, entry: Alias) -> None:
        self._keeper.record(entry)
        self._session.say("alias", alias=entry.word, name=self._game.names[entry.player])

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
        self.introduce(Plan(aliases=session.settings.aliases))
        return self._keeper.announcer.changed(session.now)

    def _present(self) -> list[str]:
        return [name for player, name in enumerate(self._game.names) if player not in self._game.table.left]

    def _has_room(self, name: str, cards: int) -> bool:
        game, table = self._game, self._game.table
        if table.over or (table.pond and table.pond.most < cards) or len({*game.names, name}) > MAX_PLAYERS:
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
        if not isinstance(act, Ask | Book | Out | Treat | Failed | Slowest | Highest) or act.player is None:
            return ""
        if act.player in game.table.left:
            return self._session.lines("has-left", name=game.names[act.player])
        if isinstance(act, Treat) and act.player in game.dry and game.table.wanted in ("shark", "prize"):
            return self._session.lines("treat-another", name=game.names[act.player])
        return ""
