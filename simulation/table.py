"""A referee that is given typed lines, on a simulated clock that moves only when the caller lets time pass."""

import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, Self, TypedDict, Unpack

from companion.cards.changes import DeckChange
from companion.errors import Complain
from companion.game.deck import playing_cards
from companion.game.game import Game
from companion.game.log import Result
from companion.options.rulebook import Rulebook
from companion.options.settings import Settings
from companion.referee.host import Host, Note, Playback
from companion.referee.inputs import Input, Typed
from companion.referee.plan import Plan
from companion.referee.referee import Referee
from companion.runtime.loops import LINE_GAP, pass_time
from companion.store.games import Archive
from companion.store.night import Night

RULEBOOK = Rulebook()


class SettingsOverrides(TypedDict, total=False):
    """The fields of `Settings` that a simulated table may change."""

    aliases: dict[str, str]
    not_drinking: tuple[str, ...]
    talk: Literal["score", "less", "normal", "more"]
    nudge_after: float
    example_after: float


def bare(line: str) -> str:
    """Returns the line as Vosk would write it, with no capitals or punctuation."""
    return " ".join(re.sub(r"[^\w']", " ", line.lower()).split())


class Table:
    """A referee with a game started for `names`. Without names, the referee begins by asking who is playing."""

    transcribe: Callable[[str], str] = staticmethod(str)  # A test may replace this with `bare`.

    def __init__(
        self,
        names: str | Sequence[str] | None = "Maya Leo Sam",
        preset: str = "family",
        house: Iterable[str] = (),
        dry: Iterable[str] = (),
        archive: Archive | None = None,
        night: Night | None = None,
        playback: Playback | None = None,
        deck: DeckChange | None = None,
        complain: Complain | None = None,
        **overrides: Unpack[SettingsOverrides],
    ) -> None:
        self.notes: list[Note] = []
        settings, playback = Settings(**overrides), playback or Playback()
        host = Host(night or Night(), RULEBOOK, settings, playback, self.notes.append, archive, complain)
        self.referee = Referee(host, tuple(dry))
        if names:
            names = names.split() if isinstance(names, str) else names
            chosen = RULEBOOK.decks.changed(playing_cards(), deck) if deck else None
            self.referee.start(Plan(tuple(names), preset, tuple(house), deck=chosen))
        else:
            self.referee.welcome(Plan())
        self.opening = self.wait(0.25)

    def wait(self, seconds: float, talking: bool = False) -> str:
        """Lets time pass, and returns what the referee says meanwhile."""
        before = len(self.notes)
        pass_time(self.referee, self.referee.now + seconds, talking)
        return " ".join(note.text for note in self.notes[before:] if note.type == "said")

    def give(self, given: Input) -> None:
        """Gives the referee speech, a typed line or a tap, without letting any time pass."""
        self.referee.take(given, self.referee.now)

    def say(self, *lines: str, pause: float = LINE_GAP) -> str:
        """Says each line and waits `pause` seconds after it. Returns the referee's reply to the last line."""
        reply = ""
        for line in lines:
            self.give(Typed(self.transcribe(line)))
            reply = self.wait(pause)
        return reply

    def count_up(self, sets: Mapping[str, int]) -> None:
        """Answers from `sets` for as long as the referee asks how many sets a player has."""
        while (question := self.referee.question) and question.about == "sets":
            assert question.player is not None
            self.say(str(sets[question.player]))

    def talk(self, script: str) -> Self:
        """Plays a script of "Name: words" lines, and asserts that the referee says exactly the "Ref" lines."""
        turns = [line.partition(": ")[::2] for line in textwrap.dedent(script).strip().splitlines()]
        spoken = [("Ref", self.opening)] if turns[0][0] == "Ref" else []
        for speaker, words in turns:
            if speaker != "Ref":
                reply = self.wait(float(words.split()[0])) if speaker == "Silence" else self.say(words)
                spoken += [(speaker, words), *([("Ref", reply)] if reply else [])]
        assert list(map(": ".join, spoken)) == list(map(": ".join, turns))
        return self

    @property
    def game(self) -> Game:
        assert self.referee.game, "no game has been started"
        return self.referee.game

    @property
    def result(self) -> Result:
        return self.game.result()

    @property
    def sets(self) -> dict[str, int]:
        return {player.name: player.sets for player in self.result.players}

    @property
    def sips(self) -> dict[str, int]:
        return {player.name: player.sips for player in self.result.players}

    @property
    def turn(self) -> str:
        view = self.referee.view
        assert view.turn is not None, "it is nobody's turn"
        return view.players[view.turn].name

    @property
    def said(self) -> list[str]:
        return [note.text for note in self.notes if note.type == "said"]
