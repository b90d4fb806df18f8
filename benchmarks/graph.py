"""Times the graph's searches against the paper's matrix products, and its builds as a dictionary grows."""

import argparse
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from revdict.graph.matrices import blm_links, matrix_of, mblm_links
from revdict.graph.paths import explain_paths
from revdict.graph.searcher import GraphSearcher
from revdict.graph.walks import Walks
from revdict.graph.weighted import load_weights
from revdict.graph.weighting import weighted_arrays
from revdict.index import Index
from revdict.methods import make_searcher
from revdict.preprocessing.arrays import Array, best_first
from revdict.preprocessing.compiling import compile_lexicon
from revdict.preprocessing.lexicon import Lexicon
from revdict.preprocessing.query import Query, parse_query
from revdict.preprocessing.ranking import Allowed, Searcher
from revdict.preprocessing.readers.queries import read_queries
from revdict.preprocessing.sources import read_sources
from revdict.preprocessing.tables import Tables
from revdict.shelf import open_index

QUERIES = Path(__file__).parents[1] / "data" / "descriptions" / "en-dev.tsv"
_COUNT, _K, _DEPTH = 100, 100, 19  # the depth is the paper's for all of WordNet
Result = TypeVar("Result")


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.graph", description=__doc__)
    parser.add_argument("source", nargs="?", help="time only the builds, of this dictionary")
    parser.add_argument("--lang", default="en")
    options = parser.parse_args(arguments)
    if not options.source:
        _searches(open_index())
    _builds(read_sources([options.source or "wordnet"], options.lang))


def by_products(matrix: csr_array, tables: Tables, searcher: GraphSearcher, query: Query) -> Array:
    """The best words, found as the paper does: a sparse matrix-vector product for each word and step."""
    totals = np.zeros(matrix.shape[0])
    for source, weight in zip(*searcher.inputs(query), strict=True):
        state, unseen = np.zeros(len(totals), np.float32), np.ones(len(totals), bool)
        state[source] = 1
        for step in range(1, _DEPTH + 1):
            excited = matrix @ state >= 1
            new = np.flatnonzero(excited & unseen)
            totals[new] += weight / step
            unseen[new] = False
            state = excited.astype(np.float32)
    own = tables.term_word[query.terms]
    totals[own[own >= 0]] = 0
    return best_first(np.where(totals > 0, totals, -np.inf).astype(np.float32), _K)


def _timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def _searches(index: Index) -> None:
    tables = index.tables
    queries = [parse_query(tables, text) for _, text in read_queries(QUERIES)[:_COUNT]]
    graph, weighted = make_searcher(index, f"graph:{_DEPTH}"), make_searcher(index, "graph-weighted")
    assert isinstance(graph, GraphSearcher)
    matrix = matrix_of(graph.links).astype(np.float32)

    def row(name: str, search: Callable[[], Iterable[Array]], expected: list[Array] | None = None) -> None:
        seconds, found = min((_timed(lambda: list(search())) for _ in range(3)), key=lambda run: run[0])
        same = "" if expected is None else f"{sum(map(np.array_equal, found, expected))} of {len(queries)}"
        print(f"| {name} | {seconds / len(queries) * 1000:.2f} | {slow / seconds:.0f}× | {same} |")

    def top(searcher: Searcher, allowed: Allowed | None = None) -> list[Array]:
        return [hits.words for hits in searcher.top(queries, _K, allowed)]

    def full(allowed: Allowed | None = None) -> list[Array]:
        return [hits.words for hits in Searcher.top(graph, queries, _K, allowed)]

    slow, expected = _timed(lambda: [by_products(matrix, tables, graph, query) for query in queries])
    print(f"| top {_K} of {len(tables.words):,} words | CPU ms a query | speed-up | same result |")
    print("|---|---|---|---|")
    print(f"| the paper's {_DEPTH} products a word | {slow / len(queries) * 1000:.2f} | 1× | |")
    row("graph, ranking every word", full, expected)
    row("graph, stopping early", partial(top, graph), expected)
    for share in (0.1, 0.01, 0.001):
        mask = np.random.default_rng(0).random(len(tables.words)) < share
        allowed = Allowed(mask, np.ones(len(tables.glosses), bool))
        row(f"the same, with {share:.1%} of the words allowed", partial(top, graph, allowed), full(allowed))
    row("graph-weighted", partial(top, weighted))

    found = [
        (query, int(words[0])) for query, words in zip(queries, top(weighted), strict=True) if len(words)
    ]
    senses = tables.entry_sense[tables.word_entries.values[tables.word_entries.starts[:-1]]]
    seconds, _ = _timed(lambda: [explain_paths(tables, query.terms, w, senses[w]) for query, w in found])
    print(f"| the paths that explain one result | {seconds / len(found) * 1000:.2f} | | |\n")


def _builds(lexicon: Lexicon) -> None:
    """Each share keeps a random part of the words, with all their senses."""
    print("| senses | links | text to tables | tables to BLM | BLM to mBLM | tables to weighted graph |")
    print("|---|---|---|---|---|---|")
    compile_lexicon(replace(lexicon, senses=lexicon.senses[:1]))  # loads the lemmatizer
    draws = np.random.default_rng(0).random(len(lexicon.words))
    for share in (0.25, 0.5, 1):
        part = lexicon.restrict(word for word, draw in zip(lexicon.words, draws, strict=True) if draw < share)
        seconds, tables = _timed(partial(compile_lexicon, part))
        blm = blm_links(tables)
        costs = (
            _cost(partial(blm_links, tables)),
            _cost(partial(mblm_links, blm)),
            _cost(partial(_weighted, tables)),
        )
        print(
            f"| {len(part.senses):,} | {len(blm.outgoing.values):,} | {seconds:.1f} s | {' | '.join(costs)} |"
        )


def _weighted(tables: Tables) -> object:
    return weighted_arrays(Walks(tables), load_weights())


def _cost(build: Callable[[], object]) -> str:
    """CPU time, and then peak memory in a second run, because tracing it takes time."""
    seconds, _ = _timed(build)
    tracemalloc.start()
    build()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{seconds:.2f} s, {peak / 1e6:.0f} MB"


if __name__ == "__main__":
    main(sys.argv[1:])
