"""The training loop: batches of like length, early stopping on dev, and a checkpoint after each epoch."""

import json
import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from revdict.models.text_model import TextModel, padded
from revdict.preprocessing.arrays import Array, Ragged
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.progress import progress_bar, say

_NEGATIVES = 256
_TEMPERATURE = 0.06
_WARM_UP = 0.03  # of the whole schedule


class Examples(NamedTuple):
    ids: Ragged
    vectors: Array

    def followed_by(self, more: "Examples") -> "Examples":
        starts = np.concatenate([self.ids.starts[:-1], more.ids.starts + len(self.ids.values)])
        ids = Ragged(starts, np.concatenate([self.ids.values, more.ids.values]))
        return Examples(ids, np.concatenate([self.vectors, more.vectors]))


class Schedule(NamedTuple):
    epochs: int
    batch_size: int
    learning_rate: float
    contrast: float  # the greatest weight of the contrastive term; 0 for plain MSE
    epsilon: float  # Adam's; a large one slows the learning of rare tokens, which otherwise overfit
    patience: int
    budget: float | None  # seconds
    seed: int
    token_dropout: float = 0.0
    pace: float = 1.0  # times the learning rate


def batches(lengths: Array, size: int, rng: np.random.Generator) -> list[Array]:
    """All the rows, in batches of like length, so that little of a batch is padding."""
    order = np.argsort(lengths * rng.uniform(0.9, 1.1, len(lengths)), kind="stable")
    cut = np.array_split(order, math.ceil(len(order) / size))
    return [cut[i] for i in rng.permutation(len(cut))]


def contrastive_loss(predicted: Any, true: Any, others: Any) -> Any:
    """CODWOE's rank, smoothed: the share of the others that are closer by cosine than the true vector."""
    predicted, true, others = (tf.math.l2_normalize(x, axis=1) for x in (predicted, true, others))
    right = tf.reduce_sum(predicted * true, axis=1, keepdims=True)
    return tf.reduce_mean(tf.sigmoid((tf.matmul(predicted, others, transpose_b=True) - right) / _TEMPERATURE))


def thinned(ids: Array, share: float, rng: np.random.Generator) -> Array:
    """A batch with that share of its tokens masked. A text that would lose them all loses none."""
    kept = ids * (rng.random(ids.shape) >= share)
    return np.where(kept.any(axis=1, keepdims=True), kept, ids)


class Trainer:
    """The network learns targets of mean 0 and variance 1; `fit` ends by undoing that in its last layer."""

    def __init__(self, model: TextModel, train: Examples, schedule: Schedule) -> None:
        self._model, self._train, self._schedule = model, train, schedule
        self._mean = train.vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
        self._spread = float(np.sqrt(train.vectors.var(axis=0).mean())) or 1.0
        # The less that the targets have in common, the less MSE pulls towards it at the cost of rank.
        common = np.mean(self._mean**2) / (np.mean(self._mean**2) + self._spread**2)
        self._contrast = schedule.contrast * float(np.clip(common / 0.35, 0.2, 1))
        self._optimizer = keras.optimizers.AdamW(schedule.learning_rate, epsilon=schedule.epsilon)
        self._optimizer.build(model.network.trainable_variables)
        vectors = tf.TensorSpec((None, len(self._mean)))
        signature = [tf.TensorSpec((None, model.width), tf.int32), vectors, vectors]
        self.step = tf.function(self._step, input_signature=signature, autograph=False)

    def fit(self, dev: Examples, checkpoint: Path | None = None, name: str = "") -> list[dict[str, float]]:
        """Trains, resuming from `checkpoint` if it exists, and keeps the best epoch. Gives the history."""
        schedule, network = self._schedule, self._model.network
        history, best = self._resume(checkpoint, name)
        while not self._finished(history):
            started, spent = time.monotonic(), sum(epoch["seconds"] for epoch in history)
            losses = np.mean(list(self._epoch(len(history), started - spent, name)), axis=0)
            scores = {"train_loss": float(losses[0]), "train_mse": float(losses[1]), **self._score(dev)}
            if not all(map(math.isfinite, scores.values())):
                raise RevdictError("The loss is no longer a number. Try a lower --learning-rate.")
            history.append({"epoch": len(history) + 1, "seconds": time.monotonic() - started, **scores})
            if best_epoch(history) == len(history):
                best = network.get_weights()
            if checkpoint:
                self._save(checkpoint, history, best)
            say(
                f"{name}: epoch {len(history)}/{schedule.epochs}, train MSE {scores['train_mse']:.4g}, "
                f"dev MSE {scores['dev_mse']:.4g}, dev cosine {scores['dev_cosine']:.3f}"
            )
        network.set_weights(best)
        kernel, bias = network.layers[-1].get_weights()
        network.layers[-1].set_weights([kernel * self._spread, bias * self._spread + self._mean])
        return history

    def _epoch(self, done: int, began: float, name: str) -> Iterator[Array]:
        """The rate rises, then falls to 0 as the epochs or the budget run out, whichever is first."""
        schedule, (ids, vectors) = self._schedule, self._train
        rng = np.random.default_rng([schedule.seed, done])
        todo = batches(ids.lengths(), schedule.batch_size, rng)
        with progress_bar(f"{name}: epoch {done + 1}", len(vectors), "pairs") as bar:
            bar.leave = False
            for i, rows in enumerate(todo):
                progress = (done + (i + 0.5) / len(todo)) / schedule.epochs
                progress = max(progress, (time.monotonic() - began) / (schedule.budget or math.inf))
                if progress >= 1 and i:
                    return
                rate = schedule.learning_rate * min(progress / _WARM_UP, 1, 2 * max(1 - progress, 0))
                self._optimizer.learning_rate.assign(rate * schedule.pace)
                others = vectors[rng.integers(len(vectors), size=_NEGATIVES if schedule.contrast else 0)]
                texts = thinned(padded(ids, rows, self._model.width), schedule.token_dropout, rng)
                yield self.step(texts, vectors[rows], others).numpy()
                bar.update(len(rows))

    def _step(self, ids: Any, true: Any, others: Any) -> Any:
        network = self._model.network
        with tf.GradientTape() as tape:
            loss, mse = self._loss(network(ids, training=True) * self._spread + self._mean, true, others)
        gradients = [tf.convert_to_tensor(g) for g in tape.gradient(loss, network.trainable_variables)]
        self._optimizer.apply(tf.clip_by_global_norm(gradients, 1.0)[0], network.trainable_variables)
        return tf.stack([loss, mse])

    def _loss(self, predicted: Any, true: Any, others: Any) -> tuple[Any, Any]:
        mse = tf.reduce_mean(tf.square(predicted - true))
        loss = mse / self._spread**2
        if self._contrast:
            loss += self._contrast * contrastive_loss(predicted, true, others)
        return loss, mse

    def loss(self, predicted: Array, true: Array) -> float:
        """As in training, but always against the same others."""
        vectors = self._train.vectors
        others = vectors[np.random.default_rng(0).integers(len(vectors), size=_NEGATIVES)]
        return float(self._loss(predicted.astype(np.float32), true, others)[0])

    def _score(self, dev: Examples) -> dict[str, float]:
        predicted = self._model.predict_ids(dev.ids) * self._spread + self._mean
        return {
            "dev_loss": self.loss(predicted, dev.vectors),
            "dev_mse": float(np.mean((predicted - dev.vectors) ** 2)),
            "dev_cosine": float(-np.mean(keras.losses.cosine_similarity(dev.vectors, predicted))),
        }

    def _finished(self, history: list[dict[str, float]]) -> bool:
        schedule = self._schedule
        return bool(history) and (
            len(history) >= schedule.epochs
            or len(history) - best_epoch(history) >= schedule.patience
            or sum(epoch["seconds"] for epoch in history) >= (schedule.budget or math.inf)
        )

    def _state(self) -> list[Any]:
        """The weights, the state of dropout's random numbers, and the optimizer's moments."""
        return [*self._model.network.variables, *self._optimizer.variables]

    def _save(self, checkpoint: Path, history: list[dict[str, float]], best: list[Array]) -> None:
        draft = checkpoint.with_name("draft.npz")
        np.savez(draft, *(variable.numpy() for variable in self._state()), *best, history=json.dumps(history))
        draft.replace(checkpoint)

    def _resume(self, checkpoint: Path | None, name: str) -> tuple[list[dict[str, float]], list[Array]]:
        if checkpoint is None or not checkpoint.exists():
            return [], []
        with np.load(checkpoint) as stored:
            history = json.loads(str(stored["history"]))
            arrays = [stored[f"arr_{i}"] for i in range(len(stored) - 1)]
        for variable in self._state():
            variable.assign(arrays.pop(0))
        say(f"{name}: resuming after epoch {len(history)}")
        return history, arrays


def best_epoch(history: list[dict[str, float]]) -> int:
    return int(min(history, key=lambda epoch: epoch["dev_loss"])["epoch"])


def start_afresh(seed: int) -> None:
    """Forgets earlier models and seeds everything, so that a cell's result doesn't depend on the others."""
    keras.backend.clear_session()
    keras.utils.set_random_seed(seed)
