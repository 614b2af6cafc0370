"""Converts between text and Whisper's tokens."""

from pathlib import Path

from tokenizers import Tokenizer

MAX_PROMPT = 160  # A prompt is cut to its last 160 tokens.


class Tokens:
    def __init__(self, folder: Path, multilingual: bool = True) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        marks = ["startoftranscript", *(["en", "transcribe"] if multilingual else [])]
        self.start = [self.special(mark) for mark in marks]
        self.comma = self._tokenizer.token_to_id(",")

    def special(self, mark: str) -> int:
        if (token := self._tokenizer.token_to_id(f"<|{mark}|>")) is None:
            raise ValueError("its tokenizer is not Whisper's")
        return token

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(" " + text.replace("|", ""), add_special_tokens=False).ids) if text else []

    def decode(self, tokens: list[int]) -> str:
        return self._tokenizer.decode(tokens).strip()

    def primed(self, prompt: str) -> list[int]:
        """Return the tokens that come before a transcript, except for the token that turns timestamps off."""
        return [self.special("startofprev"), *self.encode(prompt)[-MAX_PROMPT:], *self.start]
