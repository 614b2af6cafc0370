"""The one tie to ONNX Runtime, which runs both Whisper and the voice detector."""

import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.errors import would_not_load

# A Graph takes its inputs by name, and returns its outputs in order. Several threads may call it at once.
Graph = Callable[[Mapping[str, NDArray[Any]]], list[NDArray[Any]]]


def open_graph(path: Path, threads: int = 1) -> Graph:
    if sys.platform == "emscripten":
        return _open_in_a_browser(path)
    try:
        import onnxruntime
    except (ImportError, OSError) as error:
        raise would_not_load("ONNX Runtime", error) from error
    onnxruntime.disable_telemetry_events()  # Older builds for Windows do not heed the variable in __init__.py.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would otherwise spin, and the arena would keep for ever all that the longest utterance needed.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return partial(session.run, None)


def _open_in_a_browser(path: Path) -> Graph:
    import onnxruntime_web  # This is browser/static/graphs.js.

    run = onnxruntime_web.open(str(path))

    def graph(inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[Any]]:
        outputs = []

        def room_for_output(shape: Iterable[int]) -> NDArray[np.float32]:
            outputs.append(output := np.empty(tuple(shape), np.float32))
            return output

        run({name: np.ascontiguousarray(array) for name, array in inputs.items()}, room_for_output)
        return outputs

    return graph
