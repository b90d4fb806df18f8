"""The Python API."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from numbers import Integral
from os import PathLike, fspath
from threading import Lock
from typing import NamedTuple, Unpack

import numpy as np

from revdict.filters.options import FilterOptions, Filters, read_filters, split_description
from revdict.filters.sieve import Sieve
from revdict.index import Index
from revdict.matches import Answer, Match, arranged, explanation_of, matches_of, shown_entries
from revdict.methods import DEFAULT_METHOD, is_method, make_searcher
from revdict.preprocessing.errors import DescriptionError, RevdictError
from revdict.preprocessing.query import Query, parse_query
from revdict.preprocessing.ranking import Searcher, best_allowed
from revdict.shelf import DEFAULT, open_index

MAX_K = 1000
MAX_EXPLAINED = 100  # words in one answer
_CHUNK = 1024  # descriptions given to a method at once
_NO_TERMS = np.empty(0, np.int32)

Method = str | PathLike[str]


class _Request(NamedTuple):
    description: str
    filters: Filters
    query: Query | None = None  # None if the filters are all there is
    error: DescriptionError | None = None


class ReverseDictionary:
    """Finds words by their meaning. One object may be used from several threads."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.sieve = Sieve(index)
        self._searchers: dict[str, Searcher] = {}
        self._loading = Lock()

    @classmethod
    def load(cls, name: str = DEFAULT) -> "ReverseDictionary":
        """Open an index. "en" builds itself from WordNet on first use."""
        return cls(open_index(name))

    def search(
        self,
        description: str = "",
        k: int = 10,
        method: Method = DEFAULT_METHOD,
        **filters: Unpack[FilterOptions],
    ) -> list[Match]:
        """The `k` words that pass the filters and fit the description best, best first.

        Filters: pos, pattern, starts_with, length, syllables, rhymes and sounds_like. With one of them the
        description may be empty, and the commonest words come first. Also: slurs and order.
        """
        return self.answer(description, k, method, **filters).matches

    def search_many(
        self,
        descriptions: Iterable[str],
        k: int = 10,
        method: Method = DEFAULT_METHOD,
        **filters: Unpack[FilterOptions],
    ) -> list[list[Match]]:
        """`search` for each description, but faster. One that can't be searched gets a warning and []."""
        found = []
        for place, answer in enumerate(self.answers(descriptions, k, method, **filters)):
            if answer.error:
                warnings.warn(f"descriptions[{place}]: {answer.error}", stacklevel=2)
            found.append(answer.matches)
        return found

    def answer(
        self,
        description: str = "",
        k: int = 10,
        method: Method = DEFAULT_METHOD,
        *,
        explain: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> Answer:
        """`search`, with the reasons for each match if `explain` is set."""
        (answer,) = self.answers([description], k, method, explain=explain, **filters)
        if answer.error:
            raise answer.error
        return answer

    def answers(
        self,
        descriptions: Iterable[str],
        k: int = 10,
        method: Method = DEFAULT_METHOD,
        *,
        explain: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> Iterator[Answer]:
        """An Answer for each description, in order, as they are found. A bad description fails alone."""
        if isinstance(descriptions, str):
            raise RevdictError("Expected a list of descriptions. For one description, call search.")
        most = MAX_EXPLAINED if explain else MAX_K
        if not isinstance(k, Integral) or not 1 <= k <= most:
            raise RevdictError(f"k is {k!r}. Ask for 1 to {most:,} words{' with explanations' * explain}.")
        checked, meaning = read_filters(**filters)
        if not is_method(fspath(method)):
            self.searcher(method)  # a mistyped name is refused also when filters alone are searched by
        requests = (self._request(description, meaning, checked, method) for description in descriptions)
        return self._answers(requests, k, method, explain)

    def searcher(self, method: Method) -> Searcher:
        method = fspath(method)
        if method not in self._searchers:
            with self._loading:
                if method not in self._searchers:
                    self._searchers[method] = make_searcher(self.index, method)
        return self._searchers[method]

    def query(self, description: str, method: Method) -> Query:
        """A description as the method reads it. Raises DescriptionError if it can make nothing of it."""
        query = parse_query(self.index.tables, description)
        self.searcher(method).check(query)
        return query

    def _request(self, description: str, meaning: str, filters: Filters, method: Method) -> _Request:
        if not isinstance(description, str):
            error = DescriptionError(f"The description is a {type(description).__name__}. Give a string.")
            return _Request(str(description), filters, error=error)
        pattern, text = split_description(description)
        text = f"{text} {meaning}" if meaning else text
        try:
            filters = filters.matching(pattern) if pattern else filters
        except RevdictError as error:
            return _Request(description, filters, error=DescriptionError(error))
        if filters.narrow and not text.strip():
            return _Request(description, filters)
        try:
            return _Request(description, filters, self.query(text, method))
        except DescriptionError as error:
            return _Request(description, filters, error=error)

    def _answers(
        self, requests: Iterator[_Request], k: int, method: Method, explain: bool
    ) -> Iterator[Answer]:
        while chunk := list(islice(requests, _CHUNK)):
            for filters, alike in groupby(chunk, lambda request: request.filters):
                yield from self._answer_alike(list(alike), filters, k, method, explain)

    def _answer_alike(
        self, requests: Sequence[_Request], filters: Filters, k: int, method: Method, explain: bool
    ) -> Iterator[Answer]:
        tables, allowed = self.index.tables, self.sieve.allowed(filters)
        queries = [request.query for request in requests if request.query]
        found = iter(self.searcher(method).top(queries, k, allowed) if queries else ())
        for description, _, query, error in requests:
            if error:
                yield Answer(description, [], error=error)
                continue
            hits = next(found) if query else best_allowed(self.sieve.merits(filters), k, allowed)
            hits = arranged(tables, hits, filters.order)
            terms = query.terms if query else _NO_TERMS
            entries = shown_entries(tables, hits, terms, allowed.senses)
            reasons = (
                [explanation_of(tables, entry, terms) for entry in entries.tolist()] if explain else None
            )
            yield Answer(description, matches_of(tables, entries, hits.scores), reasons)
