"""Whisper's weights in eight bits, as they are kept on disk. Adapters are trained on these, and graphs made from them.

A layer has a `/weight` with a row for each output, a `/scale` for each row, and a `/bias`. A norm has a `/gain` and a
`/bias`.
"""

from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

WEIGHTS, DESCRIPTION, VOCABULARY = "weights.safetensors", "whisper.json", "vocabulary.txt"
HEAD = 64  # An attention head is this wide in every size of Whisper.
Weights = dict[str, NDArray[Any]]


class Description(msgspec.Struct, frozen=True):
    format: Literal[1]
    layers: dict[str, int]  # The keys are "encoder" and "decoder".
    bands: int
    marks: dict[str, int]  # These are the special tokens, such as "endoftext".
    suppressed: list[int]  # These tokens are symbols that nobody speaks.
    fingerprint: str  # It tells OpenAI's weights from a fine-tuned or English-only model of the same size.
    adapter: str | None = None  # This names the adapter that has been folded in.

    @staticmethod
    def read(folder: Path) -> "Description":
        return msgspec.json.decode((folder / DESCRIPTION).read_bytes(), type=Description)

    def write(self, folder: Path) -> None:
        (folder / DESCRIPTION).write_bytes(msgspec.json.encode(self))


def quantised(layer: str, matrix: NDArray[np.float32]) -> Weights:
    scale = np.maximum(np.abs(matrix).max(axis=1), 1e-9) / np.float32(127)
    return {f"{layer}/weight": np.rint(matrix / scale[:, None]).astype(np.int8), f"{layer}/scale": scale}


def unquantised(weights: Weights, layer: str) -> NDArray[np.float32]:
    return np.asarray(weights[f"{layer}/weight"] * weights[f"{layer}/scale"][:, None], np.float32)
