"""The hybrid method's ranker: a small network that scores each candidate from its features."""

from typing import Any

import keras
import numpy as np
from keras import layers

from revdict.models.tuning import any_right_answer
from revdict.preprocessing.arrays import Array

_BATCH, _EPOCHS = 64, 6


class Ranker(keras.Model):
    def __init__(self) -> None:
        super().__init__()
        self.first = layers.Dense(48, "relu", name="first")
        self.second = layers.Dense(24, "relu", name="second")
        self.score = layers.Dense(1, use_bias=False, name="score")
        self.direct = layers.Dense(1, use_bias=False, name="direct")

    def call(self, inputs: dict[str, Any]) -> Any:
        """`features` is [queries, candidates, columns]; `present` is 0 where a candidate is padding."""
        features = inputs["features"]
        scores = self.score(self.second(self.first(features))) + self.direct(features)
        return scores[..., 0] - 1e3 * (1 - inputs["present"])

    def arrays(self) -> dict[str, Array]:
        return {
            f"{layer.name}.{w.name}": np.asarray(w) for layer in self.layers for w in layer.trainable_weights
        }


def fit_ranker(inputs: dict[str, Array], right: Array) -> Ranker:
    """`right` marks each query's candidates that are its word, in whichever sense."""
    model = Ranker()
    schedule = keras.optimizers.schedules.CosineDecay(1e-2, _EPOCHS * -(-len(right) // _BATCH), alpha=0.01)
    model.compile(keras.optimizers.AdamW(schedule, weight_decay=0.02), any_right_answer, jit_compile=False)
    model.fit(inputs, right, batch_size=_BATCH, epochs=_EPOCHS, verbose=0)
    return model
