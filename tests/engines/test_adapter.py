"""The shipped adapters, on the real models."""

import shutil
import sys
from dataclasses import replace
from itertools import islice
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from safetensors.numpy import load_file

from companion.demo import model_trial
from companion.engines import adapter
from companion.engines.choosing import open_engine
from companion.engines.models import ModelStore
from companion.engines.weights import WEIGHTS, Description, unquantised
from companion.errors import Problem
from companion.game.deck import Deck, listing
from companion.parsing.context import Context
from companion.parsing.parser import parse
from companion.understanding.interpreter import Interpreter, hints
from simulation.room import Room, rumble
from simulation.speech import silence
from training.adapter import script, tables

TABLE = Context(("Maya", "Leo"), turn=0)
LAYER = "decoder/0/self_attention/qkv"


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """In a cache of its own, with no graphs built yet."""
    shutil.copytree(ModelStore().get("whisper-tiny").folder, tmp_path / "cache/models/whisper-tiny")
    monkeypatch.setenv("GOFISH_CACHE", str(tmp_path / "cache"))

    return ModelStore().get("whisper-tiny")


def hears_a_call(engine):
    words, sound = next(model_trial.lines("game"))
    return Interpreter(engine).recognise(sound, TABLE).acts == parse(words, TABLE).acts


def test_a_model_on_disk_is_adapted_once_and_left_as_it_was(tiny):
    engine, store = open_engine(tiny), ModelStore()
    assert (engine.name, hears_a_call(engine)) == ("whisper-tiny", True)
    made = (store.built(tiny).folder / "encoder.onnx").stat().st_mtime_ns
    assert (store.built(tiny).folder / "encoder.onnx").stat().st_mtime_ns == made
    assert list(map(store.verify, store.names())) == [True, True]
    store.remove("whisper-tiny")
    assert store.names() == set()


def test_folding_adds_what_was_trained(tiny):
    stock, adapted = (load_file(tiny.folder / WEIGHTS) for _ in range(2))
    adapter.fold(adapter.ADAPTERS / "whisper-tiny.npz", adapted)
    with np.load(adapter.ADAPTERS / "whisper-tiny.npz") as changes:
        wanted = changes[f"{LAYER}/up"].astype(float) @ changes[f"{LAYER}/down"]
        bias = stock["encoder/conv1/bias"] + changes["encoder/conv1/bias"]
    added = unquantised(adapted, LAYER) - unquantised(stock, LAYER)
    assert np.vdot(added, wanted) / np.vdot(wanted, wanted) == pytest.approx(1, abs=0.05)  # the rest is rounding
    assert np.array_equal(adapted["encoder/conv1/bias"], bias)


def test_a_later_adapter_replaces_the_copy(tiny, tmp_path, monkeypatch):
    first = ModelStore().built(tiny)
    with np.load(adapter.ADAPTERS / "whisper-tiny.npz") as changes:
        np.savez(tmp_path / "whisper-tiny.npz", **changes)
    monkeypatch.setattr(adapter, "ADAPTERS", tmp_path)
    second = ModelStore().built(tiny)
    assert (first.name != second.name, ModelStore().names()) == (True, {tiny.name, second.name})


def test_other_weights_are_heard_without_an_adapter(tiny):
    msgspec.structs.replace(Description.read(tiny.folder), fingerprint="fine-tuned").write(tiny.folder)
    engine = open_engine(tiny)
    assert (engine.name, hears_a_call(engine)) == ("whisper", True)
    hum = np.sin(np.arange(16_000, dtype=np.float32) / 20) + np.random.default_rng(0).normal(0, 0.1, 16_000).astype("f")
    assert Interpreter(engine).recognise(hum, TABLE).acts == ()


def test_with_nowhere_to_keep_the_graphs_it_says_what_to_do(tiny, tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("GOFISH_CACHE", str(tmp_path / "a file"))
    with pytest.raises(Problem, match="set GOFISH_CACHE"):
        open_engine(tiny)


@pytest.mark.parametrize("library", ["onnx", "onnxruntime"])
def test_a_missing_visual_cpp_runtime_is_not_blamed_on_the_model(tiny, monkeypatch, library):
    monkeypatch.delitem(sys.modules, "companion.engines.graphs", raising=False)
    monkeypatch.delattr("companion.engines.graphs", raising=False)
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.setattr("companion.errors.sys", SimpleNamespace(platform="win32"))
    with pytest.raises(Problem, match=r"would not load.*Visual C\+\+ runtime"):
        open_engine(tiny)


def spoken(speakers, words):
    return np.concatenate([silence(0.3), speakers.say(words, voice=2), silence(0.2)])


@pytest.mark.parametrize(
    ("words", "names", "cards"),
    [
        ("Priya, do you have any nines?", ("Marcus", "Priya", "Zoe"), ()),
        ("Zoe, have you got any leopards?", ("Noah", "Zoe", "Leo"), ("leopard", "lemon", "camel")),
    ],
)
def test_names_and_nouns_that_training_never_saw(whisper, speakers, words, names, cards):
    assert all(map(tables.held_out, (*names, *cards)))
    table = Context(names, turn=0, own_deck=Deck(listing(cards)) if cards else None)
    assert whisper.hear(spoken(speakers, words), hints(table)).transcript == words


def test_counts_said_alone_in_a_bare_room_are_understood_when_one_was_asked_for(whisper, speakers):
    chance, counting = np.random.default_rng(0), replace(TABLE, expects="count")
    room = Room(rumble(chance), 35, rings=1.2, echoes=2)
    counts = ["Two.", "Four.", "Five.", "Seven.", "Eight.", "Nine."]
    heard = [Interpreter(whisper).recognise(room.hear(speakers.say(count, 2), chance), counting) for count in counts]
    assert sum(each.acts == parse(count, counting).acts for each, count in zip(heard, counts, strict=True)) >= 5


@pytest.mark.parametrize(
    ("expects", "question", "prompt"),
    [
        (None, "", "Maya, Leo. Cows, pigs."),
        ("count", "", "Maya, Leo. Cows, pigs. How many?"),
        ("player", "Do you like ...?", "Maya, Leo. Cows, pigs. Do you like ...? Who?"),
    ],
)
def test_the_prompt_is_as_the_adapters_were_taught_it(expects, question, prompt):
    deck = Deck(listing(["cow", "pig"]), question=question)
    assert hints(replace(TABLE, own_deck=deck, expects=expects)).words == prompt


def test_held_out_words_are_at_no_table_in_training():
    seated = [line.table for line in islice(script.lines(0), 300)]
    cards = [card.name for table in seated if table.own_deck for card in table.own_deck.cards if len(card.name) > 1]
    words = {*cards, *(name for table in seated for name in table.names)}
    assert len(words) > 300
    assert not list(filter(tables.held_out, words))


def test_the_adapters_are_small():
    sizes = {path.stem: path.stat().st_size for path in adapter.ADAPTERS.iterdir()}
    assert (sorted(sizes), sum(sizes.values()) < 5_000_000) == (["whisper-base", "whisper-tiny"], True)
