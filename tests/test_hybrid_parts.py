"""The pieces of the hybrid method, each against something independent."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from revdict.hybrid.encoder import Encoder
from revdict.hybrid.export import export_encoder
from revdict.hybrid.features import COLUMNS
from revdict.hybrid.packing import pack_vectors
from revdict.hybrid.searcher import rank_entries, rank_words
from revdict.hybrid.variants import Families, word_families
from revdict.hybrid.vectors import Vectors
from revdict.hybrid.weights import find_weights, save_encoder
from revdict.hybrid.word_vectors import WordVectors, as_components, restored
from revdict.index import Index
from revdict.preprocessing.arrays import Ragged, unit
from revdict.preprocessing.lexicon import Lexicon, Sense
from revdict.preprocessing.pretrained import load_checkpoint


def test_the_int8_encoder_agrees_with_keras_deltas_included():
    from revdict.models.bert import Bert

    weights = find_weights("", "en")
    checkpoint, deltas = load_checkpoint(weights.base), weights.query_deltas()
    bert = Bert(checkpoint, rank=deltas["0.up.a"].shape[1])
    for name, value in deltas.items():
        bert.deltas[name].assign(value)
    texts = ["place where bees live", "sad", "when you keep putting things off until it is too late"]
    tokens = bert.token_vectors([bert.tokenizer.encode(text).ids for text in texts])
    expected = unit(np.stack([vectors.mean(axis=0) for vectors in tokens]))
    tuned, plain = (Encoder(export_encoder(checkpoint, d)).encode(texts) for d in (deltas, {}))
    agreement = (tuned * expected).sum(axis=1)  # over many texts: .994, and one in a hundred under .99
    assert agreement.mean() > 0.99
    assert agreement.min() > 0.98
    assert (plain * expected).sum(axis=1).max() < 0.95


def test_the_numpy_ranker_agrees_with_keras():
    from revdict.models.ranker import Ranker

    features, model = np.random.default_rng(0).normal(size=(7, len(COLUMNS))), Ranker()
    expected = model({"features": features[None], "present": np.ones((1, 7))})
    assert rank_entries(model.arrays(), features) == pytest.approx(np.asarray(expected)[0], abs=1e-4)


@given(
    st.lists(st.lists(st.tuples(st.integers(0, 7), st.floats(-5, 5)), max_size=20), min_size=1, max_size=3)
)
def test_families_are_ranked_by_the_probability_of_all_their_entries(queries):
    rows = Ragged.joined([np.array([w for w, _ in entries], np.int32) for entries in queries])
    every_logit = np.array([x for entries in queries for _, x in entries])
    ranked, every_probability = rank_words(rows, every_logit, Families(np.arange(8) // 2, np.ones(8)))
    for i in range(len(queries)):
        words, logits = rows.row(i), Ragged(rows.starts, every_logit).row(i)
        places, probabilities = (
            ranked.row(i) - rows.starts[i],
            Ragged(ranked.starts, every_probability).row(i),
        )
        total = {word: np.exp(logits[words == word]).sum() / np.exp(logits).sum() for word in words}
        assert sorted(words[places] // 2) == sorted(set(words // 2))
        assert list(probabilities) == sorted(probabilities, reverse=True)
        for place, probability in zip(places, probabilities, strict=True):
            assert logits[place] == pytest.approx(logits[words == words[place]].max())
            own, variant = total[words[place]], total.get(words[place] ^ 1, 0)
            assert probability == pytest.approx(own + variant)
            assert own >= variant - 1e-12


@pytest.mark.parametrize("size", [20_001, 300])
@pytest.mark.parametrize("share", [1, 0.95, 0.5, 0.001, 0])
def test_the_scan_finds_the_nearest_allowed_rows_alone_and_in_a_batch(share, size):
    random = np.random.default_rng(0)
    rows = unit(random.normal(size=(size, 24)) @ random.normal(size=(24, 384))).astype(np.float32)
    bonus, allowed = random.random(size) / 4, random.random(size) < share
    queries = unit(rows[:5] + rows[5:10])
    for exact in False, True:
        vectors = Vectors(pack_vectors("v", rows, bonus), "v", exact=exact)
        found, cosines = vectors.nearest(queries, 50, allowed)
        for i, query in enumerate(queries):
            nearest, order = found.row(i), np.argsort(-rows @ query - bonus)
            assert allowed[nearest].all()
            assert min(50, allowed.sum()) == len(set(nearest)) == len(nearest)
            assert set(order[allowed[order]][:25]) <= set(nearest)
            alone, same = vectors.nearest(query[None], 50, allowed)
            assert (list(nearest), list(cosines[found.owners() == i])) == (list(alone.values), list(same))
        expected = (rows[found.values] * queries[found.owners()]).sum(axis=1)
        assert vectors.cosines(queries, found) == pytest.approx(expected, abs=0.01)
        assert cosines == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(("size", "width"), [(1, 384), (2, 16), (900, 128), (900, 768)])
@pytest.mark.parametrize("lean", [0, 3])
def test_cosines_hold_for_any_encoder_even_one_whose_vectors_all_lean_one_way(size, width, lean):
    random = np.random.default_rng(0)
    rows = unit(random.uniform(-1, 1, (size + 1, width)) + lean * random.choice([-1, 1], width))
    query, rows = rows[:1].clip(-0.3, 0.3), rows[1:]
    vectors = Vectors(pack_vectors("v", rows, np.zeros(size)), "v")
    cosines = vectors.cosines(query, Ragged.joined([np.arange(size)]))
    assert cosines == pytest.approx(rows @ query[0], abs=0.01)


@pytest.mark.parametrize(
    ("counts", "odds", "shown"), [((50, 0), 3, 0), ((50, 0), 5, 1), ((50, 50), 1.5, 1), ((0, 0), 1.5, 1)]
)
def test_an_inflected_form_with_few_uses_of_its_own_must_be_clearly_the_likelier(counts, odds, shown):
    pair = ["scream", "screams"]
    senses = [Sense((word,), "a cry", "noun", counts=(n,)) for word, n in zip(pair, counts, strict=True)]
    tables = Index.of(Lexicon("en", senses)).tables
    words = Ragged.joined([tables.words.find_all(pair)])
    ranked, probabilities = rank_words(words, np.log([1, odds]), word_families(tables))
    assert (ranked.values.tolist(), probabilities.tolist()) == ([shown], [1])


def test_weights_survive_their_compression(tmp_path):
    random = np.random.default_rng(0)
    delta, query = random.normal(size=(2, 64, 4))
    vectors = unit(random.normal(size=(300, 100)) @ random.normal(size=(100, 384)))
    learned = WordVectors([f"wörd {i}" for i in range(300)], vectors, np.arange(300) == 7, np.ones(300))
    save_encoder(
        tmp_path, "some/base", "", {"0.up.a": delta}, {"0.up.a": query}, {"de": as_components(learned)}
    )
    weights = find_weights(str(tmp_path), "de")
    words, read, described, _ = restored(weights.word_vectors("de"), encoder=None)
    assert weights.deltas()["0.up.a"] == pytest.approx(delta, abs=0.15)
    assert weights.query_deltas()["0.up.a"] == pytest.approx(query, abs=0.15)
    assert (weights.base, words[299], described.nonzero()[0].tolist()) == ("some/base", "wörd 299", [7])
    assert (read * vectors).sum(axis=1).min() > 0.99
    assert not weights.word_vectors("fr")
