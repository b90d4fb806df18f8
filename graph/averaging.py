"""The paper's baseline: words ranked by cosine to the mean vector of the description's words."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from revdict.preprocessing.arrays import Array, Arrays
from revdict.preprocessing.errors import DescriptionError
from revdict.preprocessing.query import Query
from revdict.preprocessing.ranking import Allowed, Searcher
from revdict.preprocessing.tables import Tables


def vector_arrays(tables: Tables, vectors: Mapping[str, Array]) -> Arrays:
    """For `AveragedVectors`, from the vectors of one or more of the tables' words."""
    table = np.array(list(vectors.values()), np.float32)
    lengths = np.linalg.norm(table, axis=1)
    return {"words": tables.words.find_all(list(vectors)), "vectors": table, "lengths": lengths}


class AveragedVectors(Searcher):
    def __init__(self, tables: Tables, arrays: Arrays) -> None:
        self._tables = tables
        self._words, self._vectors, self._lengths = arrays["words"], arrays["vectors"], arrays["lengths"]

    def check(self, query: Query) -> None:
        super().check(query)
        if not self._inputs(query).any():
            raise DescriptionError(
                "No word of the description has a vector. Try other words, or another method."
            )

    def scores(self, queries: Sequence[Query], allowed: Allowed | None = None) -> Iterator[Array]:
        for query in queries:
            scores, inputs = np.full(len(self._tables.words), -np.inf, np.float32), self._inputs(query)
            total = self._vectors[inputs].sum(axis=0)
            if length := np.linalg.norm(total):
                scores[self._words] = np.where(
                    inputs, -np.inf, self._vectors @ total / (self._lengths * length)
                )
            yield scores

    def _inputs(self, query: Query) -> Array:
        """Which vectors are those of the query's own words."""
        return np.isin(self._words, self._tables.term_word[query.terms])
