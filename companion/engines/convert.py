"""Turns OpenAI's Whisper checkpoint into an int8 CTranslate2 model, without PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors import safe_open


class Checkpoint:
    """Fills the layers of a CTranslate2 model from the tensors of a .safetensors file."""

    def __init__(self, path: Path) -> None:
        self._file: Any = safe_open(path, framework="numpy")  # The library does not annotate its methods.

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._file.get_tensor(f"model.{name}"), dtype=np.float32)

    def dense(self, spec: Any, *names: str) -> None:
        """Fill one layer from several projections, joined. Whisper's keys have no bias."""
        weights = [self[f"{name}.weight"] for name in names]
        biases = [
            np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self[f"{name}.bias"]
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def attention(self, spec: Any, name: str, *groups: str) -> None:
        self.norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(spec.linear, groups, strict=True):
            self.dense(linear, *(f"{name}.{part}_proj" for part in group.split()))

    def stack(self, spec: Any, name: str) -> None:
        spec.position_encodings.encodings = self[f"{name}.embed_positions.weight"]
        self.norm(spec.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(spec.layer):
            prefix = f"{name}.layers.{number}"
            self.attention(layer.self_attention, f"{prefix}.self_attn", "q k v", "out")
            if name == "decoder":
                self.attention(layer.attention, f"{prefix}.encoder_attn", "q", "k v", "out")
            self.norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
            self.dense(layer.ffn.linear_0, f"{prefix}.fc1")
            self.dense(layer.ffn.linear_1, f"{prefix}.fc2")


def convert_whisper(source: Path, target: Path) -> None:
    shape = json.loads((source / "config.json").read_bytes())
    checkpoint = Checkpoint(source / "model.safetensors")
    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    checkpoint.stack(spec.encoder, "encoder")
    checkpoint.stack(spec.decoder, "decoder")
    checkpoint.dense(spec.encoder.conv1, "encoder.conv1")
    checkpoint.dense(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = checkpoint["decoder.embed_tokens.weight"]

    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    numbers = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(numbers, key=numbers.__getitem__))
    spec.config.suppress_ids = shape["suppress_tokens"]
    spec.config.suppress_ids_begin = shape["begin_suppress_tokens"]
    spec.config.lang_ids = [numbers["<|en|>"]]
    spec.config.alignment_heads = [(0, 0)]  # scoring needs one head, but never reads the alignment
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copy(source / "tokenizer.json", target)
