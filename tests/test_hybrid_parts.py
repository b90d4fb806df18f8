"""The pieces of the hybrid method, each against something independent."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from revdict.hybrid.encoder import Encoder
from revdict.hybrid.export import export_encoder
from revdict.hybrid.features import COLUMNS
from revdict.hybrid.searcher import rank_entries, rank_words
from revdict.hybrid.vectors import Vectors, pack_vectors
from revdict.hybrid.weights import find_weights, save_encoder
from revdict.preprocessing.arrays import unit
from revdict.preprocessing.pretrained import load_checkpoint


def test_the_int8_encoder_agrees_with_keras_deltas_included():
    from revdict.models.bert import Bert

    weights = find_weights("", "en")
    checkpoint, deltas = load_checkpoint(weights.base), weights.deltas()
    bert = Bert(checkpoint, rank=deltas["0.up.a"].shape[1])
    for name, value in deltas.items():
        bert.deltas[name].assign(value)
    texts = ["place where bees live", "sad", "when you keep putting things off until it is too late"]
    tokens = bert.token_vectors([bert.tokenizer.encode(text).ids for text in texts])
    expected = unit(np.stack([vectors.mean(axis=0) for vectors in tokens]))
    tuned, plain = (Encoder(export_encoder(checkpoint, d)).encode(texts) for d in (deltas, {}))
    assert (tuned * expected).sum(axis=1).min() > 0.99
    assert (plain * expected).sum(axis=1).max() < 0.95


def test_the_numpy_ranker_agrees_with_keras():
    from revdict.models.ranker import Ranker

    features, model = np.random.default_rng(0).normal(size=(7, len(COLUMNS))), Ranker()
    expected = model({"features": features[None], "present": np.ones((1, 7))})
    assert rank_entries(model.arrays(), features) == pytest.approx(np.asarray(expected)[0], abs=1e-4)


@given(st.lists(st.tuples(st.integers(0, 7), st.floats(-5, 5)), max_size=20))
def test_families_are_ranked_by_the_probability_of_all_their_entries(entries):
    words, logits = np.array([w for w, _ in entries], np.int32), np.array([x for _, x in entries])
    places, probabilities = rank_words(words, logits, families=np.arange(8) // 2)
    total = {word: np.exp(logits[words == word]).sum() / np.exp(logits).sum() for word in words}
    assert sorted(words[places] // 2) == sorted(set(words // 2))
    assert list(probabilities) == sorted(probabilities, reverse=True)
    for place, probability in zip(places, probabilities, strict=True):
        assert logits[place] == pytest.approx(logits[words == words[place]].max())
        own, variant = total[words[place]], total.get(words[place] ^ 1, 0)
        assert probability == pytest.approx(own + variant)
        assert own >= variant - 1e-12


@pytest.mark.parametrize("share", [1, 0.5, 0.001, 0])
def test_the_sign_bits_find_the_nearest_allowed_rows(share):
    random = np.random.default_rng(0)
    rows = unit(random.normal(size=(20_000, 24)) @ random.normal(size=(24, 384))).astype(np.float32)
    vectors, allowed = Vectors(pack_vectors("v", rows), "v"), random.random(len(rows)) < share
    for query in unit(rows[:5] + rows[5:10]):
        nearest = vectors.nearest(query, 50, allowed)
        order = np.argsort(-rows @ query)
        assert allowed[nearest].all()
        assert len(nearest) == min(50, allowed.sum())
        assert set(order[allowed[order]][:10]) <= set(nearest)
        assert vectors.cosines(query, nearest) == pytest.approx(rows[nearest] @ query, abs=0.01)


def test_weights_survive_their_compression(tmp_path):
    random = np.random.default_rng(0)
    delta, vectors = random.normal(size=(64, 4)), unit(random.normal(size=(300, 64)))
    save_encoder(tmp_path, "some/base", "en", {"0.up.a": delta}, ([f"wörd {i}" for i in range(300)], vectors))
    weights = find_weights(str(tmp_path), "en")
    words, restored = weights.word_vectors()
    assert weights.deltas()["0.up.a"] == pytest.approx(delta, abs=0.02)
    assert (weights.base, words[299]) == ("some/base", "wörd 299")
    assert (restored * vectors).sum(axis=1).mean() > 0.93


def test_training_makes_weights_that_an_index_can_use(tmp_path, home, capsys):
    from revdict.cli import main

    glosses = {
        "jib": "a small front sail",
        "keel": "the beam under a hull",
        "galley": "the kitchen of a ship",
    }
    other = {
        "jib": "a sail set forward",
        "keel": "a hull's lowest beam",
        "galley": "a ship's room for cooking",
    }
    casual = {"jib": "little sail at the front", "keel": "spine of a boat", "galley": "where sailors cook"}
    files = {"a": glosses, "b": other, "en-train": casual, "en-train-ranker": casual, "en-dev": casual}
    for name, rows in files.items():
        column = "description" if rows is casual else "definition"
        (tmp_path / f"{name}.tsv").write_text(
            f"word\t{column}\n" + "".join(f"{w}\t{t}\n" for w, t in rows.items())
        )
    first, second, folder = (str(tmp_path / name) for name in ("a.tsv", "b.tsv", "hybrid-english"))
    options = ["--descriptions", str(tmp_path), "--out", str(tmp_path), "--quick"]
    assert main(["train", "--model", "hybrid", "--dictionary", first, second, *options]) == 0
    assert find_weights(folder, "en").deltas()["0.up.b"].any()
    assert main(["build", "ship", first, "--lang", "en", "--encoder", folder]) == 0
    capsys.readouterr()
    assert main(["a boat's kitchen", "--index", "ship", "--json"]) == 0
    assert '"word": "galley"' in capsys.readouterr().out
