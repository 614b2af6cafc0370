"""Writes Whisper as two ONNX graphs, which take a sound and a text of any length.

The encoder takes a `spectrogram`, and returns the keys and the values of the sound for each layer of the decoder.

The decoder takes those as `sound/N`, and the keys and values of the tokens that it has already read as `text/N`. It
also takes the new tokens `embedded`, their `positions`, a `mask` that says which tokens each may attend to, and the
`wanted` ones among them. It returns the log-probabilities of what follows each wanted token, and then the new `text/N`.
"""

import shutil
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from companion.engines import adapter
from companion.engines.weights import HEAD, VOCABULARY, WEIGHTS, Description, Weights, unquantised

# These operators are ONNX Runtime's own. They are in its builds for every platform, including the browser.
RUNTIME, RUNTIME_OPERATORS = "com.microsoft", {"DynamicQuantizeMatMul", "Gelu"}
OPSETS, IR_VERSION = {"": 17, RUNTIME: 1}, 8
Value = str  # In ONNX, a value is known by its name.


def build(source: Path, changes: Path | None, target: Path) -> None:
    """Make a folder that the engine can open, from converted weights and the adapter to fold in, if there is one."""
    model, weights = Description.read(source), load_file(source / WEIGHTS)
    if changes:
        adapter.fold(changes, weights)
    _encoder(Builder(weights), model).save(target / "encoder.onnx")
    _decoder(Builder(weights), model).save(target / "decoder.onnx")
    # Tokens are looked up outside the graph, so that only the rows that are used ever reach memory.
    weights["decoder/tokens/weight"].tofile(target / "tokens.bin")
    np.save(target / "token-scales.npy", weights["decoder/tokens/scale"])
    shutil.copyfile(source / VOCABULARY, target / VOCABULARY)
    msgspec.structs.replace(model, adapter=changes.stem if changes else None).write(target)


def _encoder(graph: "Builder", model: Description) -> "Builder":
    x = graph.convolution("encoder/conv1", graph.input("spectrogram", 3), stride=1)
    x = graph.convolution("encoder/conv2", x, stride=2)
    x = graph.op("Transpose", graph.op("Squeeze", x, graph.integers(0)))
    length = graph.op("Shape", x, end=1)
    x = graph.op("Add", x, graph.op("Slice", graph.weight("encoder/positions"), graph.integers(0), length))
    for layer in (f"encoder/{number}" for number in range(model.layers["encoder"])):
        name = f"{layer}/self_attention"
        queries, keys, values = graph.heads(f"{name}/qkv", graph.norm(name, x), "qkv")
        x = graph.op("Add", x, graph.attention(name, queries, keys, values))
        x = graph.op("Add", x, graph.feed_forward(f"{layer}/feed_forward", x))
    x = graph.norm("encoder", x)
    for number in range(model.layers["decoder"]):
        graph.outputs += graph.heads(f"decoder/{number}/cross_attention/kv", x, "kv")
    return graph


def _decoder(graph: "Builder", model: Description) -> "Builder":
    positions = graph.op("Gather", graph.weight("decoder/positions"), graph.input("positions", 1, TensorProto.INT64))
    x, mask = graph.op("Add", graph.input("embedded", 2), positions), graph.input("mask", 2)
    for number in range(model.layers["decoder"]):
        sound, text = (
            [graph.input(f"{kind}/{2 * number + index}", 3) for index in range(2)] for kind in ("sound", "text")
        )
        name = f"decoder/{number}/self_attention"
        queries, keys, values = graph.heads(f"{name}/qkv", graph.norm(name, x), "qkv")
        keys, values = graph.op("Concat", text[0], keys, axis=2), graph.op("Concat", text[1], values, axis=1)
        graph.outputs += [keys, values]
        x = graph.op("Add", x, graph.attention(name, queries, keys, values, mask))
        name = f"decoder/{number}/cross_attention"
        (queries,) = graph.heads(f"{name}/q", graph.norm(name, x), "q")
        x = graph.op("Add", x, graph.attention(name, queries, *sound))
        x = graph.op("Add", x, graph.feed_forward(f"decoder/{number}/feed_forward", x))
    x = graph.norm("decoder", graph.op("Gather", x, graph.input("wanted", 1, TensorProto.INT64)))
    graph.outputs.insert(0, graph.op("LogSoftmax", graph.linear("decoder/tokens", x)))
    return graph


class Builder:
    """Collects the nodes of one graph. Each method adds some, and returns the value that they compute."""

    def __init__(self, weights: Weights) -> None:
        self._weights, self._names = weights, map(str, count())
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self.outputs: list[Value] = []

    # Whisper's layers

    def convolution(self, layer: str, x: Value, stride: int) -> Value:
        matrix = unquantised(self._weights, layer)
        kernel, bias = self.constant(matrix.reshape(len(matrix), -1, 3)), self.weight(f"{layer}/bias")
        return self.op("Gelu", self.op("Conv", x, kernel, bias, pads=[1, 1], strides=[stride]))

    def norm(self, block: str, x: Value) -> Value:
        return self.op("LayerNormalization", x, self.weight(f"{block}/norm/gain"), self.weight(f"{block}/norm/bias"))

    def linear(self, layer: str, x: Value) -> Value:
        """Multiply in eight bits.

        The runtime quantises all rows on one scale. So each row is first brought to the same peak, or a row with an
        outlier would leave few bits for the others.
        """
        peaks = self.op("Max", self.op("ReduceMax", self.op("Abs", x), axes=[1]), self.constant(np.array(1e-9, "f")))
        matrix, scale = self.constant(self._weights[f"{layer}/weight"].T), self.weight(f"{layer}/scale")
        x = self.op("Mul", self.op("DynamicQuantizeMatMul", self.op("Div", x, peaks), matrix, scale), peaks)
        return self.op("Add", x, self.weight(f"{layer}/bias")) if f"{layer}/bias" in self._weights else x

    def feed_forward(self, block: str, x: Value) -> Value:
        return self.linear(f"{block}/out", self.op("Gelu", self.linear(f"{block}/in", self.norm(block, x))))

    def heads(self, layer: str, x: Value, parts: str) -> list[Value]:
        """Project to queries, keys or values, each as (head, position, HEAD). Keys have their last two axes swapped."""
        joined = self.op("Reshape", self.linear(layer, x), self.integers(0, -1, HEAD))
        separate = self._node("Split", [joined], len(parts), axis=1)
        orders = [[1, 2, 0] if part == "k" else [1, 0, 2] for part in parts]
        return [self.op("Transpose", each, perm=order) for each, order in zip(separate, orders, strict=True)]

    def attention(self, block: str, queries: Value, keys: Value, values: Value, mask: Value | None = None) -> Value:
        scores = self.op("MatMul", self.op("Mul", queries, self.constant(np.array(HEAD**-0.5, "f"))), keys)
        shares = self.op("Softmax", self.op("Add", scores, mask) if mask else scores)
        attended = self.op("Transpose", self.op("MatMul", shares, values), perm=[1, 0, 2])
        return self.linear(f"{block}/out", self.op("Reshape", attended, self.integers(0, -1)))

    # ONNX's parts

    def input(self, name: str, axes: int, kind: int = TensorProto.FLOAT) -> Value:
        self._inputs.append(helper.make_tensor_value_info(name, kind, [None] * axes))
        return name

    def constant(self, values: NDArray[Any]) -> Value:
        self._constants.append(numpy_helper.from_array(values, name := next(self._names)))
        return name

    def weight(self, name: str) -> Value:
        return self.constant(self._weights[name])

    def integers(self, *values: int) -> Value:
        return self.constant(np.array(values, np.int64))

    def op(self, operator: str, *inputs: Value, **attributes: Any) -> Value:
        return self._node(operator, inputs, 1, **attributes)[0]

    def _node(self, operator: str, inputs: Sequence[Value], results: int, **attributes: Any) -> list[Value]:
        outputs = [next(self._names) for _ in range(results)]
        domain = RUNTIME if operator in RUNTIME_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, inputs, outputs, domain=domain, **attributes))
        return outputs

    def save(self, path: Path) -> None:
        """Write the weights to a file of their own, so that the runtime need not hold several copies as it loads."""
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in self.outputs]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, outputs, self._constants)
        opsets = [helper.make_opsetid(domain, version) for domain, version in OPSETS.items()]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
        onnx.save_model(model, path, save_as_external_data=True, location=f"{path.stem}.weights")
