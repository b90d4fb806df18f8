"""The text layers against plain Python, and the vocabularies."""

import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from revdict.preprocessing.text import tidy, tokenize
from revdict.preprocessing.vocabulary import commonest, learn_subwords, lemma_table

TEXTS = st.lists(st.text("abZ9 éÈñœệЙйЁёДом.,'’-_\t\n\xa0\xad", max_size=12), min_size=1, max_size=4)
PIECES = ["▁", "a", "b", "д", "▁a", "ab", "▁aba", "дд"]


@pytest.fixture(scope="module")
def layers():
    import tensorflow as tf

    from revdict.models.text_layers import Standardize, Subwords

    def applied(layer):
        graph = tf.function(layer.call, input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
        return lambda texts: [text.decode() for text in graph(tf.constant(texts)).numpy()]

    return (
        applied(Standardize(True, 99)),
        applied(Standardize(False, 99)),
        applied(Subwords(" ".join(PIECES), 99)),
    )


@given(TEXTS, st.sampled_from(["NFC", "NFD"]))
def test_tensorflow_reads_text_as_python_does(layers, texts, form):
    words, characters, _ = layers
    typed = [unicodedata.normalize(form, text) for text in texts]
    assert words(typed) == [" ".join(tokenize(text)) or "\ufffd" for text in texts]
    assert characters(typed) == [tidy(text) or "\ufffd" for text in texts]


def test_invalid_bytes_and_stray_accents_are_survived(layers):
    assert layers[0]([b"caf\xe9 au", b"e", "\u0301x".encode()]) == ["caf au", "e", "\u0301x"]


@given(st.lists(st.text("abд?", min_size=1, max_size=8), min_size=1, max_size=4))
def test_subwords_are_the_longest_from_the_left(layers, words):
    expected = []
    for rest in ("▁" + word for word in words):
        while rest:
            expected.append(max((p for p in PIECES if rest.startswith(p)), key=len, default=rest[0]))
            rest = rest[len(expected[-1]) :]
    assert layers[2]([" ".join(words), "a"]) == [" ".join(expected), "▁a"]


def test_subwords_join_the_commonest_pairs_first():
    pieces = learn_subwords({"low": 5, "slow": 2, "x": 1}, 100)
    assert pieces[:6] == ["l", "o", "s", "w", "x", "▁"]
    assert pieces[6:9] == ["lo", "low", "▁low"] and "▁slow" in pieces and "▁x" not in pieces
    assert len(learn_subwords({"low": 5, "slow": 2}, 7)) == 7


def test_a_vocabulary_leaves_out_what_was_seen_once():
    assert commonest(Counter("abbccc"), 9) == ["c", "b"]


def test_the_lemma_table_has_unseen_inflections_and_settles_clashes():
    table = lemma_table({"en": Counter(mouse=1, pains=1), "fr": Counter(a=1)})
    assert (table["mice"], table["pains"], table["a"]) == ("mouse", "pain", "avoir") and "geese" not in table
    assert "a" not in lemma_table({"en": Counter(a=2), "fr": Counter(a=1)})


def test_batches_hold_every_row_once_with_little_padding():
    from revdict.models.fitting import batches

    lengths = np.random.default_rng(0).geometric(0.1, 20_000)
    cut = batches(lengths, 192, np.random.default_rng(1))
    assert sorted(np.concatenate(cut)) == list(range(len(lengths)))
    assert sum(len(rows) * lengths[rows].max() for rows in cut) < 1.25 * lengths.sum()
