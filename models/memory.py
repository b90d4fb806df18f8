"""The transformer's memory: it draws a prediction towards the targets of the most alike training glosses.

A small network blurs what it has seen only once, and most of a dictionary is seen only once.
"""

from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from scipy.optimize import minimize
from scipy.sparse import csr_array

from revdict.models.fitting import Examples
from revdict.models.text_model import TextModel
from revdict.preprocessing.arrays import Array, Ragged, unit

_MAX_PAIRS = 150_000
_KEY_SIZE, _NEIGHBOURS = 128, 64
_WORDING, _MEANING = 10.0, 12.0  # what a cosine of 1 adds to a neighbour's logit


@keras.saving.register_keras_serializable("revdict")
class Memory(keras.layers.Layer):
    """Glosses are alike by their tokens, weighted by rarity, and by what `network` predicts for them."""

    def __init__(self, network: Any, shapes: dict[str, tuple[list[int], str]], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.network, self.shapes = network, shapes
        self.kept = {
            name: self.add_weight(shape, "zeros", dtype, trainable=False, autocast=False)
            for name, (shape, dtype) in shapes.items()
        }
        self.built = True

    def call(self, ids: Any) -> Any:
        return tf.tensordot(self.kept["mix"], self.parts(ids), 1)

    def parts(self, ids: Any) -> Any:
        """The mean target, and how the network's vector and the neighbours' differ from it."""
        kept = {name: tf.convert_to_tensor(variable) for name, variable in self.kept.items()}
        own = self.network(ids) - kept["mean"]
        size, pairs = kept["rarity"].shape[0], kept["keys"].shape[0]
        bags = tf.math.bincount(
            tf.cast(ids, tf.int32), None, size, size, tf.float32, axis=-1, binary_output=True
        )
        glosses = tf.SparseTensor(tf.cast(kept["places"], tf.int64), kept["strengths"], (pairs, size))
        wording = tf.sparse.sparse_dense_matmul(glosses, tf.transpose(_unit(bags * kept["rarity"])))
        meaning = tf.matmul(_unit(own @ kept["axes"]), kept["keys"], transpose_b=True)
        logits, near = tf.math.top_k(
            _WORDING * tf.transpose(wording) + _MEANING * meaning, min(_NEIGHBOURS, pairs)
        )
        # The last neighbour has no weight, so a rounding error that swaps it for the next changes nothing.
        weights = tf.nn.softmax(logits)
        weights -= weights[:, -1:]
        targets = tf.cast(tf.gather(kept["targets"], tf.gather(kept["rows"], near)), tf.float32)
        recalled = tf.reduce_sum(weights[:, :, None] * targets, axis=1)
        return tf.stack([tf.broadcast_to(kept["mean"], tf.shape(own)), own, recalled * kept["scale"]])

    def compute_output_spec(self, ids: Any) -> Any:
        return keras.KerasTensor(self.network.output_shape)

    def get_config(self) -> dict[str, Any]:
        network = keras.saving.serialize_keras_object(self.network)
        return {**super().get_config(), "network": network, "shapes": self.shapes}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "Memory":
        return cls(**config | {"network": keras.saving.deserialize_keras_object(config["network"])})


def _unit(x: Any) -> Any:
    return tf.math.l2_normalize(x, axis=1)


def with_memory(model: TextModel, train: Examples, dev: Ragged, loss: Callable[[Array], float]) -> TextModel:
    """The model with its training pairs at hand. `loss`, of predictions for `dev`, sets their weight."""
    rows = np.sort(np.random.default_rng(0).permutation(len(train.vectors))[:_MAX_PAIRS])
    arrays = _arrays(model, Examples(train.ids.rows(rows), train.vectors[rows]))
    memory = Memory(model.network, {name: (list(a.shape), a.dtype.name) for name, a in arrays.items()})
    for name, array in arrays.items():
        memory.kept[name].assign(array)
    order, parts = zip(*((rows, memory.parts(ids)) for rows, ids in model.batches(dev)), strict=True)
    joined = np.concatenate(parts, axis=1)[:, np.concatenate(order).argsort()]
    best = minimize(
        lambda mix: loss(np.tensordot(mix, joined, 1)), [1, 0.7, 0.3], method="Nelder-Mead", tol=1e-3
    )
    memory.kept["mix"].assign(best.x)
    return model.with_network([memory])


def _arrays(model: TextModel, train: Examples) -> dict[str, Array]:
    ids, vectors = train
    mean = vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    predicted = model.predict_ids(ids) - mean
    axes = np.linalg.eigh(predicted.T @ predicted)[1][:, -_KEY_SIZE:]
    bags = csr_array(
        (np.ones(len(ids.values)), ids.values, ids.starts), (len(vectors), model.vocabulary_size)
    ).tocoo()
    bags.sum_duplicates()
    rarity = np.log((1 + len(vectors)) / (0.5 + np.bincount(bags.col, minlength=model.vocabulary_size)))
    rarity[0] = 0  # padding
    lengths = np.sqrt(np.bincount(bags.row, rarity[bags.col] ** 2))
    targets, rows = np.unique(vectors - mean, axis=0, return_inverse=True)
    scale = np.abs(targets).max() or np.float32(1)
    return {
        "mean": mean,
        "axes": axes,
        "keys": unit(predicted @ axes),
        "rarity": rarity.astype(np.float32),
        "places": np.stack(bags.coords, axis=1).astype(np.int32),
        "strengths": (rarity[bags.col] / lengths[bags.row]).astype(np.float32),
        "targets": (targets / scale).astype(np.float16),
        "scale": np.array(scale),
        "rows": rows.astype(np.int32),
        "mix": np.zeros(3, np.float32),
    }
