"""Real speakers' sentences and words, plus single words that are cut from the sentences using Whisper's alignment."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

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
    return Line("real", capitalised(re.sub(r"\bi\b", "I", words)) + ("?" if QUESTION.match(words) else "."), None)


def _cut_words(sentences: Sequence[Spoken], work: Path) -> list[Spoken]:
    kept = work / f"cuts-{crc32(repr([each.line for each in sentences]).encode()):08x}.json"
    if not kept.exists():
        kept.write_text(json.dumps(list(_boundaries(sentences))))
    return [
        Spoken(_written(word), samples[start:end], "cut")
        for (line, samples, _), cuts in zip(sentences, json.loads(kept.read_bytes()), strict=True)
        for word, start, end in zip(_as_said_alone(line.text), cuts, cuts[1:], strict=False)
        if word.isalpha() and len(word) > 1 and _stands_alone(samples[start:end])
    ]


def _as_said_alone(sentence: str) -> list[str]:
    return [HOMOPHONES.get(word, word) for word in sentence[:-1].lower().split()]


def _stands_alone(word: Samples) -> bool:
    if not SHORTEST <= len(word) <= LONGEST:
        return False
    loudness = word[: len(word) // mel.HOP * mel.HOP].reshape(-1, mel.HOP).std(axis=1)
    return bool(max(loudness[0], loudness[-1]) < CLEAN * loudness.max())


def _boundaries(sentences: Sequence[Spoken]) -> Iterator[list[int]]:
    # Only training needs PyTorch, and the tests import this module.
    import torch

    from training.adapter.network import Network

    folder = ModelStore().get("whisper-tiny").folder
    network, tokens = Network(folder), Tokens(folder)
    opening = tokens.opening(None)
    for line, samples, _ in sentences:
        words = [tokens.encode(word) for word in line.text[:-1].split()]
        sound = torch.from_numpy(mel.unpadded(np.pad(samples, (0, RATE))))
        scores = network.attention(sound, [*opening, *(token for word in words for token in word)])
        # A position attends to the sound of the token that it predicts, which is the next one.
        shares = torch.stack([scores[head] for head in HEADS])[:, len(opening) - 1 :, : len(samples) // STEP].softmax(2)
        begins = _beginnings(((shares - shares.mean(1, True)) / shares.std(1, keepdim=True)).mean(0).numpy())
        inner = [_quietest(samples, begins[token]) for token in accumulate(map(len, words[:-1]))]
        yield [0, *inner, len(samples)]


def _beginnings(fit: NDArray[np.float32]) -> list[int]:
    """Return the moment at which each token begins, by dynamic time warping. `fit` is indexed by token and moment."""
    totals = np.pad(np.cumsum(fit, axis=1), [(0, 0), (1, 0)])
    best, gains = totals[0], []
    for total in totals[1:]:
        gains.append(best - total)  # This is the worth of beginning this token at each moment.
        best = total + np.maximum.accumulate(gains[-1])
    begins = [fit.shape[1] - 1]
    for gain in reversed(gains):
        begins.append(int(np.argmax(gain[: begins[-1] + 1])))
    return [0, *reversed(begins[1:])]


def _quietest(samples: Samples, position: int) -> int:
    starts = [STEP * each for each in range(max(0, position - EARLIER), position + LATER + 1)]
    return min(starts, key=lambda start: float(np.square(samples[start : start + STEP]).sum())) + STEP // 2
