"""BM25 over glosses. A word scores what its best sense does."""

from collections.abc import Iterator, Sequence

import numpy as np

from revdict.index import Index
from revdict.preprocessing.arrays import Array, Arrays, Ragged
from revdict.preprocessing.query import Query
from revdict.preprocessing.ranking import Allowed, Searcher
from revdict.preprocessing.tables import Tables

_K1, _B = 1.2, 0.75


def _postings(tables: Tables) -> Arrays:
    """For each term, the senses that use it and its weight in each."""
    size, lengths = len(tables.glosses), tables.sense_terms.lengths()
    pairs = tables.sense_terms.values.astype(np.int64) * size + tables.sense_terms.owners()
    pairs, uses = np.unique(pairs, return_counts=True)
    terms, senses = np.divmod(pairs, size)
    postings = Ragged.grouping(terms, senses, len(tables.terms))
    rarity = np.log1p((size - postings.lengths() + 0.5) / (postings.lengths() + 0.5))
    damping = _K1 * (1 - _B + _B * lengths[senses] / max(lengths.mean(), 1))
    weights = rarity[terms] * uses * (_K1 + 1) / (uses + damping)
    return {**postings.arrays("postings"), "weights": weights.astype(np.float32)}


class Bm25(Searcher):
    def __init__(self, index: Index) -> None:
        self._tables = index.tables
        arrays = index.part("bm25-1", lambda: _postings(index.tables))
        self._postings, self._weights = Ragged.stored(arrays, "postings"), arrays["weights"]

    def _sense_scores(self, terms: Array) -> Array:
        """The score of every sense; 0 where it has none of the terms."""
        scores = np.zeros(len(self._tables.glosses), np.float32)
        starts, senses = self._postings
        for term in terms.tolist():
            span = slice(starts[term], starts[term + 1])
            scores[senses[span]] += self._weights[span]
        return scores

    def scores(self, queries: Sequence[Query], allowed: Allowed | None = None) -> Iterator[Array]:
        tables = self._tables
        for query in queries:
            by_sense = self._sense_scores(query.terms)
            senses = np.flatnonzero(by_sense > 0 if allowed is None else (by_sense > 0) & allowed.senses)
            entries, lengths = tables.sense_words.spans(senses)
            scores = np.full(len(tables.words), -np.inf, np.float32)
            np.maximum.at(scores, tables.entry_word[entries], np.repeat(by_sense[senses], lengths))
            scores[tables.words_of(query.terms)] = -np.inf
            yield scores
