import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from revdict.graph.search import MAX_SOURCES
from revdict.index import Index
from revdict.methods import GRAPHS, is_method, make_searcher
from revdict.preprocessing.errors import DescriptionError, RevdictError
from revdict.preprocessing.lexicon import Lexicon, Sense
from revdict.preprocessing.query import parse_query
from revdict.preprocessing.ranking import Allowed, Searcher
from tests import graph_paper

SEEDS = st.integers(0, 2**32)
VARIANTS = st.builds(
    "".join, st.tuples(st.sampled_from(list(GRAPHS)), st.sampled_from(["", "", ":1", ":2", ":3"]))
)


def index_of(rows):
    # Manx has small word tables, so made-up words compile quickly.
    return Index.of(Lexicon("gv", [Sense(tuple(words.split(",")), gloss) for words, gloss in rows]))


def random_text(rng, size, length):
    """Low numbers are hubs, and the highest are defined nowhere."""
    return " ".join(f"w{int((size + 2) * x**2)}" for x in rng.random(rng.integers(1, length + 1)))


def random_rows(rng, size):
    length = rng.integers(1, 6)
    words = [*range(size), *rng.integers(size, size=size // 3)]
    return [(f"w{word}", random_text(rng, size, length)) for word in words]


def scores_by_word(index, method, description):
    query = parse_query(index.tables, description)
    [scores] = make_searcher(index, method).scores([query])
    return {word: score for word, score in zip(index.tables.words, scores, strict=True) if score > -np.inf}


@settings(max_examples=150)
@given(SEEDS, st.integers(1, 18), VARIANTS)
def test_scores_equal_the_papers_algorithm(seed, size, method):
    rng = np.random.default_rng(seed)
    rows, phrase = random_rows(rng, size), random_text(rng, size, 5)
    expected = graph_paper.similarities(rows, phrase, method)
    assert scores_by_word(index_of(rows), method, phrase) == pytest.approx(expected, rel=1e-6)


@settings(max_examples=100)
@given(SEEDS, st.sampled_from([3, 20, 150, 600]), VARIANTS)
def test_early_stopping_equals_the_full_search(seed, size, method):
    rng = np.random.default_rng(seed)
    index = index_of(random_rows(rng, size))
    searcher = make_searcher(index, method)
    queries = [parse_query(index.tables, random_text(rng, size, n)) for n in (1, 3, 6, 12, 3 * MAX_SOURCES)]
    for k in (1, 5, 40, 10**12):
        for share in (None, 0.5, 0.02, 0):
            allowed = None if share is None else Allowed(rng.random(size) < share, None)
            found = zip(
                searcher.top(queries, k, allowed), Searcher.top(searcher, queries, k, allowed), strict=True
            )
            for early, full in found:
                assert early.words.tolist() == full.words.tolist()
                assert early.scores.tolist() == full.scores.tolist()


def test_a_worked_example():
    index = index_of([("w1", "w9"), ("w2", "w9"), ("w3", "w1 w2"), ("w4", "w3 w2"), ("w5 w1", "w2")])
    # w1 appears once and w2 three times, so their weights are 3/4 and 1/4. A phrase is an output only.
    assert scores_by_word(index, "graph", "w1 w2") == {"w3": 1, "w4": 3 / 8 + 1 / 4, "w5 w1": 1 / 4}
    assert scores_by_word(index, "graph:1", "w1 w2") == {"w3": 1, "w4": 1 / 4, "w5 w1": 1 / 4}
    assert scores_by_word(index, "graph-flm", "w3") == {"w1": 1, "w2": 1}


def test_distances_are_exact_along_a_long_chain():
    index = index_of([(f"w{i + 1}", f"w{i}") for i in range(400)])
    [hits] = make_searcher(index, "graph").top([parse_query(index.tables, "w1")], 1000)
    assert hits.scores == pytest.approx(1 / np.arange(1, 400))


def test_a_description_with_no_word_in_the_graph_says_what_to_try():
    index = index_of([("w1", "w7"), ("w2", "w1")])
    with pytest.raises(DescriptionError, match="graph-weighted"):
        make_searcher(index, "graph").check(parse_query(index.tables, "w7 w2"))


@pytest.mark.parametrize("name", ["graph:0", "graph:", "graph-mblm:two", "graph:-1", "graph:2:3"])
def test_a_bad_depth_is_refused(name):
    assert not is_method(name)
    with pytest.raises(RevdictError, match="whole number"):
        make_searcher(index_of([("w1", "w2")]), name)


def test_method_names():
    assert all(map(is_method, ["hybrid", "bm25", "graph", "graph-flm", "graph-mblm:2"]))
    assert not any(map(is_method, ["bm25:2", "runs/advanced-sgns-en", ""]))
