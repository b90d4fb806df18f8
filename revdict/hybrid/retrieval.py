"""Finds the candidate entries of several queries at once, and works out their features."""

from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

import numpy as np

from revdict.graph.evidence import evidence
from revdict.hybrid.encoder import Encoder
from revdict.hybrid.features import COLUMNS, fixed_features, gaps, own_words, sense_columns
from revdict.hybrid.opposites import opposites
from revdict.hybrid.vectors import Vectors
from revdict.hybrid.weights import Weights
from revdict.index import Index
from revdict.methods import incoming_links, weighted_graph
from revdict.preprocessing.arrays import Array, Ragged, paired, run_starts
from revdict.preprocessing.query import Query
from revdict.preprocessing.ranking import Allowed

DEPTH = 120  # senses retrieved, for up to 100 results
_WORD_ROWS = 240  # word vectors retrieved, likewise
_SENSES_OF_A_TERM = 8
_LINKED_TERMS = 24  # the first ones bring senses; all of them count as evidence
_GROUP = 32  # queries that share a scan, at most
_SCORES = 16_000_000  # that a scan holds
# Too few descriptions ask for an opposite outright for the ranker to learn it, so that is a rule.
_OUTRIGHT = 2.0


class Candidates(NamedTuple):
    entries: Ragged  # a row for each query
    features: Array  # [entries, COLUMNS]
    lifts: Array  # added to the ranker's scores


class Masks(NamedTuple):
    """An `Allowed`, carried over to what retrieval scans."""

    entries: Array
    senses: Array
    word_rows: Array


class _Near(NamedTuple):
    pairs: Array  # of a query's number and a word, in order
    rows: Array  # the word's vector that is nearest to the query
    cosines: Array


class Retriever:
    def __init__(self, index: Index, weights: Weights, *, exact: bool = False) -> None:
        self.tables = tables = index.tables
        building = "revdict.hybrid.building"
        encoder, vectors = f"encoder-2{weights.version}", f"vectors-3{weights.version}"
        self.encoder = Encoder(index.part(encoder, lambda: import_module(building).encoder_part(weights)))
        index.forget(encoder)  # the runtime has its own copy of the model
        arrays = index.part(
            vectors,
            lambda: import_module(building).vectors_part(
                tables, weights, self.encoder, index.scratch(vectors)
            ),
        )
        self.senses, self._words = (Vectors(arrays, name, exact=exact) for name in ("senses", "words"))
        self._row_word, self._word_row = arrays["row_word"], arrays["word_row"]
        self._row_entry, self._described = arrays["row_entry"], arrays["described"]
        fixed = index.part("features-1", lambda: fixed_features(tables))
        self._fixed, self._stems = fixed["entries"], fixed["stems"]
        self._graph = weighted_graph(index)
        self._incoming = incoming_links(index, self._graph)
        self.group = int(np.clip(_SCORES // max(len(self.senses), len(self._words), 1), 1, _GROUP))

    def masks(self, allowed: Allowed) -> Masks:
        tables = self.tables
        entries = allowed.words.take(tables.entry_word) & allowed.senses.take(tables.entry_sense)
        senses = np.zeros(len(tables.glosses), bool)
        senses[tables.entry_sense.compress(entries)] = True
        return Masks(entries, senses, allowed.words.take(self._row_word))

    def candidates(
        self, queries: Sequence[Query], vectors: Array, depth: int = DEPTH, masks: Masks | None = None
    ) -> Candidates:
        """Give it at most `group` queries."""
        tables = self.tables
        opposed, negated, outright = zip(*(opposites(tables, query) for query in queries), strict=True)
        near = self._nearest_words(vectors, depth * _WORD_ROWS // DEPTH, masks)
        entries = self._gather(queries, vectors, opposed, near, depth, masks)
        owners, words = entries.owners(), entries._replace(values=tables.entry_word.take(entries.values))
        entry_senses = tables.entry_sense.take(entries.values)
        firsts = run_starts(paired(owners, entry_senses))
        senses = Ragged.of_sorted(owners.take(firsts), entry_senses.take(firsts), len(queries))
        repeats = np.diff(firsts, append=len(owners))

        linked = evidence(self._graph, self._incoming, queries, senses).repeat(repeats)
        # A negation counts for less in a long query.
        stress = np.array([4 / max(len(query.terms), 2) for query in queries]).take(owners)
        is_opposed, is_negated = (
            Ragged.joined(marked).has(owners, entry_senses) * stress for marked in (opposed, negated)
        )
        columns = [
            *sense_columns(owners, self.senses.cosines(vectors, senses).repeat(repeats)),
            *self._word_columns(owners, vectors, words, near),
            *own_words(tables, queries, words, self._stems),
            gaps(owners, linked) / 5,
            is_opposed,
            is_negated,
        ]
        features = np.empty((len(owners), len(COLUMNS)), np.float32)
        features[:, : len(columns)] = np.array(columns, np.float32).T
        features[:, len(columns) :] = self._fixed.take(entries.values, axis=0)
        return Candidates(
            entries, features, _OUTRIGHT * np.take(outright, owners) * (is_opposed - is_negated)
        )

    def _nearest_words(self, vectors: Array, k: int, masks: Masks | None) -> _Near:
        """The words of each query's `k` nearest word vectors."""
        rows, cosines = self._words.nearest(vectors, k, masks and masks.word_rows)
        pairs = paired(rows.owners(), self._row_word.take(rows.values))
        order = np.argsort(pairs, kind="stable")
        firsts = order.take(run_starts(pairs.take(order)))
        return _Near(pairs.take(firsts), rows.values.take(firsts), cosines.take(firsts))

    def _gather(
        self,
        queries: Sequence[Query],
        vectors: Array,
        opposed: Sequence[Array],
        near: _Near,
        depth: int,
        masks: Masks | None,
    ) -> Ragged:
        """The words of the nearest, best linked and opposite senses, and two senses of each near word."""
        tables, links = self.tables, self._graph.to_senses.targets
        terms = Ragged.joined([query.terms[:_LINKED_TERMS] for query in queries])
        places, lengths = links.spans(terms.values, depth * _SENSES_OF_A_TERM // DEPTH)
        sources = [
            self.senses.nearest(vectors, depth, masks and masks.senses)[0],
            Ragged.of_sorted(terms.owners().repeat(lengths), links.values.take(places), len(queries)),
            Ragged.joined([senses[: depth // 3] for senses in opposed]),
        ]
        found = []
        for senses in sources:
            entries, lengths = tables.sense_words.spans(senses.values)
            found.append(paired(senses.owners().repeat(lengths), entries))
        firsts = tables.word_entries.values.take(tables.word_entries.starts.take(near.pairs & 0xFFFFFFFF))
        found += [paired(near.pairs >> 32, firsts), paired(near.pairs >> 32, self._row_entry.take(near.rows))]
        pairs = np.sort(np.concatenate(found))
        pairs = pairs.take(run_starts(pairs))
        if masks:
            pairs = pairs[masks.entries.take(pairs & 0xFFFFFFFF)]
        return Ragged.of_sorted(pairs >> 32, pairs & 0xFFFFFFFF, len(queries))

    def _word_columns(self, owners: Array, vectors: Array, words: Ragged, near: _Near) -> list[Array]:
        """A word has the cosine that it was retrieved with, or else that of its first vector."""
        rows, pairs = self._word_row.take(words.values), paired(owners, words.values)
        places, has_vector = near.pairs.searchsorted(pairs), rows >= 0
        retrieved = np.append(near.pairs, -1).take(places) == pairs
        cosines, kinds = np.zeros((2, len(rows)), np.float32)
        kinds[has_vector] = 1 + self._described.take(rows[has_vector])
        cosines[retrieved] = near.cosines.take(places[retrieved])
        others = np.flatnonzero(has_vector & ~retrieved)
        cosines[others] = self._words.cosines(
            vectors, Ragged.of_sorted(owners.take(others), rows.take(others), len(vectors))
        )
        return [kinds, (cosines - 0.5) * 5 * has_vector, gaps(owners, cosines) * 5 * has_vector]
