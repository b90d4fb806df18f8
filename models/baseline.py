"""The blog's Baseline: a linear map from the embeddings of a fixed number of tokens."""

from typing import Any

from keras import layers


def baseline(vocabulary_size: int, dimensions: int) -> list[Any]:
    return [layers.Embedding(vocabulary_size, 128), layers.Flatten(), layers.Dense(dimensions)]
