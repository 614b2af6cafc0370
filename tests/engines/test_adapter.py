"""The shipped adapters, on the real models."""

import shutil
from itertools import islice

import numpy as np
import pytest

from companion.demo import model_trial
from companion.engines import adapter
from companion.engines.choosing import open_engine
from companion.engines.mel import HOP
from companion.engines.models import ModelStore
from companion.parsing.context import Context
from companion.parsing.parser import parse
from companion.sampling import RATE
from companion.understanding.interpreter import Interpreter, hints
from simulation.speech import silence
from training.adapter import script

TABLE = Context(("Maya", "Leo"), turn=0)
WEIGHT = "decoder/layer_0/self_attention/linear_0/weight"


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """In a cache of its own, as a release without adapters left it."""
    shutil.copytree(ModelStore().get("whisper-tiny").folder, tmp_path / "cache/models/whisper-tiny")
    monkeypatch.setenv("GOFISH_CACHE", str(tmp_path / "cache"))

    return ModelStore().get("whisper-tiny")


def hears_a_call(engine):
    words, sound = next(model_trial.lines("game"))
    return Interpreter(engine).recognise(sound, TABLE).acts == parse(words, TABLE).acts


def test_a_model_on_disk_is_adapted_once_and_left_as_it_was(tiny):
    engine, store = open_engine(tiny), ModelStore()
    assert (engine.name, hears_a_call(engine)) == ("whisper-tiny", True)
    made = (store.adapted(tiny).folder / "model.bin").stat().st_mtime_ns
    assert (store.adapted(tiny).folder / "model.bin").stat().st_mtime_ns == made
    assert list(map(store.verify, store.names())) == [True, True]
    store.remove("whisper-tiny")
    assert store.names() == set()


def test_folding_adds_what_was_trained(tiny):
    stock, adapted = map(adapter.variables, (tiny.folder, ModelStore().adapted(tiny).folder))
    with np.load(adapter.ADAPTERS / "whisper-tiny.npz") as changes:
        wanted = changes[f"{WEIGHT}.up"].astype(float) @ changes[f"{WEIGHT}.down"]
        bias = stock["encoder/conv1/bias"] + changes["encoder/conv1/bias"]
    added = adapter.unquantised(adapted, WEIGHT) - adapter.unquantised(stock, WEIGHT)
    assert np.vdot(added, wanted) / np.vdot(wanted, wanted) == pytest.approx(1, abs=0.05)  # the rest is rounding
    assert np.array_equal(adapted["encoder/conv1/bias"], bias)


def test_a_later_adapter_replaces_the_copy(tiny, tmp_path, monkeypatch):
    first = ModelStore().adapted(tiny)
    with np.load(adapter.ADAPTERS / "whisper-tiny.npz") as changes:
        np.savez(tmp_path / "whisper-tiny.npz", **changes)
    monkeypatch.setattr(adapter, "ADAPTERS", tmp_path)
    second = ModelStore().adapted(tiny)
    assert (first.name != second.name, ModelStore().names()) == (True, {tiny.name, second.name})


def test_other_weights_are_heard_without_an_adapter(tiny):
    adapter.variables(tiny.folder, writable=True)[WEIGHT][0, 0] ^= 1
    engine = open_engine(tiny)
    assert (engine.name, hears_a_call(engine)) == ("whisper", True)


def test_with_nowhere_to_keep_the_copy_it_says_so_and_plays_on(tiny, tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("GOFISH_CACHE", str(tmp_path / "a file"))
    warnings = []
    assert open_engine(tiny, warnings.append).name == "whisper"
    assert ["set GOFISH_CACHE" in warning and "slower" in warning for warning in warnings] == [True]


@pytest.mark.parametrize("frames", range(148, 152))
def test_a_sound_of_a_second_and_a_half_is_heard_like_any_other(whisper, frames):
    sound = next(sound for words, sound in model_trial.lines("game") if words == "Go fish!")
    assert whisper.hear(np.pad(sound, (0, RATE))[: frames * HOP], hints(TABLE)).transcript == "Go fish."


def test_a_phrasing_is_scored_as_it_would_be_decoded(whisper):
    _, sound = next(model_trial.lines("game"))
    hearing = whisper.hear(sound, hints(TABLE))
    other = hearing.alternatives[0]
    decoded, scored = hearing.score([other]), whisper.hear(sound, hints(TABLE)).score([other])
    assert scored == pytest.approx(decoded, abs=1.5)


@pytest.mark.parametrize(
    ("words", "table"),
    [
        ("Priya, do you have any nines?", Context(("Marcus", "Priya", "Zoe"), turn=0)),
        ("Zoe, have you got any leopards?", script.context_of(("Noah", "Zoe", "Leo"), ("leopard", "lemon", "camel"))),
    ],
)
def test_names_and_nouns_that_training_never_saw(whisper, speakers, words, table):
    assert all(map(script.held_out, (*table.names, *script.pictures_of(table))))
    sound = np.concatenate([silence(0.3), speakers.say(words, voice=2), silence(0.2)])
    assert whisper.hear(sound, hints(table)).transcript == words


def test_held_out_words_are_at_no_table_in_training():
    words = {word for line in islice(script.lines(0), 300) for word in (*line.names, *line.pictures)}
    assert len(words) > 300
    assert not list(filter(script.held_out, words))


def test_the_adapters_are_small():
    sizes = {path.stem: path.stat().st_size for path in adapter.ADAPTERS.iterdir()}
    assert (sorted(sizes), sum(sizes.values()) < 5_000_000) == (["whisper-base", "whisper-tiny"], True)
