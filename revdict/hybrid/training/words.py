"""A vector for each word: the mean of what the tuned encoder makes of the texts that describe it."""

from collections.abc import Sequence

import numpy as np

from revdict.hybrid.training.pairs import Clue
from revdict.hybrid.weights import WordVectors
from revdict.preprocessing.arrays import Array, unit
from revdict.preprocessing.tables import Tables

MAX_WORDS = 52_000  # what the package has room for
_DESCRIPTION_WEIGHT = 2.0  # a word's first gloss has 1


def clue_weights(clues: Sequence[Clue]) -> Array:
    return np.array([1 / (1 + c.number) if c.pos else _DESCRIPTION_WEIGHT for c in clues], np.float32)


def clue_sums(clues: Sequence[Clue], vectors: Array) -> tuple[Array, Array]:
    """The words that have a clue, and the weighted sum of each one's clues' vectors."""
    words, owners = np.unique([clue.word for clue in clues], return_inverse=True)
    sums = np.zeros((len(words), vectors.shape[1]), np.float32)
    np.add.at(sums, owners, vectors * clue_weights(clues)[:, None])
    return words, sums


def word_vectors(tables: Tables, clues: Sequence[Clue], vectors: Array) -> WordVectors:
    """The words that have a clue; or, of too many, the described ones and the commonest others."""
    words, sums = clue_sums(clues, vectors)
    described = np.isin(words, [clue.word for clue in clues if not clue.pos])
    kept = np.sort(np.lexsort((-tables.word_zipf[words], ~described))[:MAX_WORDS])
    return WordVectors([tables.words[w] for w in words[kept].tolist()], unit(sums[kept]), described[kept])
