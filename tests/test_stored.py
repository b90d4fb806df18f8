"""What released versions saved keeps opening. Add a zip for each new format; never remake an old one."""

import json
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from revdict import ReverseDictionary
from revdict.hybrid.building import encoder_part
from revdict.hybrid.encoder import Encoder
from revdict.hybrid.weights import find_weights
from revdict.hybrid.word_vectors import restored
from revdict.index import Index
from revdict.shelf import FORMAT
from revdict.training.runs import Run


def unpack(name, folder):
    with ZipFile(Path(__file__).parent / "stored" / f"{name}.zip") as stored:
        stored.extractall(folder)


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_index_opens_whole(home, version):
    unpack(f"index-format-{version}", home)
    words = ReverseDictionary.load("latin")
    assert [(sense.words, sense.pos, sense.gloss) for sense in words.index.tables.lexicon().senses] == [
        (("apis",), "noun", "animal quod mel facit"),
        (("navis",), "noun", "vehiculum quod in mari natat"),
    ]
    for method in ("bm25", "graph-weighted"):  # one whose part is stored, and one that must derive its own
        assert words.search("mel", method=method)[0].word == "apis"


@pytest.mark.parametrize("name", ["run-format-1", "run-format-1-memory"])
def test_a_stored_run_predicts_what_it_did(tmp_path, name):
    unpack(name, tmp_path)
    run = Run.open(tmp_path / "transformer-sgns-en")
    then = np.array([item["sgns"] for item in json.loads((run.folder / "predictions/en.json").read_bytes())])
    assert run.predict(run.dataset("en").test.glosses, "en") == pytest.approx(then, abs=1e-4)


@pytest.mark.parametrize(("version", "layer"), [(1, "5.mix"), (2, "4.mix"), (3, "4.mix")])
def test_stored_weights_give_the_vectors_they_did_and_still_search(tmp_path, wordnet, version, layer):
    unpack(f"weights-format-{version}", tmp_path)
    folder = str(tmp_path / "hybrid-english")
    weights, expected = find_weights(folder, "en"), np.load(tmp_path / "expected.npy")
    learned = restored(weights.word_vectors("en"), Encoder(encoder_part(weights)))
    # From format 3 on they are made with the int8 encoder, which rounds differently on each processor.
    assert learned.vectors == pytest.approx(expected, abs=1e-3 if version < 3 else 0.04)
    assert (learned.vectors * expected).sum(axis=1).min() > 0.98
    assert weights.query_deltas().keys() == {f"{layer}.a", f"{layer}.b"}
    words = ReverseDictionary(Index.of(wordnet.restrict(learned.words), folder))
    assert words.search("someone who fixes your teeth")[0].word == "dentist"
