"""BERT in Keras, with frozen pretrained weights and optional low-rank deltas to tune."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import ops

from revdict.preprocessing.arrays import Array
from revdict.preprocessing.pretrained import LINEAR_LAYERS, Checkpoint, compile_tokenizer, load_checkpoint

MAX_TOKENS = 128


def pack(texts: Sequence[Sequence[int]], width: int) -> dict[str, Array]:
    """Lays texts' token ids side by side in rows, so that almost nothing is padding.

    `texts` in the result says which text each token is from; -1 is padding.
    """
    size = len(texts)
    packed = {name: np.zeros((size, width), np.int32) for name in ("tokens", "positions")}
    packed["texts"] = np.full((size, width), -1, np.int32)
    used = np.zeros(size, np.int64)
    for i in sorted(range(len(texts)), key=lambda i: -len(texts[i])):
        length = len(texts[i])
        row = int(np.argmax(used + length <= width))
        span = row, slice(used[row], used[row] + length)
        packed["tokens"][span], packed["positions"][span], packed["texts"][span] = texts[i], range(length), i
        used[row] += length
    return {name: array[used > 0] for name, array in packed.items()}


class Bert(keras.Model):
    """Maps what `pack` gives to token vectors, [rows, width, size]. A token sees only its own text."""

    def __init__(self, checkpoint: Checkpoint, rank: int = 0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.tokenizer = compile_tokenizer(checkpoint.tokenizer_json, MAX_TOKENS)
        self.blocks, self.heads, self.epsilon = checkpoint.blocks, checkpoint.heads, checkpoint.epsilon
        self.size = checkpoint.weights["tokens"].shape[1]
        self.frozen = {
            name: keras.Variable(
                value, trainable=False, dtype=self.compute_dtype if name.endswith("kernel") else "float32",
                autocast=False,
            )
            for name, value in checkpoint.weights.items()
        }  # fmt: skip
        self.deltas = {}
        for name in [f"{n}.{layer}" for n in range(self.blocks) for layer in LINEAR_LAYERS] if rank else []:
            inputs, outputs = checkpoint.weights[f"{name}.kernel"].shape
            spread = keras.initializers.RandomNormal(stddev=inputs**-0.5)
            self.deltas[f"{name}.a"] = self.add_weight((inputs, rank), spread)
            self.deltas[f"{name}.b"] = self.add_weight((rank, outputs), "zeros")
        self.built = True

    def call(self, inputs: dict[str, Any]) -> Any:
        texts = inputs["texts"]
        width = ops.shape(texts)[1]
        apart = ops.where(texts[:, None, :, None] == texts[:, None, None, :], 0.0, -1e4)
        apart = ops.cast(apart, self.compute_dtype)
        x = ops.take(self.frozen["tokens"], inputs["tokens"], axis=0)
        x = x + ops.take(self.frozen["positions"], inputs["positions"], axis=0)
        x = self._norm(ops.reshape(x, (-1, self.size)), "norm")
        depth = self.size // self.heads
        for n in range(self.blocks):
            qkv = ops.reshape(self._linear(x, f"{n}.qkv"), (-1, width, 3, self.heads, depth))
            query, key, value = ops.unstack(ops.transpose(qkv, (2, 0, 3, 1, 4)), 3)
            attention = ops.softmax(ops.matmul(query * depth**-0.5, ops.swapaxes(key, 2, 3)) + apart)
            mixed = ops.reshape(ops.swapaxes(ops.matmul(attention, value), 1, 2), (-1, self.size))
            x = self._norm(x + self._linear(mixed, f"{n}.mix"), f"{n}.mix_norm")
            inner = ops.gelu(self._linear(x, f"{n}.up"), approximate=False)
            x = self._norm(x + self._linear(inner, f"{n}.down"), f"{n}.down_norm")
        return ops.reshape(x, (-1, width, self.size))

    def token_vectors(self, texts: Sequence[Sequence[int]]) -> list[Array]:
        """For each text's ids, as `tokenizer.encode(text).ids` gives them, an array [tokens, size]."""
        packed = pack(texts, max(map(len, texts)))
        vectors = ops.convert_to_numpy(ops.cast(self(packed), "float32"))
        return [vectors[packed["texts"] == i] for i in range(len(texts))]

    def _linear(self, x: Any, name: str) -> Any:
        y = ops.matmul(x, self.frozen[f"{name}.kernel"]) + ops.cast(self.frozen[f"{name}.bias"], x.dtype)
        if self.deltas:
            y = y + ops.matmul(ops.matmul(x, self.deltas[f"{name}.a"]), self.deltas[f"{name}.b"])
        return y

    def _norm(self, x: Any, name: str) -> Any:
        scale, bias = self.frozen[f"{name}.scale"], self.frozen[f"{name}.bias"]
        x = ops.layer_normalization(ops.cast(x, "float32"), scale, bias, epsilon=self.epsilon)
        return ops.cast(x, self.compute_dtype)


def load_bert(name: str) -> Bert:
    """The pretrained model of that name on Hugging Face, or in that folder."""
    return Bert(load_checkpoint(name))
