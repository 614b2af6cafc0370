"""Whisper on CTranslate2, with an adapter or without."""

import math
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np

from companion.engines import adapter, mel
from companion.engines.protocol import Hints
from companion.engines.tokens import Tokens
from companion.sampling import RATE, Samples

TOKENS_A_SECOND = 6
BEAM = 4
# Stock Whisper invents words for noises.
# A transcript is dropped if its log-likelihood is below LOW_CONFIDENCE and the model's no-speech probability is high.
LOW_CONFIDENCE = -2.0
# The first no-speech threshold applies to a sound of up to BRIEF seconds, and the second to a longer sound.
BRIEF, NO_SPEECH = 1.4, (0.45, 0.75)


class Whisper:
    def __init__(self, folder: Path) -> None:
        # On two cores one thread decodes faster than two. A second worker lets two files be heard at once.
        threads = max(1, min(4, (os.cpu_count() or 1) // 2))
        self.model = ctranslate2.models.Whisper(
            str(folder), compute_type="int8", intra_threads=threads, inter_threads=2
        )
        self.tokens = Tokens(folder, self.model.is_multilingual)
        self._adapter = adapter.folded_into(folder)
        self.name = self._adapter or "whisper"

    def hear(self, samples: Samples, hints: Hints) -> "WhisperHearing":
        return (WhisperHearing if self._adapter else StockHearing)(self, samples, hints)


class WhisperHearing:
    def __init__(self, engine: Whisper, samples: Samples, hints: Hints) -> None:
        self._model, self._tokens, self._hints, self._seconds = engine.model, engine.tokens, hints, len(samples) / RATE
        self._encoded = self._model.encode(ctranslate2.StorageView.from_array(self._spectrogram(samples)[None]))
        self._scores: dict[str, float] = {}
        ((self.transcript, self.confidence),) = self._decode(beam=1)

    def _spectrogram(self, samples: Samples) -> Samples:
        return mel.unpadded(samples, self._model.n_mels)

    def _prompt(self) -> list[int]:
        return self._tokens.primed(self._hints.words)

    def _generate(self, prompt: list[int], new_tokens: int, **options: Any) -> Any:
        prompt = [*prompt, self._tokens.special("notimestamps")]
        # CTranslate2 stops at half of max_length, or at max_length minus the prompt's length, whichever is less.
        limit = max(2 * new_tokens, len(prompt) + new_tokens)
        return self._model.generate(self._encoded, [prompt], max_length=limit, length_penalty=0, **options)[0]

    def _decode(self, beam: int) -> list[tuple[str, float]]:
        most = 6 + round(self._seconds * TOKENS_A_SECOND)
        result = self._generate(
            self._prompt(), most, beam_size=beam, num_hypotheses=beam, return_scores=True, suppress_blank=False
        )
        found = list(zip(map(self._tokens.decode, result.sequences_ids), result.scores, strict=True))
        self._scores = dict(reversed(found)) | self._scores
        return found

    @cached_property
    def alternatives(self) -> Sequence[str]:
        return [text for text, _ in self._decode(BEAM) if text != self.transcript]

    def score(self, phrasings: Sequence[str]) -> list[float]:
        texts = [phrasing.replace("!", ".") for phrasing in phrasings]
        for text in texts:
            if text not in self._scores:
                self._scores[text] = sum(math.log(chance) for _, chance in self._chances(self._prompt(), text))
        return [self._scores[text] for text in texts]

    def _chances(self, prompt: list[int], text: str) -> list[tuple[int, float]]:
        """Return each token's probability. The final punctuation is included, because it shows that the speech ends."""
        tokens = self._tokens.encode(text)
        # Texts are scored one at a time, because a batch is hardly quicker and takes 20 MB more for each text.
        (result,) = self._model.align(self._encoded, prompt, [tokens], 2, median_filter_width=1)
        return list(zip(tokens, np.maximum(result.text_token_probs, 1e-9).tolist(), strict=True))


class StockHearing(WhisperHearing):
    """Without an adapter, Whisper needs a padded window and a long prompt, and invents words for noises."""

    def __init__(self, engine: Whisper, samples: Samples, hints: Hints) -> None:
        super().__init__(engine, samples, hints)
        if self.confidence < LOW_CONFIDENCE and self._chance_of_no_speech() > NO_SPEECH[self._seconds > BRIEF]:
            self.transcript = ""

    def _spectrogram(self, samples: Samples) -> Samples:
        return mel.padded(samples, self._model.n_mels)

    def _prompt(self) -> list[int]:
        return self._tokens.primed(self._hints.prompt)

    def _chance_of_no_speech(self) -> float:
        return float(self._generate(self._tokens.start, 1, beam_size=1, return_no_speech_prob=True).no_speech_prob)

    @cached_property
    def alternatives(self) -> Sequence[str]:
        """There are no alternatives, because stock Whisper's runners-up differ only in spelling."""
        return ()

    def score(self, phrasings: Sequence[str]) -> list[float]:
        """Score without the prompt, which the model merely echoes in noise, and ignore commas, which are arbitrary."""
        scored = (self._chances(self._tokens.start, phrasing.replace("!", ".")) for phrasing in phrasings)
        return [sum(math.log(chance) for token, chance in chances if token != self._tokens.comma) for chances in scored]
