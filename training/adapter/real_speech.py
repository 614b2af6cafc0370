"""Real speakers' sentences and words, plus single words that are cut from the sentences using Whisper's alignment."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from pathlib import Path
from zlib import crc32

import ctranslate2
import numpy as np

from companion.engines import mel
from companion.engines.models import ModelStore
from companion.engines.tokens import Tokens
from companion.sampling import RATE, Samples
from companion.vocabulary import capitalised
from training.adapter.script import Line
from training.adapter.voices import Spoken
from training.speakers import Speaker

# OpenAI found that these attention heads of Whisper tiny follow the timing of the words.
HEADS = [*product([2], [2]), *product([3], [0, 2, 3, 4, 5])]
STEP = 2 * mel.HOP  # Each position of the encoder covers this many samples (20 ms).
# A cut may move by this many positions to a quieter place. It may move further back, because attention lags the sound.
EARLIER, LATER = 7, 2
CLEAN = 0.12  # A cut is clean if its amplitude is below this fraction of the word's loudest moment.
# A word's length must be within these limits, in samples. A shorter word is too slurred to stand alone.
SHORTEST, LONGEST = 0.26 * RATE, 1.2 * RATE
LONGEST_SENTENCE = 5 * RATE  # A sentence of more than five seconds costs more training time than it is worth.
QUESTION = re.compile(r"(what|who|why|where|how|which|do|does|did|is|are|can|could|will|would|have|shall) ")
HOMOPHONES = {"to": "two", "too": "two", "for": "four", "ate": "eight", "won": "one", "know": "no", "hear": "here"}


def recorded(speakers: Sequence[Speaker], work: Path) -> list[Spoken]:
    spoken = [
        Spoken(_written(words), samples, "sentence" if " " in words else "word")
        for speaker in speakers
        for samples, words in zip(speaker.sentences, speaker.words, strict=True)
        if len(samples) <= LONGEST_SENTENCE
    ]
    return spoken + _cut_words([each for each in spoken if each.source == "sentence"], work)


def _written(words: str) -> Line:
    """Add the capitals and the final punctuation that the recordings' transcripts lack."""
    return Line("real", capitalised(re.sub(r"\bi\b", "I", words)) + ("?" if QUESTION.match(words) else "."), (), ())


def _cut_words(sentences: Sequence[Spoken], work: Path) -> list[Spoken]:
    kept = work / f"cuts-{crc32(repr([each.line for each in sentences]).encode()):08x}.json"
    if not kept.exists():
        kept.write_text(json.dumps(list(_boundaries(sentences))))
    return [
        Spoken(_written(HOMOPHONES.get(word, word)), samples[start:end], "cut")
        for (line, samples, _), cuts in zip(sentences, json.loads(kept.read_bytes()), strict=True)
        for word, start, end in zip(line.text[:-1].lower().split(), cuts, cuts[1:], strict=False)
        if word.isalpha() and len(word) > 1 and _stands_alone(samples[start:end])
    ]


def _stands_alone(word: Samples) -> bool:
    if not SHORTEST <= len(word) <= LONGEST:
        return False
    loudness = word[: len(word) // mel.HOP * mel.HOP].reshape(-1, mel.HOP).std(axis=1)
    return bool(max(loudness[0], loudness[-1]) < CLEAN * loudness.max())


def _boundaries(sentences: Sequence[Spoken]) -> Iterator[list[int]]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(ModelStore().get("whisper-tiny").folder, Path(scratch), dirs_exist_ok=True)
        config = json.loads((folder / "config.json").read_bytes())
        (folder / "config.json").write_text(json.dumps(config | {"alignment_heads": HEADS}))
        model, tokens = ctranslate2.models.Whisper(scratch, compute_type="int8", intra_threads=1), Tokens(folder)
    for line, samples, _ in sentences:
        words = [tokens.encode(word) for word in line.text[:-1].split()]
        text = [token for word in words for token in word] + tokens.encode(line.text)[-1:]
        sound = ctranslate2.StorageView.from_array(mel.unpadded(np.pad(samples, (0, RATE)))[None])
        (found,) = model.align(sound, tokens.start, [text], len(samples) // mel.HOP)
        begins = dict(reversed(found.alignments))
        inner = [_quietest(samples, begins[token]) for token in accumulate(map(len, words[:-1]))]
        yield [0, *inner, len(samples)]


def _quietest(samples: Samples, position: int) -> int:
    starts = [STEP * each for each in range(max(0, position - EARLIER), position + LATER + 1)]
    return min(starts, key=lambda start: float(np.square(samples[start : start + STEP]).sum())) + STEP // 2
