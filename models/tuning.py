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

_RANK = 32
_BACKUP_STEPS = 25
_SHARPNESS = 25.0  # 1 / temperature

Batch = tuple[dict[str, Array], Array]


class SenseMatcher(keras.Model):
    """One encoder for both sides. Takes packed texts, descriptions first; scores them against the senses."""

    def __init__(self, checkpoint: Checkpoint, descriptions: int, senses: int) -> None:
        super().__init__()
        self.encoder = Bert(checkpoint, _RANK, dtype="mixed_bfloat16")
        self.descriptions, self.senses = descriptions, senses
        self.built = True

    def call(self, inputs: dict[str, Any]) -> Any:
        tokens = ops.reshape(ops.cast(self.encoder(inputs), "float32"), (-1, self.encoder.size))
        owners = ops.reshape(inputs["texts"], (-1,))
        vectors = ops.segment_sum(tokens, owners + 1, 1 + self.descriptions + self.senses)[1:]
        vectors *= ops.rsqrt(ops.sum(vectors * vectors, axis=1, keepdims=True) + 1e-6)
        return _SHARPNESS * ops.matmul(
            vectors[: self.descriptions], ops.transpose(vectors[self.descriptions :])
        )


def any_right_answer(right: Any, logits: Any) -> Any:
    """Minus the log of the probability given to the right answers together. A row with none counts for 0."""
    loss = ops.logsumexp(logits, axis=1) - ops.logsumexp(logits - 1e4 * (1 - right), axis=1)
    return loss * ops.max(right, axis=1)


def tune(
    model: SenseMatcher, deltas: Arrays, batches: Iterable[Batch], steps: int, rate: float, backup: Path
) -> dict[str, Array]:
    """Goes on from `deltas`, if any, and gives the new ones. An interrupted call resumes from `backup`."""
    for name, value in deltas.items():
        model.encoder.deltas[name].assign(value)
    warm_up = steps // 20 + 1
    schedule = keras.optimizers.schedules.CosineDecay(
        rate / 100, steps, alpha=0.02, warmup_target=rate, warmup_steps=warm_up
    )
    optimizer = keras.optimizers.Adam(schedule, beta_2=0.98, global_clipnorm=1.0)
    model.compile(optimizer, any_right_answer, jit_compile=False, auto_scale_loss=False)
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
