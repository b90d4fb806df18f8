"""The paper's method: words ranked by their distances from the description's words (its section 2.4)."""

from collections.abc import Iterator, Sequence

import numpy as np

from revdict.graph.kernels import frozen
from revdict.graph.links import Links
from revdict.graph.search import MAX_DEPTH, MAX_SOURCES, all_scores, best_scores
from revdict.preprocessing.arrays import Array
from revdict.preprocessing.errors import DescriptionError
from revdict.preprocessing.query import Query
from revdict.preprocessing.ranking import Allowed, Hits, Searcher
from revdict.preprocessing.tables import Tables


class GraphSearcher(Searcher):
    """Follows `links` at most `depth` times; by default, as far as they lead."""

    def __init__(self, tables: Tables, links: Links, depth: int | None = None) -> None:
        self._tables, self.links = tables, links
        self._outgoing, self._incoming = (
            (frozen(starts), frozen(words)) for starts, words in (links.outgoing, links.incoming)
        )
        self._depth = MAX_DEPTH if depth is None else min(depth, MAX_DEPTH)

    def check(self, query: Query) -> None:
        super().check(query)
        if not len(self.inputs(query)[0]):
            raise DescriptionError(
                "The graph starts from words that the dictionary both defines and uses in definitions, "
                "and the description has none. Try other words, or the method graph-weighted."
            )

    def inputs(self, query: Query) -> tuple[Array, Array]:
        """The query's words that some definition uses, and their weights, which sum to 1."""
        words = np.unique(self._tables.words_of(query.terms))
        words = words[self.links.frequencies[words] > 0]
        rarity = 1 / self.links.frequencies[words]
        return words, rarity / rarity.sum()

    def scores(self, queries: Sequence[Query], allowed: Allowed | None = None) -> Iterator[Array]:
        for query in queries:
            scores = all_scores(self._outgoing, *self.inputs(query), self._depth)
            scores[self._tables.words_of(query.terms)] = -np.inf
            yield scores

    def top(self, queries: Sequence[Query], k: int, allowed: Allowed | None = None) -> Iterator[Hits]:
        for query in queries:
            sources, weights = self.inputs(query)
            if len(sources) > MAX_SOURCES:
                yield from super().top([query], k, allowed)
                continue
            wanted = np.ones(len(self._tables.words), bool) if allowed is None else allowed.words.copy()
            wanted[self._tables.words_of(query.terms)] = False
            limit = min(k, len(wanted))
            best = best_scores(self._outgoing, self._incoming, sources, weights, self._depth, limit, wanted)
            best = sorted((entry for entry in best if entry[0] > 0), reverse=True)
            words = np.array([-word for _, word in best], np.int64)
            yield Hits(words, np.array([score for score, _ in best], np.float32))
