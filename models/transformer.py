"""A small Transformer encoder over subwords, with masked mean pooling."""

from typing import Any

import keras
import numpy as np
from keras import layers, ops

from revdict.models.projection import projected
from revdict.preprocessing.arrays import Array, Ragged

MAX_PIECES = 128
_WIDTH, _BLOCKS, _HEADS, _DROPOUT = 256, 1, 16, 0.05
_SEED_SIZE = 0.075  # of an embedding's first values; larger ones fit the training glosses too well


def transformer(vocabulary_size: int, dimensions: int) -> list[Any]:
    return [
        layers.Embedding(vocabulary_size, _WIDTH, mask_zero=True),
        Positions(MAX_PIECES),
        *(Block(_HEADS, _DROPOUT) for _ in range(_BLOCKS)),
        layers.LayerNormalization(epsilon=1e-5),
        layers.GlobalAveragePooling1D(),
        layers.Dense(dimensions, kernel_initializer=keras.initializers.RandomNormal(stddev=0.01)),
    ]


def seed_embedding(embedding: Any, pieces: Ragged, vectors: Array) -> None:
    """Starts each piece near the target vectors of the training words that it spells, given their `pieces`.

    Glosses are written in the dictionary's own words, so this is most of what their rarer words could teach.
    """
    vectors = projected(vectors, vectors, _WIDTH)
    owners = pieces.owners()
    weights = pieces.lengths()[owners].astype(np.float32) ** -4  # a word of one piece outweighs all others
    (noise,) = embedding.get_weights()
    sums = np.zeros_like(noise)
    np.add.at(sums, pieces.values, vectors[owners] * weights[:, None] / (vectors.std() or 1))
    totals = np.bincount(pieces.values, weights, len(noise))
    embedding.set_weights([_SEED_SIZE * (sums / np.maximum(totals, 0.2)[:, None] + 0.4 * noise)])


@keras.saving.register_keras_serializable("revdict")
class Positions(layers.Layer):
    """Adds a learnt vector for each place in the text."""

    def __init__(self, length: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.length = length
        self.supports_masking = True

    def build(self, shape: Any) -> None:
        self.vectors = self.add_weight((self.length, shape[-1]), "zeros")

    def call(self, x: Any) -> Any:
        return x + self.vectors[: ops.shape(x)[1]]

    def compute_output_shape(self, shape: Any) -> Any:
        return shape


@keras.saving.register_keras_serializable("revdict")
class Block(layers.Layer):
    """Self-attention and a feed-forward layer, each normalized first. It starts as the identity."""

    def __init__(self, heads: int, dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.heads, self.dropout = heads, dropout
        self.supports_masking = True

    def build(self, shape: Any) -> None:
        width = shape[-1]
        self.attention_norm = layers.LayerNormalization(epsilon=1e-5)
        self.feed_norm = layers.LayerNormalization(epsilon=1e-5)
        self.qkv, self.mix = layers.Dense(3 * width), layers.Dense(width, kernel_initializer="zeros")
        self.up, self.down = layers.Dense(width, "relu"), layers.Dense(width, kernel_initializer="zeros")
        self.drop = layers.Dropout(self.dropout)
        for layer in (self.attention_norm, self.feed_norm, self.qkv, self.mix, self.up, self.down):
            layer.build((None, width))

    def call(self, x: Any, mask: Any = None, training: bool = False) -> Any:
        texts, length, width = ops.shape(x)
        depth = width // self.heads
        x = ops.reshape(x, (-1, width))  # one matrix product for the whole batch
        qkv = ops.reshape(self.qkv(self.attention_norm(x)), (texts, length, 3, self.heads, depth))
        query, key, value = ops.unstack(ops.transpose(qkv, (2, 0, 3, 1, 4)), 3)
        scores = ops.matmul(query, ops.swapaxes(key, 2, 3)) * depth**-0.5
        attention = ops.softmax(ops.where(mask[:, None, None, :], scores, -1e9))
        mixed = ops.reshape(ops.swapaxes(ops.matmul(attention, value), 1, 2), (-1, width))
        x += self.drop(self.mix(mixed), training=training)
        x += self.drop(self.down(self.up(self.feed_norm(x))), training=training)
        return ops.reshape(x, (texts, length, width))

    def compute_output_shape(self, shape: Any) -> Any:
        return shape
