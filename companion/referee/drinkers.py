"""Who is not drinking tonight. Set-up and every game ask here; a game's log only records when it changed."""

import re
from collections.abc import Iterable, Mapping, Sequence

from companion.game.moves import Player
from companion.options.settings import Settings
from companion.parsing.names import people_called, tidy
from companion.parsing.words import texts_of
from companion.store.night import Night

Aliases = Mapping[str, str]  # "Daddy": "Tom"


class Drinkers:
    def __init__(self, night: Night, settings: Settings, tonight: Iterable[str] = ()) -> None:
        """Those in the settings are on water every night, and those in `tonight` until it ends."""
        self._night, self._aliases = night, settings.aliases
        self._every_night = _separately(settings.not_drinking)
        self._given = [*self._every_night, *_separately(tonight)]  # and not yet mentioned as matching nobody
        self._date = night.date
        self._not_meant: set[tuple[str, str]] = set()  # a longer name on the list, and a player who is drinking
        night.add(self._given)

    def refresh(self) -> None:
        """Another copy of gofish may have heard of a driver, or the night may have ended."""
        self._night.refresh()
        if self._night.date != self._date:
            self._date, self._given = self._night.date, list(self._every_night)
            self._night.add(self._every_night)

    def on_water(self, names: Sequence[str], aliases: Aliases) -> set[Player]:
        listed = self._night.not_drinking
        people = self._people(names, aliases) if listed else []
        matches = ((name, player) for name in listed for player in people_called(name, people))
        return {player for name, player in matches if (name, names[player]) not in self._not_meant}

    def stop(self, player: Player, names: Sequence[str], aliases: Aliases) -> None:
        """All of their names are kept, since the next game may not know that they are one person's."""
        self._night.add(self._people(names, aliases)[player])

    def start_again(self, player: Player, names: Sequence[str], aliases: Aliases) -> None:
        """Mary's word takes Mary off the list. It leaves Mary Jane, who may be someone else."""
        people = self._people(names, aliases)
        theirs = [name for name in self._night.not_drinking if player in people_called(name, people)]
        longer = [name for name in theirs if all(len(texts_of(name)) > len(texts_of(own)) for own in people[player])]
        self._not_meant |= {(name, names[player]) for name in longer}
        self._night.remove(name for name in theirs if name not in longer)

    def take_unmatched(self, names: Sequence[str], aliases: Aliases) -> list[str]:
        """The names in the settings and flags that are nobody's at this table. Each is given once."""
        people = self._people(names, aliases)
        unmatched = [name for name in dict.fromkeys(self._given) if not people_called(name, people)]
        self._given = [name for name in self._given if name not in unmatched]
        return unmatched

    def _people(self, names: Sequence[str], aliases: Aliases) -> list[set[str]]:
        return every_name(names, {**self._aliases, **aliases})


def every_name(names: Sequence[str], aliases: Aliases) -> list[set[str]]:
    """All that each player is called."""
    people = [{name} for name in names]
    # Twice over, since someone may have sat down as Daddy, who is Tom, who is also Papa.
    for word, name in [*aliases.items()] * 2:
        for player in people_called(name, people) or people_called(word, people):
            people[player] |= {word, name}
    return people


def _separately(listed: Iterable[str]) -> list[str]:
    """People write several names in one string, as they do after --players."""
    parts = (tidy(part) for text in listed for part in re.split(r"[,;&]|\band\b", text))
    return [name for name in parts if name]
