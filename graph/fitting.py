"""Chooses the weighted graph's few weights: those that make the described words likeliest.

The likelihood is a softmax over all entries. Its denominator is estimated from entries drawn in proportion
to their scores under the weights so far, so a fit takes a few rounds of drawing and optimising.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csc_array, csr_array, hstack

from revdict.graph.walks import Walks
from revdict.graph.weighted import TERM_SETTINGS, TERM_TRAITS, WeightedGraph, Weights
from revdict.graph.weighting import priors, summed, weighted_arrays
from revdict.preprocessing.arrays import Array, Ragged
from revdict.preprocessing.query import Query

_DRAWS = 200  # entries a query, about
_FLATTENING = 0.75  # of the scores that entries are drawn by, since the weights will move
_DECAY = 2e-4  # towards the first guess
_STRENGTHS = ("senses", "terms")  # positive, so optimised as logs


class Example(NamedTuple):
    query: Query
    word: int
    importance: float = 1.0


def first_guess(walks: Walks) -> Weights:
    return {
        "senses": {name: 5.0 if name in ("gloss", "word") else 2.0 for name, _ in walks.to_senses()},
        "terms": {name: 0.1 for name, _ in walks.to_terms()},
        "say": dict.fromkeys(TERM_TRAITS, 0.0),
        "gain": dict.fromkeys(TERM_TRAITS, 0.0) | {"constant": 3.0, "commonness": -1.0},
        "prior": dict.fromkeys(priors(walks), 0.0)
        | {"uses in glosses": 0.3, "share of word's use": 0.5, "phrase": -2.0},
        "description": {"opening": 0.5, "echo": -2.0},
    }


def improve(
    walks: Walks, weights: Weights, examples: Sequence[Example], seed: int, steps: int = 60
) -> Weights:
    """One round of the fit."""
    sample, guess = Sample(walks, weights, examples, seed), flat(first_guess(walks))

    def objective(values: Array) -> tuple[float, Array]:
        loss, gradient = sample.loss(values)
        return loss + _DECAY * np.square(values - guess).sum(), gradient + 2 * _DECAY * (values - guess)

    values = minimize(
        objective, flat(weights), jac=True, method="L-BFGS-B", options={"maxfun": steps, "maxcor": 30}
    ).x
    return {
        name: {key: float(f"{value:.3g}") for key, value in zip(weights[name], group, strict=True)}
        for name, group in _grouped(weights, values).items()
    }


def flat(weights: Weights) -> Array:
    groups = {name: np.array(list(group.values())) for name, group in weights.items()}
    return np.concatenate([np.log(group) if name in _STRENGTHS else group for name, group in groups.items()])


def _grouped(like: Weights, values: Array) -> dict[str, Array]:
    groups = np.split(values.astype(np.float32), np.cumsum([len(group) for group in like.values()])[:-1])
    return {
        name: np.exp(group) if name in _STRENGTHS else group for name, group in zip(like, groups, strict=True)
    }


class Sample:
    """Entries drawn for each example, and everything that their scores depend on."""

    def __init__(self, walks: Walks, weights: Weights, examples: Sequence[Example], seed: int) -> None:
        tables, random = walks.tables, np.random.default_rng(seed)
        searcher = WeightedGraph(tables, weighted_arrays(walks, weights), weights)
        drawn, chances, hints, right = [], [], [], []
        for query, word, _ in examples:
            scores = searcher.entry_scores(query)
            odds = np.exp(_FLATTENING * (scores - scores.max(initial=0)))
            chance = odds * (_DRAWS / max(odds.sum(), 1e-30))
            chance[tables.word_entries.row(word)] = 1
            entries = np.flatnonzero(random.random(len(chance), np.float32) < chance)
            words, pos = tables.entry_word[entries], tables.sense_pos[tables.entry_sense[entries]]
            drawn.append(entries)
            chances.append(np.minimum(chance[entries], 1))
            hints.append(
                np.column_stack([searcher.opening_odds(query)[pos], np.isin(words, searcher.echoes(query))])
            )
            right.append(words == word)
        self._like = weights
        self._drawn = Ragged.joined(drawn)
        self._example, self._right = self._drawn.owners(), np.concatenate(right)
        self._offsets = -np.log(np.concatenate(chances), dtype=np.float64)
        self._importance = np.array([example.importance for example in examples])
        self._importance /= self._importance.sum()
        traits = [values[self._drawn.values] for values in priors(walks).values()]
        self._linear = np.column_stack([*traits, np.concatenate(hints)]).astype(np.float32)
        self._traits = searcher.term_traits([example.query for example in examples])

        by_query = Ragged.joined([example.query.terms for example in examples])
        terms, asked = by_query.values, by_query.owners()
        places, counts = self._drawn.spans(asked)
        slots = np.arange(len(terms)).repeat(counts)
        senses = tables.entry_sense[self._drawn.values[places]]
        distinct, rows = np.unique(terms, return_inverse=True)
        rows = rows[slots]
        # A walk through a neighbour ends by the links to senses, whose weights are held fixed for it.
        onward = summed(walks.to_senses(), weights["senses"])
        columns = [_cells(matrix.tocsr()[distinct], rows, senses) for _, matrix in walks.to_senses()]
        columns += [_cells(matrix[distinct] @ onward, rows, senses) for _, matrix in walks.to_terms()]
        # A row for each term and drawn entry that some walk joins; a column for each kind of walk.
        strengths = hstack(columns, format="csc").tocsr()
        joined = np.flatnonzero(np.diff(strengths.indptr))
        self._strengths, self._pair_term, self._pair_entry = strengths[joined], slots[joined], places[joined]

    def loss(self, values: Array) -> tuple[float, Array]:
        """The mean negative log likelihood at the `flat` weights `values`, and its gradient."""
        weights = _grouped(self._like, values)
        by_kind = np.concatenate([weights[name] for name in _STRENGTHS])
        say, gain = (
            np.exp(self._traits @ weights[name]).astype(np.float32)[self._pair_term] for name in TERM_SETTINGS
        )
        reached = gain * (self._strengths @ by_kind)
        evidence = say * np.log1p(reached)
        scores = self._offsets + self._linear @ np.concatenate([weights["prior"], weights["description"]])
        scores += np.bincount(self._pair_entry, evidence, len(scores))

        starts = self._drawn.starts[:-1]
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[self._example]) + 1e-300
        total, wanted = np.add.reduceat(odds, starts), np.add.reduceat(odds * self._right, starts)
        slope = odds / total[self._example] - odds * self._right / wanted[self._example]
        slope = (slope * self._importance[self._example]).astype(np.float32)

        pair_slope = slope[self._pair_entry]
        reached_slope = pair_slope * say / (1 + reached)
        settings = [
            np.bincount(self._pair_term, part, len(self._traits)) @ self._traits
            for part in (pair_slope * evidence, reached_slope * reached)
        ]
        kinds = by_kind * ((reached_slope * gain) @ self._strengths)
        gradient = np.concatenate([kinds, *settings, slope @ self._linear])
        return float(self._importance @ np.log(total / wanted)), gradient


def _cells(matrix: csr_array, rows: Array, columns: Array) -> csc_array:
    """`matrix[rows, columns]` as one sparse column."""
    by_row = Ragged.grouping(rows, np.arange(len(rows)), matrix.shape[0])
    cells, line = np.zeros(len(rows), np.float32), np.zeros(matrix.shape[1], np.float32)
    for row in range(matrix.shape[0]):
        span, places = slice(*matrix.indptr[row : row + 2]), by_row.row(row)
        line[matrix.indices[span]] = matrix.data[span]
        cells[places] = line[columns[places]]
        line[matrix.indices[span]] = 0
    return csc_array(cells[:, None])
