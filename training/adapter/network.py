"""Whisper in PyTorch, on the converted weights that users have, with an adapter as its only parameters."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file
from torch import Tensor
from torch.nn import functional

from companion.engines.adapter import FORMAT
from companion.engines.weights import HEAD, WEIGHTS, Description, unquantised

RANK = 12
TOKENS = "decoder/tokens"


class Network:
    """Whisper with a trainable adapter, which at first changes nothing.

    The examples of a batch are concatenated, so that no time is spent on padding.
    """

    def __init__(self, folder: Path) -> None:
        self._model, weights = Description.read(folder), load_file(folder / WEIGHTS)
        self._stock: dict[str, Tensor] = {}
        self.changes: dict[str, Tensor] = {}
        for name, values in sorted(weights.items()):
            layer, _, part = name.rpartition("/")
            self._stock[name] = torch.tensor(unquantised(weights, layer) if part == "weight" else values)
            if part == "weight" and layer != TOKENS:
                outputs, inputs = values.shape
                self.changes[f"{layer}/down"] = torch.randn(RANK, inputs) / inputs**0.5
                self.changes[f"{layer}/up"] = torch.zeros(outputs, RANK)
            elif part in ("bias", "gain"):
                self.changes[name] = torch.zeros(len(values))
        for change in self.changes.values():
            change.requires_grad_()

    def load(self, path: Path) -> None:
        with np.load(path) as changes:
            for name, change in self.changes.items():
                change.data.copy_(torch.tensor(changes[name]))

    def save(self, path: Path) -> None:
        changes = {name: change.detach().half().numpy() for name, change in self.changes.items()}
        np.savez_compressed(path, format=FORMAT, fingerprint=self._model.fingerprint, **changes)

    def loss(self, sounds: Sequence[Tensor], tokens: Sequence[list[int]], given: Sequence[int]) -> Tensor:
        """Return the mean cross-entropy per token, in nats, leaving out each example's first `given` tokens."""
        decoded, _ = self._decode([torch.tensor(each[:-1]) for each in tokens], *self._encode(sounds))
        asked = torch.cat([each[skip - 1 :] for each, skip in zip(decoded, given, strict=True)])
        wanted = torch.tensor([token for each, skip in zip(tokens, given, strict=True) for token in each[skip:]])
        return functional.cross_entropy(asked @ self._stock[f"{TOKENS}/weight"].T, wanted)

    def attention(self, sound: Tensor, tokens: list[int]) -> Tensor:
        """Return how strongly each token attends to each moment of a sound, as (layer, head, token, moment)."""
        with torch.no_grad():
            _, crossings = self._decode([torch.tensor(tokens)], *self._encode([sound]))
        scores = [_by_head(queries)[0] @ _by_head(memory)[0].chunk(2)[0].mT for queries, memory in crossings]
        return torch.stack(scores) / HEAD**0.5

    def _encode(self, sounds: Sequence[Tensor]) -> tuple[Tensor, list[int]]:
        frames = [self._convolve("encoder/conv2", self._convolve("encoder/conv1", sound.T, 1), 2) for sound in sounds]
        x, lengths = self._with_positions("encoder", frames)
        for layer in (f"encoder/{number}" for number in range(self._model.layers["encoder"])):
            x = x + self._self_attention(f"{layer}/self_attention", x, lengths, causal=False)
            x = x + self._feed_forward(f"{layer}/feed_forward", x)
        return self._norm("encoder", x), lengths

    def _decode(
        self, tokens: Sequence[Tensor], heard: Tensor, frames: list[int]
    ) -> tuple[Sequence[Tensor], list[tuple[Tensor, Tensor]]]:
        """Return each example's outputs, and each layer's queries of the sound with the memory that they consult."""
        x, lengths = self._with_positions("decoder", [self._stock[f"{TOKENS}/weight"][each] for each in tokens])
        crossings = []
        for layer in (f"decoder/{number}" for number in range(self._model.layers["decoder"])):
            x = x + self._self_attention(f"{layer}/self_attention", x, lengths, causal=True)
            block = f"{layer}/cross_attention"
            queries, memory = self._linear(f"{block}/q", self._norm(block, x)), self._linear(f"{block}/kv", heard)
            crossings.append((queries, memory))
            x = x + self._linear(f"{block}/out", _attend(queries.split(lengths), memory.split(frames)))
            x = x + self._feed_forward(f"{layer}/feed_forward", x)
        return list(self._norm("decoder", x).split(lengths)), crossings

    def _with_positions(self, stack: str, samples: Sequence[Tensor]) -> tuple[Tensor, list[int]]:
        positions = self._stock[f"{stack}/positions"]
        return torch.cat([each + positions[: len(each)] for each in samples]), list(map(len, samples))

    def _self_attention(self, block: str, x: Tensor, lengths: list[int], causal: bool) -> Tensor:
        width = x.shape[1]
        queries, memory = self._linear(f"{block}/qkv", self._norm(block, x)).split([width, 2 * width], dim=1)
        return self._linear(f"{block}/out", _attend(queries.split(lengths), memory.split(lengths), causal))

    def _feed_forward(self, block: str, x: Tensor) -> Tensor:
        return self._linear(f"{block}/out", functional.gelu(self._linear(f"{block}/in", self._norm(block, x))))

    def _convolve(self, layer: str, x: Tensor, stride: int) -> Tensor:
        return functional.gelu(self._linear(layer, functional.pad(x, (0, 0, 1, 1)).unfold(0, 3, stride).flatten(1)))

    def _linear(self, layer: str, x: Tensor) -> Tensor:
        stock = functional.linear(x, self._stock[f"{layer}/weight"], self._vector(f"{layer}/bias"))
        return torch.addmm(stock, x @ self.changes[f"{layer}/down"].T, self.changes[f"{layer}/up"].T)

    def _norm(self, block: str, x: Tensor) -> Tensor:
        gain, bias = (self._vector(f"{block}/norm/{part}") for part in ("gain", "bias"))
        return functional.layer_norm(x, x.shape[1:], gain, bias)

    def _vector(self, name: str) -> Tensor:
        return self._stock[name] + self.changes[name]


def _by_head(x: Tensor) -> Tensor:
    return x.unflatten(1, (-1, HEAD)).transpose(0, 1)[None]


def _attend(queries: Sequence[Tensor], memories: Sequence[Tensor], causal: bool = False) -> Tensor:
    """Apply multi-head attention to each example. A memory holds the keys and the values side by side."""
    attended = [
        functional.scaled_dot_product_attention(_by_head(query), *_by_head(memory).chunk(2, dim=1), is_causal=causal)
        for query, memory in zip(queries, memories, strict=True)
    ]
    return torch.cat([each[0].transpose(0, 1).flatten(1) for each in attended])
