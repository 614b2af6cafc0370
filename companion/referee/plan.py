"""A game that is about to begin."""

from dataclasses import dataclass, field, replace

from companion.game.game import Game
from companion.game.log import Alias, Begin, Dry, Entry
from companion.parsing import names
from companion.parsing.words import sounds_of
from companion.store.rulebook import Rulebook


@dataclass(frozen=True)
class Plan:
    names: tuple[str, ...] = ()
    preset: str = "family"
    house: tuple[str, ...] = ()
    dry: frozenset[str] = frozenset()
    aliases: dict[str, str] = field(default_factory=dict)  # "Daddy": "Tom"

    @classmethod
    def like(cls, game: Game) -> "Plan":
        staying = tuple(name for seat, name in enumerate(game.names) if seat not in game.table.left)
        return cls(
            staying if len(staying) > 1 else game.names,
            game.rules.name,
            game.rules.house,
            frozenset(game.names[seat] for seat in game.dry),
            {alias: game.names[seat] for alias, seat in game.aliases.items()},
        )

    def renamed(self, old: str, new: str) -> "Plan":
        def mended(name: str) -> str:
            return new if name == old else name

        aliases = {word: mended(name) for word, name in self.aliases.items()}
        seated = (mended(name) for name in self.names if name != new or new == old)
        return replace(self, names=tuple(seated), dry=frozenset(map(mended, self.dry)), aliases=aliases)

    def begin(self, rulebook: Rulebook) -> Begin:
        """Raises a problem if this game cannot be played."""
        players = names.checked(self.names)
        return Begin(rulebook.rules(self.preset, self.house, len(players)), players)

    def introductions(self, players: tuple[str, ...]) -> list[Entry]:
        """What the log of a game between these players should be told. Names match by sound."""
        seats = {sounds_of(name): seat for seat, name in enumerate(players)}
        return [
            *(Dry(seats[sounds_of(name)]) for name in sorted(self.dry) if sounds_of(name) in seats),
            *(Alias(seats[sounds_of(name)], word) for word, name in self.aliases.items() if sounds_of(name) in seats),
        ]
