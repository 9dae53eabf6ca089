"""A scorer as an ONNX graph. Only `Model.to_onnx` imports this, since it needs an extra."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from . import _native
from ._layers import Layer

# Old enough for nearly every runtime.
_OPSET = 13
_IR_VERSION = 7


class _Nodes:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *operands: str | NDArray[Any], **attributes: Any) -> str:
        """Add a node, and return the name of its output."""
        output = f"{operator.lower()}_{len(self.nodes)}"
        names = []
        for index, operand in enumerate(operands):
            names.append(operand if isinstance(operand, str) else f"{output}_operand_{index}")
            if not isinstance(operand, str):
                self.constants.append(numpy_helper.from_array(operand, names[-1]))
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def part(self, values: str, start: int, end: int) -> str:
        """Add a node that takes a range of the last axis."""
        return self.add("Slice", values, *np.array([[start], [end], [-1]], np.int64))


def export(
    layers: list[Layer],
    skip: NDArray[np.float32] | None,
    shared: list[tuple[int, list[NDArray[np.float32]]]],
    player: dict[str, Any],
    metadata: dict[str, str],
) -> ModelProto:
    """A model from `inputs`, with a row per placement, to `scores` and any `scores_by_preview`."""
    graph, activation, end = _Nodes(), player["activation"].title(), layers[0].weights.shape[1]
    values = ordinary = graph.part("inputs", 0, end)
    for layer in layers[:-1]:
        units = graph.add(activation, graph.add("Gemm", values, *layer, transB=1))
        values = graph.add("Concat", values, units, axis=1) if "graph" in player else units
    score = graph.add("Gemm", values, *layers[-1], transB=1)
    if skip is not None:
        score = graph.add("Gemm", ordinary, skip[np.newaxis], score, transB=1)
    for sites, (weights, biases, outputs) in shared:
        matrix = weights.reshape(len(biases), -1).T
        count = len(matrix)
        start, end = end, end + sites * (count + 1)
        shape = np.array([0, sites, count + 1], np.int64)
        by_site = graph.add("Reshape", graph.part("inputs", start, end), shape)
        sums = graph.add("Add", graph.add("MatMul", graph.part(by_site, 0, count), matrix), biases)
        terms = graph.add("MatMul", graph.add(activation, sums), outputs[:, np.newaxis])
        # The last input of a site says whether it counts.
        terms = graph.add("Mul", terms, graph.part(by_site, count, count + 1))
        total = graph.add("ReduceSum", terms, np.array([1], np.int64), keepdims=0)
        score = graph.add("Add", score, total)
    graph.add("ReduceMean", score, axes=[1], keepdims=0)
    graph.nodes[-1].output[0] = "scores"
    shapes: dict[str, list[str | int]] = {"inputs": ["placements", end], "scores": ["placements"]}
    if player.get("preview"):
        graph.add("Identity", score)
        graph.nodes[-1].output[0] = "scores_by_preview"
        shapes["scores_by_preview"] = ["placements", len(layers[-1].biases)]
    inputs, *results = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
        for name, shape in shapes.items()
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "scorer", [inputs], results, graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        producer_name="evomino",
        producer_version=_native.VERSION,
    )
    helper.set_model_props(model, metadata)
    return model
