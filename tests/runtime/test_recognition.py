"""Recognition beside the live loop, and during the closing pause. The detector and the engine are stand-ins."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from companion.audio import utterances
from companion.audio.detector import FRAME
from companion.audio.utterances import EARLY, PAUSE, SHORTEST_PAUSE, Cutter
from companion.referee.inputs import Typed
from companion.runtime import recognition
from companion.runtime.live_loop import Inbox, play_live
from companion.runtime.recognition import Recognition
from companion.runtime.screen_feed import ScreenFeed
from companion.understanding.interpreter import Interpreter
from simulation.sound_card import eventually
from simulation.table import Table


class Evening:
    """Each word is five frames of one value, which the engine reads back."""

    name = "whisper"

    def __init__(self):
        self.table, self.inbox, self.cutter, self.words = Table("Maya Leo Sam"), Inbox(), Cutter(), [""]
        self.listens, self.ended_early, self.thinking = [], threading.Event(), threading.Lock()
        self.feed = ScreenFeed(lambda note: None, transcripts=False)
        self.worker = ThreadPoolExecutor(1)
        self.recognition = Recognition(
            Interpreter(self), self.worker, lambda start, end: "", lambda: self.inbox.put("recognised"), self._end_early
        )

    def hear(self, samples, hints):
        text = " ".join(self.words[int(number)] for number in dict.fromkeys(samples[samples > 0]))
        self.listens.append(text)
        if "Boom" in text:
            raise RuntimeError(text)
        with self.thinking:
            return SimpleNamespace(transcript=text, confidence=0)

    def _end_early(self, utterance):
        self.cutter.end_early(utterance)
        self.ended_early.set()

    def sound(self, value, frames, ago=0):
        for utterance in self.cutter.feed(np.full(frames * FRAME, value, np.float32)):
            shift = time.monotonic() - self.cutter.clock - ago
            self.inbox.put(replace(utterance, start=utterance.start + shift, end=utterance.end + shift))

    def say(self, text, pause, ago=0):
        for word in text.split():
            self.words.append(word)
            self.sound(len(self.words) - 1, 5)
        self.sound(0, pause, ago)

    def moves(self, count):
        def made():
            return [note.text for note in self.table.notes if note.type == "move"]

        eventually(lambda: len(made()) >= count)
        return made()


@pytest.fixture
def evening(monkeypatch):
    monkeypatch.setattr(utterances, "VoiceDetector", lambda: lambda frames: frames.any(axis=1))
    evening = Evening()
    given = evening.table.referee, evening.inbox, evening.feed, lambda: (False, None), evening.recognition
    loop = threading.Thread(target=play_live, args=given)
    loop.start()
    yield evening
    evening.inbox.put(None)
    loop.join()
    evening.worker.shutdown()


def test_the_keyboard_does_not_wait_for_the_recogniser(evening):
    with evening.thinking:
        evening.say("Book of nines.", PAUSE)
        eventually(lambda: evening.listens)
        evening.inbox.put(Typed("Leo, any twos?"))
        assert evening.moves(1) == ["Maya asked Leo for twos"]
    assert "nines" in evening.moves(2)[1]


def test_a_whole_call_is_acted_on_before_its_pause_is_over_and_only_once(evening):
    evening.say("Leo, any twos?", EARLY)
    eventually(evening.ended_early.is_set)
    evening.sound(0, SHORTEST_PAUSE - EARLY - 1)
    assert evening.cutter.speaking
    evening.sound(0, 1)
    assert evening.moves(1) == ["Maya asked Leo for twos"]
    evening.sound(0, PAUSE)
    evening.say("Go fish.", PAUSE)
    assert len(evening.moves(2)) == 2
    assert evening.listens == ["Leo, any twos?", "Go fish."]


def test_speech_that_goes_on_while_it_thinks_is_heard_whole(evening):
    with evening.thinking:
        evening.say("Leo, any twos,", EARLY)
        eventually(lambda: evening.listens)
        evening.say("no, fives?", 0)
    eventually(evening.ended_early.is_set)
    evening.sound(0, PAUSE)
    assert evening.moves(1) == ["Maya asked Leo for fives"]


@pytest.mark.parametrize(
    ("first", "pause", "rest"), [("Any twos,", EARLY + 2, "Leo?"), ("Leo, do you have any", 4 * PAUSE, "twos?")]
)
def test_half_a_call_waits_for_the_rest(evening, first, pause, rest):
    evening.say(first, pause)
    eventually(lambda: evening.listens and not evening.recognition.busy)
    assert not evening.ended_early.is_set()
    evening.say(rest, PAUSE)
    assert evening.moves(1) == ["Maya asked Leo for twos"]


def test_a_computer_that_has_fallen_behind_skips_and_says_so_until_it_has_caught_up(evening, monkeypatch):
    evening.say("Leo, any twos?", PAUSE, ago=60)
    evening.say("Sam, any fives?", PAUSE)
    assert evening.moves(1) == ["Maya asked Sam for fives"]
    eventually(lambda: any("cannot keep up" in notice for notice in evening.feed.view.notices))
    monkeypatch.setattr(recognition, "CAUGHT_UP", 0)
    eventually(lambda: not evening.feed.view.notices)


def test_a_fault_in_the_recogniser_is_said_once_and_clears_with_the_next_call(evening):
    for _ in range(3):
        evening.say("Boom.", PAUSE)
    eventually(lambda: len(evening.listens) >= 3 and not evening.recognition.busy)
    (notice,) = evening.feed.view.notices
    assert "RuntimeError" in notice and "Boom" not in notice
    evening.say("Leo, any twos?", PAUSE)
    assert (evening.moves(1), evening.feed.view.notices) == (["Maya asked Leo for twos"], ())
    eventually(lambda: [note.text for note in evening.table.notes if "A fault stopped me" in note.text])
    assert sum("A fault stopped me" in note.text for note in evening.table.notes) == 1
