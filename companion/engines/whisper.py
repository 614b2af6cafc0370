"""Whisper on CTranslate2."""

import json
import math
import os
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from companion.engines.mel import HOP, RATE, log_mel
from companion.engines.protocol import Hints

WINDOW = 10  # seconds; trained on 30, three times faster on 10, and repeats itself on 5
TOKENS_A_SECOND = 5
SCORE_PROMPT = False
TRIM=0

class Whisper:
    name = "whisper"

    def __init__(self, folder: Path) -> None:
        # On two cores, one thread decodes faster than two, and leaves a core for the sound card.
        threads = max(1, min(4, (os.cpu_count() or 1) // 2))
        self.model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=threads, inter_threads=2)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        marks = ["startoftranscript", *(["en", "transcribe"] if self.model.is_multilingual else [])]
        self.start = [self.special(mark) for mark in marks]
        twin = self.special("endoftext") - 1  # see convert.py
        self.end = [twin] if twin in json.loads((folder / "config.json").read_bytes())["suppress_ids"] else []

    def special(self, mark: str) -> int:
        return int(self.tokenizer.token_to_id(f"<|{mark}|>"))

    def tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(" " + text.replace("<|", ""), add_special_tokens=False).ids)

    def hear(self, samples: NDArray[np.float32], hints: Hints) -> "WhisperHearing":
        return WhisperHearing(self, samples, hints)


class WhisperHearing:
    def __init__(self, engine: Whisper, samples: NDArray[np.float32], hints: Hints) -> None:
        self._engine = engine
        seconds = len(samples) / RATE
        frames = min(30, max(WINDOW, math.ceil(seconds) + 2)) * RATE // HOP
        mel = log_mel(samples, frames, engine.model.n_mels)
        self._encoded = engine.model.encode(ctranslate2.StorageView.from_array(mel[None]))
        if TRIM:
            self._encoded = ctranslate2.StorageView.from_array(np.asarray(self._encoded)[:, : int((seconds + TRIM) * 50)].copy())
        self._primed = [engine.special("startofprev"), *engine.tokens(hints.prompt)[-120:], *engine.start]
        prompt = [*self._primed, engine.special("notimestamps")]
        new_tokens = 6 + round(seconds * TOKENS_A_SECOND)
        # It stops at half of max_length, or at max_length less the prompt, whichever comes first.
        limit = max(2 * new_tokens, len(prompt) + new_tokens)
        (result,) = engine.model.generate(self._encoded, [prompt], beam_size=1, max_length=limit, return_scores=True, length_penalty=0)
        self.guesses = (engine.tokenizer.decode(result.sequences_ids[0]).strip(),)
        self.confidence = result.scores[0]

    def score(self, phrasings: Sequence[str]) -> list[float]:
        engine = self._engine
        texts = [engine.tokens(phrasing) + engine.end for phrasing in phrasings]
        encoded = ctranslate2.StorageView.from_array(np.repeat(np.asarray(self._encoded), len(texts), axis=0))
        results = engine.model.align(encoded, self._primed if SCORE_PROMPT else engine.start, texts, 2, median_filter_width=1)
        return [
            sum(
                math.log(max(chance, 1e-9))
                for token, chance in zip(text, result.text_token_probs, strict=True)
                if engine.tokenizer.id_to_token(token) not in (",", ".", "?", "!")
            )
            for text, result in zip(texts, results, strict=True)
        ]
