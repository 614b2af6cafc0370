"""The Python half of the browser's host, run here with the real recogniser."""

import json
from itertools import cycle
from types import SimpleNamespace

import numpy as np
import pytest
import soxr

from companion.audio.resampling import LOBES, Resampler
from companion.browser import device as host
from companion.browser.device import Device
from companion.engines.models import ModelStore
from companion.referee.conversation import WAIT
from companion.sampling import RATE

MICROPHONE, BLOCK = 44_100, 1792


class Page:
    """This stands in for the page and its worker. Its voice takes no time."""

    def __init__(self, *messages):
        self.device, self.orders = Device(), []
        self.send(*messages)

    def send(self, *messages):
        step = json.loads(self.device.step(messages))
        self.orders += step["orders"]
        if step["thinking"]:
            self.device.think()
        if any(name == "say" for name, *_ in step["orders"]):
            self.send(["spoken"])
        elif step["thinking"]:
            self.send()

    def open_model(self):
        self.device.open_model(str(ModelStore().built(ModelStore().get("whisper-base")).folder))
        self.send()

    def press(self, command, **details):
        self.send(["press", json.dumps({"command": command, **details})])

    def hear(self, samples, voice_is_speaking=False):
        sound = soxr.resample(np.pad(samples, RATE // 2), RATE, MICROPHONE)
        sound += np.random.default_rng(0).uniform(-0.002, 0.002, len(sound))
        self.send(*(["sound", sound[at : at + BLOCK], voice_is_speaking] for at in range(0, len(sound) - BLOCK, BLOCK)))

    @property
    def view(self):
        return next(details[0] for name, *details in reversed(self.orders) if name == "show")

    @property
    def said(self):
        return [details[0] for name, *details in self.orders if name == "say"]


@pytest.fixture
def page(whisper):
    page = Page(["start"], ["model", True], ["microphone", MICROPHONE])
    page.open_model()
    page.press("seating", names=["Maya", "Leo"])
    page.press("start")
    return page


def test_nothing_is_heard_while_its_voice_is_speaking(page, speakers):
    example = speakers.say("Leo, any twos?", voice=1)
    page.hear(example, voice_is_speaking=True)
    assert page.view["moves"] == []
    page.hear(example)
    assert page.view["last_move"] == "Maya asked Leo for twos"


def test_what_is_said_while_the_model_is_opening_is_not_lost(whisper, speakers):
    page = Page(["start"], ["model", True], ["microphone", MICROPHONE])
    page.hear(speakers.say("Noah, Zoe and Grandma.", voice=1))
    page.open_model()
    assert [player["name"] for player in page.view["players"]] == ["Noah", "Zoe", "Grandma"]


def test_the_end_of_a_line_that_a_slow_speaker_plays_late_is_known_for_its_own():
    voice = host.DeviceVoice(lambda *order: None)
    voice.say("Try this: Leo, any twos?")
    voice.finished()
    ended = host.time.monotonic()
    assert [bool(voice.said_during(ended + at, ended + at + 1)) for at in (-3, 0.2, 0.6)] == [False, True, False]


def test_a_name_reaches_the_voice_as_plain_words():
    page = Page(["start"])
    page.press("seating", names=["<b>[[Maya]]", "Leo"])
    page.press("start")
    assert "b Maya first" in page.said[-1]


def test_it_asks_for_names_aloud_only_once_it_can_hear():
    page = Page(["microphone", MICROPHONE], ["start"])
    assert (page.said, page.view["level"]) == (["Who's playing? Type your names in order."], None)
    page.send(["model", True])
    assert page.said[1:] == ["I'm listening now. Who's playing? Say your names in order, whoever starts first."]


def test_no_question_takes_its_default_behind_a_locked_screen(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: clock.now, now=100.0)
    monkeypatch.setattr(host, "time", clock)
    page = Page(["start"])
    page.press("seating", names=["Maya", "Leo"])
    page.press("start")
    page.press("set-up")
    page.press("start")
    page.press("delete-history")
    page.send(["hidden", True])
    clock.now += 3600
    page.send(["hidden", False])
    assert page.view["prompt"]
    clock.now += 10 * WAIT
    page.send()
    assert not page.view["prompt"]


def test_a_device_that_is_far_too_slow_stops_listening_and_plays_on_by_touch(page, speakers, monkeypatch):
    delays, do_one = cycle([8.0, 0.0]), host.Chores.do_one
    monkeypatch.setattr(host.Chores, "do_one", lambda chores: do_one(chores) * 0 + next(delays))
    for _ in range(2 * host.PATIENCE):
        page.hear(speakers.say("Pass the salt.", voice=1))
    assert ["stop-listening"] in page.orders
    page.send(["model", False], ["microphone", 0])
    page.press("ask", player=1, rank="7")
    assert (page.view["notices"], page.view["card"]) == ([host.TOO_SLOW], "7")


def test_a_microphone_that_gives_only_zeros_is_reported(page):
    page.send(*[["sound", np.zeros(BLOCK, np.float32), False]] * (11 * MICROPHONE // BLOCK))
    assert (page.view["notices"], page.said[-1]) == ([host.SILENT], "The microphone gives pure silence.")


def test_quitting_ends_the_evening_and_another_start_offers_the_game(page, speakers):
    page.press("ask", player=1, rank="7")
    page.hear(speakers.say("Ref, quit.", voice=1))
    page.press("answer", question="Switch me off?", choice=0)
    assert (page.said[-1], page.orders[-1]) == ("Goodbye.", ["quit"])
    page.send(["start"])
    assert page.view["offered"]["card"] == "7"


def test_a_message_that_fails_is_a_notice_and_the_next_is_still_taken():
    page = Page(["start"])
    page.send(["press", "{"], ["document", "nothing"], ["press", '{"command": "seating", "names": ["Maya"]}'])
    assert ["document", "nothing", None] in page.orders
    assert (page.view["players"][0]["name"], page.view["notices"][0].startswith(host.FAILED)) == ("Maya", True)


@pytest.mark.parametrize("rate", [8000, 16_000, 24_000, 44_100, 48_000])
def test_the_resampler_keeps_speech_and_stops_what_would_alias(rate):
    def through(pitch):
        tone, resample = np.sin(2 * np.pi * pitch * np.arange(rate) / rate).astype(np.float32), Resampler(rate)
        return np.concatenate([resample(block) for block in np.array_split(tone, 23)])

    late = np.ceil(LOBES * max(1, rate / RATE)) / rate
    assert np.abs(through(3000) - np.sin(2 * np.pi * 3000 * (np.arange(RATE) / RATE - late)))[100:].max() < 0.01
    if rate > 20_000:
        assert np.abs(through(9500)[100:]).max() < 0.003
