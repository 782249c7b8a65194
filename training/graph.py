"""The encoder as an ONNX graph with no weights. `bot/model/encoder.py` supplies them when it loads."""

from pathlib import Path

import onnx
from safetensors.numpy import load_file

from bot.model.base import WEIGHTS
from bot.model.encoder import GRAPH, in_graph

LAYERS, HEADS, WIDTH = 6, 12, 384
EPSILON = 1e-12


def write_graph(base: Path) -> None:
    """Write the graph into the package."""
    nodes, vectors = [_normalise("embeddings.LayerNorm", "embedded")], "embeddings.LayerNorm"
    for number in range(LAYERS):
        nodes += _layer(f"encoder.layer.{number}", vectors)
        vectors = nodes[-1].output[0]
    graph = onnx.helper.make_graph(nodes, "encoder", [_row("embedded")], [_row(vectors)], _blanks(base))
    operators = [onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid("com.microsoft", 1)]
    GRAPH.write_bytes(
        onnx.helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()
    )


def _layer(name: str, vectors: str) -> list[onnx.NodeProto]:
    """One layer of BERT. Each node's output is named after its weights."""
    parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
    return [
        *(_linear(part, vectors) for part in parts),
        _fused("MultiHeadAttention", parts, f"{name}.attended", num_heads=HEADS),
        _linear(f"{name}.attention.output.dense", f"{name}.attended"),
        *_add_and_normalise(f"{name}.attention.output", vectors),
        _linear(f"{name}.intermediate.dense", f"{name}.attention.output.LayerNorm"),
        _fused("Gelu", [f"{name}.intermediate.dense"], f"{name}.activated"),
        _linear(f"{name}.output.dense", f"{name}.activated"),
        *_add_and_normalise(f"{name}.output", f"{name}.attention.output.LayerNorm"),
    ]


def _linear(name: str, vectors: str) -> onnx.NodeProto:
    inputs = [vectors, f"{name}.weight", f"{name}.weight.scale", "", f"{name}.bias"]
    return _fused("DynamicQuantizeMatMul", inputs, name)


def _normalise(name: str, vectors: str) -> onnx.NodeProto:
    inputs = [vectors, f"{name}.weight", f"{name}.bias"]
    return onnx.helper.make_node("LayerNormalization", inputs, [name], epsilon=EPSILON)


def _add_and_normalise(name: str, vectors: str) -> list[onnx.NodeProto]:
    added = onnx.helper.make_node("Add", [f"{name}.dense", vectors], [f"{name}.added"])
    return [added, _normalise(f"{name}.LayerNorm", f"{name}.added")]


def _fused(operator: str, inputs: list[str], output: str, **attributes: float) -> onnx.NodeProto:
    return onnx.helper.make_node(operator, inputs, [output], domain="com.microsoft", **attributes)


def _row(name: str) -> onnx.ValueInfoProto:
    return onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, "pieces", WIDTH])


def _blanks(base: Path) -> list[onnx.TensorProto]:
    """The name, type and shape of each tensor that is to be supplied."""
    blanks = []
    for name, tensor in sorted(load_file(base / WEIGHTS).items()):
        if in_graph(name) and tensor.ndim == 1:
            blanks.append(_blank(name, onnx.TensorProto.FLOAT, tensor.shape))
        elif in_graph(name):
            blanks.append(_blank(name, onnx.TensorProto.INT8, tensor.T.shape))
            blanks.append(_blank(f"{name}.scale", onnx.TensorProto.FLOAT, tensor.shape[:1]))
    return blanks


def _blank(name: str, data_type: int, shape: tuple[int, ...]) -> onnx.TensorProto:
    blank = onnx.TensorProto(name=name, data_type=data_type, dims=shape, data_location="EXTERNAL")
    blank.external_data.add(key="location", value="supplied")
    return blank
