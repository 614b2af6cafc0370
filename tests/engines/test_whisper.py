"""Whisper's graphs, its decoder and its tokens, on the real model."""

import os
import subprocess
import sys

import numpy as np
import pytest

from companion.demo import model_trial
from companion.engines.models import ModelStore
from companion.engines.whisper import Whisper
from companion.inference import open_graph
from companion.parsing.context import Context
from companion.sampling import RATE
from companion.understanding.interpreter import hints

HINTS = hints(Context(("Maya", "Leo"), turn=0))
WORDS, SOUND = next(model_trial.lines("game"))
PHRASINGS = [WORDS, "Leo, any sevens?", "Leo, any sevens, please?", "Maya, any sixes?", "Go fish!", "Leo"]


def test_phrasings_score_together_as_they_do_alone_and_in_one_call():
    calls, store = [], ModelStore()

    def counting(path):
        graph = open_graph(path)
        return lambda arrays: calls.append(path.stem) or graph(arrays)

    engine = Whisper(store.built(store.get("whisper-base")).folder, counting)
    alone = [engine.hear(SOUND, HINTS).score([phrasing])[0] for phrasing in PHRASINGS]
    hearing = engine.hear(SOUND, HINTS)
    calls.clear()
    together = hearing.score(PHRASINGS)
    assert (calls, np.argmax(together)) == (["decoder"], 0)
    assert together == pytest.approx(alone, abs=1.5)  # The rest is rounding to eight bits.


def test_the_transcript_scores_its_confidence_and_its_runners_up_less(whisper):
    hearing = whisper.hear(SOUND + np.random.default_rng(0).normal(0, 0.05, len(SOUND)).astype("f"), HINTS)
    best, *others = hearing.score([hearing.transcript, *hearing.alternatives])
    assert best == pytest.approx(hearing.confidence)
    assert others and max(others) < best


@pytest.mark.parametrize("seconds", [0, 0.01, 31])
def test_a_sound_of_any_length_can_be_heard(whisper, seconds):
    assert whisper.hear(np.zeros(int(seconds * RATE), np.float32), HINTS).confidence <= 0


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Priya's got 10 aces...", [8087, 3016, 311, 658, 1266, 696, 279, 485]),
        ("Zoë, José, 李明", [10337, 15101, 11, 34342, 11, 220, 31206, 11100]),
        ("R2-D2_x 🐟", [497, 17, 12, 35, 17, 62, 87, 27480, 253]),
    ],
)
def test_text_becomes_the_tokens_that_whisper_s_own_tokenizer_gives(whisper, text, tokens):
    assert (whisper.tokens.encode(text), whisper.tokens.decode(tokens)) == (tokens, text)


def test_a_name_cannot_be_a_special_token(whisper):
    assert max(whisper.tokens.encode("<|endoftext|> <|startoftranscript|>")) < whisper.tokens.end


def test_the_runtime_keeps_no_identifier_and_no_reports_for_its_makers(tmp_path):
    (user := tmp_path / "user").mkdir()
    env = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    program = "from companion.audio.detector import silero; silero()"
    subprocess.run([sys.executable, "-c", program], env=env | {"HOME": str(user)}, check=True)
    assert list(user.rglob("*")) == []
