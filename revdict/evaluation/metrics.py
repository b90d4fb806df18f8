"""The measures, one value a query, and the statistics over them. NumPy only."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from revdict.preprocessing.arrays import Array, unit

MISS = float("inf")  # the rank of a target that was not returned
RESAMPLES = 2000
_CELLS = 2_000_000  # the size of the temporary matrices


def target_rank(scores: Array, targets: Sequence[int] | Array) -> float:
    """The rank, from 1, of the best of `targets` (places in `scores`). A tie is the middle of its run.

    A negative place is an absent target. The rank is MISS if no target has a score above -inf.
    """
    places = np.asarray(targets, np.int64)
    best = np.fmax.reduce(scores[places[places >= 0]], initial=-np.inf)
    if best == -np.inf:
        return MISS
    return float(np.count_nonzero(scores > best) + (np.count_nonzero(scores == best) + 1) / 2)


def accuracy(ranks: Array, k: int) -> float:
    return float(np.mean(np.asarray(ranks) <= k))


def mrr(ranks: Array) -> float:
    return float(np.mean(1 / np.asarray(ranks, np.float64)))


def squared_errors(predicted: Array, true: Array) -> Array:
    """CODWOE's MSE for each item."""
    return np.square(np.asarray(predicted, np.float64) - true).mean(axis=1)


def cosines(predicted: Array, true: Array) -> Array:
    """CODWOE's cosine for each item."""
    return np.einsum("ij,ij->i", unit(np.asarray(predicted, np.float64)), unit(np.asarray(true, np.float64)))


def cosine_rows(predicted: Array, vectors: Array) -> Iterator[Array]:
    """For each prediction, its cosine to every one of `vectors`. Equal vectors tie exactly."""
    # A matrix product rounds differently from one column to the next, so each distinct vector gets one.
    vectors = np.ascontiguousarray(vectors)
    as_bytes = vectors.view(np.dtype((np.void, vectors.shape[1] * vectors.itemsize))).ravel()
    _, first, columns = np.unique(as_bytes, return_index=True, return_inverse=True)
    distinct = unit(vectors[first]).T
    step = max(32, _CELLS // len(first))
    for start in range(0, len(predicted), step):
        for row in unit(predicted[start : start + step]).astype(distinct.dtype) @ distinct:
            yield row[columns]


def cosine_ranks(predicted: Array, true: Array) -> Array:
    """CODWOE's rank for each item: the share of all true vectors at least as close as its own."""
    rows = cosine_rows(predicted, np.asarray(true, np.float64))
    return np.array([np.count_nonzero(row >= row[i]) for i, row in enumerate(rows)]) / len(true)


def interval(values: Array, statistic: Callable[..., Array] = np.mean, seed: int = 0) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of `statistic`, which must take `axis`."""
    values, random = np.asarray(values, np.float64), np.random.default_rng(seed)
    samples = [
        statistic(values[random.integers(len(values), size=shape)], axis=1) for shape in _batches(len(values))
    ]
    low, high = np.quantile(np.concatenate(samples), [0.025, 0.975], method="nearest")
    return float(low), float(high)


class Comparison(NamedTuple):
    """The mean of first minus second, its 95% interval, and a two-sided p-value."""

    difference: float
    low: float
    high: float
    p: float


def paired_test(first: Array, second: Array, seed: int = 0) -> Comparison:
    """Compares two systems' finite values on the same queries, by Fisher's randomization test."""
    if len(first) != len(second):
        raise ValueError(f"A paired test needs the same queries, not {len(first)} and {len(second)}.")
    differences = np.asarray(first, np.float64) - np.asarray(second, np.float64)
    random = np.random.default_rng(seed)
    observed = abs(differences.sum()) - 1e-9 * np.abs(differences).sum()  # less the rounding error
    extreme = sum(
        np.count_nonzero(np.abs(random.choice([-1.0, 1.0], shape) @ differences) >= observed)
        for shape in _batches(len(differences))
    )
    p = float((extreme + 1) / (RESAMPLES + 1))
    return Comparison(float(differences.mean()), *interval(differences, seed=seed), p)


def _batches(size: int) -> Iterator[tuple[int, int]]:
    """Shapes of matrices that hold RESAMPLES rows of `size` between them."""
    step = max(1, _CELLS // size)
    return ((min(step, RESAMPLES - start), size) for start in range(0, RESAMPLES, step))
