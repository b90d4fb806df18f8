"""train.py: planning the grid, skipping, resuming, failing and refusing."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from revdict.preprocessing.codwoe import read_submission
from revdict.preprocessing.errors import RevdictError
from revdict.training import cells, grid
from revdict.training.languages import by_language
from revdict.training.runs import Run
from tests.training_data import command, write_codwoe, write_dictionary

BASELINE = ["--data", "codwoe", "--model", "baseline"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_codwoe(tmp_path / "codwoe", "en")
    return tmp_path


@pytest.fixture
def planned(monkeypatch):
    """The cells that reach training, which is left out."""
    seen = []
    monkeypatch.setattr(grid, "train_cell", seen.append)
    monkeypatch.setattr("revdict.train.merge_submissions", lambda cells: None)
    return seen


def test_codwoe_files_give_one_submission_with_every_target(capsys):
    assert command(*BASELINE, "--quick", "--target", "sgns", "char", "electra") == 0
    said = capsys.readouterr()
    assert said.out.split() == ["runs/baseline-sgns-en", "runs/baseline-char-en"]
    assert "Passing over electra for en" in said.err
    ids, vectors = read_submission(Path("runs/submissions/baseline-en.json"))
    assert ids == [f"en.revdict.{n}" for n in range(1, 11)]
    assert {target: rows.shape for target, rows in vectors.items()} == {"sgns": (10, 256), "char": (10, 256)}
    assert Run.open("runs/baseline-char-en").manifest["input"] == "characters"


def test_a_cell_is_skipped_only_with_the_same_data_and_settings(request):
    assert command(*BASELINE, "--epochs", 50, "--budget", 0.001) == 0
    assert len(Run.open("runs/baseline-sgns-en").manifest["history"]) == 1
    planned = request.getfixturevalue("planned")
    command(*BASELINE, "--epochs", 50, "--budget", 0.001)
    assert not planned
    command(*BASELINE, "--epochs", 51, "--budget", 0.001)
    assert len(planned) == 1
    path = Path("codwoe/en.train.json")
    path.write_text(path.read_text().replace("red", "pink"))
    command(*BASELINE, "--epochs", 50, "--budget", 0.001)
    assert len(planned) == 2


def test_an_interrupted_cell_resumes_to_the_same_result(monkeypatch, capsys):
    from revdict.models import fitting

    def interrupt(message):
        raise KeyboardInterrupt

    arguments = ["--data", "codwoe", "--model", "transformer", "--batch-size", 32, "--epochs", 2]
    assert command(*arguments) == 0
    folder = Path("runs/transformer-sgns-en")
    _, whole = read_submission(folder / "predictions/en.json")
    (folder / "saved_model/saved_model.pb").unlink()
    with monkeypatch.context() as patch:
        patch.setattr(fitting, "say", interrupt)
        assert command(*arguments) == 130
    assert Run.open(folder).manifest["model"] == "transformer"
    capsys.readouterr()
    assert command(*arguments) == 0
    said = capsys.readouterr().err
    assert "resuming after epoch 1" in said and "epoch 1/2" not in said
    assert read_submission(folder / "predictions/en.json")[1]["sgns"] == pytest.approx(
        whole["sgns"], abs=1e-5
    )


def test_a_failed_cell_is_reported_and_the_others_go_on(monkeypatch, capsys):
    fit = cells._fit
    monkeypatch.setattr(
        cells, "_fit", lambda cell, *rest: 1 / 0 if cell.target == "sgns" else fit(cell, *rest)
    )
    assert command(*BASELINE, "--quick", "--target", "sgns", "char") == 1
    said = capsys.readouterr()
    assert said.out.split() == ["runs/baseline-char-en"]
    assert "baseline-sgns-en failed. ZeroDivisionError" in said.err.splitlines()[-1]


def test_multi_takes_the_languages_that_have_the_target(folder, planned):
    write_codwoe(folder / "codwoe", "ru", ["sgns"])
    assert command(*BASELINE, "--lang", "ru", "multi", "--target", "sgns", "char") == 0
    assert {cell.name: list(cell.data) for cell in planned} == {
        "baseline-sgns-ru": ["ru"],
        "baseline-sgns-multi": ["en", "ru"],
    }


def test_a_dictionary_too_small_fails_only_its_own_cells(folder, planned, capsys):
    dictionary, vectors = write_dictionary(folder, "en")
    Path("fr-tiny.tsv").write_text("word\tdefinition\nchat\tpetit félin domestique\n", encoding="utf-8")
    assert (
        command("--dictionary", dictionary, "fr-tiny.tsv", "--vectors", vectors, "--model", "baseline") == 1
    )
    assert [cell.name for cell in planned] == ["baseline-sgns-en"]
    assert "baseline-sgns-fr failed. The fr dictionary is too small" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--model lstm", "invalid choice"),
        ("--epochs 0", "not a whole number above 0"),
        ("--budget nan", "not a number above 0"),
        ("--model hybrid baseline", "trained alone"),
        ("--lang fr", "no dictionary for fr"),
        ("--lang multi", "two or more languages"),
        ("--lang en fr --dictionary words.tsv", "Say which language words.tsv"),
        ("--vectors absent.vec", "no file absent.vec"),
        ("--data absent", "absent is not a folder"),
        ("--data codwoe --lang fr", "no fr.train.json"),
        ("--data codwoe --target electra", "Nothing to train"),
        ("--data codwoe --vectors x.vec", "not --data"),
        ("--data codwoe --dictionary wordnet", "not allowed with"),
    ],
)
def test_a_wrong_request_gets_one_line(arguments, message, planned, capsys):
    assert command(*arguments.split()) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert not planned


def test_a_bad_file_in_any_language_stops_the_grid_before_it_starts(folder, planned, capsys):
    path = write_codwoe(folder / "codwoe", "ru") / "ru.dev.json"
    items = json.loads(path.read_text())
    items[4]["sgns"].pop()
    path.write_text(json.dumps(items))
    assert command(*BASELINE, "--lang", "en", "ru") == 2
    assert "ru.dev.json: item 5 (id 'ru.dev.5')" in capsys.readouterr().err
    assert not planned


def test_a_folder_that_is_no_run_is_left_alone(planned, capsys):
    Path("runs/baseline-sgns-en").mkdir(parents=True)
    Path("runs/baseline-sgns-en/notes.txt").write_text("mine")
    assert command(*BASELINE) == 2
    assert "is not a run folder" in capsys.readouterr().err
    assert not planned


def test_files_are_sorted_by_language():
    given = ["data/fr-words.tsv", "ru=words.tsv", "wordnet", "wiktionary-es", "en_more.csv"]
    assert by_language("--dictionary", given, ["multi"]) == {
        "fr": ["data/fr-words.tsv"],
        "ru": ["words.tsv"],
        "en": ["wordnet", "en_more.csv"],
        "es": ["wiktionary-es"],
    }
    assert by_language("--dictionary", ["my-words.tsv"], ["it"]) == {"it": ["my-words.tsv"]}
    with pytest.raises(RevdictError, match="fr=my-words"):
        by_language("--dictionary", ["my-words.tsv"], ["it", "fr"])


def test_help_needs_no_tensorflow():
    script = Path(__file__).parents[1] / "train.py"
    shown = subprocess.run(
        [sys.executable, "-X", "importtime", script, "--help"], capture_output=True, text=True
    )
    assert shown.returncode == 0 and "--scheduler" in shown.stdout
    assert "tensorflow" not in shown.stderr


def test_cells_run_on_a_two_worker_cluster(capsys):
    distributed = pytest.importorskip("distributed")
    quiet = {
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, **quiet) as cluster:
        address = cluster.scheduler_address
        assert command(*BASELINE, "--quick", "--target", "sgns", "char", "--scheduler", address) == 0
        with distributed.Client(address) as client:
            done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert list(done.values()) == [1, 1]
    assert sorted(capsys.readouterr().out.split()) == ["runs/baseline-char-en", "runs/baseline-sgns-en"]
    assert list(read_submission(Path("runs/submissions/baseline-en.json"))[1]) == ["sgns", "char"]
