"""The steps of `train.py --model hybrid`."""

import numpy as np

from revdict.hybrid.encoder import Encoder
from revdict.hybrid.export import export_encoder
from revdict.hybrid.training.claims import Claims
from revdict.hybrid.training.contests import Corpus, Field
from revdict.hybrid.training.contrast import contrasted
from revdict.hybrid.training.pairs import Clue, meant_senses
from revdict.hybrid.training.recipes import ENGLISH
from revdict.hybrid.training.words import Groups, word_vectors
from revdict.hybrid.weights import find_weights
from revdict.index import Index
from revdict.models.tuning import ClueMatcher
from revdict.preprocessing.arrays import unit
from revdict.preprocessing.lexicon import Lexicon, Sense
from revdict.preprocessing.pretrained import load_checkpoint


def tables_of(*words):
    return Index.of(
        Lexicon("en", [Sense((word,), f"meaning {i}", "noun") for i, word in enumerate(words)])
    ).tables


def test_contrast_takes_out_what_a_word_shares_with_its_rivals():
    pet, barks, purrs, boat, sails, oars = np.eye(6, dtype=np.float32)
    vectors = unit(np.array([2 * pet + barks, 2 * pet + purrs, 2 * boat + sails, 2 * boat + oars]))
    dog, cat, yacht, _ = unit(contrasted(Groups.by_word([Clue(word, "") for word in range(4)]), vectors))
    assert dog @ purrs < 0 < dog @ pet < dog @ barks
    assert dog @ cat < 0 < vectors[0] @ vectors[1]
    assert yacht @ oars < 0 < yacht @ boat < yacht @ sails


def test_a_clue_is_not_part_of_the_word_vector_that_it_must_find():
    tables = tables_of("bee", "cat")
    senses, vectors = np.eye(5)[:2], np.eye(5, dtype=np.float16)[2:]
    field = Field(Corpus(tables, senses, [Clue(0, "buzzes"), Clue(0, "stings"), Clue(1, "purrs")]), vectors)
    for _ in range(2):  # the first contest leaves no trace
        views, right = field.contest(np.array([0, 2]), np.random.default_rng(0))
        assert right.tolist() == [[True, False], [False, True]]
        assert (views[1] > 0).tolist() == [[1, 0, 0, 1, 0], [0, 1, 0, 0, 0]]


def test_a_described_word_has_a_prototype_for_each_meaning_and_the_weightiest_first():
    tables, (river, money, purrs, whip, noise) = tables_of("bank", "cat"), np.eye(5, dtype=np.float32)
    clues = [Clue(1, "", pos=1), *[Clue(0, "")] * 5, Clue(1, "", pos=1, number=1)]
    vectors = unit(np.array([purrs, river, money, river + noise / 4, money, money, whip]))
    groups = Groups.by_meaning(clues, vectors)
    assert groups.owners.tolist() == [2, 1, 0, 1, 0, 0, 2]
    learned, _ = word_vectors(tables, groups, vectors)
    assert (learned.words, list(learned.counts), list(learned.described)) == (["bank", "cat"], [2, 1], [1, 0])
    assert learned.vectors.argmax(axis=1).tolist() == [1, 0, 2]


def test_a_sense_claims_the_clues_that_mean_it():
    tables, senses = tables_of("bank", "bank", "cat"), np.eye(4, dtype=np.float16)[:3]
    clues = [Clue(0, "by a river"), Clue(0, "keeps money"), Clue(0, "a row of keys", pos=1), Clue(1, "purrs")]
    vectors = np.eye(4, dtype=np.float16)[[1, 0, 3, 2]]
    assert meant_senses(clues, vectors, tables, senses).tolist() == [1, 0, -1, 2]
    encoder = Encoder(export_encoder(load_checkpoint(ENGLISH), {}))
    inputs, right = next(Claims(tables, senses, clues, vectors).batches(encoder, np.random.default_rng(0)))
    for row, claimed in enumerate(right @ inputs["clues"]):
        number = encoder.tokenize(str(claimed.argmax()))[1]
        assert claimed.sum() == 1
        assert number in inputs["tokens"][inputs["texts"] == row]


def test_claiming_a_wrong_clue_or_missing_a_right_one_costs():
    logits = np.array([[20, -20], [20, 20], [-20, -20]], np.float32)
    best, greedy, shy = np.asarray(ClueMatcher.cost(None, np.array([[1, 0]] * 3, np.float32), logits))
    assert best < 0.01 < 10 < min(greedy, shy)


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
    files = {"a": glosses, "b": other, "en-train": casual, "en-train-more": casual, "en-dev": casual}
    parts = "vague", "plain", "phrases", "wide", "loose", "rarer", "broad", "homemade-a", "dev-words"
    files |= {f"en-train.{part}": casual for part in parts}
    for name, rows in files.items():
        column = "description" if rows is casual else "definition"
        (tmp_path / f"{name}.tsv").write_text(
            f"word\t{column}\n" + "".join(f"{w}\t{t}\n" for w, t in rows.items())
        )
    first, second, folder = (str(tmp_path / name) for name in ("a.tsv", "b.tsv", "hybrid-english"))
    options = ["--descriptions", str(tmp_path), "--out", str(tmp_path), "--quick"]
    assert main(["train", "--model", "hybrid", "--dictionary", first, second, *options]) == 0
    assert find_weights(folder, "en").deltas()["0.up.b"].any()
    assert find_weights(folder, "en").word_vectors("en")["described"].all()
    assert main(["build", "ship", first, "--lang", "en", "--encoder", folder]) == 0
    capsys.readouterr()
    assert main(["a boat's kitchen", "--index", "ship", "--json"]) == 0
    assert '"word": "galley"' in capsys.readouterr().out
