"""The Python API."""

from collections.abc import Iterable
from threading import Lock
from typing import NamedTuple

from revdict.index import Index
from revdict.methods import DEFAULT_METHOD, make_searcher
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.lexicon import PARTS_OF_SPEECH
from revdict.preprocessing.query import parse_query
from revdict.preprocessing.ranking import Hits, Searcher
from revdict.shelf import DEFAULT, open_index

MAX_K = 1000


class Match(NamedTuple):
    word: str
    score: float
    pos: str
    definition: str


class ReverseDictionary:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._searchers: dict[str, Searcher] = {}
        self._loading = Lock()

    @classmethod
    def load(cls, name: str = DEFAULT) -> "ReverseDictionary":
        """Open an index. "en" builds itself from WordNet on first use."""
        return cls(open_index(name))

    def search(self, description: str, k: int = 10, method: str = DEFAULT_METHOD) -> list[Match]:
        """The `k` words that fit the description best, best first."""
        return self.search_many([description], k, method)[0]

    def search_many(
        self, descriptions: Iterable[str], k: int = 10, method: str = DEFAULT_METHOD
    ) -> list[list[Match]]:
        if not 1 <= k <= MAX_K:
            raise RevdictError(f"k is {k}. Ask for 1 to {MAX_K:,} words.")
        queries = [parse_query(self.index.tables, description) for description in descriptions]
        searcher = self.searcher(method)
        for query in queries:
            searcher.check(query)
        return [self._matches(hits) for hits in searcher.top(queries, k)]

    def searcher(self, method: str) -> Searcher:
        if method not in self._searchers:
            with self._loading:
                if method not in self._searchers:
                    self._searchers[method] = make_searcher(self.index, method)
        return self._searchers[method]

    def _matches(self, hits: Hits) -> list[Match]:
        tables = self.index.tables
        entries = hits.entries
        if entries is None:
            entries = tables.word_entries.values[tables.word_entries.starts[hits.words]]
        senses = tables.entry_sense[entries].tolist()
        return [
            Match(
                tables.spellings[entry],
                score,
                PARTS_OF_SPEECH[tables.sense_pos[sense]],
                tables.glosses[sense],
            )
            for entry, sense, score in zip(entries.tolist(), senses, hits.scores.tolist(), strict=True)
        ]
