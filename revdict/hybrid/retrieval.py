"""Finds a query's candidate entries and works out their features."""

from importlib import import_module
from typing import NamedTuple

import numpy as np

from revdict.bm25 import Bm25
from revdict.hybrid.encoder import Encoder
from revdict.hybrid.features import COLUMNS, entry_features, graph_links, own_words
from revdict.hybrid.vectors import Vectors
from revdict.hybrid.weights import Weights
from revdict.index import Index
from revdict.preprocessing.arrays import Array
from revdict.preprocessing.query import Query
from revdict.preprocessing.ranking import Allowed

DEPTH = 150  # senses retrieved, for up to 100 results
_SENSES_OF_A_WORD = 3


class Candidates(NamedTuple):
    entries: Array
    features: Array  # [entries, COLUMNS]


class Masks(NamedTuple):
    """An `Allowed`, carried over to what retrieval scans."""

    entries: Array
    senses: Array
    word_rows: Array


class Retriever:
    def __init__(self, index: Index, weights: Weights, *, exact: bool = False) -> None:
        self.tables = tables = index.tables
        building, vectors = "revdict.hybrid.building", f"vectors-1{weights.version}"
        self.encoder = Encoder(
            index.part(f"encoder-1{weights.version}", lambda: import_module(building).encoder_part(weights))
        )
        arrays = index.part(
            vectors,
            lambda: import_module(building).vectors_part(
                tables, weights, self.encoder, index.scratch(vectors)
            ),
        )
        self._senses, self._words = (Vectors(arrays, name, exact=exact) for name in ("senses", "words"))
        self._row_word, self._word_row = arrays["row_word"], arrays["word_row"]
        self._fixed = index.part("features-1", lambda: {"entries": entry_features(tables)})["entries"]
        self._bm25 = Bm25(index)

    def masks(self, allowed: Allowed) -> Masks:
        tables = self.tables
        entries = allowed.words.take(tables.entry_word) & allowed.senses.take(tables.entry_sense)
        senses = np.zeros(len(tables.glosses), bool)
        senses[tables.entry_sense.compress(entries)] = True
        return Masks(entries, senses, allowed.words.take(self._row_word))

    def candidates(
        self, query: Query, vector: Array, depth: int = DEPTH, masks: Masks | None = None
    ) -> Candidates:
        """The words of the nearest senses, and the first senses of the nearest words."""
        tables = self.tables
        near_senses = self._senses.nearest(vector, depth, masks and masks.senses)
        near_words = self._row_word[self._words.nearest(vector, depth // 4, masks and masks.word_rows)]
        places, lengths = tables.word_entries.spans(near_words)
        places = places[
            places - np.repeat(tables.word_entries.starts[near_words], lengths) < _SENSES_OF_A_WORD
        ]
        entries = np.concatenate(
            [tables.sense_words.spans(near_senses)[0], tables.word_entries.values[places]]
        )
        entries.sort()
        entries = entries[np.diff(entries, prepend=-1) > 0]
        if masks:
            entries = entries[masks.entries[entries]]
        return Candidates(entries, self._features(query, vector, entries))

    def _features(self, query: Query, vector: Array, entries: Array) -> Array:
        tables, terms = self.tables, query.terms
        words, senses = tables.entry_word[entries], tables.entry_sense[entries]
        sense_cosine = self._senses.cosines(vector, senses)
        rows = self._word_row[words]
        has_vector = rows >= 0
        word_cosine = np.zeros(len(entries), np.float32)
        word_cosine[has_vector] = self._words.cosines(vector, rows[has_vector])
        rarity = self._bm25.rarity[terms].astype(np.float32)
        total = max(rarity.sum(), 1)
        nearer = np.sort(-sense_cosine).searchsorted(-sense_cosine)
        columns = [
            (sense_cosine - 0.5) * 5,
            (sense_cosine - sense_cosine.max(initial=0)) * 5,
            np.log1p(nearer) / 3,
            has_vector,
            (word_cosine - 0.5) * 5 * has_vector,
            (word_cosine - word_cosine.max(initial=0)) * 5 * has_vector,
            self._bm25.sense_scores(terms)[senses] * (3 / total),
            *own_words(tables, terms, rarity / total, words),
            *graph_links(tables, terms, rarity / total, words, senses),
        ]
        features = np.empty((len(entries), len(COLUMNS)), np.float32)
        features[:, : len(columns)] = np.array(columns, np.float32).T
        features[:, len(columns) :] = self._fixed.take(entries, axis=0)
        return features
