"""A table to talk to, with a clock that the test turns."""

import re
import textwrap

from companion.options.rulebook import Rulebook
from companion.options.settings import Settings
from companion.referee.drinkers import Drinkers
from companion.referee.plan import Plan
from companion.referee.referee import Referee
from companion.referee.speech_queue import Mute
from companion.runtime.loops import LINE_GAP, pass_time
from companion.store.night import Night

RULEBOOK = Rulebook()


def bare(line):
    return " ".join(re.sub(r"[^\w']", " ", line.lower()).split())


class Table:
    transcribe = staticmethod(str)

    def __init__(
        self,
        names="Maya Leo Sam",
        preset="family",
        house=(),
        dry=(),
        archive=None,
        night=None,
        playback=None,
        cards=(),
        complain=None,
        **settings,
    ):
        self.notes = []
        settings = Settings(**settings)
        drinkers = Drinkers(night or Night(), settings, dry)
        self.referee = Referee(RULEBOOK, settings, playback or Mute(), self.notes.append, archive, drinkers, complain)
        if names:
            names = names.split() if isinstance(names, str) else names
            self.referee.start(Plan(tuple(names), preset, tuple(house), cards=tuple(cards)))
        else:
            self.referee.welcome(Plan())
        self.opening = self.wait(0.25)

    def wait(self, seconds, talking=False):
        """What the referee says meanwhile."""
        before = len(self.notes)
        pass_time(self.referee, self.referee.session.now + seconds, talking)
        return " ".join(note.text for note in self.notes[before:] if note.type == "said")

    def say(self, *lines, pause=LINE_GAP):
        """What the referee says after the last of the lines."""
        reply = ""
        for line in lines:
            self.referee.read(self.transcribe(line))
            reply = self.wait(pause)
        return reply

    def count_up(self, sets):
        """Answer a roll call, if one is open."""
        while (question := self.referee.view.question) and question.about == "sets":
            self.say(str(sets[question.player]))

    def talk(self, script):
        """Play "Name: words" lines. After each, the referee must say just what the script has for "Ref"."""
        turns = [line.partition(": ")[::2] for line in textwrap.dedent(script).strip().splitlines()]
        spoken = [("Ref", self.opening)] if turns[0][0] == "Ref" else []
        for speaker, words in turns:
            if speaker != "Ref":
                reply = self.wait(float(words.split()[0])) if speaker == "Silence" else self.say(words)
                spoken += [(speaker, words), *([("Ref", reply)] if reply else [])]
        assert list(map(": ".join, spoken)) == list(map(": ".join, turns))
        return self

    @property
    def game(self):
        return self.referee.stage.game

    @property
    def sets(self):
        return {player.name: player.sets for player in self.referee.result.players}

    @property
    def sips(self):
        return {player.name: player.sips for player in self.referee.result.players}

    @property
    def turn(self):
        view = self.referee.view
        return view.players[view.turn].name

    @property
    def said(self):
        return [note.text for note in self.notes if note.type == "said"]
