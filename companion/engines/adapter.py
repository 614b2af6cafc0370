"""Adapters: small changes to Whisper's weights that teach it this game, and to hear without padding."""

from pathlib import Path

import numpy as np

from companion import paths
from companion.engines.weights import Description, Weights, quantised, unquantised

ADAPTERS = paths.CONFIG / "adapters"
FORMAT = 2


def made_for(model: Description) -> Path | None:
    """Return the adapter that was trained on this model, if there is one."""
    for path in sorted(ADAPTERS.glob("*.npz")):
        with np.load(path) as changes:
            if (changes["format"], changes["fingerprint"]) == (FORMAT, model.fingerprint):
                return path
    return None


def fold(adapter: Path, weights: Weights) -> None:
    """Add an adapter to the weights: `up @ down` to each layer's matrix, and a plain change to each vector."""
    with np.load(adapter) as changes:
        for name in changes:
            layer, _, part = name.rpartition("/")
            if name in weights:
                weights[name] = weights[name] + changes[name]
            elif part == "up":
                up, down = (changes[f"{layer}/{half}"].astype(np.float32) for half in ("up", "down"))
                weights.update(quantised(layer, unquantised(weights, layer) + up @ down))
