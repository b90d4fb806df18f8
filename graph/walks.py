"""The weighted graph's links: each kind of short walk from a term, as a sparse matrix with a row a term.

The nodes are terms and senses. A step is weaker out of a long gloss, into an unlikely sense of a
word, or along one of many relations. `weights.json` says how much each kind of walk counts.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from revdict.preprocessing.arrays import Array, Ragged, starts_of, strongest_few
from revdict.preprocessing.lexicon import RELATIONS
from revdict.preprocessing.tables import Tables

Kinds = Iterator[tuple[str, csr_array]]

NEIGHBOURS = 64  # of a term, for each kind of walk
_CONTEXT = 32  # terms at the start of a text that count as used together, which keeps the pairs linear
_PRODUCTS = 2_000_000  # held at once while neighbours are chosen
_RELATED = {
    "broader": ("hypernym", "instance_hypernym"),
    "narrower": ("hyponym", "instance_hyponym"),
    "whole": ("member_holonym", "substance_holonym", "part_holonym"),
    "part": ("member_meronym", "substance_meronym", "part_meronym"),
    "opposite": ("antonym",),
    "similar": ("similar", "also", "verb_group", "entails", "causes"),
    "derived": ("derivation", "pertainym", "participle", "attribute"),
    "topic": ("topic", "region", "usage"),
}


class Walks:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._terms, self._senses, words = len(tables.terms), len(tables.glosses), len(tables.words)
        self.uses = np.bincount(tables.sense_terms.values, minlength=self._terms)

        # The share of a word's use that falls to each of its senses.
        use = tables.entry_count + 1 / (tables.entry_number + 1)
        self.entry_share = use / np.bincount(tables.entry_word, use)[tables.entry_word]
        entries = (tables.entry_word, tables.entry_sense)
        self._word_senses = _matrix(np.sqrt(self.entry_share), *entries, (words, self._senses))

        defined = np.flatnonzero(tables.term_word >= 0)
        term_words = _matrix(1, defined, tables.term_word[defined], (self._terms, words))
        self._means = term_words @ self._word_senses  # from a term to its own senses
        self._glosses = self._texts(tables.sense_terms, 0.5)

    def to_senses(self) -> Kinds:
        """Walks from a term to a sense."""
        tables = self.tables
        yield "gloss", self._glosses
        yield "short gloss", self._texts(tables.sense_terms, 1)
        yield "start of gloss", self._texts(tables.sense_terms, 0, first=1)
        yield "example", self._texts(tables.example_terms, 0.5)
        yield "word", self._means
        yield "part of word", self._texts(tables.word_terms, 1) @ self._word_senses
        for name, kinds in _RELATED.items():
            related = self._related(kinds).T
            yield f"word of {name}", self._means @ related
            yield f"gloss of {name}", self._glosses @ related

    def to_terms(self) -> Kinds:
        """Walks from a term to its nearest other terms."""
        return iter(self._neighbours.items())

    @cached_property
    def _neighbours(self) -> dict[str, csr_array]:
        tables, means = self.tables, self._means
        contexts = self._texts(tables.sense_terms, 0.25, _CONTEXT) + means
        contexts += self._texts(tables.example_terms, 0.25, _CONTEXT)
        contexts = _scaled(contexts, 1 / np.sqrt(contexts.power(2).sum(axis=1) + 2))
        walks = {
            "synonym": (means, means),
            "defines": (means, self._glosses),
            "defined": (self._glosses, means),
        }
        for name in ("broader", "narrower", "similar", "derived", "opposite"):
            walks[name] = (means @ self._related(_RELATED[name]), means)
        walks["context"] = (contexts, contexts)
        return {name: self._nearest(there, back.T.tocsr()) for name, (there, back) in walks.items()}

    def _nearest(self, there: csr_array, back: csr_array) -> csr_array:
        """The strongest links of `there @ back`. A link to a term that is more of a hub is weakened."""
        work = starts_of(np.diff(back.indptr)[there.indices])[there.indptr]
        blocks = []
        for first, last in _blocks(work):
            block = (there[first:last] @ back).tocoo()
            rows, columns = block.row + first, block.col
            own, other = self.uses[rows] + 3, self.uses[columns] + 3
            strength = block.data * np.sqrt(own / (own + other)) * (rows != columns)
            order, _ = strongest_few(block.row, strength, NEIGHBOURS)
            order = order[strength[order] > 0]
            blocks.append(_matrix(strength[order], block.row[order], columns[order], block.shape))
        return vstack(blocks, format="csr")

    def _texts(self, texts: Ragged, power: float, first: int | None = None) -> csr_array:
        """From each term to the texts that have it, or have it among their `first`: `length ** -power`."""
        owners, terms = texts.owners(), texts.values
        if first is not None:
            kept = np.arange(len(owners)) - texts.starts[owners] < first
            owners, terms = owners[kept], terms[kept]
        matrix = _matrix(1, terms, owners, (self._terms, len(texts.starts) - 1))
        matrix.data = (np.sqrt(matrix.data) / texts.lengths()[matrix.indices] ** power).astype(np.float32)
        return matrix

    def _related(self, kinds: Iterable[str]) -> csr_array:
        """From each sense to those that it has one of these relations to."""
        relations = self.tables.relations
        kept = np.isin(relations.kinds, [RELATIONS.index(kind) for kind in kinds])
        matrix = _matrix(
            1, relations.targets.owners()[kept], relations.targets.values[kept], (self._senses,) * 2
        )
        matrix.data[:] = 1
        return _scaled(matrix, np.maximum(np.diff(matrix.indptr), 1) ** -0.5)


def _blocks(work: Array) -> Iterator[tuple[int, int]]:
    """Runs of rows with about _PRODUCTS of the cumulative `work` each."""
    first, rows = 0, len(work) - 1
    while True:
        last = min(rows, max(first + 1, int(work.searchsorted(work[first] + _PRODUCTS))))
        yield first, last
        if last == rows:
            return
        first = last


def _matrix(values: Array | int, rows: Array, columns: Array, shape: tuple[int, int]) -> csr_array:
    places = rows.astype(np.int32), columns.astype(np.int32)
    return csr_array((np.broadcast_to(values, len(rows)).astype(np.float32), places), shape)


def _scaled(matrix: csr_array, by_row: Array) -> csr_array:
    matrix.data *= by_row.repeat(np.diff(matrix.indptr)).astype(np.float32)
    return matrix
