"""Converts between text and Whisper's tokens.

The `tokenizers` library is not used, because it takes 50 MB of memory and does not run in a browser.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from companion.engines.weights import VOCABULARY, Description

MARKS = ("endoftext", "startofprev", "startoftranscript", "en", "transcribe", "notimestamps")
MAX_PROMPT = 160  # A prompt is cut to its last 160 tokens.
MULTILINGUAL_END = 50257  # In an English-only model, "endoftext" is the token before this one.
# A token never crosses the edge of one of these pieces: a word, a number, an ending such as "'s", or some punctuation.
PIECE = re.compile(r"'(?:[stmd]|re|ve|ll)| ?[^\W\d_]+| ?\d+| ?(?:[^\w\s]|_)+|\s+(?!\S)|\s+")
# A checkpoint's vocabulary writes each byte as a visible character. Most stand for themselves, and the rest follow 255.
_VISIBLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTES = {byte: byte for byte in _VISIBLE} | dict(enumerate(sorted(set(range(256)) - set(_VISIBLE)), 256))
_CHARACTERS = {byte: character for character, byte in _BYTES.items()}


def write_vocabulary(numbers: Mapping[str, int], folder: Path) -> None:
    (folder / VOCABULARY).write_text(" ".join(sorted(numbers, key=numbers.__getitem__)), encoding="utf-8")


class Tokens:
    def __init__(self, folder: Path) -> None:
        self.marks = Description.read(folder).marks
        self.end = self.marks["endoftext"]
        self._spellings = (folder / VOCABULARY).read_text(encoding="utf-8").split(" ")[: self.end]
        self._numbers = {spelling: number for number, spelling in enumerate(self._spellings)}
        self._merged = lru_cache(maxsize=4096)(self._merge)
        self.comma = self._numbers[","]

    def encode(self, text: str) -> list[int]:
        return [token for piece in PIECE.findall(f" {text}") for token in self._merged(piece)] if text else []

    def _merge(self, piece: str) -> list[int]:
        """Apply byte-pair encoding: keep joining the two neighbours that make the lowest-numbered token."""
        parts = list(piece.encode(errors="replace").decode("latin-1").translate(_CHARACTERS))
        while joinable := [
            (self._numbers[left + right], index)
            for index, (left, right) in enumerate(pairwise(parts))
            if left + right in self._numbers
        ]:
            token, index = min(joinable)
            parts[index : index + 2] = [self._spellings[token]]
        return [self._numbers[part] for part in parts]

    def decode(self, tokens: Sequence[int]) -> str:
        spelled = "".join(self._spellings[token] for token in tokens if token < self.end)
        return spelled.translate(_BYTES).encode("latin-1").decode(errors="ignore").strip()

    def opening(self, prompt: str | None) -> list[int]:
        """Return the tokens that come before a transcript."""
        marks = ["startoftranscript", *(["en", "transcribe"] if self.end == MULTILINGUAL_END else []), "notimestamps"]
        primed = [] if prompt is None else [self.marks["startofprev"], *self.encode(prompt)[-MAX_PROMPT:]]
        return [*primed, *(self.marks[mark] for mark in marks)]
