"""Whisper on CTranslate2."""

import math
import os
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from companion.engines.mel import HOP, log_mel
from companion.engines.protocol import Hints
from companion.sampling import RATE

# Seconds. It was trained on 30; on 10 it is three times as fast and nearly as good; on 5 it repeats itself.
WINDOW, CLOSE_WINDOW, FULL_WINDOW = 10, 20, 30
LEAD_IN = RATE // 2  # it clips a word that begins at once
TOKENS_A_SECOND = 5
MAX_PROMPT = 160  # tokens
# Words invented for a clatter of dishes are shaky, and the model itself doubts that anyone spoke.
SHAKY = -2.0
BRIEF, NO_SPEECH = 1.4, (0.45, 0.75)  # seconds; the doubt that condemns a brief sound, and a longer one
BATCH = 8  # phrasings scored together, which bounds memory


class Whisper:
    name = "whisper"

    def __init__(self, folder: Path) -> None:
        # On two cores one thread decodes faster than two. A second worker lets two files be heard at once.
        threads = max(1, min(4, (os.cpu_count() or 1) // 2))
        self.model = ctranslate2.models.Whisper(
            str(folder), compute_type="int8", intra_threads=threads, inter_threads=2
        )
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        marks = ["startoftranscript", *(["en", "transcribe"] if self.model.is_multilingual else [])]
        self.start = [self.special(mark) for mark in marks]

    def special(self, mark: str) -> int:
        if (token := self.tokenizer.token_to_id(f"<|{mark}|>")) is None:
            raise ValueError("its tokenizer is not Whisper's")
        return token

    def tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(" " + text.replace("|", ""), add_special_tokens=False).ids)

    def hear(self, samples: NDArray[np.float32], hints: Hints, closely: bool = False) -> "WhisperHearing":
        return WhisperHearing(self, samples, hints, CLOSE_WINDOW if closely else WINDOW)


class WhisperHearing:
    def __init__(self, engine: Whisper, samples: NDArray[np.float32], hints: Hints, window: int) -> None:
        self._engine, seconds = engine, len(samples) / RATE
        levelled = np.pad(samples * np.float32(0.5 / (np.abs(samples).max(initial=0) + 1e-9)), (LEAD_IN, 0))
        frames = min(FULL_WINDOW, max(window, math.ceil(seconds) + 2)) * RATE // HOP
        mel = log_mel(levelled, frames, engine.model.n_mels)
        self._encoded = engine.model.encode(ctranslate2.StorageView.from_array(mel[None]))

        primer = [engine.special("startofprev"), *engine.tokens(hints.prompt)[-MAX_PROMPT:]]
        prompt, new_tokens = (
            [*primer, *engine.start, engine.special("notimestamps")],
            6 + round(seconds * TOKENS_A_SECOND),
        )
        # It stops at half of max_length, or at max_length less the prompt, whichever comes first.
        limit = max(2 * new_tokens, len(prompt) + new_tokens)
        (result,) = engine.model.generate(
            self._encoded, [prompt], beam_size=1, max_length=limit, return_scores=True, length_penalty=0
        )
        self.confidence = float(result.scores[0])
        invented = self.confidence < SHAKY and self._chance_of_no_speech() > NO_SPEECH[seconds > BRIEF]
        self.guesses = ("" if invented else engine.tokenizer.decode(result.sequences_ids[0]).strip(),)

    def _chance_of_no_speech(self) -> float:
        engine = self._engine
        prompt = [*engine.start, engine.special("notimestamps")]
        (result,) = engine.model.generate(
            self._encoded, [prompt], beam_size=1, max_length=len(prompt) + 1, return_no_speech_prob=True
        )
        return float(result.no_speech_prob)

    def score(self, phrasings: Sequence[str]) -> list[float]:
        """Without the prompt: that is three times as fast, and in noise the model merely echoes it."""
        texts = [self._engine.tokens(phrasing.replace("!", ".")) for phrasing in phrasings]
        return [score for at in range(0, len(texts), BATCH) for score in self._score(texts[at : at + BATCH])]

    def _score(self, texts: list[list[int]]) -> list[float]:
        engine = self._engine
        encoded = ctranslate2.StorageView.from_array(np.repeat(np.asarray(self._encoded), len(texts), axis=0))
        results = engine.model.align(encoded, engine.start, texts, 2, median_filter_width=1)
        # Commas are a matter of taste. The last mark counts, since it says that the speech ends there.
        comma = engine.tokenizer.token_to_id(",")
        return [
            sum(
                math.log(max(chance, 1e-9))
                for token, chance in zip(text, result.text_token_probs, strict=True)
                if token != comma
            )
            for text, result in zip(texts, results, strict=True)
        ]
