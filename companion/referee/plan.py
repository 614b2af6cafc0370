"""A game that is about to begin."""

from dataclasses import dataclass, field, replace

from companion.errors import Problem
from companion.game.game import Game
from companion.game.log import Begin
from companion.game.rules import Rules
from companion.options.rulebook import Rulebook
from companion.parsing.context import Context
from companion.parsing.names import checked, tidy
from companion.referee.view import PlayerView, View
from companion.wording.lines import fragment


@dataclass(frozen=True)
class Plan:
    names: tuple[str, ...] = ()
    preset: str = "family"
    house: tuple[str, ...] = ()
    second_names: dict[str, str] = field(default_factory=dict)  # An example is {"Daddy": "Tom"}.
    cards: tuple[str, ...] = ()  # These are pictures, or the name of a deck. With none, the preset decides.

    @classmethod
    def like(cls, game: Game, rulebook: Rulebook) -> "Plan":
        automatic = rulebook.automatic(game.rules, len(game.begin.names))
        seating, left = game.table.seating, game.table.left
        staying = [player for player in seating if player not in left]
        names = [game.names[player] for player in (staying if len(staying) > 1 else seating)]
        return cls(
            tuple(dict.fromkeys([*names, *game.waiting])),
            game.rules.name,
            tuple(name for name in game.rules.house if name not in automatic),
            game.second_names,
            game.rules.deck.pictures,
        )

    def renamed(self, old: str, new: str) -> "Plan":
        def mended(name: str) -> str:
            return new if name == old else name

        second_names = {word: mended(name) for word, name in self.second_names.items()}
        seated = (mended(name) for name in self.names if name != new or new == old)
        return replace(self, names=tuple(seated), second_names=second_names)

    def rules(self, rulebook: Rulebook) -> Rules:
        """Raises a problem if the names so far, or the rules, will not do."""
        players = len(checked(self.names))
        return rulebook.rules(self.preset, self.house, players if players > 1 else None, self.cards)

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
        return Begin(self.rules(rulebook), tuple(map(tidy, self.names)))

    def context(self, blank: Context, rulebook: Rulebook) -> Context:
        seats = {name: seat for seat, name in enumerate(self.names)}
        aliases = tuple((word, seats[name]) for word, name in self.second_names.items() if name in seats)
        pictures = () if self.problem(rulebook) else self.rules(rulebook).deck.pictures
        return replace(blank, mode="setup", names=self.names, aliases=aliases, pictures=pictures)

    def view(self, blank: View) -> View:
        return replace(blank, preset=self.preset, house=self.house, players=tuple(map(PlayerView, self.names)))
