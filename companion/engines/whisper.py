"""Whisper, with an adapter or without."""

import math
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from statistics import mode

import numpy as np

from companion.engines import mel
from companion.engines.decoder import HIDDEN, Decoder, Floats, Text
from companion.engines.protocol import Hints
from companion.engines.tokens import Tokens
from companion.engines.weights import Description
from companion.inference import Graph, open_graph
from companion.sampling import RATE, Samples

TOKENS_A_SECOND = 6
RUNNERS_UP = 3
GUESSED, WORTH_GUESSING = 4, 0.3  # Up to this many tokens are guessed ahead, each if it is right this often.
FAR_BEHIND = 7.0  # A token that trails the likeliest by this many nats is not worth following.
# Stock Whisper invents words for noises.
# A transcript is dropped if its log-likelihood is below LOW_CONFIDENCE and the model's no-speech probability is high.
LOW_CONFIDENCE = -2.0
# The first no-speech threshold applies to a sound of up to BRIEF seconds, and the second to a longer sound.
BRIEF, NO_SPEECH = 1.4, (0.45, 0.75)


def open_on_half_the_cores(path: Path) -> Graph:
    """The other cores are left for the sound, the voice and the page."""
    return open_graph(path, threads=max(1, min(4, (os.cpu_count() or 1) // 2)))


class Whisper:
    """Opens a folder that graphs.py has built. `load` is its only tie to the runtime that runs the graphs."""

    caveat = None

    def __init__(self, folder: Path, load: Callable[[Path], Graph] = open_on_half_the_cores) -> None:
        self.model = Description.read(folder)
        self.name = self.model.adapter or "whisper"
        self._decoder, self._encoder = load(folder / "decoder.onnx"), load(folder / "encoder.onnx")
        self._vectors, self._scales = folder / "tokens.bin", np.load(folder / "token-scales.npy")
        self._width = self._vectors.stat().st_size // len(self._scales)
        self._embed = lru_cache(maxsize=512)(self._read_vector)
        self.tokens = Tokens(folder)
        # Adding this to the decoder's output leaves only the tokens that a transcript may have.
        self.speakable = np.zeros(len(self._scales), np.float32)
        self.speakable[self.model.suppressed] = self.speakable[self.tokens.end + 1 :] = HIDDEN

    def hear(self, samples: Samples, hints: Hints) -> "WhisperHearing":
        return (WhisperHearing if self.model.adapter else StockHearing)(self, samples, hints)

    def listen(self, spectrogram: Floats) -> Callable[[Sequence[int]], Decoder]:
        """Encode a sound, and return a function that gives a decoder of that sound for any opening tokens."""
        return partial(Decoder, self._decoder, self._embed, self._encoder({"spectrogram": spectrogram[None]}))

    def _read_vector(self, token: int) -> Floats:
        row = np.fromfile(self._vectors, np.int8, self._width, offset=token * self._width)
        return np.asarray(row * self._scales[token])


@lru_cache(maxsize=8)
def _usual_successors(tokens: Tokens, phrasings: tuple[str, ...]) -> dict[Text, int]:
    """Return the token that usually follows each pair of tokens in the phrasings, where there is such a token."""
    seen: dict[Text, list[int]] = defaultdict(list)
    for text in (tokens.encode(phrasing.replace("!", ".")) for phrasing in phrasings):
        for index in range(1, len(text)):
            seen[tuple(text[:index][-2:])].append(text[index])
    usual = {pair: mode(after) for pair, after in seen.items()}
    return {pair: token for pair, token in usual.items() if seen[pair].count(token) >= WORTH_GUESSING * len(seen[pair])}


class WhisperHearing:
    def __init__(self, engine: Whisper, samples: Samples, hints: Hints) -> None:
        self._engine, self._tokens, self._seconds = engine, engine.tokens, len(samples) / RATE
        self._usual = _usual_successors(self._tokens, hints.phrasings)
        self._decoder_after = engine.listen(self._spectrogram(samples))
        self._decoder = self._decoder_after(self._tokens.opening(self._prompt(hints)))
        (self._likeliest,) = self._finished([()])
        self.transcript = self._tokens.decode(self._likeliest)
        self.confidence = sum(*self._decoder.chances([self._likeliest]))

    def _spectrogram(self, samples: Samples) -> Floats:
        return mel.unpadded(samples, self._engine.model.bands)

    def _prompt(self, hints: Hints) -> str:
        return hints.words

    def _finished(self, beginnings: Sequence[Text]) -> list[Text]:
        """Continue each text with its likeliest token, again and again, until it ends or is too long for the sound."""
        texts, longest = list(beginnings), 6 + round(self._seconds * TOKENS_A_SECOND)
        while going := [i for i, text in enumerate(texts) if self._tokens.end not in text and len(text) < longest]:
            # Reading several tokens takes little longer than reading one, so each right guess saves a call.
            self._decoder.after([self._guess(texts[i]) for i in going if not self._decoder.has_read(texts[i])])
            for index, following in zip(going, self._decoder.after([texts[i] for i in going]), strict=True):
                texts[index] += (int(np.argmax(following + self._engine.speakable)),)
        return texts

    def _guess(self, text: Text) -> Text:
        """Return the text with the few tokens that would follow it in most of the usual phrasings."""
        longest = len(text) + GUESSED
        while len(text) < longest and text[-2:] in self._usual:
            text += (self._usual[text[-2:]],)
        return text

    @cached_property
    def alternatives(self) -> Sequence[str]:
        """These leave the transcript where another token came closest, and go on from there by the likeliest way."""
        best, forks = self._likeliest, []
        for index, following in enumerate(self._decoder.after([best[:index] for index in range(len(best))])):
            behind = following[best[index]] - following - self._engine.speakable
            close = np.flatnonzero(behind < FAR_BEHIND).tolist()
            forks += [(behind[token], (*best[:index], token)) for token in close if token != best[index]]
        texts = map(self._tokens.decode, self._finished([fork for _, fork in sorted(forks)[:RUNNERS_UP]]))
        return [text for text in dict.fromkeys(texts) if text != self.transcript]

    def score(self, phrasings: Sequence[str]) -> list[float]:
        return [sum(chances) for chances in self._decoder.chances(self._encoded(phrasings))]

    def _encoded(self, phrasings: Sequence[str]) -> list[Text]:
        return [(*self._tokens.encode(phrasing.replace("!", ".")), self._tokens.end) for phrasing in phrasings]


class StockHearing(WhisperHearing):
    """Without an adapter, Whisper needs a padded window and a long prompt, and invents words for noises."""

    def __init__(self, engine: Whisper, samples: Samples, hints: Hints) -> None:
        super().__init__(engine, samples, hints)
        if self.confidence < LOW_CONFIDENCE and self._chance_of_no_speech() > NO_SPEECH[self._seconds > BRIEF]:
            self.transcript = ""

    def _spectrogram(self, samples: Samples) -> Floats:
        return mel.padded(samples, self._engine.model.bands)

    def _prompt(self, hints: Hints) -> str:
        return hints.prompt

    def _chance_of_no_speech(self) -> float:
        marks = self._tokens.marks
        (following,) = self._decoder_after([marks["startoftranscript"]]).after([()])
        return math.exp(following[marks["nospeech"]])

    @cached_property
    def alternatives(self) -> Sequence[str]:
        """There are no alternatives, because stock Whisper's runners-up differ only in spelling."""
        return ()

    def score(self, phrasings: Sequence[str]) -> list[float]:
        """Score without the prompt, which the model merely echoes in noise, and ignore commas, which are arbitrary."""
        texts = [text[:-1] for text in self._encoded(phrasings)]
        scored = self._decoder_after(self._tokens.opening(None)).chances(texts)
        return [
            sum(chance for token, chance in zip(text, chances, strict=True) if token != self._tokens.comma)
            for text, chances in zip(texts, scored, strict=True)
        ]
