"""Learning who is who, from synthetic voices. The words are given, so that only the voices are on trial."""

from functools import cache

import numpy as np
import pytest

from companion.audio.utterances import Utterance
from companion.runtime.listening import Hearer
from companion.understanding import meaning
from companion.understanding.meaning import understand_text
from simulation.speech import Speakers, silence
from simulation.table import Table

say = cache(Speakers().say)
VOICES = {"Maya": (0, 1.25), "Leo": (1, 1), "Sam": (2, 1), "Visitor": (1, 1.25)}
LAP = [
    ("Maya", "Leo, do you have any twos?"),
    ("Leo", "No, sorry, go fish."),
    ("Leo", "Sam, do you have any fives?"),
    ("Sam", "No, sorry, go fish."),
    ("Sam", "Maya, do you have any kings?"),
    ("Maya", "No, sorry, go fish."),
]


class Room:
    def __init__(self, table, voices=VOICES):
        self.table, self._voices, self.hearer = table, dict(voices), Hearer(table.referee, self._no_complaint)
        self._noise = np.random.default_rng(0)

    @staticmethod
    def _no_complaint(topic, text):
        assert text is None

    def say(self, *lines, together=False):
        """Who the referee takes the last utterance for."""
        for group in [lines] if together else [[line] for line in lines]:
            pieces = [piece for who, words in group for piece in (say(words, *self._voices[who]), silence(0.2))]
            sound = np.concatenate([silence(0.3), *pieces, silence(0.1)])
            sound += self._noise.normal(0, 0.004, len(sound)).astype(np.float32)
            understood = understand_text(" ".join(words for _, words in group), self.table.referee.context)
            speaker = self.hearer.take(Utterance(sound, 0, 0), understood, self.table.referee.now)
            self.table.wait(3)
        return speaker


def test_voices_are_learned_in_two_laps_and_then_tell_who_stole_a_turn():
    room = Room(Table())
    room.say(*LAP, *LAP)
    assert [room.say((name, "Is there any more of that cake?")) for name in VOICES] == ["Maya", "Leo", "Sam", None]
    room.say(("Sam", "Do you have any nines?"), ("Leo", "Yes, here you go."), ("Sam", "Leo, do you have any aces?"))
    assert room.table.turn == "Sam"


def test_an_ask_and_its_answer_in_one_breath_get_a_speaker_each():
    room = Room(Table(preset="drinking"))
    room.say(*LAP, *LAP)
    assert room.say(("Maya", "Do you have any nines?"), ("Sam", "Yes, here you go."), together=True) == "Maya"
    assert room.table.referee.view.last_move.startswith("Sam gave Maya a nine")


def test_a_visitors_voice_counts_against_a_move():
    room = Room(Table())
    room.say(*LAP, *LAP, LAP[0], ("Visitor", "Yes, I do, here you go."))
    assert min(room.table.game.log.entries[-1].speakers) > 2
    room.say(LAP[1])
    assert room.table.turn == "Leo"


def test_introductions_teach_the_voices():
    room = Room(Table(names=None))
    room.say(*((name, f"Hello there, my name is {name}.") for name in ("Maya", "Leo", "Sam")))
    assert [list(voice.speakers) for voice in room.hearer.voices.heard] == [["Maya"], ["Leo"], ["Sam"]]
    room.table.say("Yes.")
    assert room.say(("Leo", "Is there any more of that cake?")) == "Leo"


def test_an_opening_pair_goes_to_its_caller_once_that_voice_is_known():
    room = Room(Table(preset="drinking"))
    room.say(("Sam", "I have got a pair of queens."))
    assert room.table.sets["Sam"] == 0
    room.say(*LAP, *LAP)
    assert room.table.sets == {"Maya": 0, "Leo": 0, "Sam": 1}


def test_voices_that_were_learned_wrongly_are_learned_again():
    room = Room(Table(), VOICES | {"Leo": VOICES["Sam"], "Sam": VOICES["Leo"]})
    room.say(*LAP)
    room._voices = VOICES
    room.say(*LAP * 4)
    assert (room.table.turn, room.say(("Leo", "Is there any more of that cake?"))) == ("Maya", "Leo")


@pytest.mark.parametrize("twin", ["Maya", "Leo"])
def test_two_voices_that_are_the_same_do_no_harm(twin):
    room, turns = Room(Table(), VOICES | {"Sam": VOICES[twin]}), []
    for ask, answer in zip(LAP[::2] * 3, LAP[1::2] * 3, strict=True):
        room.say((ask[0], ask[1].partition(", ")[2]), answer)
        turns.append(room.table.turn)
    assert turns == ["Leo", "Sam", "Maya"] * 3


def test_an_opening_pair_goes_to_a_voice_that_set_up_has_taught_before_the_first_ask(monkeypatch):
    monkeypatch.setattr(meaning, "UNMISTAKABLE", 0)  # No voice is clear enough to be believed at once.
    room = Room(Table(names=None))
    room.say(*((name, f"Hello there, my name is {name}.") for name in ("Maya", "Leo", "Sam")))
    room.table.say("With pairs.", "Yes.")
    room.say(("Sam", "I have got a pair of queens."))
    room.table.wait(12)
    assert room.table.sets == {"Maya": 0, "Leo": 0, "Sam": 1}
