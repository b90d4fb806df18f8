"""Splits, targets and stored data sets."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from revdict.preprocessing.cleaning import gloss_key
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.lexicon import Lexicon, Relation, Sense, Source
from revdict.preprocessing.splits import Splits, split_lexicon, split_rows
from revdict.training import targets
from revdict.training.dataset import Dataset, Pairs
from revdict.training.options import DataOptions
from revdict.training.preparing import dictionary_dataset, language_data
from tests.training_data import entries, write_dictionary

GLOSSES = st.builds(
    lambda form, n: form.format(n),
    st.sampled_from(["thing {}", "Thing {}.", "(slang) thing, {}"]),
    st.integers(0, 30),
)
SENSES = st.lists(st.builds(Sense, st.tuples(st.sampled_from("abcdef")), GLOSSES), min_size=20, max_size=60)
ANIMALS = Splits(Lexicon("en", [Sense((gloss.split()[-1],), gloss) for _, gloss, _ in entries("en")]), [], [])


@given(SENSES, st.integers(0, 5))
def test_no_gloss_is_on_two_sides(senses, seed):
    splits = split_lexicon(Lexicon("en", senses), seed)
    rows = split_rows([sense.gloss for sense in senses], seed)
    for sides in (
        [splits.train.senses, splits.dev, splits.test],
        [[senses[i] for i in part] for part in rows],
    ):
        keys = [{gloss_key(sense.gloss) for sense in side} for side in sides]
        assert sum(map(len, keys)) == len(set().union(*keys)) == len({gloss_key(s.gloss) for s in senses})
    assert splits == split_lexicon(Lexicon("en", senses), seed)


def test_held_out_words_have_a_vector_and_a_training_sense(tmp_path):
    dictionary, vectors = write_dictionary(tmp_path, "en")
    lines = vectors.read_text().splitlines()[1:31]
    vectors.write_text("\n".join(["30 256", *lines]))
    options = DataOptions("en", (str(dictionary),), vectors=vectors)
    data = Dataset.load(language_data(options).folder("sgns"))
    assert len(data.candidates) == 30 and len(data.test) > 20
    for words, vector in zip(data.test.words, data.test.vectors, strict=True):
        assert words[0] in data.lexicon.words
        assert (vector == data.candidate_vectors[data.candidates.index(words[0])]).all()
    assert set(data.test.glosses).isdisjoint(sense.gloss for sense in data.lexicon.senses)
    other = Dataset.load(language_data(replace(options, seed=1)).folder("sgns"))
    assert other.test.glosses != data.test.glosses


def test_a_data_set_is_made_once_and_again_when_its_file_changes(tmp_path, capsys):
    path = tmp_path / "animals.tsv"
    path.write_text(
        "word\tdefinition\n" + "".join(f"{s.words[0]}\t{s.gloss}\n" for s in ANIMALS.train.senses)
    )
    first = dictionary_dataset([str(path)], "en")
    assert "Preparing" in capsys.readouterr().err
    assert dictionary_dataset([str(path)], "en").fingerprint == first.fingerprint
    assert not capsys.readouterr().err
    path.write_text(path.read_text().replace("red", "pink"))
    assert dictionary_dataset([str(path)], "en").fingerprint != first.fingerprint


def test_a_stored_data_set_comes_back_the_same(tmp_path):
    sense = Sense(
        ("Дом",), "жильё", "noun", ("мой дом",), ("rare",), "1", (Relation("also", "1"),), (2,), (1,), "s"
    )
    vectors = np.arange(6, dtype=np.float32).reshape(2, 3)
    labelled, bare = (
        Pairs(["a", "b"], ["x", "y"], [("дом",), ("дом", "изба")], vectors),
        Pairs(["c"], ["z"], None, None),
    )
    lexicon = Lexicon("ru", [sense], (Source("s", "MIT"),))
    data = Dataset("ru", "sgns", "made up", labelled, labelled.take([1]), bare, ["дом"], vectors[:1], lexicon)
    data.save(tmp_path)
    back = Dataset.load(tmp_path)
    assert (back.fingerprint, back.lexicon, back.train.words) == (data.fingerprint, lexicon, labelled.words)
    assert (back.dev.vectors == vectors[1:]).all() and back.test.vectors is back.test.words is None


def test_skip_gram_is_seeded_and_needs_five_uses():
    senses = [*ANIMALS.train.senses, *[Sense(("emu", "yak"), "yaks or emu")] * 4, Sense(("yak",), "a yak")]
    splits = Splits(Lexicon("en", senses), [], [])
    first, second = (targets.skip_gram(splits, DataOptions("en")).vectors for _ in range(2))
    assert "yak" in first and "emu" not in first
    assert all((first[word] == second[word]).all() for word in first)


def test_a_corpus_loses_its_held_out_glosses(tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("the dog barks\nA small CAT.\ncat\ta small cat\n" * 9)
    splits = ANIMALS._replace(test=[Sense(("cat",), "a small cat")])
    assert list(targets.skip_gram(splits, DataOptions("en", corpus=corpus)).vectors) == ["dog"]


def test_word2vec_files(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("4 2\nCat 1 1\ncat 2 2\nIce_Cream 3 3\nzero 0 0\n")
    vectors = targets.pretrained(path, ["cat", "ice cream", "zero", "dog"]).vectors
    assert {word: vector[0] for word, vector in vectors.items()} == {"cat": 2, "ice cream": 3}
    for text, message in (
        ("cat 1 1\n", "not a whole"),
        ("2 2\ncat 1 1\n", "not a whole"),
        ("1 2\ncat nan 1\n", "NaN"),
    ):
        path.write_text(text)
        with pytest.raises(RevdictError, match=message):
            targets.pretrained(path, ["cat"])


def test_words_spelled_alike_get_like_char_vectors():
    from revdict.preprocessing.arrays import unit

    words = sorted({word for word, _, _ in entries("en")})
    vectors = targets.spelling(words, DataOptions("en")).vectors
    cat, dog, other = unit(np.array([vectors[word] for word in ("yellowcat", "yellowdog", "redgoose")]))
    assert cat.shape == (256,) and cat @ dog > cat @ other


def test_a_contextual_vector_is_of_the_word_in_its_example(monkeypatch):
    from revdict.models import contextual

    asked = []

    def encode(encoder, usages):
        asked.extend(usages)
        return np.random.default_rng(0).normal(size=(len(usages), 300)).astype(np.float32)

    monkeypatch.setattr(contextual, "usage_vectors", encode)
    items = [
        ("mouse", ["no match", "Two Mice ran"]),
        ("cat", ["a catalogue"]),
        ("dog", []),
        ("cat", []),
        ("emu", []),
    ]
    vectors = targets.contextual(items, 3, DataOptions("en"))
    assert asked == [("Two ", "Mice", " ran"), ("", "cat", ""), ("", "dog", ""), ("", "emu", "")]
    assert vectors.shape == (5, 256) and (vectors[1] == vectors[3]).all()
    assert vectors[:3].mean(axis=0) == pytest.approx(0, abs=1e-4)  # centred on the training items alone


def test_the_encoder_reads_both_the_word_and_its_context():
    from revdict.models.contextual import Usage, usage_vectors
    from revdict.preprocessing.arrays import unit

    usages = [
        Usage("the ", "bank", " raised its interest rates"),
        Usage("she put her money in the ", "bank", ""),
        Usage("reeds grow on the muddy ", "bank", " of the stream"),
        Usage("the ", "thief", " raised its interest rates"),
    ]
    first, *others = unit(usage_vectors("sentence-transformers/all-MiniLM-L6-v2", usages))
    same_sense, other_sense, other_word = np.array(others) @ first
    assert same_sense > other_sense > other_word


def test_a_trial_file_is_split(tmp_path):
    items = [
        {"id": f"en.trial.{n}", "word": word, "gloss": gloss, "sgns": vector.tolist()}
        for n, (word, gloss, vector) in enumerate(list(entries("en"))[::8])
    ]
    (tmp_path / "en.trial.complete.json").write_text(json.dumps(items))
    data = Dataset.load(language_data(DataOptions("en", codwoe=tmp_path)).folder("sgns"))
    assert (len(data.train), len(data.dev), len(data.test), len(data.candidates)) == (32, 8, 8, 48)
    assert data.target_source == "CODWOE trial sgns" and len(data.lexicon.senses) == 32


def test_the_contrastive_term_is_the_rank_where_the_cosines_are_far_apart():
    from revdict.models.fitting import contrastive_loss

    others = np.array([[1, 0], [1, 0.1], [-1, 0], [-1, 1]], np.float32)
    predicted, true = np.array([[2, 0]], np.float32), np.array([[0, 3]], np.float32)
    assert float(contrastive_loss(predicted, true, others)) == pytest.approx(0.5, abs=1e-3)


def test_token_dropout_masks_its_share_and_never_a_whole_text():
    from revdict.models.fitting import thinned

    ids = np.tile(np.array([[5, 6, 7, 8, 9, 3], [4, 0, 0, 0, 0, 0]], np.int32), (500, 1))
    kept = thinned(ids, 0.3, np.random.default_rng(0))
    assert (kept[1::2] == ids[1::2]).all()
    assert ((kept == ids) | (kept == 0)).all()
    assert (kept[::2] == 0).mean() == pytest.approx(0.3, abs=0.03)
