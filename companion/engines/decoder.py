"""Runs Whisper's decoder on many texts at once, as a tree in which they share their common beginnings."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from companion.inference import Graph

Text = tuple[int, ...]  # A text is a sequence of tokens.
Floats = NDArray[np.float32]
HIDDEN = -1e9  # This is added to an attention score to hide a token.


class Decoder:
    """Tells what is likely to follow any text, given one sound. No token is read twice.

    Every text is taken to come after `opening`. `embed` gives a token's vector.
    """

    def __init__(
        self, graph: Graph, embed: Callable[[int], Floats], sound: Sequence[Floats], opening: Sequence[int]
    ) -> None:
        self._graph, self._embed, self._opening = graph, embed, tuple(opening)
        self._sound = {f"sound/{index}": each for index, each in enumerate(sound)}
        # Keys and values alternate. The text's begin as the sound's do, but with no positions.
        self._memory = [each[:, :0] if index % 2 else each[:, :, :0] for index, each in enumerate(sound)]
        self._paths: dict[Text, list[int]] = {(): []}  # These are the places in the memory of each text's tokens.
        self._following: dict[Text, Floats] = {}

    def after(self, texts: Sequence[Text]) -> list[Floats]:
        """Return, for each text, the log-probability of every token's coming next. It takes one call of the graph."""
        whole = [self._opening + text for text in texts]
        unread = [text[:length] for text in whole for length in self._unread_lengths(text)]
        if unread:
            self._read(list(dict.fromkeys(unread)))
        return [self._following[text] for text in whole]

    def has_read(self, text: Text) -> bool:
        return self._opening + text in self._paths

    def chances(self, texts: Iterable[Text]) -> list[list[float]]:
        """Return the log-probability of each token of each text."""
        steps = [[(text[:index], token) for index, token in enumerate(text)] for text in texts]
        following = iter(self.after([before for text in steps for before, _ in text]))
        return [[float(next(following)[token]) for _, token in text] for text in steps]

    def _unread_lengths(self, text: Text) -> range:
        read = next(length for length in range(len(text), -1, -1) if text[:length] in self._paths)
        return range(read + 1, len(text) + 1)

    def _read(self, texts: list[Text]) -> None:
        """Read the last token of each text. The rest of a text must have been read, or come earlier in the list."""
        first = len(self._paths) - 1
        mask = np.full((len(texts), first + len(texts)), HIDDEN, np.float32)
        for row, text in enumerate(texts):
            path = self._paths[text] = [*self._paths[text[:-1]], first + row]
            mask[row, path] = 0
        # The output layer is the largest, so it is spared the opening.
        wanted = [row for row, text in enumerate(texts) if len(text) >= len(self._opening)]
        following, *self._memory = self._graph(
            {
                "embedded": np.stack([self._embed(text[-1]) for text in texts]),
                "positions": np.array([len(text) - 1 for text in texts], np.int64),
                "mask": mask,
                "wanted": np.array(wanted, np.int64),
                **self._sound,
                **{f"text/{index}": each for index, each in enumerate(self._memory)},
            }
        )
        self._following.update(zip((texts[row] for row in wanted), following, strict=True))
