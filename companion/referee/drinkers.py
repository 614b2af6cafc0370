"""Decides who is drinking tonight. Set-up and every game ask here, and a game's log only records when it changed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Protocol

from companion.game.moves import Player
from companion.parsing.commands import Reply
from companion.parsing.names import people_called, tidy
from companion.parsing.words import texts_of
from companion.presenters.question import YES_OR_NO, Action, Question, nothing
from companion.referee.conversation import Conversation
from companion.referee.host import Host
from companion.vocabulary import plural


class Players(Protocol):
    """The people in a game, or in the plan for one."""

    @property
    def names(self) -> Sequence[str]: ...

    @property
    def second_names(self) -> Mapping[str, str]: ...


class Drinkers:
    """Anyone's word puts a player on water. Only the player's own word, or a tap, takes them off it."""

    def __init__(self, host: Host, talk: Conversation, tonight: Iterable[str]) -> None:
        self._night, self._second_names, self._talk = host.night, host.settings.aliases, talk
        self._every_night = _separately(host.settings.not_drinking)
        self._unchecked = [*self._every_night, *_separately(tonight)]  # Any that match no player will be mentioned.
        self._date = self._night.date
        self._cautioned_on: date | None = None
        self._not_meant: set[tuple[str, str]] = set()  # Each pair of names is known to be two people.
        self._night.add(self._unchecked)

    def refresh(self) -> None:
        """Another copy of gofish may have heard of a driver, or the night may have ended."""
        self._night.refresh()
        if self._night.date != self._date:
            self._date, self._unchecked = self._night.date, list(self._every_night)
            self._night.add(self._every_night)

    def on_water(self, players: Players) -> set[Player]:
        listed = self._night.not_drinking
        people = self._people(players) if listed else []
        matches = ((name, player) for name in listed for player in people_called(name, people))
        return {player for name, player in matches if (name, players.names[player]) not in self._not_meant}

    def stop(self, player: Player, players: Players) -> None:
        """All of the player's names are listed, since the next game may not know that they are one person's."""
        self._night.add(self._people(players)[player])

    def start_again(self, player: Player, players: Players) -> None:
        """Mary's word takes Mary off the list. It leaves Mary Jane on it, who may be someone else."""
        people = self._people(players)
        theirs = [name for name in self._night.not_drinking if player in people_called(name, people)]
        longer = [name for name in theirs if all(len(texts_of(name)) > len(texts_of(own)) for own in people[player])]
        self._not_meant |= {(name, players.names[player]) for name in longer}
        self._night.remove(name for name in theirs if name not in longer)

    def hear_of_drinking_again(
        self,
        player: Player,
        players: Players,
        who: Reply,
        plainly: bool,
        start_again: Action,
        then: Action = nothing,
    ) -> None:
        """Plain words in the player's own voice are believed. Anyone else's are not. In doubt, it asks them."""
        if who.speaker not in (None, player):
            self._talk.say("only-they-can-say", name=players.names[player])
        elif who.tapped or (who.speaker == player and plainly):
            start_again()
            then()
        else:
            self.ask("is-drinking-again", player, players, start_again, then)

    def ask(self, line: str, player: Player, players: Players, start_again: Action, then: Action = nothing) -> None:
        """Asks whether a player is drinking. It takes a yes to end their water, in a voice that could be theirs.

        `then` follows whatever the answer, and also if there is none.
        """
        name = players.names[player]

        def on_reply(reply: Reply) -> None:
            if reply.speaker not in (None, player):
                self._talk.say("only-they-can-say", name=name)
            elif reply.yes:
                start_again()
            else:
                self._talk.say("dry", name=name)
            then()

        text = self._talk.lines(line, name=name)
        self._talk.ask(Question("drinking", text, "yes", YES_OR_NO, on_reply, default=then, player=name))

    def before_the_deal(self, players: Players, sip: str) -> None:
        """Says, once a night, to go gently, and which names in the settings and flags are nobody's at this table."""
        if self._cautioned_on != self._date:
            self._cautioned_on = self._date
            self._talk.say("small-sips", sips=plural(sip))
        people = self._people(players)
        for name in dict.fromkeys(self._unchecked):
            if not people_called(name, people):
                self._talk.say("dry-unknown", name=name)
                self._unchecked = [other for other in self._unchecked if other != name]

    def _people(self, players: Players) -> list[set[str]]:
        return every_name(players.names, {**self._second_names, **players.second_names})


def every_name(names: Sequence[str], second_names: Mapping[str, str]) -> list[set[str]]:
    """Returns all that each player is called."""
    people = [{name} for name in names]
    # It takes two passes, since someone may have sat down as Daddy, who is Tom, who is also Papa.
    for word, name in [*second_names.items()] * 2:
        for player in people_called(name, people) or people_called(word, people):
            people[player] |= {word, name}
    return people


def _separately(listed: Iterable[str]) -> list[str]:
    """People write several names in one string, as they do after --players."""
    parts = (tidy(part) for text in listed for part in re.split(r"[,;&]|\band\b", text))
    return [name for name in parts if name]
