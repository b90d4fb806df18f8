import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from revdict.evaluation import metrics
from revdict.preprocessing.codwoe import find_files, read_codwoe

INF = np.inf


@pytest.mark.parametrize(
    ("scores", "targets", "rank"),
    [
        ([3, 2, 1], [0], 1),
        ([3, 2, 1], [2, 1], 2),
        ([5, 2, 2, 2, 1], [1], 3),
        ([2, 2], [0], 1.5),
        ([1, -INF], [1], INF),
        ([1, 2], [-1], INF),
        ([1, 2], [], INF),
        ([1, np.nan], [1], INF),
        ([1, 2], [-1, 0], 2),
    ],
)
def test_ranks_worked_by_hand(scores, targets, rank):
    assert metrics.target_rank(np.array(scores, float), targets) == rank


@given(st.lists(st.sampled_from([-INF, -1.0, 0.0, 2.0]), min_size=1, max_size=12), st.data())
def test_a_rank_is_the_mean_place_of_its_tie(scores, data):
    targets = data.draw(st.sets(st.integers(0, len(scores) - 1), min_size=1))
    ordered = sorted((score for score in scores if score > -INF), reverse=True)
    runs = [[place for place, score in enumerate(ordered, 1) if score == scores[i]] for i in targets]
    expected = min((np.mean(run) for run in runs if run), default=INF)
    assert metrics.target_rank(np.array(scores), list(targets)) == expected


def test_summaries_count_a_miss_against_the_system():
    ranks = np.array([1, 1.5, 10, INF])
    assert [metrics.accuracy(ranks, k) for k in (1, 10, 100)] == [0.25, 0.75, 0.75]
    assert metrics.mrr(ranks) == pytest.approx((1 + 1 / 1.5 + 0.1) / 4)


def test_vector_measures_equal_a_plain_loop_where_targets_repeat():
    random = np.random.default_rng(0)
    true = random.normal(size=(9, 7))[random.integers(9, size=41)]
    predicted = random.normal(size=true.shape)
    cosine = np.array([[p @ t / np.linalg.norm(p) / np.linalg.norm(t) for t in true] for p in predicted])
    assert metrics.cosines(predicted, true) == pytest.approx(cosine.diagonal())
    assert metrics.cosine_ranks(predicted, true) == pytest.approx((cosine.diagonal() <= cosine.T).mean(0))
    assert metrics.squared_errors(true + 2, true) == pytest.approx(4)


def test_a_constant_prediction_ranks_at_chance_and_a_zero_one_last():
    true = np.random.default_rng(0).normal(size=(100, 5))
    assert metrics.cosine_ranks(np.ones_like(true), true).mean() == pytest.approx(0.505)
    assert metrics.cosine_ranks(np.zeros_like(true), true).mean() == 1


@pytest.mark.parametrize("lang", ["en", "es", "fr", "it", "ru"])
def test_scores_match_the_organisers(shared, lang):
    official = json.loads((shared / "codwoe" / "official-scores.json").read_text())[lang]
    vectors = read_codwoe(find_files(shared / "codwoe", lang)["trial"]).vectors
    assert vectors.keys() == official.keys()
    measures = {"mse": metrics.squared_errors, "cosine": metrics.cosines, "rank": metrics.cosine_ranks}
    for target, true in vectors.items():
        predicted = 0.1 * true + 0.9 * np.roll(true, -1, axis=0)
        scores = {name: measure(predicted, true).mean() for name, measure in measures.items()}
        assert scores == pytest.approx(official[target], abs=1e-4)


def test_the_interval_is_seeded_and_as_wide_as_theory_says():
    hits = np.arange(400) < 200
    assert metrics.interval(hits) == metrics.interval(hits)
    assert metrics.interval(hits) == pytest.approx((0.5 - 0.049, 0.5 + 0.049), abs=0.006)
    assert metrics.interval(np.array([1, INF, INF, INF, 2]), np.median) == (1, INF)


def test_the_paired_test_sees_a_small_steady_gain_and_no_other():
    random = np.random.default_rng(0)
    first = random.normal(size=200)
    gain = metrics.paired_test(first + 0.02 + random.normal(0, 0.02, 200), first)
    assert gain.p < 0.001 and 0 < gain.low < gain.difference < gain.high
    assert metrics.paired_test(first, first) == (0, 0, 0, 1)
    assert metrics.paired_test(np.ones(4), np.zeros(4)).p == pytest.approx(2 / 16, abs=0.02)
    with pytest.raises(ValueError, match="same queries"):
        metrics.paired_test(first, first[1:])
