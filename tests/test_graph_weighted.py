import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from revdict.graph import walks as walking
from revdict.graph.evidence import evidence, incoming_arrays
from revdict.graph.fitting import Example, Sample, first_guess, flat, improve
from revdict.graph.walks import Walks
from revdict.graph.weighted import WeightedGraph, load_weights
from revdict.graph.weighting import summed, weighted_arrays
from revdict.index import Index
from revdict.methods import make_searcher
from revdict.preprocessing.arrays import Ragged
from revdict.preprocessing.lexicon import Lexicon, Relation, Sense
from revdict.preprocessing.query import parse_query
from revdict.preprocessing.ranking import Allowed, Searcher
from revdict.preprocessing.tables import Tables
from revdict.shelf import build_index, open_index
from tests.test_graph import SEEDS, index_of, random_rows, random_text, scores_by_word


def scores(senses, description):
    return scores_by_word(Index.of(Lexicon("gv", senses)), "graph-weighted", description)


def test_a_hub_and_a_long_gloss_count_for_less_where_the_papers_graph_ties():
    rows = [(f"w{i}", "w1 w2") for i in range(100, 160)]
    rows += [
        ("w1", "x1"),
        ("w2", "x2"),
        ("w3", "x3"),
        ("w4", "w3 x4"),
        ("w5", "w3 x5 x6 x7 x8 x9 x10 x11 x12"),
    ]
    index = index_of(rows)
    plain, weighted = (scores_by_word(index, method, "w1 w3") for method in ("graph", "graph-weighted"))
    assert plain["w4"] == plain["w5"]
    assert weighted["w4"] > max(weighted["w5"], weighted["w100"])
    assert not {"w1", "w3"} & weighted.keys()


def test_examples_relations_and_synonyms_lead_to_a_word():
    found = scores(
        [
            Sense(("w1", "w2"), "x1", id="a"),
            Sense(("w3",), "x3", examples=("w1 x9",)),
            Sense(("w4",), "x4", id="b", relations=(Relation("hypernym", "a"),)),
            Sense(("w5",), "w2"),
            Sense(("w6",), "x6"),
        ],
        "w1",
    )
    assert found.keys() == {"w2", "w3", "w4", "w5"}


@settings(max_examples=15)
@given(SEEDS, st.sampled_from([1, 5, 25]))
def test_walking_back_from_some_senses_gives_their_evidence(seed, size):
    rng = np.random.default_rng(seed)
    index = index_of(random_rows(rng, size))
    graph, count = make_searcher(index, "graph-weighted"), len(index.tables.glosses)
    queries = [parse_query(index.tables, text) for text in (random_text(rng, size, 5), "qqq", "w0")]
    senses = [np.flatnonzero(rng.random(count) < 0.6) for _ in queries]
    expected = np.concatenate([graph.sense_scores(q)[own] for q, own in zip(queries, senses, strict=True)])
    found = evidence(graph, incoming_arrays(graph, count), queries, Ragged.joined(senses))
    assert found == pytest.approx(expected, rel=2e-3, abs=1e-5)


def test_a_sense_in_common_use_beats_an_unused_one():
    found = scores([Sense(("w1",), "x1", counts=(0,)), Sense(("w2",), "x1", counts=(30,))], "x1")
    assert found["w2"] > found["w1"]


@settings(max_examples=15)
@given(SEEDS, st.sampled_from([1, 5, 60]))
def test_every_way_to_ask_agrees_with_the_dense_formula(seed, size):
    rng = np.random.default_rng(seed)
    index, weights = index_of(random_rows(rng, size)), load_weights()
    tables, walks = index.tables, Walks(index.tables)
    searcher, query = make_searcher(index, "graph-weighted"), parse_query(tables, random_text(rng, size, 5))
    direct, near = summed(walks.to_senses(), weights["senses"]), summed(walks.to_terms(), weights["terms"])
    reached = (direct + near @ direct).toarray()[query.terms]
    say, gain = (
        np.exp(searcher.term_traits([query]) @ list(weights[name].values())) for name in ("say", "gain")
    )
    assert searcher.sense_scores(query) == pytest.approx(say @ np.log1p(gain[:, None] * reached), rel=1e-4)

    senses = rng.random(len(tables.glosses)) < 0.5
    allowed = Allowed(np.isin(np.arange(size), tables.entry_word[senses[tables.entry_sense]]), senses)
    [hits], [expected] = searcher.top([query], 5, allowed), Searcher.top(searcher, [query], 5, allowed)
    assert hits.words.tolist() == expected.words.tolist() == tables.entry_word[hits.entries].tolist()
    assert senses[tables.entry_sense[hits.entries]].all()


def test_neighbours_are_the_strongest_however_the_work_is_split(monkeypatch):
    tables = index_of(random_rows(np.random.default_rng(0), 40)).tables
    every = dict(Walks(tables).to_terms())["context"].toarray()
    monkeypatch.setattr(walking, "_PRODUCTS", 30)
    monkeypatch.setattr(walking, "NEIGHBOURS", 3)
    few = dict(Walks(tables).to_terms())["context"].toarray()
    assert np.sort(few)[:, -3:] == pytest.approx(np.sort(every)[:, -3:])
    assert np.count_nonzero(few, axis=1).max() == 3


def test_corpus_frequencies_play_no_part():
    tables = index_of(random_rows(np.random.default_rng(0), 40)).tables
    blind = Tables({**tables.arrays, "word_zipf": None, "form_zipf": None})
    query = parse_query(tables, "w3 w9")
    [seeing], [unseeing] = (
        make_searcher(Index(t), "graph-weighted").scores([query]) for t in (tables, blind)
    )
    assert np.isfinite(seeing).any()
    assert seeing.tolist() == unseeing.tolist()


@pytest.mark.parametrize("method", ["graph", "graph-flm", "graph-mblm", "graph-weighted"])
def test_a_stored_graph_scores_as_one_in_memory(home, method):
    index = index_of(random_rows(np.random.default_rng(0), 40))
    build_index("made-up", index.tables.lexicon, prepare=lambda stored: make_searcher(stored, method))
    assert (
        scores_by_word(open_index("made-up"), method, "w3 w9") == scores_by_word(index, method, "w3 w9") != {}
    )


@pytest.mark.parametrize("method", ["graph", "graph-mblm", "graph-weighted"])
def test_a_dictionary_without_any_term_finds_nothing(method):
    assert scores_by_word(index_of([("?", "!")]), method, "w1") == {}


@pytest.fixture(scope="module")
def practice():
    """Descriptions that are always the first word of a gloss."""
    rows = random_rows(np.random.default_rng(0), 150)
    tables = index_of(rows).tables
    pairs = [(word, gloss.split()[0]) for word, gloss in rows if word != gloss.split()[0]]
    return Walks(tables), [
        Example(parse_query(tables, text), tables.words.find(word)) for word, text in pairs
    ]


def test_the_shipped_weights_are_those_that_the_fit_makes(practice):
    shipped, guess = load_weights(), first_guess(practice[0])
    assert [(name, *group) for name, group in shipped.items()] == [
        (name, *group) for name, group in guess.items()
    ]
    assert shipped != guess


def test_the_gradient_is_that_of_the_loss(practice):
    walks, examples = practice
    sample, values = Sample(walks, load_weights(), examples, 0), flat(load_weights())
    steps = np.eye(len(values)) * 0.01
    slopes = [(sample.loss(values + step)[0] - sample.loss(values - step)[0]) / 0.02 for step in steps]
    assert sample.loss(values)[1] == pytest.approx(slopes, abs=1e-3)


def test_fitting_learns_what_the_descriptions_are_like(practice):
    walks, examples = practice

    def mean_rank(weights):
        searcher = WeightedGraph(walks.tables, weighted_arrays(walks, weights), weights)
        rows = searcher.scores([example.query for example in examples])
        return np.mean(
            [np.sum(row >= row[example.word]) for row, example in zip(rows, examples, strict=True)]
        )

    guess = first_guess(walks)
    fitted = improve(walks, guess, examples, 0)
    assert max(fitted["senses"], key=fitted["senses"].get) == "start of gloss"
    assert mean_rank(fitted) < 0.9 * mean_rank(guess)
