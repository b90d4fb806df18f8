import subprocess
import sys
from itertools import pairwise

import numpy as np
from hypothesis import given

from revdict.graph.paths import MAX_STEPS, explain_paths
from revdict.preprocessing.query import parse_query
from tests import graph_paper
from tests.test_graph import SEEDS, index_of, random_rows, random_text


def paths(rows, description, word, sense):
    tables = index_of(rows).tables
    return explain_paths(tables, parse_query(tables, description).terms, tables.words.find(word), sense)


@given(SEEDS)
def test_chains_follow_definitions_and_are_shortest(seed):
    rng = np.random.default_rng(seed)
    rows = random_rows(rng, 25)
    words, forward = graph_paper.forward_list(rows)
    blm = graph_paper.back_linked_matrix(forward)
    sense = rng.integers(len(rows))
    target = rows[sense][0]
    for chain in paths(rows, random_text(rng, 23, 8), target, sense):
        distance = graph_paper.distances(blm, words.index(chain[0]), MAX_STEPS).get(words.index(target), 0)
        assert len(chain) == distance + 1
        assert not distance or chain[-1] == target
        assert all(blm[words.index(defined), words.index(used)] for used, defined in pairwise(chain))


def test_the_matched_sense_comes_first_and_then_rare_words():
    rows = [("W9", "w2 w3"), ("w9", "w4"), ("w2", "w1"), ("w3", "w1"), ("w4", "w1")]
    rows += [("w5", "w2 w3"), ("w6", "w2")]
    assert paths(rows, "w1 w6", "w9", 0) == [("w1", "w3", "W9"), ("w6",)]
    assert paths(rows, "w1", "w9", 1) == [("w1", "w4", "w9")]


def test_a_chain_may_start_from_a_word_that_is_not_defined():
    assert paths([("w1", "w7"), ("w2", "w1")], "w7", "w2", 1) == [("w7", "w1", "w2")]


def test_neither_scipy_nor_numba_is_imported():
    code = (
        "import sys, revdict.graph.paths, revdict.methods; assert not {'scipy', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
