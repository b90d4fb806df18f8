"""Finds a query's candidate entries and works out their features."""

from importlib import import_module
from typing import NamedTuple

import numpy as np

from revdict.hybrid.encoder import Encoder
from revdict.hybrid.features import COLUMNS, fixed_features, own_words
from revdict.hybrid.opposites import opposites
from revdict.hybrid.vectors import Vectors
from revdict.hybrid.weights import Weights
from revdict.index import Index
from revdict.methods import weighted_graph
from revdict.preprocessing.arrays import Array, best_first
from revdict.preprocessing.query import Query
from revdict.preprocessing.ranking import Allowed

DEPTH = 120  # senses retrieved, for up to 100 results
_SENSES_OF_A_WORD = 2
# What a step of Zipf frequency adds to each source's score, so that a vague description finds common words.
_SENSE_BONUS, _WORD_BONUS, _GRAPH_BONUS = 0.02, 0.04, 0.5
# Too few descriptions ask for an opposite outright for the ranker to learn it, so that is a rule.
_OUTRIGHT = 2.0


class Candidates(NamedTuple):
    entries: Array
    features: Array  # [entries, COLUMNS]
    lifts: Array  # added to the ranker's scores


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
        self.senses, self._words = (Vectors(arrays, name, exact=exact) for name in ("senses", "words"))
        self._row_word, self._word_row = arrays["row_word"], arrays["word_row"]
        fixed = index.part("features-1", lambda: fixed_features(tables))
        self._fixed, self._stems, self._sense_zipf = fixed["entries"], fixed["stems"], fixed["sense_zipf"]
        self._sense_bonus = _SENSE_BONUS * self._sense_zipf
        self._word_bonus = _WORD_BONUS * tables.word_zipf[self._row_word]
        self._graph = weighted_graph(index)

    def masks(self, allowed: Allowed) -> Masks:
        tables = self.tables
        entries = allowed.words.take(tables.entry_word) & allowed.senses.take(tables.entry_sense)
        senses = np.zeros(len(tables.glosses), bool)
        senses[tables.entry_sense.compress(entries)] = True
        return Masks(entries, senses, allowed.words.take(self._row_word))

    def candidates(
        self, query: Query, vector: Array, depth: int = DEPTH, masks: Masks | None = None
    ) -> Candidates:
        """The words of the nearest, best linked and opposite senses, and the nearest words' first senses."""
        tables = self.tables
        near_senses = self.senses.nearest(vector, depth, masks and masks.senses, self._sense_bonus)
        graph = self._graph.sense_scores(query)
        reached = np.flatnonzero((graph > 0) & masks.senses if masks else graph > 0)
        strengths = graph.take(reached) + _GRAPH_BONUS * self._sense_zipf.take(reached)
        linked = reached[best_first(strengths, depth // 3)]
        opposed, negated, outright = opposites(tables, query)
        near_senses = np.concatenate([near_senses, linked, opposed[: depth // 3]])
        rows = self._words.nearest(vector, depth * 4 // 3, masks and masks.word_rows, self._word_bonus)
        near_words = self._row_word[rows]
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
        words, senses = tables.entry_word[entries], tables.entry_sense[entries]
        evidence = graph[senses]
        is_opposed, is_negated = ((senses == marked[:, None]).any(axis=0) for marked in (opposed, negated))
        stress = 4 / max(len(query.terms), 2)  # a negation counts for less in a long query
        columns = [
            *self._nearness(vector, words, senses),
            *own_words(tables, query, words, self._stems),
            (evidence - evidence.max(initial=0)) / 5,
            is_opposed * stress,
            is_negated * stress,
        ]
        features = np.empty((len(entries), len(COLUMNS)), np.float32)
        features[:, : len(columns)] = np.array(columns, np.float32).T
        features[:, len(columns) :] = self._fixed.take(entries, axis=0)
        return Candidates(entries, features, outright * _OUTRIGHT * stress * (1.0 * is_opposed - is_negated))

    def _nearness(self, vector: Array, words: Array, senses: Array) -> list[Array]:
        """The columns of the two vector views, scaled to about 1."""
        sense_cosine = self.senses.cosines(vector, senses)
        rows = self._word_row[words]
        has_vector = rows >= 0
        word_cosine = np.zeros(len(words), np.float32)
        word_cosine[has_vector] = self._words.cosines(vector, rows[has_vector])
        nearer = np.sort(-sense_cosine).searchsorted(-sense_cosine)
        return [
            (sense_cosine - 0.5) * 5,
            (sense_cosine - sense_cosine.max(initial=0)) * 5,
            np.log1p(nearer) / 3,
            has_vector,
            (word_cosine - 0.5) * 5 * has_vector,
            (word_cosine - word_cosine.max(initial=0)) * 5 * has_vector,
        ]
