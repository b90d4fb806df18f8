"""The weighted graph. NumPy only.

Each term of a description starts its own walk, as in personalised PageRank but cut short: to senses
directly, and through the term's nearest neighbours. A sense's evidence is the sum over the terms of the log
of what reaches it, so it must be near all of them and not merely near one hub.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from revdict.preprocessing.arrays import Array, Arrays, Ragged, runs
from revdict.preprocessing.query import Query
from revdict.preprocessing.ranking import Allowed, Hits, Searcher, best_allowed
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import TOKEN, fold

Weights = dict[str, dict[str, float]]

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
TERM_TRAITS = ("constant", "commonness", "hub", "in examples", "noun", "verb", "first", "terms")
# What `support` takes. The log of each is linear in the term's traits.
TERM_SETTINGS = ("say", "gain")
_LINKS_PER_STRENGTH = 20_000  # how many of a neighbour's links are followed, strongest first


def load_weights() -> Weights:
    return json.loads(WEIGHTS_FILE.read_bytes())


def opening(text: str) -> str:
    """The first token, folded. It hints at the part of speech: "to", "a", "having"."""
    token = TOKEN.search(text)
    return fold(token[0]) if token else ""


def support(say: Array, gain: Array, strength: Array) -> Array:
    """What a term adds to the evidence for a sense that its walk reaches with this strength."""
    return say * np.log(1 + gain * strength)


class _Links(NamedTuple):
    targets: Ragged  # strongest first
    strengths: Array

    def row(self, term: int) -> tuple[Array, Array]:
        span = slice(*self.targets.starts[term : term + 2])
        return self.targets.values[span], self.strengths[span]


class WeightedGraph(Searcher):
    """Searches what `weighting.weighted_arrays` built with the same `weights`. Scores are log odds."""

    def __init__(self, tables: Tables, arrays: Arrays, weights: Weights) -> None:
        self._tables, self._arrays, self._weights = tables, arrays, weights["description"]
        self.to_senses, self.to_terms = (
            _Links(Ragged.stored(arrays, name), arrays[f"{name}.strengths"]) for name in ("senses", "terms")
        )
        self._parts = Ragged.stored(arrays, "parts")
        self._settings = np.array([[weights[name][trait] for trait in TERM_TRAITS] for name in TERM_SETTINGS])

    def scores(self, queries: Sequence[Query], allowed: Allowed | None = None) -> Iterator[Array]:
        for query in queries:
            yield self._by_word(self.entry_scores(query, allowed))

    def top(self, queries: Sequence[Query], k: int, allowed: Allowed | None = None) -> Iterator[Hits]:
        for query in queries:
            by_entry = self.entry_scores(query, allowed)
            hits = best_allowed(self._by_word(by_entry), k, allowed)
            rows = map(self._tables.word_entries.row, hits.words.tolist())
            yield hits._replace(entries=np.array([row[by_entry[row].argmax()] for row in rows], np.int32))

    def entry_scores(self, query: Query, allowed: Allowed | None = None) -> Array:
        """The score of each word in each sense; -inf where no walk arrives, and for the query's own words."""
        tables = self._tables
        senses, words = tables.entry_sense, tables.entry_word
        scores = self.sense_scores(query).take(senses)
        unreached = scores == 0
        if allowed is not None:
            unreached |= ~allowed.senses.take(senses)

        by_word = np.zeros(len(tables.words), np.float32)
        by_word[self.echoes(query)] = self._weights["echo"]
        by_word[tables.words_of(query.terms)] = -np.inf
        by_pos = self._weights["opening"] * self.opening_odds(query)
        scores += self._arrays["priors"] + by_word.take(words) + by_pos.take(tables.sense_pos.take(senses))
        np.putmask(scores, unreached, -np.inf)
        return scores

    def sense_scores(self, query: Query) -> Array:
        """The evidence for every sense, without any prior; 0 where no walk arrives."""
        (starts, senses), strengths = self.to_senses
        scores, reached = np.zeros((2, len(self._tables.glosses)), np.float32)
        for term, (say, gain) in zip(query.terms.tolist(), self.term_settings([query]), strict=True):
            neighbours, nearness = self.to_terms.row(term)
            first = starts[neighbours]
            followed = np.minimum(
                starts[neighbours + 1] - first, (_LINKS_PER_STRENGTH * nearness).astype(int)
            )
            links = runs(first, followed)
            direct, strength = self.to_senses.row(term)
            ends = np.concatenate([direct, senses.take(links)], dtype=np.intp)
            np.add.at(
                reached, ends, np.concatenate([strength, strengths.take(links) * nearness.repeat(followed)])
            )
            # This adds once for a sense, however often it is an end.
            scores[ends] += support(say, gain, reached.take(ends))
            reached[ends] = 0
        return scores

    def term_settings(self, queries: Sequence[Query]) -> Array:
        """A row of TERM_SETTINGS for each term of each query."""
        return np.exp((self.term_traits(queries)[:, None] * self._settings).sum(axis=2)).astype(np.float32)

    def term_traits(self, queries: Sequence[Query]) -> Array:
        """A row of TERM_TRAITS for each term of each query."""
        terms = Ragged.joined([query.terms for query in queries])
        owners = terms.owners()
        first, length = np.arange(len(owners)) == terms.starts[owners], np.log(terms.lengths()[owners] / 4)
        return np.column_stack([self._arrays["term_traits"][terms.values], first, length])

    def echoes(self, query: Query) -> Array:
        """The words that have one of the query's terms in them, as "bus stop" has "stop"."""
        return self._parts.take(query.terms)

    def opening_odds(self, query: Query) -> Array:
        """The log of how much likelier each part of speech is for a gloss that opens as the query does."""
        odds = self._arrays["opening_odds"]
        return odds[self._arrays["openings"] == self._tables.forms.find(opening(query.text))].sum(axis=0)

    def _by_word(self, by_entry: Array) -> Array:
        """A word's odds are the sum of its senses'."""
        best = by_entry.max(initial=0)
        odds = np.bincount(self._tables.entry_word, np.exp(by_entry - np.float64(best)))
        with np.errstate(divide="ignore"):
            return (np.log(odds) + best).astype(np.float32)
