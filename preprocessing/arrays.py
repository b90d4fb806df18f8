"""Lists of lists and lists of strings as flat NumPy arrays, so that they can be memory-mapped."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = Mapping[str, Array]


def starts_of(lengths: Sequence[int] | Array) -> Array:
    """Row boundaries for rows of these lengths."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def runs(firsts: Array, lengths: Array) -> Array:
    """`range(first, first + length)` for each pair, one after another."""
    shifts = np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths)
    return shifts + np.arange(len(shifts))


def run_starts(values: Array) -> Array:
    """Where each run of equal values starts."""
    changes = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return np.flatnonzero(changes)


def run_maxima(values: Array, starts: Array) -> Array:
    """For each value, the highest of its run."""
    return np.maximum.reduceat(values, starts).repeat(np.diff(starts, append=len(values)))


def run_tops(values: Array, starts: Array) -> Array:
    """Where each run's highest value is; the first, of equal ones."""
    tops = np.flatnonzero(values == run_maxima(values, starts))
    return tops.take(tops.searchsorted(starts))


def unit(vectors: Array) -> Array:
    """Vectors scaled to length 1. A zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def best_first(scores: Array, k: int) -> Array:
    """Where the `k` highest finite scores are. Of equal scores the earlier comes first."""
    places = np.flatnonzero(scores > -np.inf)
    if k < len(places):
        finite = scores if len(places) == len(scores) else scores[places]
        places = places[finite >= np.partition(finite, -k)[-k]]
    return places[np.argsort(-scores[places], kind="stable")[:k]]


def strongest_first(rows: Array, strengths: Array) -> Array:
    """The order that sorts by row, and then from the strongest; `strengths` are not negative."""
    # Positive floats sort as their bits do, and one integer key is far quicker to sort than two keys.
    return np.argsort(paired(rows, -strengths.astype(np.float32).view(np.int32)), kind="stable")


def strongest_few(rows: Array, strengths: Array, most: int) -> tuple[Array, Array]:
    """Where each row's `most` strongest are, in the order above, and the place of each within its row."""
    order = strongest_first(rows, strengths)
    firsts = run_starts(rows.take(order))
    places = np.arange(len(order)) - firsts.repeat(np.diff(firsts, append=len(order)))
    return order[places < most], places[places < most]


class Ragged(NamedTuple):
    """Row `i` is `values[starts[i]:starts[i + 1]]`: the two halves of a CSR pattern."""

    starts: Array
    values: Array

    @classmethod
    def grouping(cls, rows: Array, values: Array, size: int) -> "Ragged":
        """`values` gathered under their `rows`, keeping their order within a row."""
        order = np.argsort(rows, kind="stable")
        return cls(starts_of(np.bincount(rows, minlength=size)), values[order].astype(np.int32))

    @classmethod
    def of_sorted(cls, rows: Array, values: Array, size: int) -> "Ragged":
        """`values` under their `rows`, which are in order already."""
        return cls(rows.searchsorted(np.arange(size + 1, dtype=rows.dtype)), values)

    @classmethod
    def joined(cls, rows: Sequence[Array]) -> "Ragged":
        return cls(starts_of([len(row) for row in rows]), np.concatenate(rows))

    @classmethod
    def stored(cls, arrays: Arrays, name: str) -> "Ragged":
        return cls(arrays[f"{name}.starts"], arrays[f"{name}.values"])

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.starts": self.starts, f"{name}.values": self.values}

    def row(self, i: int) -> Array:
        return self.values[self.starts[i] : self.starts[i + 1]]

    def lengths(self) -> Array:
        return self.starts[1:] - self.starts[:-1]

    def owners(self) -> Array:
        """The row of each value."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), self.lengths())

    def spans(self, rows: Array, most: int | None = None) -> tuple[Array, Array]:
        """Where in `values` the given rows are, one after another, and each one's length, cut to `most`."""
        first = self.starts.take(rows)
        lengths = self.starts[1:].take(rows) - first
        if most is not None:
            lengths = np.minimum(lengths, most)
        return runs(first, lengths), lengths

    def take(self, rows: Array) -> Array:
        """The values of the given rows, one row after another."""
        return self.values[self.spans(rows)[0]]

    def rows(self, rows: Array) -> "Ragged":
        """The given rows alone."""
        places, lengths = self.spans(rows)
        return Ragged(starts_of(lengths), self.values[places])

    def has(self, rows: Array, values: Array) -> Array:
        """Whether each of `rows` has the value beside it. Values are from 0 to 2 ** 32."""
        if not len(self.values):
            return np.zeros(len(rows), bool)
        own, wanted = np.sort(paired(self.owners(), self.values)), paired(rows, values)
        return own.take(own.searchsorted(wanted), mode="clip") == wanted


def paired(high: Array, low: Array) -> Array:
    """Numbers that sort as the pairs do. `low` is within 2 ** 32 of 0."""
    return (high.astype(np.int64) << 32) + low


def pack_strings(name: str, strings: Iterable[str], *, searchable: bool = False) -> dict[str, Array]:
    """The arrays that `Strings` reads. Only searchable ones have `find`."""
    encoded = [string.encode() for string in strings]
    text = np.frombuffer(b"".join(encoded), np.uint8)
    arrays = Ragged(starts_of([len(string) for string in encoded]), text).arrays(name)
    if searchable:
        hashes = np.fromiter(map(crc32, encoded), np.uint32, len(encoded))
        order = np.argsort(hashes, kind="stable").astype(np.int32)
        arrays |= {f"{name}.hashes": hashes[order], f"{name}.order": order}
    return arrays


class Strings:
    """A list of strings that are decoded as they are asked for."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        self._arrays, self._name = arrays, name
        starts, text = Ragged.stored(arrays, name)
        self._starts, self._text = starts.data, text.data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, i: int) -> str:
        return str(self._text[self._starts[i] : self._starts[i + 1]], "utf-8")

    def __iter__(self) -> Iterator[str]:
        return map(self.__getitem__, range(len(self)))

    def find(self, string: str) -> int:
        """The place of `string`, or -1."""
        return int(self.find_all([string])[0])

    def find_all(self, strings: Sequence[str]) -> Array:
        """The place of each string, or -1."""
        hashes, order = self._arrays[f"{self._name}.hashes"], self._arrays[f"{self._name}.order"]
        wanted = np.array([crc32(string.encode()) for string in strings], np.uint32)
        first, last = hashes.searchsorted(wanted), hashes.searchsorted(wanted, "right")
        places = np.full(len(strings), -1, np.int32)
        for i in np.flatnonzero(first < last).tolist():
            for place in order[first[i] : last[i]].tolist():
                if self[place] == strings[i]:
                    places[i] = place
        return places
