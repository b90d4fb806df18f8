"""Tunes a sentence encoder so that a description lands nearest to the sense it describes."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops

from revdict.models.bert import Bert
from revdict.preprocessing.arrays import Array, Arrays
from revdict.preprocessing.pretrained import Checkpoint
from revdict.preprocessing.progress import progress_bar
from revdict.preprocessing.storage import map_arrays, save_arrays, whole_folder

_BACKUP_STEPS = 25
_SHARPNESS = 25.0  # 1 / temperature
_ODDS = 1000  # against a clue's being a sense's own, before the encoder has had its say

Batch = tuple[dict[str, Array], Array]


class Matcher(keras.Model):
    """An encoder with low-rank deltas to tune. It takes packed texts, and scores the first `rows`."""

    def __init__(self, checkpoint: Checkpoint, rank: int, rows: int) -> None:
        super().__init__()
        self.encoder = Bert(checkpoint, rank, dtype="mixed_bfloat16")
        self.rows = rows
        self.built = True

    def cost(self, right: Any, logits: Any) -> Any:
        return any_right_answer(right, logits)

    def vectors(self, inputs: dict[str, Any], texts: int) -> Any:
        tokens = ops.reshape(ops.cast(self.encoder(inputs), "float32"), (-1, self.encoder.size))
        vectors = ops.segment_sum(tokens, ops.reshape(inputs["texts"], (-1,)) + 1, 1 + texts)[1:]
        return vectors * ops.rsqrt(ops.sum(vectors * vectors, axis=1, keepdims=True) + 1e-6)


class SenseMatcher(Matcher):
    """One encoder for both sides: scores the first texts, the descriptions, against the senses after them."""

    def __init__(self, checkpoint: Checkpoint, rank: int, descriptions: int, senses: int) -> None:
        super().__init__(checkpoint, rank, descriptions)
        self.senses = senses

    def call(self, inputs: dict[str, Any]) -> Any:
        vectors = self.vectors(inputs, self.rows + self.senses)
        return _SHARPNESS * ops.matmul(vectors[: self.rows], ops.transpose(vectors[self.rows :]))


class QueryMatcher(Matcher):
    """Scores descriptions against fixed `views`, [views, entries, size]. Gives one view's rows after another.

    Since it encodes no sense, it learns several times as fast, and from thousands of wrong answers at once.
    """

    def call(self, inputs: dict[str, Any]) -> Any:
        vectors = _SHARPNESS * self.vectors(inputs, self.rows)
        return ops.concatenate([ops.matmul(vectors, ops.transpose(v)) for v in ops.unstack(inputs["views"])])


class ClueMatcher(Matcher):
    """Scores senses against fixed vectors of `clues`, less each clue's par."""

    SHARPNESS = 20.0

    def call(self, inputs: dict[str, Any]) -> Any:
        vectors, clues = self.vectors(inputs, self.rows), ops.cast(inputs["clues"], "float32")
        return ops.matmul(self.SHARPNESS * vectors, ops.transpose(clues)) - inputs["pars"]

    def cost(self, right: Any, logits: Any) -> Any:
        """Noise-contrastive estimation. Unlike a softmax over clues, it keeps senses comparable."""
        odds, own = logits - float(np.log(_ODDS)), right / ops.sum(right, axis=1, keepdims=True)
        wrongly_claimed = ops.mean((1 - right) * ops.softplus(odds), axis=1)
        return ops.sum(own * ops.softplus(-odds), axis=1) + _ODDS * wrongly_claimed


def any_right_answer(right: Any, logits: Any) -> Any:
    """Minus the log of the probability given to the right answers together. A row with none counts for 0."""
    loss = ops.logsumexp(logits, axis=1) - ops.logsumexp(logits - 1e4 * (1 - right), axis=1)
    return loss * ops.max(right, axis=1)


def tune(
    model: Matcher, deltas: Arrays, batches: Iterable[Batch], steps: int, rate: float, backup: Path
) -> dict[str, Array]:
    """Goes on from `deltas`, if any, and gives the new ones. An interrupted call resumes from `backup`."""
    for name, value in deltas.items():
        model.encoder.deltas[name].assign(value)
    warm_up = steps // 20 + 1
    schedule = keras.optimizers.schedules.CosineDecay(
        rate / 100, steps, alpha=0.02, warmup_target=rate, warmup_steps=warm_up
    )
    optimizer = keras.optimizers.Adam(schedule, beta_2=0.98, global_clipnorm=1.0)
    model.compile(optimizer, model.cost, jit_compile=False, auto_scale_loss=False)
    optimizer.build(model.trainable_weights)
    state = {str(i): variable for i, variable in enumerate([*model.trainable_weights, *optimizer.variables])}
    for name, value in map_arrays(backup).items():
        state[name].assign(value)
    done = int(optimizer.iterations)
    # Not `fit`: its generator input changes how the allocator frees memory, which slows large batches.
    with progress_bar("Tuning the encoder", steps, "batches", done) as bar:
        for step, (texts, right) in enumerate(islice(batches, done, steps), done + 1):
            bar.set_postfix(loss=float(model.train_on_batch(texts, right)), refresh=False)
            bar.update()
            if step % _BACKUP_STEPS == 0:
                model.reset_metrics()
                with whole_folder(backup) as new:
                    save_arrays(new, {name: np.asarray(variable) for name, variable in state.items()})
    return {name: np.asarray(weight) for name, weight in model.encoder.deltas.items()}
