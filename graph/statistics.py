"""How deep a search of a graph must go (the paper's section 3)."""

import numpy as np

from revdict.graph.kernels import frozen, kernel
from revdict.graph.links import Links
from revdict.preprocessing.arrays import Array


def search_depths(links: Links) -> Array:
    """For each word, the depth past which a search from it excites no new word.

    The greatest of them is the graph's maximum non-redundant depth.
    """
    sources = np.flatnonzero(links.outgoing.lengths())
    depths = np.zeros(len(links.frequencies), np.int32)
    for first in range(0, len(sources), 64):
        batch = sources[first : first + 64]
        depths[batch] = _depths(frozen(links.outgoing.starts), frozen(links.outgoing.values), batch)
    return depths


@kernel
def _depths(starts: Array, links: Array, sources: Array) -> Array:
    """Up to 64 breadth-first searches at once, each in one bit of a word's state."""
    size = len(starts) - 1
    seen, rim, signal = np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size, np.int64)
    for i, source in enumerate(sources):
        seen[source] = rim[source] = 1 << i
    depths, growing = np.zeros(len(sources), np.int32), 1
    while growing:
        for word in range(size):
            if rim[word]:
                for link in range(starts[word], starts[word + 1]):
                    signal[links[link]] |= rim[word]
        growing = 0
        for word in range(size):
            rim[word] = signal[word] & ~seen[word]
            seen[word] |= rim[word]
            growing |= rim[word]
        for i in range(len(sources)):
            depths[i] += growing >> i & 1
    return depths
