"""Fills the transformer's memory with its training pairs, and weighs it on dev."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from revdict.models.fitting import Examples
from revdict.models.memory import Memory
from revdict.models.text_model import TextModel
from revdict.preprocessing.arrays import Array, Ragged, unit

_MAX_PAIRS, _KEY_SIZE = 150_000, 128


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
    return model.with_memory(memory)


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
