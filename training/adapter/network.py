"""Whisper in PyTorch, on the converted weights that users have, with an adapter as its only parameters."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from companion.engines.adapter import FORMAT, fingerprint, unquantised, variables

RANK = 12
HEAD = 64  # the width of one attention head, in every size of Whisper
EMBEDDINGS = "decoder/embeddings/weight"


class Network:
    """Whisper with a trainable adapter.

    The examples of a batch are concatenated, so that no time is spent on padding.
    """

    def __init__(self, folder: Path) -> None:
        model = variables(folder)
        self._fingerprint = fingerprint(model)
        self._layers = sum(name.startswith("encoder") and name.endswith("ffn/linear_0/weight") for name in model)
        self._stock: dict[str, Tensor] = {}
        self.changes: dict[str, Tensor] = {}
        for name, values in model.items():
            if name.endswith("/weight"):
                weight = self._stock[name] = torch.tensor(unquantised(model, name))
                if name != EMBEDDINGS:
                    outputs, inputs = weight.shape
                    self.changes[f"{name}.down"] = torch.randn(RANK, inputs) / inputs**0.5
                    self.changes[f"{name}.up"] = torch.zeros(outputs, RANK)
            elif name.endswith(("bias", "gamma", "beta", "encodings")):
                self._stock[name] = torch.tensor(np.array(values))
                if values.ndim == 1:
                    self.changes[name] = torch.zeros(len(values))
        for change in self.changes.values():
            change.requires_grad_()

    def loss(self, sounds: Sequence[Tensor], tokens: Sequence[list[int]], given: Sequence[int]) -> Tensor:
        """Return the mean cross-entropy per token, in nats, leaving out each example's first `given` tokens."""
        decoded = self._decode([torch.tensor(each[:-1]) for each in tokens], *self._encode(sounds))
        asked = torch.cat([each[skip - 1 :] for each, skip in zip(decoded, given, strict=True)])
        wanted = torch.tensor([token for each, skip in zip(tokens, given, strict=True) for token in each[skip:]])
        return functional.cross_entropy(asked @ self._stock[EMBEDDINGS].T, wanted)

    def save(self, path: Path) -> None:
        changes = {name: change.detach().half().numpy() for name, change in self.changes.items()}
        np.savez_compressed(path, format=FORMAT, fingerprint=self._fingerprint, **changes)

    def _encode(self, sounds: Sequence[Tensor]) -> tuple[Tensor, list[int]]:
        frames = [self._convolve("encoder/conv2", self._convolve("encoder/conv1", sound.T, 1), 2) for sound in sounds]
        x, lengths = self._with_positions("encoder", frames)
        for layer in (f"encoder/layer_{number}" for number in range(self._layers)):
            x = x + self._self_attention(layer, x, lengths, causal=False)
            x = x + self._feed_forward(layer, x)
        return self._norm("encoder", x), lengths

    def _decode(self, tokens: Sequence[Tensor], heard: Tensor, frames: list[int]) -> Sequence[Tensor]:
        x, lengths = self._with_positions("decoder", [self._stock[EMBEDDINGS][each] for each in tokens])
        for layer in (f"decoder/layer_{number}" for number in range(self._layers)):
            x = x + self._self_attention(layer, x, lengths, causal=True)
            queries = self._linear(f"{layer}/attention/linear_0", self._norm(f"{layer}/attention", x))
            memory = self._linear(f"{layer}/attention/linear_1", heard)
            x = x + self._linear(f"{layer}/attention/linear_2", _attend(queries.split(lengths), memory.split(frames)))
            x = x + self._feed_forward(layer, x)
        return list(self._norm("decoder", x).split(lengths))

    def _with_positions(self, stack: str, samples: Sequence[Tensor]) -> tuple[Tensor, list[int]]:
        positions = self._stock[f"{stack}/position_encodings/encodings"]
        return torch.cat([each + positions[: len(each)] for each in samples]), list(map(len, samples))

    def _self_attention(self, layer: str, x: Tensor, lengths: list[int], causal: bool) -> Tensor:
        name, width = f"{layer}/self_attention", x.shape[1]
        queries, memory = self._linear(f"{name}/linear_0", self._norm(name, x)).split([width, 2 * width], dim=1)
        return self._linear(f"{name}/linear_1", _attend(queries.split(lengths), memory.split(lengths), causal))

    def _feed_forward(self, layer: str, x: Tensor) -> Tensor:
        hidden = functional.gelu(self._linear(f"{layer}/ffn/linear_0", self._norm(f"{layer}/ffn", x)))
        return self._linear(f"{layer}/ffn/linear_1", hidden)

    def _convolve(self, name: str, x: Tensor, stride: int) -> Tensor:
        return functional.gelu(self._linear(name, functional.pad(x, (0, 0, 1, 1)).unfold(0, 3, stride).flatten(1)))

    def _linear(self, name: str, x: Tensor) -> Tensor:
        stock = functional.linear(x, self._stock[f"{name}/weight"], self._vector(f"{name}/bias"))
        return torch.addmm(stock, x @ self.changes[f"{name}/weight.down"].T, self.changes[f"{name}/weight.up"].T)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        gamma, beta = (self._vector(f"{name}/layer_norm/{part}") for part in ("gamma", "beta"))
        return functional.layer_norm(x, x.shape[1:], gamma, beta)

    def _vector(self, name: str) -> Tensor:
        return self._stock[name] + self.changes[name]


def _attend(queries: Sequence[Tensor], memories: Sequence[Tensor], causal: bool = False) -> Tensor:
    """Apply multi-head attention to each example. A memory holds the keys and the values side by side."""

    def by_head(x: Tensor) -> Tensor:
        return x.unflatten(1, (-1, HEAD)).transpose(0, 1)[None]

    attended = [
        functional.scaled_dot_product_attention(by_head(query), *by_head(memory).chunk(2, dim=1), is_causal=causal)
        for query, memory in zip(queries, memories, strict=True)
    ]
    return torch.cat([each[0].transpose(0, 1).flatten(1) for each in attended])
