"""Real models, trained once on made-up data, then used in every way that a run can be."""

import json
import shutil
import subprocess
import sys
import unicodedata

import numpy as np
import pytest

from revdict import ReverseDictionary, evaluate
from revdict.commands import run as run_command
from revdict.index import Index
from revdict.preprocessing.arrays import unit
from revdict.preprocessing.codwoe import read_codwoe, read_submission
from revdict.preprocessing.errors import RevdictError
from revdict.training.runs import Run
from tests.training_data import command, write_dictionary

WORD_RUNS = ["baseline-sgns-en", "advanced-sgns-en", "transformer-sgns-multi"]
RUNS = [*WORD_RUNS, "advanced-char-ru"]
TEXTS = [
    "Small, RED cat!",
    "small red mice",
    "БОЛЬШОЙ Зелёный Дом",
    unicodedata.normalize("NFD", "café большой зелёный"),
    "unheardofword 🐈 猫",
    "wolf " * 500,
    "?!",
    "",
]
SERVE = """
import json, sys
import tensorflow as tf
folders, texts = json.load(sys.stdin)
answers = []
for folder in folders:
    model = tf.saved_model.load(folder)
    name = min(name for name in model.signatures if name.startswith("top_words"))
    top = model.signatures[name](texts=tf.constant(texts), k=tf.constant(3))
    answers.append({
        "vectors": model.serve(texts).numpy().tolist(),
        "empty": model.signatures["serving_default"](texts=tf.constant([""]))["output_0"].numpy().tolist(),
        "words": [[word.decode() for word in row] for row in top["words"].numpy()],
        "scores": top["scores"].numpy().tolist(),
    })
assert not any(name.startswith("revdict") for name in sys.modules)
print(json.dumps(answers))
"""


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    (en, en_vectors), (ru, ru_vectors) = write_dictionary(folder, "en"), write_dictionary(folder, "ru")
    common = ["--dictionary", en, ru, "--out", folder / "runs", "--batch-size", 16]
    vectors = ["--vectors", en_vectors, ru_vectors]
    assert command(*common, *vectors, "--lang", "en") == 0
    assert command(*common, *vectors, "--lang", "multi", "--model", "transformer", "--epochs", 3) == 0
    assert command(*common, "--lang", "ru", "--model", "advanced", "--target", "char", "--quick") == 0
    return {name: Run.open(folder / "runs" / name) for name in RUNS}


@pytest.mark.parametrize("name", WORD_RUNS)
def test_predictions_beat_the_mean_and_dont_collapse(runs, name):
    for lang in runs[name].langs:
        data = runs[name].dataset(lang)
        predicted, true = runs[name].predict(data.test.glosses, lang), data.test.vectors
        assert np.mean((predicted - true) ** 2) < 0.7 * np.mean((data.train.vectors.mean(0) - true) ** 2)
        assert predicted.std(axis=0).mean() > 0.3 * true.std(axis=0).mean()


@pytest.mark.parametrize("name", RUNS[1:])
def test_padding_changes_nothing(runs, name):
    from revdict.models.text_model import padded

    model = runs[name]._model
    ids, rows = model.encode(TEXTS[:4]), np.arange(4)
    tight, loose = (model.forward(padded(ids, rows, width)).numpy() for width in (None, 100))
    assert tight == pytest.approx(loose, abs=1e-5)
    assert model.predict(TEXTS[:1]) == pytest.approx(tight[:1], abs=1e-5)
    assert np.abs(tight[0] - tight[2]).max() > 1e-4


def test_the_layers_are_the_blogs(runs):
    def layers(name):
        return " ".join(type(layer).__name__ for layer in runs[name]._model.model.layers[1:])

    assert layers("baseline-sgns-en") == "TextVectorization Embedding Flatten Dense"
    assert layers("advanced-sgns-en") == "TextVectorization Embedding Dense Bidirectional Dense LSTM Dense"


def test_case_accents_and_unseen_inflections_change_nothing(runs):
    texts = {
        "en": ["small red mouse café", "Smaller, RED mice CAFE\u0301!", "small red goose café"],
        "ru": ["большой зелёный дом", "БОЛЬШИ\u0301МИ Зеле\u0308ными дома\u0301ми", "большой зелёный кот"],
    }
    for name in WORD_RUNS:
        for lang in runs[name].langs:
            plain, dressed, other = runs[name].predict(texts[lang], lang)
            assert dressed == pytest.approx(plain, abs=1e-5)
            assert np.abs(other - plain).max() > 0.01


def test_saved_models_match_python_with_only_tensorflow(runs, tmp_path):
    request = json.dumps([[str(run.folder / "saved_model") for run in runs.values()], TEXTS])
    served = subprocess.run(
        [sys.executable, "-c", SERVE], input=request, capture_output=True, text=True, cwd=tmp_path
    )
    assert served.returncode == 0, served.stderr
    for run, answer in zip(runs.values(), json.loads(served.stdout), strict=True):
        data = run.dataset(run.langs[0])
        expected = run.predict(TEXTS, data.lang)
        assert np.array(answer["vectors"]) == pytest.approx(expected, abs=1e-4)
        assert np.array(answer["empty"]) == pytest.approx(expected[-1:], abs=1e-4)
        cosines = unit(expected) @ unit(data.candidate_vectors).T
        assert np.array(answer["scores"]) == pytest.approx(-np.sort(-cosines)[:, :3], abs=1e-4)
        assert answer["words"][0][0] == data.candidates[cosines[0].argmax()]


def test_a_moved_run_looks_words_up(runs, tmp_path):
    moved = shutil.copytree(runs["baseline-sgns-en"].folder, tmp_path / "moved")
    words = ReverseDictionary(Index.of(Run.open(moved).dataset("en").lexicon))
    assert words.search("a small green horse", method=str(moved))[0].word == "greenhorse"
    with pytest.raises(RevdictError, match="is for ru, but the index is in en"):
        words.search("a small green horse", method=str(runs["advanced-char-ru"].folder))


def test_the_written_predictions_are_the_saved_models(runs):
    run = runs["advanced-sgns-en"]
    ids, vectors = read_submission(run.folder / "predictions" / "en.json")
    reference = read_codwoe(run.folder / "predictions" / "en.reference.json")
    assert ids == reference.ids == [f"en.revdict.{n + 1}" for n in range(len(ids))]
    assert vectors["sgns"] == pytest.approx(run.predict(reference.glosses, "en"), abs=1e-5)


def test_a_run_knows_what_it_has_seen(runs):
    run = runs["baseline-sgns-en"]
    data = run.dataset("en")
    assert run.seen(data.train.words[0], data.train.glosses[0].upper() + ".")
    assert not run.seen(["another"], data.train.glosses[0])
    assert not any(map(run.seen, data.test.words, data.test.glosses))


def test_evaluate_scores_the_runs(runs, capsys):
    folders = [str(runs[name].folder) for name in WORD_RUNS[:2]]
    assert run_command(evaluate.main, ["--systems", *folders, "--json"]) == 0
    rows = {row["system"]: row for row in json.loads(capsys.readouterr().out)}
    assert rows["advanced-sgns-en"]["target_source"] == "en-toy.vec"
    assert rows["advanced-sgns-en"]["rank"] < 0.2


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("manifest.json", None, "not a run folder"),
        ("manifest.json", "{", "manifest.json can't be read"),
        ("manifest.json", '{"format": 99}', "Upgrade revdict"),
        ("model.keras", None, "model.keras is missing"),
        ("model.keras", "cut off", "model.keras can't be read"),
        ("data/en/vectors.npy", "", "data set in .* is damaged"),
    ],
)
def test_a_damaged_run_says_so(runs, tmp_path, file, text, message):
    folder = shutil.copytree(runs["baseline-sgns-en"].folder, tmp_path / "run")
    (folder / file).unlink() if text is None else (folder / file).write_text(text)
    with pytest.raises(RevdictError, match=message):
        run = Run.open(folder)
        run.predict(run.dataset("en").test.glosses, "en")
