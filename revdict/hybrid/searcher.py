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

_CHUNK = 1024  # queries encoded at a time


def rank_entries(ranker: Arrays, features: Array, vector: Array) -> Array:
    """What `models.ranker.Ranker` computes, without TensorFlow."""
    bias = ranker["first.bias"]
    if "context.kernel" in ranker:
        bias = bias + np.tanh(vector @ ranker["context.kernel"]) @ ranker["steer.kernel"]
    hidden = np.maximum(features @ ranker["first.kernel"] + bias, 0)
    hidden = np.maximum(hidden @ ranker["second.kernel"] + ranker["second.bias"], 0)
    return (hidden @ ranker["score.kernel"] + features @ ranker["direct.kernel"])[:, 0]


def rank_words(words: Array, logits: Array, families: Array) -> tuple[Array, Array]:
    """For each word to show, best first: the place of its best entry, and the probability of all its entries."""
    odds = np.exp(logits.astype(np.float64) - logits.max(initial=-np.inf))
    order = np.argsort(-odds, kind="stable")
    distinct, first, owners = np.unique(words[order], return_index=True, return_inverse=True)
    probability = np.bincount(owners, odds[order]) / odds.sum()
    best = np.argsort(-probability, kind="stable")
    shown = best[np.sort(np.unique(families[distinct[best]], return_index=True)[1])]
    return order[first[shown]], probability[shown]


class Hybrid(Searcher):
    def __init__(self, index: Index, *, exact: bool = False) -> None:
        self._tables = tables = index.tables
        self._weights = find_weights(index.encoder, tables.lang)
        self._ranker = self._weights.ranker()
        self._retriever = Retriever(index, self._weights, exact=exact)
        self._families = index.part("families-1", lambda: {"words": word_families(tables)})["words"]
        self._last: tuple[Allowed | None, Masks | None] = None, None

    def check(self, query: Query) -> None:
        """The encoder knows words that no gloss uses, and a multilingual one knows other languages."""
        if self._weights.lang and not query.known:
            super().check(query)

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
        for start in range(0, len(queries), _CHUNK):
            chunk = queries[start : start + _CHUNK]
            vectors = self._retriever.encoder.encode([query.text for query in chunk])
            for query, vector in zip(chunk, vectors, strict=True):
                yield self._order(self._retriever.candidates(query, vector, depth, masks), vector)

    def _order(self, candidates: Candidates, vector: Array) -> tuple[Array, Array, Array]:
        words = self._tables.entry_word[candidates.entries]
        logits = rank_entries(self._ranker, candidates.features, vector)
        places, probabilities = rank_words(words, logits, self._families)
        return words[places], probabilities, candidates.entries[places]

    def _masks(self, allowed: Allowed | None) -> Masks | None:
        """Most calls bring the same default `Allowed`, so the last one's masks are kept."""
        last = self._last
        if allowed is not None and allowed is not last[0]:
            last = self._last = allowed, self._retriever.masks(allowed)
        return None if allowed is None else last[1]
