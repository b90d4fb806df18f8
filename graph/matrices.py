"""The link matrices of Thorat and Choudhari's reverse dictionary (their section 2.2).

`matrix[j, i]` is set where a signal passes from word `i` to word `j`. In the back-linked matrix (BLM),
that is where `i` is used in a definition of `j`. The forward-linked matrix (FLM) is its transpose.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from revdict.graph.links import Links
from revdict.preprocessing.arrays import Array, Ragged
from revdict.preprocessing.tables import Tables


def uses(tables: Tables) -> csr_array:
    """`[j, i]` counts word `i` in the pooled definitions of word `j`."""
    size = len(tables.words)
    words = tables.term_word[tables.sense_terms.values]
    senses = tables.sense_terms.owners()[words >= 0]
    words = words[words >= 0]
    glosses = csr_array((np.ones(len(words), np.int32), (senses, words)), (len(tables.glosses), size))
    entries = np.ones(len(tables.entry_word), np.int32), (tables.entry_word, tables.entry_sense)
    return csr_array(entries, (size, len(tables.glosses))) @ glosses


def back_linked(counts: csr_array) -> csr_array:
    """The BLM of what `uses` counted. No word links to itself."""
    pairs = counts.tocoo()
    kept = pairs.row != pairs.col
    return csr_array((np.ones(kept.sum(), bool), (pairs.row[kept], pairs.col[kept])), counts.shape)


def well_connected(matrix: csr_array) -> Array:
    """Which words can reach the largest strongly connected component; of equal ones, the earliest word's."""
    _, components = connected_components(matrix, connection="strong")
    member = np.bincount(components)[components].argmax()
    # SciPy follows [j, i] from j to i, against the signal, so it finds the words that reach `member`.
    connected = np.zeros(matrix.shape[0], bool)
    connected[breadth_first_order(matrix, member, return_predecessors=False)] = True
    return connected


def mixed(blm: csr_array) -> csr_array:
    """The mBLM: the BLM, in which each poorly connected word also links to the words that define it."""
    return (blm + blm.multiply(~well_connected(blm)[:, None]).T).tocsr()


def links_of(matrix: csr_array, frequencies: Array) -> Links:
    outgoing, incoming = (
        Ragged(rows.indptr.astype(np.int64), rows.indices.astype(np.int32))
        for rows in (matrix.T.tocsr(), matrix)
    )
    return Links(outgoing, incoming, frequencies)


def matrix_of(links: Links) -> csr_array:
    starts, words = links.incoming
    return csr_array((np.ones(len(words), bool), words.copy(), starts.copy()), (len(starts) - 1,) * 2)


def blm_links(tables: Tables) -> Links:
    counts = uses(tables)
    return links_of(back_linked(counts), counts.sum(axis=0))


def mblm_links(blm: Links) -> Links:
    return links_of(mixed(matrix_of(blm)), blm.frequencies)
