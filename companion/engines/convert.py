"""Turns OpenAI's Whisper checkpoint into eight-bit weights, a vocabulary and a description, without PyTorch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file

from companion.engines.tokens import MARKS, write_vocabulary
from companion.engines.weights import WEIGHTS, Description, Weights, quantised

STACKS = ("encoder", "decoder")


class Checkpoint:
    """Reads the tensors of a .safetensors file, and gives them the names that the graphs use."""

    def __init__(self, path: Path) -> None:
        self._file: Any = safe_open(path, framework="numpy")  # The library does not annotate its methods.

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._file.get_tensor(f"model.{name}"), dtype=np.float32)

    def parts(self, layers: dict[str, int]) -> Iterator[Weights]:
        yield self._layer("encoder/conv1", "encoder.conv1")
        yield self._layer("encoder/conv2", "encoder.conv2")
        yield quantised("decoder/tokens", self["decoder.embed_tokens.weight"])
        for stack in STACKS:
            yield {f"{stack}/positions": self[f"{stack}.embed_positions.weight"]}
            yield self._norm(stack, f"{stack}.layer_norm")
            for number in range(layers[stack]):
                ours, theirs = f"{stack}/{number}", f"{stack}.layers.{number}"
                yield from self._attention(f"{ours}/self_attention", f"{theirs}.self_attn", "qkv")
                if stack == "decoder":
                    yield from self._attention(f"{ours}/cross_attention", f"{theirs}.encoder_attn", "q", "kv")
                yield self._norm(f"{ours}/feed_forward", f"{theirs}.final_layer_norm")
                yield self._layer(f"{ours}/feed_forward/in", f"{theirs}.fc1")
                yield self._layer(f"{ours}/feed_forward/out", f"{theirs}.fc2")

    def _attention(self, ours: str, theirs: str, *groups: str) -> Iterator[Weights]:
        """Yield an attention's parts. Each group, such as "kv", joins those projections into one layer."""
        yield self._norm(ours, f"{theirs}_layer_norm")
        for group in groups:
            yield self._layer(f"{ours}/{group}", *(f"{theirs}.{letter}_proj" for letter in group))
        yield self._layer(f"{ours}/out", f"{theirs}.out_proj")

    def _layer(self, ours: str, *theirs: str) -> Weights:
        matrices = [self[f"{name}.weight"] for name in theirs]
        # Whisper's keys have no bias.
        biases = [
            np.zeros(len(matrix), np.float32) if name.endswith("k_proj") else self[f"{name}.bias"]
            for name, matrix in zip(theirs, matrices, strict=True)
        ]
        joined = np.concatenate(matrices)
        return quantised(ours, joined.reshape(len(joined), -1)) | {f"{ours}/bias": np.concatenate(biases)}

    def _norm(self, ours: str, theirs: str) -> Weights:
        return {f"{ours}/norm/gain": self[f"{theirs}.weight"], f"{ours}/norm/bias": self[f"{theirs}.bias"]}


def convert_whisper(source: Path, target: Path) -> None:
    config, tokenizer = (json.loads((source / name).read_bytes()) for name in ("config.json", "tokenizer.json"))
    layers = {stack: config[f"{stack}_layers"] for stack in STACKS}
    parts = Checkpoint(source / "model.safetensors").parts(layers)
    weights = {name: values for part in parts for name, values in part.items()}
    save_file(weights, target / WEIGHTS)
    special = {token["content"].strip("<|>"): token["id"] for token in tokenizer["added_tokens"]}
    # Older tokenizers have another name for the mark of silence.
    marks = {mark: special[mark] for mark in MARKS} | {"nospeech": special.get("nospeech") or special["nocaptions"]}
    write_vocabulary(tokenizer["model"]["vocab"], target)
    suppressed = config.get("suppress_tokens") or []
    Description(1, layers, config["num_mel_bins"], marks, suppressed, _fingerprint(weights)).write(target)


def _fingerprint(weights: Weights) -> str:
    checksum = 0
    for name in sorted(weights):
        checksum = crc32(weights[name].data, checksum)
    return f"{checksum:08x}"
