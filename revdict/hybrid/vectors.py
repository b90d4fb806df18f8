"""Nearest neighbours among unit vectors: a scan of their sign bits, then int8 scores for the nearest."""

import numkong
import numpy as np

from revdict.preprocessing.arrays import Array, Arrays, best_first

_SCALE = 400  # a unit vector of a few hundred dimensions has hardly any part beyond 127 / 400
_RESCORED = 8  # rows scored in int8 for each one asked for
_STEP = 1 << 16  # rows at a time, which keeps temporary arrays in the processor's cache


def quantize(vectors: Array) -> Array:
    return np.clip(np.rint(vectors.astype(np.float32) * _SCALE), -127, 127).astype(np.int8)


def pack_vectors(name: str, vectors: Array) -> dict[str, Array]:
    """The arrays that `Vectors` reads."""
    centre = vectors.sum(axis=0, dtype=np.float32) / max(len(vectors), 1)
    rows = np.empty(vectors.shape, np.int8)
    signs = np.empty((-(-vectors.shape[1] // 64), len(vectors)), np.uint64)
    for start in range(0, len(vectors), _STEP):
        step = slice(start, start + _STEP)
        rows[step], signs[:, step] = quantize(vectors[step]), _signs(vectors[step] - centre).T
    return {f"{name}.rows": rows, f"{name}.signs": signs, f"{name}.centre": centre}


def _signs(vectors: Array) -> Array:
    bits = np.zeros((*vectors.shape[:-1], -(-vectors.shape[-1] // 64) * 64), bool)
    bits[..., : vectors.shape[-1]] = vectors > 0
    return np.packbits(bits, axis=-1).view(np.uint64)


class Vectors:
    def __init__(self, arrays: Arrays, name: str, *, exact: bool = False) -> None:
        """With `exact`, every row is scored: slower, and what the sign bits are measured against."""
        self._rows, self._signs, self._centre = (arrays[f"{name}.{x}"] for x in ("rows", "signs", "centre"))
        self._exact = exact

    def __len__(self) -> int:
        return len(self._rows)

    def cosines(self, query: Array, rows: Array) -> Array:
        if not len(rows):
            return np.zeros(0, np.float32)
        dots = numkong.cdist(quantize(query)[None], self._rows.take(rows, axis=0), metric="dot")
        return np.asarray(dots, np.float32).ravel() / _SCALE**2

    def nearest(
        self, query: Array, k: int, allowed: Array | None = None, bonus: Array | None = None
    ) -> Array:
        """The `k` nearest rows that the mask `allowed` lets in. `bonus` is added to each row's cosine."""
        wanted = k * _RESCORED
        if self._exact or (len(self) if allowed is None else np.count_nonzero(allowed)) <= wanted:
            rows = np.arange(len(self)) if allowed is None else np.flatnonzero(allowed)
        else:
            agreement = self._agreement(query)
            if allowed is not None:
                agreement *= allowed
            rows = np.flatnonzero(agreement >= np.partition(agreement, -wanted)[-wanted])
        cosines = self.cosines(query, rows)
        return rows[best_first(cosines if bonus is None else cosines + bonus.take(rows), k)]

    def _agreement(self, query: Array) -> Array:
        """For each row, 1 + the signs that it shares with the stronger half of the query's dimensions."""
        query = query - self._centre
        size = np.abs(query)
        opposite, strong = _signs(
            np.stack([-query, size - np.partition(size, len(size) // 2)[len(size) // 2]])
        )
        agreement = np.ones(len(self), np.uint16)
        for start in range(0, len(self), _STEP):
            total = agreement[start : start + _STEP]
            for column, signs, mask in zip(
                self._signs[:, start : start + _STEP], opposite, strong, strict=True
            ):
                shared = column ^ signs
                shared &= mask
                total += np.bitwise_count(shared)
        return agreement
