"""Packs unit vectors into the arrays that `Vectors` searches."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from revdict.hybrid.export import serialized
from revdict.hybrid.vectors import BUNDLE, HEAD, MIDDLE, SCALE, in_steps, quantize
from revdict.preprocessing.arrays import Array

_STEP = 1 << 15  # rows built at a time
_SAMPLE = 50_000  # rows that the components are fitted on, about
_LEVEL, _ZERO = 0.0055, 72  # the cosine of one level of a scan's scores, and the level of 0


def main_axes(vectors: Array, count: int) -> tuple[Array, Array]:
    """The vectors' centre, and `count` directions in which they vary most; 0 where there are too few."""
    sample = vectors[:: len(vectors) // _SAMPLE + 1].astype(np.float32)
    centre = sample.sum(axis=0) / max(len(sample), 1)
    axes = np.linalg.eigh((sample - centre).T @ (sample - centre))[1].T[::-1][:count]
    return centre, np.pad(axes, ((0, count - len(axes)), (0, 0)))


def pack_vectors(name: str, vectors: Array, bonus: Array, components: int = 0) -> dict[str, Array]:
    """The arrays that `Vectors` reads. `bonus` is added to each row's cosine when the nearest are chosen.

    A row is a byte for the bonus and one for each component; or for the main `components`, if given.
    """
    centre, axes = main_axes(vectors, max(components or vectors.shape[1], HEAD))
    spans = [slice(start, min(start + _STEP, len(vectors))) for start in range(0, len(vectors), _STEP)]

    def turned(span: slice) -> Array:
        return np.column_stack([bonus[span], (vectors[span] - centre) @ axes.T])

    least = np.full(1 + len(axes), 1e-12)
    steps = np.max([least, *(np.abs(turned(span)).max(axis=0) for span in spans)], axis=0) / 127
    rows = np.zeros((-(-len(vectors) // BUNDLE) * BUNDLE, len(steps)), np.int8)
    for span in spans:
        rows[span] = quantize(turned(span) / steps, 1)
    # A query's product with the first of these is its cosine with the centre; the others weigh a row's bytes.
    axes, scales = in_steps(np.vstack([centre, axes * steps[1:, None]]))
    arrays = {
        "heads": rows[:, :HEAD].view(np.uint8) ^ MIDDLE,
        "scanner": np.frombuffer(_scanner(), np.uint8),
        "tails": np.ascontiguousarray(rows[: len(vectors), HEAD:]),
        "axes": axes,
        "scales": (scales / SCALE).astype(np.float32),
        "bonus_step": steps[:1].astype(np.float32),
    }
    return {f"{name}.{part}": array for part, array in arrays.items()}


def _scanner() -> bytes:
    """A model that scores heads against queries, to the nearest of 256 levels."""
    inputs = [
        helper.make_tensor_value_info("heads", TensorProto.UINT8, ["rows", HEAD]),
        helper.make_tensor_value_info("queries", TensorProto.INT8, [HEAD, "queries"]),
        helper.make_tensor_value_info("steps", TensorProto.FLOAT, ["queries"]),
        helper.make_tensor_value_info("zeros", TensorProto.INT8, ["queries"]),
    ]
    constants = {"one": np.float32(1), "middle": MIDDLE, "level": np.float32(_LEVEL), "zero": np.uint8(_ZERO)}
    order = ["heads", "one", "middle", "queries", "steps", "zeros", "level", "zero"]
    return serialized(
        [helper.make_node("QLinearMatMul", order, ["scores"])],
        inputs,
        helper.make_tensor_value_info("scores", TensorProto.UINT8, ["rows", "queries"]),
        [numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()],
    )
