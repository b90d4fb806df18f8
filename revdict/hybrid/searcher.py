"""`hybrid`: the ranker's order of the candidates, one word of each family."""

from collections.abc import Iterator, Sequence

import numpy as np

from revdict.hybrid.retrieval import DEPTH, Candidates, Masks, Retriever
from revdict.hybrid.variants import word_families
from revdict.hybrid.weights import find_weights
from revdict.index import Index
from revdict.preprocessing.arrays import Array, Arrays
from revdict.preprocessing.query import Query
from revdict.preprocessing.ranking import Allowed, Hits, Searcher

_BLOCK = 64  # rows; for a larger product BLAS wakes its threads, which costs more than the sums
_KEPT_MASKS = 4
_CHUNK = 1024  # queries encoded at a time


def rank_entries(ranker: Arrays, features: Array) -> Array:
    """What `models.ranker.Ranker` computes, without TensorFlow."""
    blocks = np.zeros((-(-len(features) // _BLOCK), _BLOCK, features.shape[1]), np.float32)
    blocks.reshape(-1, features.shape[1])[: len(features)] = features
    hidden = np.maximum(blocks @ ranker["first.kernel"] + ranker["first.bias"], 0)
    hidden = np.maximum(hidden @ ranker["second.kernel"] + ranker["second.bias"], 0)
    return (hidden @ ranker["score.kernel"] + blocks @ ranker["direct.kernel"]).ravel()[: len(features)]


def rank_words(words: Array, logits: Array, families: Array) -> tuple[Array, Array]:
    """For each family, best first: where its likeliest word's best entry is, and its whole probability."""
    odds = np.exp(logits.astype(np.float64) - logits.max(initial=-np.inf))
    owners = np.unique(words, return_inverse=True)[1]
    order = np.lexsort((-odds, -np.bincount(owners, odds)[owners], families[words]))
    firsts = np.flatnonzero(np.diff(families[words[order]], prepend=-1))
    probability = np.add.reduceat(odds[order], firsts) / odds.sum()
    best = np.argsort(-probability, kind="stable")
    return order[firsts[best]], probability[best]


class Encoded(Searcher):
    """A method that reads descriptions through the index's encoder."""

    def __init__(self, index: Index, *, exact: bool = False) -> None:
        self._tables = index.tables
        self._weights = find_weights(index.encoder, index.tables.lang)
        self._retriever = Retriever(index, self._weights, exact=exact)

    def check(self, query: Query) -> None:
        """The encoder knows words that no gloss uses, and a multilingual one knows other languages."""
        if self._weights.lang and not query.known:
            super().check(query)

    def _encoded(self, queries: Sequence[Query]) -> Iterator[tuple[Query, Array]]:
        for start in range(0, len(queries), _CHUNK):
            chunk = queries[start : start + _CHUNK]
            yield from zip(
                chunk, self._retriever.encoder.encode([query.text for query in chunk]), strict=True
            )


class Hybrid(Encoded):
    def __init__(self, index: Index, *, exact: bool = False) -> None:
        super().__init__(index, exact=exact)
        self._ranker = self._weights.ranker()
        self._families = index.part("families-1", lambda: {"words": word_families(index.tables)})["words"]
        self._recent: list[tuple[Allowed, Masks]] = []

    def top(self, queries: Sequence[Query], k: int, allowed: Allowed | None = None) -> Iterator[Hits]:
        for hits in self._ranked(queries, max(DEPTH, k * DEPTH // 100), allowed):
            yield Hits(*(column[:k] for column in hits))

    def scores(self, queries: Sequence[Query], allowed: Allowed | None = None) -> Iterator[Array]:
        for words, probabilities, _ in self._ranked(queries, DEPTH, allowed):
            scores = np.full(len(self._tables.words), -np.inf)
            scores[words] = probabilities
            yield scores

    def _ranked(
        self, queries: Sequence[Query], depth: int, allowed: Allowed | None
    ) -> Iterator[tuple[Array, Array, Array]]:
        masks = self._masks(allowed)
        for query, vector in self._encoded(queries):
            yield self._order(self._retriever.candidates(query, vector, depth, masks))

    def _order(self, candidates: Candidates) -> tuple[Array, Array, Array]:
        words = self._tables.entry_word[candidates.entries]
        logits = rank_entries(self._ranker, candidates.features) + candidates.lifts
        places, probabilities = rank_words(words, logits, self._families)
        return words[places], probabilities, candidates.entries[places]

    def _masks(self, allowed: Allowed | None) -> Masks | None:
        """Most calls bring one of a few `Allowed` objects, so the latest ones' masks are kept."""
        if allowed is None:
            return None
        recent = self._recent
        masks = next((masks for known, masks in recent if known is allowed), None) or self._retriever.masks(
            allowed
        )
        self._recent = [(allowed, masks), *(pair for pair in recent if pair[0] is not allowed)][:_KEPT_MASKS]
        return masks
