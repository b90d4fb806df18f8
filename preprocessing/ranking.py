"""What every search method answers to."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from revdict.preprocessing.arrays import Array, best_first
from revdict.preprocessing.query import Query, no_known_word, only_function_words


class Allowed(NamedTuple):
    """Masks of what may be returned. Every allowed word has an allowed sense."""

    words: Array
    senses: Array


class Hits(NamedTuple):
    """Words, best first, with the entry that each matched in, if the method knows it."""

    words: Array
    scores: Array
    entries: Array | None = None


def best_allowed(scores: Array, k: int, allowed: Allowed | None) -> Hits:
    """The `k` allowed words with the highest scores. Equal scores come in word order."""
    words = best_first(scores if allowed is None else np.where(allowed.words, scores, -np.inf), k)
    return Hits(words, scores[words])


class Searcher(ABC):
    """Ranks the words of one `Tables`. Safe to call from several threads."""

    def check(self, query: Query) -> None:
        """Raise DescriptionError if this method can make nothing of the query."""
        if not len(query.terms):
            raise only_function_words() if query.bare else no_known_word()

    @abstractmethod
    def scores(self, queries: Sequence[Query], allowed: Allowed | None = None) -> Iterator[Array]:
        """For each query, a score for every word: higher is better, and -inf is not returned.

        `allowed` tells a method where to look; the caller still drops the words that are not allowed.
        """

    def top(self, queries: Sequence[Query], k: int, allowed: Allowed | None = None) -> Iterator[Hits]:
        """The best `k` allowed words for each query. Equal scores come in word order."""
        for scores in self.scores(queries, allowed):
            yield best_allowed(scores, k, allowed)
