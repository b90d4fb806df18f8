"""The evaluator's rules, through its Python entry point."""

from itertools import permutations

import numpy as np
import pytest

from revdict.evaluation.choosing import rankers
from revdict.evaluation.leaks import is_near_copy
from revdict.evaluation.systems import Chance, Predictor, Ranker, Task, Truth
from revdict.evaluation.table import evaluate
from revdict.index import Index
from revdict.preprocessing.lexicon import Lexicon, Sense

GLOSSES = {
    ("bee",): "insect that makes honey",
    ("hive",): "home of the bee",
    ("wasp", "hornet"): "insect with a sting",
    ("honey",): "sweet food",
    ("cake",): "sweet baked food with eggs",
}


@pytest.fixture(scope="module")
def index():
    return Index.of(Lexicon("en", [Sense(words, gloss) for words, gloss in GLOSSES.items()]))


def test_ties_absent_targets_and_unanswered_queries(index):
    asked = {
        "a sweet food": ("honey",),
        "baked sweet food": ("honey", "cake"),  # the better synonym counts
        "it has a sting": ("wasp",),  # ties with hornet
        "sweet food": ("jam",),  # absent
        "sweet": ("bee",),  # not returned
        "of the": ("bee",),
        "zzzzzz": ("bee",),
    }
    task = Task(list(asked), list(asked.values()), list(index.tables.words), "en")
    table = evaluate(task, [Ranker("bm25", index)])
    assert table.results[0].ranks.tolist() == [1, 1, 1.5, *[np.inf] * 4]
    row = table.rows[0]
    assert (row["acc@1"], row["acc@10"], row["coverage"]) == pytest.approx((2 / 7, 3 / 7, 6 / 7))
    assert (row["n"], row["candidates"], row["median_rank"], row["mse"]) == (7, 6, 7, None)
    assert [row["system"] for row in table.rows] == ["bm25", "chance"]


def test_only_candidates_are_ranked_and_one_outside_the_index_never_is(index):
    task = Task(["sweet food"] * 2, [("cake",), ("jam",)], ["bee", "cake", "jam"], "en")
    assert Ranker("bm25", index).run(task).ranks.tolist() == [1, np.inf]


def test_a_word_list_cuts_the_graph_and_only_masks_the_others(index):
    systems = rankers(["graph", "graph-mblm:2", "bm25"], index, ["Hive", "honey"])
    assert [len(system.over.tables.words) for system in systems.values()] == [2, 2, 6]
    task = Task(["honey"], [("hive",)], ["hive", "honey"], "en")  # the only path is through bee
    assert Ranker("graph", index).run(task).ranks[0] == 1
    assert systems["graph"].run(task).ranks[0] == np.inf


def test_a_rankers_vector_is_the_mean_of_its_top_words_weighted_by_rank(index):
    vectors, mean = np.eye(3), np.full(3, 1 / 3)
    truth = Truth(np.array([[0, 1 / 3, 2 / 3], mean]), vectors, mean)
    task = Task(["sweet food", "zzzzzz"], [("honey",), ("bee",)], ["bee", "cake", "honey"], "en", truth=truth)
    table = evaluate(task, [Ranker("bm25", index)])
    assert table.results[0].values["mse"] == pytest.approx([0, 0])
    assert [row["system"] for row in table.rows] == ["bm25", "mean-vector", "chance"]
    assert table.rows[1]["mse"] == pytest.approx(1 / 27)


def test_a_model_ranks_by_cosine_and_not_by_length():
    vectors = np.array([[10.0, 10.0], [0.1, 0.0], [0.0, 1.0]])
    task = Task(["x"] * 3, [("a",), ("b",), ("c",)], ["a", "b", "c"], "en")
    assert Predictor.constant("model", np.array([5.0, 0.0]), vectors).run(task).ranks.tolist() == [2, 1, 3]


@pytest.mark.parametrize("answers", [1, 2, 5])
def test_chance_is_the_mean_over_every_order(answers):
    words = list("abcde")
    result = Chance().run(Task(["x", "y"], [words[:answers], ["z"]], words, "en"))
    ranks = np.array([min(order[:answers]) for order in permutations(range(1, 6))])
    assert result.values["acc@1"] == pytest.approx([np.mean(ranks == 1), 0])
    assert result.values["acc@100"] == pytest.approx([1, 0])
    assert result.values["mrr"] == pytest.approx([np.mean(1 / ranks), 0])
    assert result.ranks.tolist() == [np.median(ranks), np.inf]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("( Zoology ) A small , striped insect .", "a small striped insect", True),
        ("a small striped insect that makes honey", "small striped insect which makes honey", True),
        ("a tool for digging", "a tool for digging holes in soft ground, often with a long handle", True),
        ("Brave , bold .", "brave, bold: said mostly of knights in old tales", True),
        ("разг . жарг . ночлег", "Ночлег", True),
        ("the bug that gives us honey", "a small striped insect that makes honey", False),
        ("a tool", "a tool for digging holes in soft ground", False),
        ("...", "a tool.", False),
    ],
)
def test_near_copies(a, b, expected):
    assert is_near_copy(a, b) == is_near_copy(b, a) == expected
