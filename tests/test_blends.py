"""Prototypes stored as blends of other vectors."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from revdict.hybrid.blends import STAGE, Blends, blended
from revdict.hybrid.encoder import Encoder
from revdict.hybrid.export import export_encoder
from revdict.hybrid.training.pursuit import as_blends, pursue
from revdict.hybrid.weights import find_weights, save_encoder
from revdict.hybrid.word_vectors import WordVectors, restored
from revdict.preprocessing.arrays import Ragged, unit
from revdict.preprocessing.pretrained import load_checkpoint


@given(st.lists(st.sets(st.integers(0, 2**31 - 1), max_size=6), min_size=1, max_size=6))
def test_blends_read_back_as_they_were_written(rows):
    parts = Ragged.joined([np.array(sorted(row), np.int64) for row in rows])
    read = Blends.of_arrays(Blends(parts, np.ones(len(parts.values), np.int8)).arrays()).parts
    assert [read.row(i).tolist() for i in range(len(rows))] == [sorted(row) for row in rows]


def test_pursuit_finds_the_atoms_that_vectors_were_made_of():
    random = np.random.default_rng(0)
    atoms, parts = unit(random.normal(size=(7001, 256))), random.permutation(7001)[:300].reshape(-1, 3)
    targets = unit(np.array([0.7, -0.5, 0.4]) @ atoms[parts])
    blends = pursue(atoms, targets, np.tile([6, 1], 50))
    fit = (blended(atoms, blends) * targets).sum(axis=1)
    assert fit[::2].min() > 0.99
    assert blends.parts.row(0).tolist() == sorted(parts[0])
    assert blends.parts.row(1).tolist() == [parts[1, 0]]


def test_a_blend_draws_on_those_of_earlier_stages():
    random = np.random.default_rng(0)
    atoms, first = unit(random.normal(size=(500, 32))), unit(random.normal(size=(STAGE, 32)))
    targets = np.concatenate([first, -first[:9]])
    blends = pursue(atoms, targets, np.repeat([12, 1], [STAGE, 9]))
    assert blends.parts.values[-9:].tolist() == list(range(500, 509))
    assert (blended(atoms, blends) * targets).sum(axis=1).min() > 0.9


def test_each_word_gets_its_own_prototypes_back_from_a_weights_folder(tmp_path, wordnet):
    base = find_weights("", "en").base
    encoder = Encoder(export_encoder(load_checkpoint(base), {}))
    words = sorted({sense.words[0] for sense in wordnet.senses[::60]})
    counts = np.arange(len(words)) % 3 + 1
    vectors = encoder.encode([sense.gloss[:40] for sense in wordnet.senses[::20][: counts.sum()]])
    learned = WordVectors(words, vectors, counts > 1, counts)
    save_encoder(
        tmp_path, base, "en", {}, {}, {"en": as_blends(learned, np.full(len(vectors), 200), encoder)}
    )
    read = restored(find_weights(str(tmp_path), "en").word_vectors("en"), encoder)
    assert (read.words, list(read.counts), list(read.described)) == (words, list(counts), list(counts > 1))
    assert (read.vectors * vectors).sum(axis=1).mean() > 0.75
    assert np.linalg.norm(read.vectors, axis=1) == pytest.approx(1, abs=1e-4)
