"""Vosk: a grammar made from the phrase table, checked against an open-vocabulary pass.

A grammar alone cannot reject chatter, since it hears grammar words in anything. So the open transcript
is always scored beside the phrasings.
"""

import json
import re
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import vosk
from rapidfuzz.distance import Levenshtein

from companion.engines.protocol import Hints
from companion.sampling import RATE, Samples

ALTERNATIVES = 10
WRONG_WORD_COST = 5.0  # A phrasing loses this many nats for each word in which the decoder's result differs from it.
NO_FIT = -1e4
HISS = 3e-4
NO_GRAMMAR = "This large Vosk model cannot be told the game's words, so it may miss calls; try --model vosk-small."


class Vosk:
    name = "vosk"

    def __init__(self, folder: Path) -> None:
        vosk.SetLogLevel(-2)
        self._model = vosk.Model(str(folder))
        self.known = cache(self._known)
        # Only the small models keep their grammar in a file of its own. The others ignore a new one without a word.
        self.takes_grammars = any(folder.rglob("Gr.fst"))
        self.caveat = None if self.takes_grammars else NO_GRAMMAR

    def _known(self, word: str) -> str | None:
        """Return the word as the model spells it, or None. Vosk silently drops an unknown word from a grammar."""
        spellings = (word.lower(), word.upper())
        return next((each for each in spellings if self._model.vosk_model_find_word(each) >= 0), None)

    def spelled(self, phrasing: str, hints: Hints) -> str:
        """Return the phrasing in the model's vocabulary, with a sound-alike in place of each unknown word."""
        words: list[str] = []
        for word in re.findall(r"[^\W_]+(?:'\w+)?", phrasing):
            spellings = [word, *hints.sound_alikes(word)] if self.known(word) is None else [word]
            for spelling in spellings:
                if all(parts := [self.known(part) for part in spelling.split()]):
                    words += filter(None, parts)
                    break
        return " ".join(words)

    def decode(self, audio: bytes, sentences: Sequence[str] | None = None) -> dict[str, float]:
        """Return the best transcripts with their raw scores. If `sentences` are given, they are the grammar."""
        # Passing an empty grammar ("[]") crashes the process.
        grammar = [json.dumps(sentences, ensure_ascii=False)] if sentences else []
        # The macOS library cannot change a recogniser's grammar, and making a new recogniser takes only a millisecond.
        recogniser = vosk.KaldiRecognizer(self._model, RATE, *grammar)
        recogniser.SetMaxAlternatives(ALTERNATIVES)
        recogniser.AcceptWaveform(audio)
        found: dict[str, float] = {}
        for alternative in json.loads(recogniser.FinalResult()).get("alternatives", []):
            found.setdefault(" ".join(alternative["text"].split()), alternative["confidence"])
        return found

    def hear(self, samples: Samples, hints: Hints) -> "VoskHearing":
        # Kaldi adds random dither on every pass, which moves the score of silence by several nats.
        # This fixed hiss masks the dither.
        hiss = np.random.default_rng(0).normal(0, HISS, len(samples))
        return VoskHearing(self, (np.clip(samples + hiss, -1, 1) * 32767).astype("<i2").tobytes(), hints)


class VoskHearing:
    def __init__(self, engine: Vosk, audio: bytes, hints: Hints) -> None:
        self._engine, self._audio, self._hints = engine, audio, hints
        self._open = engine.decode(audio)
        self.transcript = next(iter(self._open), "")
        self._written = {spelled: each for each in hints.phrasings if (spelled := engine.spelled(each, hints))}
        # A usual phrasing that was heard with no grammar's help needs no more decoding, each of which takes as long.
        self.confidence = 0.0 if self.transcript in self._written else None

    @cached_property
    def alternatives(self) -> Sequence[str]:
        held = list(self._held_to(list(self._written)))[:2] if self._written and self.transcript else []
        return [self._written.get(text, text) for text in held]

    def score(self, phrasings: Sequence[str]) -> list[float]:
        """Score each phrasing in its own grammar, because in a shared one the beam prunes all but the best."""
        return [self._score(self._engine.spelled(phrasing, self._hints)) for phrasing in phrasings]

    def _held_to(self, sentences: Sequence[str]) -> dict[str, float]:
        return self._engine.decode(self._audio, sentences) if self._engine.takes_grammars else self._open

    def _score(self, sentence: str) -> float:
        found = self._held_to([sentence]) if sentence else {}
        # Vosk turns a grammar into a bigram model, so the result may have dropped or repeated words.
        fits = (
            score - WRONG_WORD_COST * Levenshtein.distance(text.split(), sentence.split())
            for text, score in found.items()
        )
        return max(fits, default=NO_FIT)
