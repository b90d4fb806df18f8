"""`hybrid`: the ranker's order of the candidates, one word of each family."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from revdict.hybrid.features import COLUMNS
from revdict.hybrid.retrieval import DEPTH, Masks, Retriever
from revdict.hybrid.threads import on_all_cores
from revdict.hybrid.variants import Families, families_part
from revdict.hybrid.weights import find_weights
from revdict.index import Index
from revdict.preprocessing.arrays import (
    Array,
    Arrays,
    Ragged,
    paired,
    run_maxima,
    run_starts,
    run_tops,
    strongest_first,
)
from revdict.preprocessing.query import Query
from revdict.preprocessing.ranking import Allowed, Hits, Searcher

_BLOCK = 64  # rows; for a larger product BLAS wakes its threads, which costs more than the sums
# The ranker is fitted to find words, in whichever sense, so the cosine has more say in the definition shown.
_NEARNESS = 2.5
_KEPT_MASKS = 4
CHUNK = 1024  # queries at a time
_THREADS = 4  # more would only wait for the interpreter, and take memory


def rank_entries(ranker: Arrays, features: Array) -> Array:
    """What `models.ranker.Ranker` computes, without TensorFlow."""
    blocks = np.zeros((-(-len(features) // _BLOCK), _BLOCK, features.shape[1]), np.float32)
    blocks.reshape(-1, features.shape[1])[: len(features)] = features
    hidden = blocks
    for layer in "first", "second":
        hidden = hidden @ ranker[f"{layer}.kernel"]
        rows = hidden.reshape(len(hidden), _BLOCK * hidden.shape[-1])  # long rows are added to faster
        rows += np.tile(ranker[f"{layer}.bias"], _BLOCK)
        np.maximum(hidden, 0, out=hidden)
    return (hidden @ ranker["score.kernel"] + blocks @ ranker["direct.kernel"]).ravel()[: len(features)]


def rank_words(
    words: Ragged, logits: Array, families: Families, nearness: Array | float = 0
) -> tuple[Ragged, Array]:
    """Each query's families, best first: where the likeliest word's best entry is, and the probability.

    `nearness` is added to the logits only to choose among a word's entries.
    """
    owners = words.owners()
    odds = np.exp(logits.astype(np.float64) - run_maxima(logits, run_starts(owners)))
    places, odds = _merged(paired(owners, words.values), odds, logits + nearness)
    numbers, standing = (column.take(words.values.take(places)) for column in families)
    shown, odds = _merged(paired(owners.take(places), numbers), odds, odds * standing)
    places = places.take(shown)
    owners = owners.take(places)
    probabilities = (odds / np.bincount(owners, odds).take(owners)).astype(np.float32)
    best = strongest_first(owners, probabilities)
    return Ragged.of_sorted(owners, places.take(best), len(words.starts) - 1), probabilities.take(best)


def _merged(keys: Array, odds: Array, merits: Array) -> tuple[Array, Array]:
    """For each distinct key, where its highest merit is, and the sum of its odds."""
    order = np.argsort(keys, kind="stable")
    firsts = run_starts(keys.take(order))
    return order.take(run_tops(merits.take(order), firsts)), np.add.reduceat(odds.take(order), firsts)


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


class Hybrid(Encoded):
    def __init__(self, index: Index, *, exact: bool = False) -> None:
        super().__init__(index, exact=exact)
        self._ranker = self._weights.ranker()
        variants = index.part("families-4", lambda: families_part(index.tables))
        self._families, self._usual = Families(variants["numbers"], variants["standing"]), variants["usual"]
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
        for start in range(0, len(queries), CHUNK):
            yield from self._rank_chunk(queries[start : start + CHUNK], depth, masks)

    def _rank_chunk(
        self, queries: Sequence[Query], depth: int, masks: Masks | None
    ) -> list[tuple[Array, Array, Array]]:
        """Queries of like length go together. While one thread encodes, another can have the interpreter."""
        encoder, size = self._retriever.encoder, self._retriever.group
        ids = [encoder.tokenize(query.text) for query in queries]
        order = np.argsort([-len(tokens) for tokens in ids], kind="stable")

        def rank(start: int) -> list[tuple[Array, Array, Array]]:
            rows = order[start : start + size].tolist()
            vectors = encoder.encode_tokens([ids[i] for i in rows], threads=1)
            return self._order([queries[i] for i in rows], vectors, depth, masks)

        found = [hits for group in on_all_cores(rank, range(0, len(ids), size), _THREADS) for hits in group]
        return [found[i] for i in order.argsort()]

    def _order(
        self, queries: Sequence[Query], vectors: Array, depth: int, masks: Masks | None
    ) -> list[tuple[Array, Array, Array]]:
        (starts, entries), features, lifts = self._retriever.candidates(queries, vectors, depth, masks)
        words = self._tables.entry_word.take(entries)
        logits = rank_entries(self._ranker, features) + lifts
        nearness = _NEARNESS * features[:, COLUMNS.index("sense_cosine")]
        (starts, places), probabilities = rank_words(Ragged(starts, words), logits, self._families, nearness)
        entries = entries.take(places)
        usual = self._usual.take(entries)
        entries = usual if masks is None else np.where(masks.entries.take(usual), usual, entries)
        words = self._tables.entry_word.take(entries)
        return [(words[a:b], probabilities[a:b], entries[a:b]) for a, b in pairwise(starts.tolist())]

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
