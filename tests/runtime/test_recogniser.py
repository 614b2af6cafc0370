"""Which recogniser is opened. The models come from a server of the test's own, and the engines are stand-ins."""

import io
import zipfile
from types import SimpleNamespace

import pytest

from companion import paths
from companion.demo import model_trial
from companion.engines.models import ModelStore
from companion.errors import Problem
from companion.options.settings import Settings
from companion.runtime import recogniser
from tests.hub import FILES
from tests.hub import hub as hub

WHISPER, VOSK = "/whisper/model.zip", "/vosk/model.zip"


@pytest.fixture
def computer(hub, monkeypatch):
    computer = SimpleNamespace(broken=set(), fast={"whisper", "vosk"}, vosk_hears=True, trials=0, told=[])

    def open_engine(model, warn=None):
        if model.kind in computer.broken:
            raise Problem(f"{model.name} would not open")
        return SimpleNamespace(name=model.kind)

    def tried(outcome):
        computer.trials += 1
        return outcome

    monkeypatch.setattr(recogniser, "open_engine", open_engine)
    monkeypatch.setattr(model_trial, "keeps_up", lambda engine: tried(engine.name in computer.fast))
    monkeypatch.setattr(model_trial, "hears_well", lambda engine: tried(computer.vosk_hears))
    computer.opens = lambda **settings: recogniser.open_recogniser(Settings(**settings), computer.told.append).name
    computer.was_told = lambda part: any(part in text for text in computer.told)
    return computer


def test_auto_takes_whisper_and_fetches_and_tries_it_once(computer, hub):
    assert [computer.opens(), computer.opens()] == ["whisper", "whisper"]
    assert (hub.requests, computer.trials) == ([WHISPER], 1)


def test_vosk_is_timed_too(computer):
    computer.fast = set()
    assert (computer.opens(engine="vosk"), computer.was_told("cannot keep up")) == ("vosk", True)


def test_auto_takes_whisper_even_with_vosk_in_the_cache(computer):
    ModelStore().get("vosk-small")
    assert computer.opens() == "whisper"


def test_a_model_that_the_user_put_in_models_comes_first_and_is_kept(computer, hub):
    zipfile.ZipFile(io.BytesIO(FILES[VOSK])).extractall(paths.MODELS / "unzipped")
    computer.vosk_hears = False
    assert (computer.opens(), hub.requests, computer.was_told("--engine whisper")) == ("vosk", [], True)


def test_auto_turns_to_vosk_when_whisper_cannot_be_had(computer, hub):
    del hub.files[WHISPER]
    assert (computer.opens(), computer.was_told("404"), computer.told[-1]) == (
        "vosk",
        True,
        "Listening with Vosk (vosk-small).",
    )
    with pytest.raises(Problem, match="404"):
        computer.opens(engine="whisper")


def test_auto_turns_to_vosk_when_whisper_will_not_open(computer):
    computer.broken = {"whisper"}
    assert (computer.opens(), computer.was_told("whisper-base would not open")) == ("vosk", True)


def test_auto_turns_to_vosk_when_whisper_cannot_keep_up_but_a_choice_stands(computer):
    computer.fast = {"vosk"}
    assert (computer.opens(), computer.was_told("cannot keep up")) == ("vosk", True)
    assert computer.opens(engine="whisper") == "whisper"


@pytest.mark.parametrize("vosk", ["missing", "deaf"])
def test_a_slow_whisper_is_better_than_a_vosk_that_is_no_use(computer, hub, vosk):
    computer.fast, computer.vosk_hears = {"vosk"}, False
    if vosk == "missing":
        del hub.files[VOSK]
    assert computer.opens() == "whisper"


def test_vosk_falls_back_on_a_whisper_that_is_on_disk(computer, hub):
    computer.broken = {"vosk"}
    with pytest.raises(Problem, match="No speech model"):
        computer.opens(engine="vosk")
    ModelStore().get("whisper-base")
    assert computer.opens(engine="vosk") == "whisper"


def test_a_named_model_is_never_swapped(computer):
    computer.broken = {"whisper"}
    with pytest.raises(Problem, match="would not open"):
        computer.opens(model="base")


def test_the_trial_times_the_real_engine(whisper, monkeypatch):
    verdicts = []
    for limit in (0, float("inf")):
        monkeypatch.setattr(model_trial, "SLOW", limit)
        verdicts.append(model_trial.keeps_up(whisper))
    assert verdicts == [False, True]


@pytest.mark.parametrize("deaf_to", ["set-up", "chatter"])
def test_the_trial_takes_in_set_up_and_chatter(monkeypatch, deaf_to):
    """An engine that is word perfect but for one part, where it hears an ask in everything."""
    said = {
        sound.tobytes(): "Leo, any twos?" if part == deaf_to else words
        for part in model_trial.FORGIVEN
        for words, sound in model_trial.lines(part)
    }

    def hear(samples, hints):
        text = said[samples.tobytes()]
        return SimpleNamespace(transcript=text, confidence=0)

    engine = SimpleNamespace(name="whisper", hear=hear)
    assert not model_trial.hears_well(engine)
    monkeypatch.delitem(model_trial.FORGIVEN, deaf_to)
    assert model_trial.hears_well(engine)
