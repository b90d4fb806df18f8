"""A vector for each word: the mean of what the tuned encoder makes of the texts that describe it."""

from collections.abc import Sequence

import numpy as np

from revdict.hybrid.training.pairs import Clue
from revdict.preprocessing.arrays import Array, unit
from revdict.preprocessing.tables import Tables

MAX_WORDS = 46_000  # at 96 bytes each, what the package has room for
_DESCRIPTION_WEIGHT = 2.0  # a word's first gloss has 1


def word_vectors(tables: Tables, clues: Sequence[Clue], vectors: Array) -> tuple[list[str], Array]:
    """The words that have a clue, or the commonest of them, and their vectors."""
    weights = np.array([1 / (1 + c.number) if c.pos else _DESCRIPTION_WEIGHT for c in clues], np.float32)
    words, owners = np.unique([clue.word for clue in clues], return_inverse=True)
    sums = np.zeros((len(words), vectors.shape[1]), np.float32)
    np.add.at(sums, owners, vectors * weights[:, None])
    kept = np.sort(np.argsort(-tables.word_zipf[words], kind="stable")[:MAX_WORDS])
    return [tables.words[word] for word in words[kept].tolist()], unit(sums[kept])
