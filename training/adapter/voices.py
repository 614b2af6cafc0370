"""Speaks the script in synthetic voices. Each line is cached in the work folder, so that a run can be resumed."""

import json
import random
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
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
    *("af_aoede", "af_heart", "af_kore", "af_nova", "am_adam", "am_eric", "am_onyx", "am_santa", "bf_emma", "bm_lewis"),
    *("ef_dora", "em_alex", "em_santa", "ff_siwis", "hf_alpha", "hm_omega", "if_sara", "im_nicola", "jf_alpha"),
    *("jf_gongitsune", "jf_nezumi", "jm_kumo", "pf_dora", "pm_alex", "pm_santa", "zf_xiaobei", "zf_xiaoni"),
    *("zf_xiaoxiao", "zm_yunjian", "zm_yunxi", "zm_yunxia", "zm_yunyang"),
]
FITTING_VOICES = ["af_sarah", "am_liam", "bf_lily", "bm_fable", "hf_beta", "hm_psi", "jf_tebukuro", "zf_xiaoyi"]
ESPEAK_ACCENTS = ["en-us", "en-us", "en-us-nyc", "en-gb", "en-gb-x-rp", "en-gb-scotland", "en-gb-x-gbclan", "en-029"]
ESPEAK_VOICES = [
    *(
        "f1",
        "f2",
        "f3",
        "f4",
        "f5",
        "m1",
        "m2",
        "m3",
        "m4",
        "m6",
        "m7",
        "klatt",
        "klatt2",
        "klatt3",
        "klatt4",
        "Alicia",
    ),
    *("Andrea", "Annie", "aunty", "belinda", "grandma", "grandpa", "linda", "steph", "david", "edward", "max", "paul"),
]
# Nothing is trained on Festival, so that it shows how the adapters hear an engine that they have never met.
FESTIVAL_VOICES = ["cmu_us_slt_arctic_hts", "cmu_us_slt_arctic_hts", "ked_diphone"]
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
    return _run(["flite", "-voice", voice, *flags, "-t", text, "-o"])


def espeak(text: str, slowness: float, chance: random.Random) -> tuple[Samples, int]:
    voice = f"{chance.choice(ESPEAK_ACCENTS)}+{chance.choice(ESPEAK_VOICES)}"
    flags = ["-v", voice, "-s", str(round(170 / slowness)), "-p", str(chance.randint(35, 70))]
    return _run(["espeak-ng", "--stdin", *flags, "-w"], text)


def festival(text: str, slowness: float, chance: random.Random) -> tuple[Samples, int]:
    voice, pace = f"(voice_{chance.choice(FESTIVAL_VOICES)})", f"(Parameter.set 'Duration_Stretch {slowness})"
    return _run(["text2wave", "-eval", voice, "-eval", pace, "-o"], text)


def _run(command: list[str], text: str = "") -> tuple[Samples, int]:
    """Run a synthesiser whose last flag takes the name of the file to write."""
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        subprocess.run([*command, file.name], input=text, text=True, check=True)
        samples, rate = soundfile.read(file.name, dtype="float32")
    return samples, rate


def disguised(voice: Voice) -> Voice:
    """Return a voice that says half of its lines at another pitch.

    Together with `_vary`, which changes the size of the vocal tract, this makes many speakers of a few.
    """
    import parselmouth  # Only training needs it, and the tests import this module.

    def say(text: str, slowness: float, chance: random.Random) -> tuple[Samples, int]:
        samples, rate = voice(text, slowness, chance)
        if chance.random() < 0.5:
            with suppress(parselmouth.PraatError):  # Praat finds no pitch in a few short lines.
                sound, pitch = parselmouth.Sound(samples, rate), chance.uniform(95, 280)
                # The range of the pitch is left alone, because Praat can hang on widening it.
                samples = (
                    parselmouth.praat.call(sound, "Change gender", 70, 500, 1, pitch, 1, 1).values[0].astype(np.float32)
                )
        return samples, rate

    return say


def speak(source: str, voice: Voice, count: int, work: Path) -> Iterator[Spoken]:
    kinds = {"piece": 1} if source.endswith("pieces") else script.KINDS
    (work / source).mkdir(parents=True, exist_ok=True)
    for number, line in enumerate(
        islice(script.lines(crc32(source.encode()), source.startswith("held-out"), kinds), count)
    ):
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
        *speak("kokoro", kokoro(kokoro_folder, TRAINING_VOICES), 620, work),
        *speak("piper", disguised(piper), 2200, work),
        *speak("flite", disguised(flite), 2000, work),
        *speak("espeak", espeak, 1000, work),
        *pieces(work),
    ]


def pieces(work: Path) -> list[Spoken]:
    """Return spoken beginnings and endings of asks."""
    return [*speak("piper-pieces", piper, 350, work), *speak("flite-pieces", flite, 400, work)]


def for_fitting(kokoro_folder: Path, work: Path) -> list[Spoken]:
    """Return speech for fitting the thresholds, with voices, names and cards that no adapter was trained on."""
    return [
        *speak("held-out-kokoro", kokoro(kokoro_folder, FITTING_VOICES), 170, work),
        *speak("held-out-festival", disguised(festival), 300, work),
    ]
