"""The hybrid method's ranker: a small network that scores each candidate from its features."""

from typing import Any

import keras
import numpy as np
from keras import layers, ops

from revdict.models.tuning import any_right_answer
from revdict.preprocessing.arrays import Array

_BATCH = 64


class Ranker(keras.Model):
    """With `context`, a few numbers drawn from the query's own vector steer the scores.

    That is how it learns which part of speech, and how rare a word, a description asks for.
    """

    def __init__(self, *, context: bool) -> None:
        super().__init__()
        self.first = layers.Dense(48, name="first")
        self.second = layers.Dense(24, "relu", name="second")
        self.score = layers.Dense(1, use_bias=False, name="score")
        self.direct = layers.Dense(1, use_bias=False, name="direct")
        self.context = None
        if context:
            self.drop = layers.Dropout(0.2)
            self.context = layers.Dense(8, "tanh", use_bias=False, name="context")
            self.steer = layers.Dense(48, use_bias=False, name="steer")

    def call(self, inputs: dict[str, Any]) -> Any:
        """`features` is [queries, candidates, columns]; `present` is 0 where a candidate is padding."""
        features = inputs["features"]
        hidden = self.first(features)
        if self.context is not None:
            hidden += self.steer(self.context(self.drop(inputs["vector"])))[:, None]
        scores = self.score(self.second(ops.relu(hidden))) + self.direct(features)
        return scores[..., 0] - 1e3 * (1 - inputs["present"])

    def arrays(self) -> dict[str, Array]:
        return {
            f"{layer.name}.{w.name}": np.asarray(w) for layer in self.layers for w in layer.trainable_weights
        }


def fit_ranker(inputs: dict[str, Array], right: Array, *, context: bool, epochs: int) -> Ranker:
    """`right` marks each query's candidates that are its word, in whichever sense."""
    model = Ranker(context=context)
    schedule = keras.optimizers.schedules.CosineDecay(1e-2, epochs * -(-len(right) // _BATCH), alpha=0.01)
    model.compile(keras.optimizers.AdamW(schedule, weight_decay=0.02), any_right_answer, jit_compile=False)
    model.fit(inputs, right, batch_size=_BATCH, epochs=epochs, verbose=0)
    return model
