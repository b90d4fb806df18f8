"""The transformer's memory: it draws a prediction towards the targets of the most alike training glosses.

A small network blurs what it has seen only once, and most of a dictionary is seen only once.
"""

from typing import Any

import keras
import tensorflow as tf

_NEIGHBOURS = 64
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
