"""Turns a pretrained checkpoint, with any tuned deltas merged in, into an int8 ONNX encoder."""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from revdict.hybrid.encoder import MAX_TOKENS
from revdict.hybrid.vectors import in_steps
from revdict.preprocessing.arrays import Array, Arrays
from revdict.preprocessing.pretrained import Checkpoint

_FUSED = "com.microsoft"  # ONNX Runtime's own operators


def export_encoder(checkpoint: Checkpoint, deltas: Arrays) -> dict[str, Array]:
    """The arrays that `Encoder` reads. Token vectors stay outside the model, where they can be mapped."""
    weights = dict(checkpoint.weights)
    for layer in {name.removesuffix(".a") for name in deltas if name.endswith(".a")}:
        low_rank = deltas[f"{layer}.a"].astype(np.float32) @ deltas[f"{layer}.b"].astype(np.float32)
        weights[f"{layer}.kernel"] = weights[f"{layer}.kernel"] + low_rank
    tokens, steps = in_steps(weights["tokens"])
    return {
        "model": np.frombuffer(_model(checkpoint._replace(weights=weights)), np.uint8),
        "tokenizer": np.frombuffer(checkpoint.tokenizer_json.encode(), np.uint8),
        "tokens": tokens,
        "token_steps": steps[:, None].astype(np.float32),
        "positions": weights["positions"][:MAX_TOKENS],
    }


class _Graph:
    def __init__(self, weights: Arrays) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, kind: str, *inputs: Any, outputs: int = 1, **attributes: Any) -> Any:
        """Adds a node and names its output. An input is such a name, a weight's name, or a constant."""
        names = []
        for value in inputs:
            if not isinstance(value, str) or value in self.weights:
                array = self.weights[value] if isinstance(value, str) else np.asarray(value)
                self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
                names.append(self.constants[-1].name)
            else:
                names.append(value)
        results = [f"node{len(self.nodes)}_{i}" for i in range(outputs)]
        self.nodes.append(helper.make_node(kind, names, results, **attributes))
        return results if outputs > 1 else results[0]

    def product(self, x: str, layer: str) -> str:
        """x times a kernel, in int8.

        Each token is scaled by itself. The runtime's own dynamic quantising scales a whole batch at once,
        which is less exact and makes a text's vector depend on its neighbours.
        """
        kernel = self.weights[f"{layer}.kernel"]
        # Processors without VNNI add neighbouring products in 16 bits, so those pairs must fit the range too.
        widest = np.abs(np.concatenate([kernel, kernel[0::2] + kernel[1::2]])).max(axis=0)
        scales = np.maximum(widest, 1e-12) / 127
        step, zero = np.float32(1 / 127), np.uint8(128)
        largest = self.add("ReduceMax", self.add("Abs", x), axes=[-1])
        small = self.add("QuantizeLinear", self.add("Div", x, largest), step, zero)
        whole = np.round(kernel / scales).astype(np.int8)
        y = self.add("MatMulIntegerToFloat", small, whole, step, scales, zero, domain=_FUSED)
        return self.add("Mul", y, largest)

    def residual(self, x: str, inner: str, layer: str, epsilon: float) -> str:
        y = self.add("Add", self.add("Add", self.product(inner, layer), f"{layer}.bias"), x)
        return self.add("LayerNormalization", y, f"{layer}_norm.scale", f"{layer}_norm.bias", epsilon=epsilon)


def _model(checkpoint: Checkpoint) -> bytes:
    """Maps embedded texts of one length, [texts, tokens, size], to the mean of their last layer."""
    graph, epsilon = _Graph(checkpoint.weights), checkpoint.epsilon
    x = graph.add("LayerNormalization", "embedded", "norm.scale", "norm.bias", epsilon=epsilon)
    for n in range(checkpoint.blocks):
        qkv = graph.add("Split", graph.product(x, f"{n}.qkv"), outputs=3, axis=2)
        mixed = graph.add(
            "MultiHeadAttention", *qkv, f"{n}.qkv.bias", num_heads=checkpoint.heads, domain=_FUSED
        )
        x = graph.residual(x, mixed, f"{n}.mix", epsilon)
        inner = graph.add("BiasGelu", graph.product(x, f"{n}.up"), f"{n}.up.bias", domain=_FUSED)
        x = graph.residual(x, inner, f"{n}.down", epsilon)
    mean = graph.add("ReduceMean", x, axes=[1], keepdims=0)
    size = checkpoint.weights["tokens"].shape[1]
    inputs = [helper.make_tensor_value_info("embedded", TensorProto.FLOAT, ["texts", "tokens", size])]
    output = helper.make_tensor_value_info(mean, TensorProto.FLOAT, ["texts", size])
    return serialized(graph.nodes, inputs, output, graph.constants)


def serialized(nodes: list[Any], inputs: list[Any], output: Any, constants: list[Any]) -> bytes:
    return helper.make_model(
        helper.make_graph(nodes, "revdict", inputs, [output], constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    ).SerializeToString()
