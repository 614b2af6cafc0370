"""Adapters: small changes to Whisper's weights that teach it this game, and to hear without padding."""

import shutil
import struct
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from companion import paths

ADAPTERS = paths.CONFIG / "adapters"
FORMAT = 1
MARKER = "adapter.txt"  # in a model's folder, names the adapter that is folded into it
SAMPLED = ("encoder/conv1/weight", "encoder/conv1/bias", "decoder/layer_0/self_attention/linear_0/weight")
Variables = Mapping[str, NDArray[Any]]


def variables(folder: Path, writable: bool = False) -> Variables:
    """Those of a CTranslate2 model, mapped from disk. The library can write this file, but has no way to edit it."""
    data, at = np.memmap(folder / "model.bin", mode="r+" if writable else "r"), 0

    def take(layout: str) -> tuple[Any, ...]:
        nonlocal at
        at += struct.calcsize(f"<{layout}")
        return struct.unpack_from(f"<{layout}", data.data, at - struct.calcsize(f"<{layout}"))

    def text() -> str:
        return bytes(take(f"{take('H')[0] - 1}sx")[0]).decode()

    take("I"), text()
    found = {}
    for _ in range(take("II")[1]):
        name, shape, (kind, size) = text(), take(f"{take('B')[0]}I"), take("BI")
        found[name] = data[at : at + size].view(("f4", "i1", "i2", "i4", "f2", "u2")[kind]).reshape(shape)
        at += size
    return found


def unquantised(model: Variables, name: str) -> NDArray[np.float32]:
    """A weight as a matrix, with a row for each output."""
    weight = model[name]
    return np.asarray(weight.reshape(len(weight), -1) / model[f"{name}_scale"][:, None], np.float32)


def fingerprint(model: Variables) -> str:
    """Tells OpenAI's weights from a fine-tuned or English-only model of the same size, or one converted otherwise."""
    return f"{crc32(b''.join(model[name].tobytes() for name in SAMPLED)):08x}"


def made_for(folder: Path) -> Path | None:
    """The adapter that was trained on this model, if there is one."""
    try:
        wanted = fingerprint(variables(folder))
    except (ValueError, KeyError, IndexError, struct.error):  # whether the engine can open it is for the engine to say
        return None
    for path in sorted(ADAPTERS.glob("*.npz")):
        with np.load(path) as changes:
            if (changes["format"], changes["fingerprint"]) == (FORMAT, wanted):
                return path
    return None


def folded_into(folder: Path) -> str | None:
    """The adapter's name."""
    return (folder / MARKER).read_text() if (folder / MARKER).is_file() else None


def fold(adapter: Path, source: Path, target: Path) -> None:
    """Copies a model, with `up @ down` added to each weight, and a plain change to each vector."""
    for path in filter(Path.is_file, source.iterdir()):
        shutil.copyfile(path, target / path.name)
    model = variables(target, writable=True)
    with np.load(adapter) as changes:
        for name in model:
            if name in changes:
                model[name][:] += changes[name]
            elif f"{name}.up" in changes:
                up, down = (changes[f"{name}.{half}"].astype(np.float32) for half in ("up", "down"))
                weight = unquantised(model, name) + up @ down
                scale = model[f"{name}_scale"][:] = 127 / np.abs(weight).max(axis=1)
                model[name][:] = np.rint(weight * scale[:, None]).reshape(model[name].shape)
    (target / MARKER).write_text(adapter.stem)
