"""Vectors for words: means of what the tuned encoder makes of the texts that describe them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.sparse import csr_array

from revdict.hybrid.training.pairs import Clue
from revdict.hybrid.word_vectors import WordVectors
from revdict.preprocessing.arrays import Array, Ragged, paired, run_starts, unit
from revdict.preprocessing.tables import Tables

MAX_WORDS = 52_000  # what the package has room for
_DESCRIPTION_WEIGHT = 2.0  # a word's first gloss has 1
_SPREAD = 1.5  # Ward's distance, past which clues stay apart; a smaller one is more accurate, and slower
_MOST_GROUPS = 60  # of a word


class Groups(NamedTuple):
    """Each group of clues has one word, and makes one vector. They go by word, and the weightiest first."""

    words: Array  # of each group
    owners: Array  # each clue's group
    weights: Array  # of each clue
    described: Array  # the number of informal descriptions in each group

    @classmethod
    def by_word(cls, clues: Sequence[Clue]) -> "Groups":
        return cls._of(clues, np.zeros(len(clues), int))

    @classmethod
    def by_meaning(cls, clues: Sequence[Clue], vectors: Array) -> "Groups":
        """A described word's clues are clustered, since one mean blurs its meanings, and the ways to each."""
        whole, labels = cls.by_word(clues), np.zeros(len(clues), int)
        members = Ragged.grouping(whole.owners, np.arange(len(clues)), len(whole.words))
        for rows in map(
            members.row, np.flatnonzero((whole.described > 0) & (members.lengths() > 1)).tolist()
        ):
            labels[rows] = fcluster(ward(vectors[rows]), _SPREAD, "distance").clip(max=_MOST_GROUPS)
        return cls._of(clues, labels)

    @classmethod
    def _of(cls, clues: Sequence[Clue], labels: Array) -> "Groups":
        weights = np.array([1 / (1 + c.number) if c.pos else _DESCRIPTION_WEIGHT for c in clues], np.float32)
        keys, owners = np.unique(paired(np.array([c.word for c in clues]), labels), return_inverse=True)
        order = np.lexsort((-np.bincount(owners, weights), keys >> 32))
        owners = order.argsort()[owners]
        return cls(keys[order] >> 32, owners, weights, np.bincount(owners, [not c.pos for c in clues]))

    def totals(self) -> Array:
        """The weight of each group."""
        return np.bincount(self.owners, self.weights)

    def sums(self, vectors: Array) -> Array:
        """The weighted sum of each group's clues' vectors."""
        members = csr_array((self.weights, (self.owners, np.arange(len(self.owners)))))
        return members @ vectors.astype(np.float32)


def word_vectors(tables: Tables, groups: Groups, vectors: Array) -> tuple[WordVectors, Array]:
    """Those of all words with a clue; or, of too many, the described and the commonest. Also their groups."""
    firsts = run_starts(groups.words)
    words, described = groups.words[firsts], np.add.reduceat(groups.described, firsts) > 0
    kept = np.sort(np.lexsort((-tables.word_zipf[words], ~described))[:MAX_WORDS])
    rows, counts = Ragged(np.append(firsts, len(groups.words)), np.arange(len(groups.words))).spans(kept)
    spelled = [tables.words[word] for word in words[kept].tolist()]
    return WordVectors(spelled, unit(groups.sums(vectors)[rows]), described[kept], counts), rows
