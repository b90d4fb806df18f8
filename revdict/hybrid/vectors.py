"""Nearest neighbours among unit vectors, by a scan of their main components and whole cosines for the best.

All sums are of whole numbers, so a query's result is the same alone and in a batch.
"""

import numkong
import numpy as np

from revdict.preprocessing.arrays import Array, Arrays, Ragged, starts_of, strongest_few

_SCALE = 400  # a unit vector of a few hundred dimensions has hardly any part beyond 127 / 400
_SKETCH = 128  # bytes: a row's main components, and last its bonus
_SKETCH_SCALE = 220
_BONUS_STEP = 127 / _SKETCH_SCALE**2  # in cosine; a query has 127 in that place
_BUNDLE = 16  # rows that are passed over together, if the best of them is not near enough
_RESCORED = 1.5  # rows for each one asked for
_STEP = 1 << 16  # rows built at a time
_SAMPLE = 50_000  # rows that the components are fitted on, about
_LOWEST, _HIGHEST = np.iinfo(np.int32).min, np.iinfo(np.int32).max


def quantize(vectors: Array, scale: float = _SCALE) -> Array:
    return np.clip(np.rint(vectors.astype(np.float32) * scale), -127, 127).astype(np.int8)


def main_axes(vectors: Array, count: int) -> tuple[Array, Array]:
    """The vectors' centre, and `count` directions in which they vary most; 0 where there are too few."""
    sample = vectors[:: len(vectors) // _SAMPLE + 1].astype(np.float32)
    centre = sample.sum(axis=0) / max(len(sample), 1)
    axes = np.linalg.eigh((sample - centre).T @ (sample - centre))[1].T[::-1][:count]
    return centre, np.pad(axes, ((0, count - len(axes)), (0, 0)))


def pack_vectors(name: str, vectors: Array, bonus: Array) -> dict[str, Array]:
    """The arrays that `Vectors` reads. `bonus` is added to each row's cosine when the nearest are chosen."""
    centre, axes = main_axes(vectors, _SKETCH)
    rows = np.empty(vectors.shape, np.int8)
    sketches = np.zeros((-(-len(vectors) // _BUNDLE) * _BUNDLE, _SKETCH), np.int8)
    for start in range(0, len(vectors), _STEP):
        step = slice(start, min(start + _STEP, len(vectors)))
        rows[step] = quantize(vectors[step])
        sketches[step] = quantize((vectors[step] - centre) @ axes.T, _SKETCH_SCALE)
    sketches[: len(vectors), -1] = quantize(bonus, 1 / _BONUS_STEP)
    steps = np.maximum(np.abs(axes).max(axis=1), 1e-12) / 127
    arrays = {"rows": rows, "sketches": sketches, "axes": quantize(axes / steps[:, None], 1), "steps": steps}
    return {f"{name}.{part}": array for part, array in arrays.items()}


def dots(rows: Array, queries: Array) -> Array:
    """[rows, queries] in int32, of two int8 matrices."""
    return np.asarray(numkong.dots_packed(rows, numkong.dots_pack(queries, dtype="int8")))


class Vectors:
    def __init__(self, arrays: Arrays, name: str, *, exact: bool = False) -> None:
        """With `exact`, whole rows are scanned: slower, and what the components are measured against."""
        self._rows, self._sketches, self._axes, self._steps = (
            arrays[f"{name}.{part}"] for part in ("rows", "sketches", "axes", "steps")
        )
        self._exact = exact

    def __len__(self) -> int:
        return len(self._rows)

    def cosines(self, queries: Array, rows: Ragged) -> Array:
        """Each query's cosine with each of its rows."""
        cosines, starts = np.empty(len(rows.values), np.float32), rows.starts.tolist()
        chosen = self._rows.take(rows.values, axis=0)
        for query, first, last in zip(quantize(queries), starts, starts[1:], strict=False):
            if first < last:
                cosines[first:last] = numkong.cdist(query[None], chosen[first:last], metric="dot")
        return cosines / _SCALE**2

    def ceilings(self, allowed: Array) -> Array:
        """A mask of the rows, in the form that `nearest` takes."""
        return (allowed.astype(np.int32) - 1 ^ _HIGHEST)[:, None]

    def nearest(self, queries: Array, k: int, ceilings: Array | None = None) -> Ragged:
        """Each query's `k` nearest allowed rows."""
        if not len(self):
            return Ragged(starts_of([0] * len(queries)), np.zeros(0, np.intp))
        rows = self._shortlist(queries, int(k * _RESCORED), ceilings)
        bonus = self._sketches[rows.values, -1] * np.float32(_BONUS_STEP)
        owners = rows.owners()
        best, _ = strongest_few(owners, 2 + self.cosines(queries, rows) + bonus, k)
        return Ragged.of_sorted(owners.take(best), rows.values.take(best), len(queries))

    def _shortlist(self, queries: Array, k: int, ceilings: Array | None) -> Ragged:
        """The `k` rows that the scan puts nearest to each query, and at times a few more."""
        scores = self._scan(quantize(queries))
        scores[len(self) :] = _LOWEST
        if ceilings is not None:
            np.minimum(scores[: len(self)], ceilings, out=scores[: len(self)])
        bundles = scores.reshape(_BUNDLE if len(self) > 8 * _BUNDLE * k else 1, -1, len(queries))
        best = np.ascontiguousarray(bundles.max(axis=0).T)
        last = max(best.shape[1] - k, 0)
        least = np.maximum(np.partition(best, last)[:, last], _LOWEST + 1)
        owners, near = np.divmod(np.flatnonzero(best >= least[:, None]), best.shape[1])
        rows = near[:, None] + best.shape[1] * np.arange(len(bundles))
        kept = np.flatnonzero(scores.take(rows * len(queries) + owners[:, None]) >= least[owners, None])
        return Ragged.of_sorted(owners[kept // len(bundles)], rows.take(kept), len(queries))

    def _scan(self, queries: Array) -> Array:
        if self._exact:
            bonus = self._sketches[:, -1:] * (_BONUS_STEP * _SCALE**2)
            scores = np.repeat(bonus.astype(np.int32), len(queries), axis=1)
            scores[: len(self)] += dots(self._rows, queries)
            return scores
        sketches = quantize(dots(self._axes, queries).T * self._steps, _SKETCH_SCALE / _SCALE).copy()
        sketches[:, -1] = 127
        return dots(self._sketches, sketches)
