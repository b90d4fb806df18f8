"""Vectors stored as blends of a few others, at little more than two bytes for each one blended.

The first to draw on are atoms, which the reader can work out for itself. Blends come in stages, and may also
draw on those of earlier stages.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from revdict.preprocessing.arrays import Array, Arrays, Ragged, starts_of, unit

STAGE = 4096  # blends
STEP = 0.09  # of an amount


class Blends(NamedTuple):
    parts: Ragged  # a row for each blend, in rising order; the blends are numbered after the atoms
    amounts: Array  # of each part, in steps

    def arrays(self) -> dict[str, Array]:
        """The gaps between a blend's parts, a byte of each at a time, which compresses well."""
        values, firsts = self.parts.values, self.parts.starts[:-1][self.parts.lengths() > 0]
        gaps = np.diff(values, prepend=0)
        gaps[firsts] = values[firsts]
        planes = gaps.astype("<u4").view(np.uint8).reshape(-1, 4).T
        lengths = self.parts.lengths().astype(np.uint8)
        return {"lengths": lengths, "gaps": np.ascontiguousarray(planes), "amounts": self.amounts}

    @classmethod
    def of_arrays(cls, stored: Arrays) -> "Blends":
        starts, gaps = starts_of(stored["lengths"]), stored["gaps"].T.copy().view("<u4").ravel()
        sums = np.concatenate([[0], gaps.cumsum(dtype=np.int64)])
        return cls(Ragged(starts, sums[1:] - sums[starts[:-1]].repeat(stored["lengths"])), stored["amounts"])


def blended(atoms: Array, blends: Blends) -> Array:
    """The blends' unit vectors."""
    (starts, parts), count = blends.parts, len(blends.parts.starts) - 1
    known = np.concatenate([atoms, np.zeros((count, atoms.shape[1]), np.float32)], dtype=np.float32)
    amounts = csr_array((blends.amounts.astype(np.float32), parts, starts), shape=(count, len(known)))
    for start in range(0, count, STAGE):
        known[len(atoms) + start :][:STAGE] = unit(amounts[start : start + STAGE] @ known)
    return known[len(atoms) :]
