"""The base model's six layers, run by onnxruntime with 8-bit arithmetic."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open

from bot.model.base import WEIGHTS

Array = NDArray[np.float32]

TRAINED = Path(__file__).with_name("trained")
GRAPH = TRAINED / "encoder.onnx"
"""The layers without their weights. `training/graph.py` writes it."""

WORDS = "embeddings.word_embeddings.weight"
POSITIONS = "embeddings.position_embeddings.weight"
ROLES = "embeddings.token_type_embeddings.weight"

_LARGEST_WEIGHT = 63
"""Not 127: without VNNI, x86 adds pairs of products in 16 bits, and larger weights would overflow that."""


def in_graph(name: str) -> bool:
    """Whether one of the base model's tensors belongs to the graph. The rest are tables, or unused."""
    return name.startswith(("encoder.", "embeddings.LayerNorm."))


class Encoder:
    """Gives each piece of a text a vector, in the light of the others.

    An adapter changes the base model's tensors: a matrix gains the product of `NAME.up` and `NAME.down`
    (LoRA: Hu and others, 2021), and any other tensor is replaced by the one of the same name.
    """

    def __init__(self, base: Path, adapter: Mapping[str, Array]) -> None:
        tensors: dict[str, NDArray[np.generic]] = {}
        self._words = _word_table(base)
        with safe_open(base / WEIGHTS, "numpy") as file:
            self._positions = file.get_tensor(POSITIONS)
            self._roles = adapter.get(ROLES, file.get_tensor(ROLES))
            for name in filter(in_graph, file.keys()):
                tensor = adapter.get(name, file.get_tensor(name))
                if f"{name}.up" in adapter:
                    tensor = tensor + adapter[f"{name}.up"] @ adapter[f"{name}.down"]
                if tensor.ndim == 1:
                    tensors[name] = tensor
                else:
                    tensors[name], tensors[f"{name}.scale"] = _quantised(tensor)
        self._values = [onnxruntime.OrtValue.ortvalue_from_numpy(tensor) for tensor in tensors.values()]
        options = onnxruntime.SessionOptions()
        # Slack waits for this, and a second core nearly halves it. Between messages, that core is let go.
        options.intra_op_num_threads = min(2, os.cpu_count() or 1)
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # The graph is already as we want it. The optimiser would swap in a slower layer norm.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.add_external_initializers(list(tensors), self._values)
        self._session = onnxruntime.InferenceSession(GRAPH, options, providers=["CPUExecutionProvider"])

    def encode(self, ids: Sequence[int], roles: Sequence[int]) -> Array:
        """One row of 384 numbers for each piece."""
        embedded = self._words[list(ids)] + self._positions[: len(ids)] + self._roles[list(roles)]
        (vectors,) = self._session.run(None, {"embedded": embedded[np.newaxis]})
        return np.asarray(vectors[0])


@cache
def _word_table(base: Path) -> NDArray[np.float16]:
    """Each piece's vector. It takes 23 MB and no adapter changes it, so all encoders share it."""
    with safe_open(base / WEIGHTS, "numpy") as file:
        return np.asarray(file.get_tensor(WORDS), np.float16)


def _quantised(matrix: Array) -> tuple[NDArray[np.int8], Array]:
    """A matrix as whole numbers with a column for each output, and each column's scale."""
    scales = np.abs(matrix).max(axis=1) / _LARGEST_WEIGHT
    return np.rint(matrix.T / scales).astype(np.int8, order="C"), scales
