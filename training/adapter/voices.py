"""Speaks the script in synthetic voices. Each line is cached in the work folder, so that a run can be resumed."""

import json
import random
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
import onnxruntime
import soundfile
import soxr
from piper import PiperVoice, SynthesisConfig
from piper.phonemize_espeak import EspeakPhonemizer

from companion.engines.models import ModelStore
from companion.sampling import RATE, Samples
from training.adapter import script
from training.adapter.script import Line

# Kokoro's other English voices are left for measuring.
TRAINING_VOICES = [
    *["af_aoede", "af_heart", "af_kore", "af_nova", "am_adam", "am_eric", "am_onyx", "am_santa", "bf_emma", "bm_lewis"],
    *[
        "ef_dora",
        "em_alex",
        "ff_siwis",
        "hf_alpha",
        "hm_omega",
        "if_sara",
        "im_nicola",
        "jf_alpha",
        "jf_nezumi",
        "pf_dora",
        "pm_alex",
    ],
    *["zf_xiaobei", "zf_xiaoni", "zm_yunxi", "zm_yunxia"],
]
FITTING_VOICES = ["af_sarah", "am_liam", "bf_lily", "bm_fable", "hf_beta", "hm_psi", "jf_tebukuro", "zf_xiaoyi"]
KOKORO_RATE = 24_000
# A Voice takes the text, a factor that slows the speech and a random generator. It returns samples and their rate.
Voice = Callable[[str, float, random.Random], tuple[Samples, int]]


class Spoken(NamedTuple):
    line: Line
    samples: Samples
    source: str


def _one_thread(model: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)


def kokoro(folder: Path, voices: list[str]) -> Voice:
    """Return a Kokoro voice that says each line in a new random blend of two of `voices`."""
    session = cache(lambda: _one_thread(folder / "onnx" / "model.onnx"))
    symbols = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]

    def say(text: str, slowness: float, chance: random.Random) -> tuple[Samples, int]:
        accent = chance.choice(["en-us", "en-us", "en-gb-x-rp"])
        sounds = " ".join(map("".join, EspeakPhonemizer().phonemize(accent, text)))
        tokens = [symbols[sound] for sound in sounds if sound in symbols]
        one, other = (
            np.fromfile(folder / "voices" / f"{name}.bin", np.float32).reshape(-1, 1, 256)[len(tokens)]
            for name in chance.sample(voices, 2)
        )
        style = one + (other - one) * chance.uniform(-0.2, 0.5)
        given = {"input_ids": np.array([[0, *tokens, 0]]), "style": style, "speed": np.array([1.1 / slowness], "f")}
        return session().run(None, given)[0][0], KOKORO_RATE

    return say


@cache
def _piper_voice(name: str) -> PiperVoice:
    model = next(ModelStore().get(name).folder.glob("*.onnx"))
    voice = PiperVoice.load(model)
    voice.session = _one_thread(model)
    return voice


def piper(text: str, slowness: float, chance: random.Random) -> tuple[Samples, int]:
    voice = _piper_voice(chance.choice(["piper-ljspeech", "piper-john"]))
    chunks = list(voice.synthesize(text, SynthesisConfig(length_scale=slowness)))
    return np.concatenate([chunk.audio_float_array for chunk in chunks]), chunks[0].sample_rate


def flite(text: str, slowness: float, chance: random.Random) -> tuple[Samples, int]:
    voice = chance.choice(["slt", "slt", "slt", "rms", "awb", "kal16"])
    pitch = chance.uniform(160, 260) if voice == "slt" else chance.uniform(90, 170)
    settings = {"duration_stretch": slowness, "int_f0_target_mean": pitch, "int_f0_target_stddev": pitch / 6}
    flags = [flag for name, value in settings.items() for flag in ("--setf", f"{name}={value}")]
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        subprocess.run(["flite", "-voice", voice, *flags, "-t", text, "-o", file.name], check=True)
        samples, rate = soundfile.read(file.name, dtype="float32")
    return samples, rate


def speak(source: str, voice: Voice, count: int, work: Path) -> Iterator[Spoken]:
    kinds = {"piece": 1} if source.endswith("pieces") else script.KINDS
    (work / source).mkdir(parents=True, exist_ok=True)
    for number, line in enumerate(islice(script.lines(crc32(source.encode()), source == "held-out", kinds), count)):
        path = work / source / f"{number}-{crc32(line.text.encode()):08x}.flac"
        if not path.exists():
            soundfile.write(partial := path.with_suffix(".part"), _vary(voice, line, path.name), RATE, format="flac")
            partial.rename(path)
        yield Spoken(line, soundfile.read(path, dtype="float32")[0], source)


def _vary(voice: Voice, line: Line, seed: str) -> Samples:
    """Speak a line at a random pitch and pace.

    Speeding a voice up imitates a shorter vocal tract, which makes two lines in five sound a little like a child.
    """
    chance = random.Random(seed)
    size = chance.uniform(1.12, 1.35) if chance.random() < 0.4 else chance.uniform(0.9, 1.1)
    samples, rate = voice(line.text, size**0.5 * chance.uniform(0.85, 1.2), chance)
    samples = samples / np.abs(samples).max() / 2
    loud = np.flatnonzero(np.abs(samples) > 0.004)
    return np.asarray(soxr.resample(samples[loud[0] : loud[-1] + 1], rate * size, RATE), np.float32)


def for_training(kokoro_folder: Path, work: Path) -> list[Spoken]:
    return [
        *speak("kokoro", kokoro(kokoro_folder, TRAINING_VOICES), 750, work),
        *speak("piper", piper, 3200, work),
        *speak("flite", flite, 2400, work),
        *pieces(work),
    ]


def pieces(work: Path) -> list[Spoken]:
    """Return spoken beginnings and endings of asks."""
    return [*speak("piper-pieces", piper, 350, work), *speak("flite-pieces", flite, 400, work)]


def for_fitting(kokoro_folder: Path, work: Path) -> list[Spoken]:
    """Return speech for fitting the thresholds, with voices, names and nouns that no adapter was trained on."""
    return list(speak("held-out", kokoro(kokoro_folder, FITTING_VOICES), 260, work))
