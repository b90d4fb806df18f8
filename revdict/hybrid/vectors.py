"""Nearest neighbours among unit vectors, by a scan of their main components and whole cosines for the best.

All sums are of whole numbers, so a query's result is the same alone and in a batch.
"""

import numkong
import numpy as np

from revdict.hybrid.encoder import open_model
from revdict.preprocessing.arrays import Array, Arrays, Ragged, starts_of, strongest_few

SCALE = 400  # a unit vector of a few hundred dimensions has hardly any part beyond 127 / 400
HEAD = 128  # bytes that the scan reads of a row: its bonus, then its main components
MIDDLE = np.uint8(128)  # stands for 0 in a head, since unsigned bytes are scanned fastest
BUNDLE = 16  # rows that are passed over together, if the best of them is not near enough
_BLOCK = 16384  # rows scanned at a time; their sums stay in the processor's cache
_SCAN_STEPS = 63  # of a query; with more, processors without VNNI would overflow
_MOST = 0.9  # of the rows; if so many are allowed, it is quicker to strike out the rest one by one
_RESCORED = 1.5  # rows for each one asked for


def quantize(vectors: Array, scale: float = SCALE) -> Array:
    return np.clip(np.rint(vectors.astype(np.float32) * scale), -127, 127).astype(np.int8)


def dots(rows: Array, queries: Array) -> Array:
    """[rows, queries] in int32, of two int8 matrices."""
    return np.asarray(numkong.dots_packed(rows, numkong.dots_pack(queries, dtype="int8")))


def in_steps(weights: Array, most: int = 127) -> tuple[Array, Array]:
    """Each row in int8, and the size of its step."""
    steps = np.maximum(np.abs(weights).max(axis=1), 1e-30) / most
    return np.rint(weights / steps[:, None]).astype(np.int8, order="C"), steps


class Vectors:
    def __init__(self, arrays: Arrays, name: str, *, exact: bool = False) -> None:
        """With `exact`, whole rows are scanned: slower, and what a scan of heads is measured against."""
        self._heads, self._tails, self._axes, self._scales, self._bonus_step = (
            arrays[f"{name}.{part}"] for part in ("heads", "tails", "axes", "scales", "bonus_step")
        )
        self._scanner = open_model(arrays[f"{name}.scanner"])
        self._exact = exact

    def __len__(self) -> int:
        return len(self._tails)

    def cosines(self, queries: Array, rows: Ragged) -> Array:
        """Each query's cosine with each of its rows."""
        weights, starts, lengths = self._weights(queries), rows.starts.tolist(), rows.lengths()
        cosines, sums = weights[:, 0].repeat(lengths), np.empty(len(rows.values), np.float32)
        weights[:, 0] = 0
        heads, tails = self._heads.take(rows.values, axis=0), self._tails.take(rows.values, axis=0)
        heads ^= MIDDLE
        for chosen, columns in (heads.view(np.int8), weights[:, :HEAD]), (tails, weights[:, HEAD:]):
            small, steps = in_steps(columns)
            for query, first, last in zip(small, starts, starts[1:], strict=False):
                if first < last:
                    sums[first:last] = numkong.cdist(query[None], chosen[first:last], metric="dot")
            cosines += sums * steps.repeat(lengths)
        return cosines

    def nearest(self, queries: Array, k: int, allowed: Array | None = None) -> tuple[Ragged, Array]:
        """Each query's `k` nearest allowed rows, and their cosines."""
        if not len(self):
            return Ragged(starts_of([0] * len(queries)), np.zeros(0, np.intp)), np.zeros(0, np.float32)
        rows = self._shortlist(queries, int(k * _RESCORED), allowed)
        owners, cosines = rows.owners(), self.cosines(queries, rows)
        bonus = (self._heads[rows.values, 0] ^ MIDDLE).view(np.int8) * self._bonus_step
        best, _ = strongest_few(owners, 2 + cosines + bonus, k)
        return Ragged.of_sorted(owners.take(best), rows.values.take(best), len(queries)), cosines.take(best)

    def _weights(self, queries: Array) -> Array:
        """For each query, its cosine with the centre, and then what each byte of a row is worth."""
        return dots(self._axes, quantize(queries)).T.astype(np.float32, order="C") * self._scales

    def _shortlist(self, queries: Array, k: int, allowed: Array | None) -> Ragged:
        """The `k` rows that the scan puts nearest to each query, and any that tie with them."""
        weights = self._weights(queries)
        weights[:, 0] = self._bonus_step
        scores = self._whole_scan(weights) if self._exact else self._scan(weights)
        scores[len(self) :] = 0
        if allowed is not None and np.count_nonzero(allowed) > _MOST * len(self):
            scores[np.flatnonzero(~allowed)] = 0
        elif allowed is not None:
            scores[: len(self)] *= allowed[:, None]
        bundles = scores.reshape(BUNDLE if len(self) > 8 * BUNDLE * k else 1, -1, len(queries))
        best = bundles.max(axis=0).T.astype(np.int32, order="C")
        last = max(best.shape[1] - k, 0)
        least = np.maximum(np.partition(best, last)[:, last], 1)
        owners, near = np.divmod(np.flatnonzero(best >= least[:, None]), best.shape[1])
        places = (near * len(queries) + owners)[:, None] + best.size * np.arange(len(bundles))
        kept = np.flatnonzero(scores.take(places) >= least.astype(scores.dtype).take(owners)[:, None])
        return Ragged.of_sorted(owners[kept // len(bundles)], places.take(kept) // len(queries), len(queries))

    def _scan(self, weights: Array) -> Array:
        """[rows, queries]: scores from 1 up."""
        small, steps = in_steps(weights[:, :HEAD], _SCAN_STEPS)
        inputs = {"queries": small.T.copy(), "steps": steps, "zeros": np.zeros(len(steps), np.int8)}
        scores = np.ones((len(self._heads), len(steps)), np.uint8)
        for start in range(0, len(scores), _BLOCK):
            block = slice(start, start + _BLOCK)
            (found,) = self._scanner.run(None, {"heads": self._heads[block], **inputs})
            np.maximum(found, scores[block], out=scores[block])
        return scores

    def _whole_scan(self, weights: Array) -> Array:
        (head, head_steps), (tail, tail_steps) = in_steps(weights[:, :HEAD]), in_steps(weights[:, HEAD:])
        scores = dots((self._heads ^ MIDDLE).view(np.int8), head) * head_steps
        scores[: len(self)] += dots(self._tails, tail) * tail_steps
        return ((scores + 2) * 1e6).astype(np.int32)
