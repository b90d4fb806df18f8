"""evaluate.py on run folders. Their models are look-up tables here; the training tests score real ones."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from revdict.preprocessing.lexicon import Lexicon, Sense
from revdict.training.dataset import Dataset, Pairs
from revdict.training.runs import Run
from tests.test_evaluate_command import command, refusal, rows

WORDS = [f"word{letter}" for letter in "abcdefghijklmnopqrst"]
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 8)).astype(np.float32)


def pairs(split):
    """The glosses of a word share one token, which no other word has."""
    glosses = [f"{split} clue{i}" for i in range(len(WORDS))]
    return Pairs([f"{split}.{i}" for i in range(len(WORDS))], glosses, [(word,) for word in WORDS], VECTORS)


def dataset(lang="en"):
    train = pairs("train")
    lexicon = Lexicon(
        lang, [Sense(words, gloss) for words, gloss in zip(train.words, train.glosses, strict=True)]
    )
    return Dataset(
        lang, "sgns", "random numbers", train, pairs("dev"), pairs("test"), WORDS, VECTORS, lexicon
    )


def make_run(model, *datasets, out="runs"):
    lang = datasets[0].lang if len(datasets) == 1 else "multi"
    folder = Path(out) / f"{model}-sgns-{lang}"
    for data in datasets:
        (folder / "data" / data.lang).mkdir(parents=True)
        data.save(folder / "data" / data.lang)
    epochs = [{"epoch": i, "train_mse": 1 / i, "dev_mse": 2 / i, "dev_cosine": i / 9} for i in (1, 2, 3)]
    manifest = {
        **{"format": 1, "model": model, "target": "sgns", "lang": lang, "settings": {}, "history": epochs},
        **{"lemmatizer": "simplemma", "vocabulary_size": 1234, "langs": [data.lang for data in datasets]},
        "data": {data.lang: data.fingerprint for data in datasets},
    }
    (folder / "manifest.json").write_text(json.dumps(manifest))
    (folder / "model.keras").touch()
    return folder


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    """The model called "good" is always right; any other always gives the next word's vector."""

    def predict(run, texts, lang):
        places = np.array([int(text.rpartition("clue")[2]) for text in texts])
        return VECTORS[(places + (run.manifest["model"] != "good")) % len(WORDS)]

    monkeypatch.setattr(Run, "predict", predict)
    monkeypatch.chdir(tmp_path)


def test_no_arguments_score_the_runs_beside_graph_and_bm25(capsys):
    make_run("good", dataset())
    make_run("bad", dataset())
    table = {row["system"]: row for row in rows(capsys, "")}
    assert list(table) == ["bad-sgns-en", "good-sgns-en", "graph", "bm25", "mean-vector", "chance"]
    # The graph links headwords only, and the clues are none.
    assert [row["acc@1"] for row in table.values()] == pytest.approx([0, 1, 0, 1, 0.05, 0.05])
    assert [table[name]["mse"] for name in ("good-sgns-en", "bm25")] == pytest.approx([0, 0])
    assert table["mean-vector"]["mse"] == pytest.approx(VECTORS.var(axis=0).mean())
    assert {(row["target_source"], row["n"], row["candidates"]) for row in table.values()} == {
        ("random numbers", 20, 20)
    }


def test_rankers_do_not_see_the_test_glosses(capsys):
    data = dataset()
    unseen = replace(data.test, glosses=[f"clue{100 + i}" for i in range(len(WORDS))])
    make_run("good", replace(data, test=unseen))
    assert [row["acc@100"] for row in rows(capsys, "")[:3]] == [1, 0, 0]


def test_the_title_counts_answers_that_have_no_training_sense(capsys):
    data = dataset()
    make_run("good", replace(data, training_split=data.lexicon.restrict(WORDS[3:])))
    found = rows(capsys, "--systems runs bm25")[1]
    assert found["acc@1"] == 17 / 20 and "can't find 3 of the answers" in found["table"]


def test_a_sample_is_seeded(capsys):
    make_run("bad", dataset())
    first, again, other = (rows(capsys, f"--systems runs --sample 5 --seed {seed}")[0] for seed in (1, 1, 2))
    assert first == again and first["n"] == 5 and first["mse"] != other["mse"]


def test_each_data_set_has_a_table_and_the_report_sets_them_side_by_side(capsys):
    make_run("good", dataset("en"))
    make_run("bad", dataset("fr"))
    make_run("good", dataset("en"), dataset("fr"))
    table = rows(capsys, "--systems runs --report report")
    assert [(row["lang"], row["system"]) for row in table if "sgns" in row["system"]] == [
        ("en", "good-sgns-en"), ("en", "good-sgns-multi"), ("fr", "bad-sgns-fr"), ("fr", "good-sgns-multi"),
    ]  # fmt: skip
    text = Path("report/report.md").read_text()
    assert "| good, multi | 0.000 / 1.000 / 0.050 | 0.000 / 1.000 / 0.050 |" in text
    assert next(line for line in text.splitlines() if line.startswith("| bad |")).count("†") == 3
    assert "| good | sgns | en | 0.000 / 0.000 (p 1.000) |" in text
    assert "| good, sgns | 1,234 |  | 1,234 |" in text
    for name in ("accuracy-2.png", "learning-3.png"):
        assert f"({name})" in text and Path("report", name).read_bytes().startswith(b"\x89PNG")
    assert {row["lang"] for row in rows(capsys, "--systems runs --lang fr")} == {"fr"}


def test_the_text_table_fits_120_columns(capsys):
    make_run("transformer-with-a-long-name", dataset())
    assert command("--systems runs") == 0
    out = capsys.readouterr().out
    assert "random numbers" in out and max(map(len, out.splitlines())) <= 120


def test_a_small_mse_keeps_three_figures(capsys, monkeypatch):
    data = dataset()
    train, test = (replace(split, vectors=VECTORS / 10) for split in (data.train, data.test))
    make_run("good", replace(data, train=train, test=test))
    monkeypatch.setattr(Run, "predict", lambda run, texts, lang: VECTORS / 10)
    assert command("--systems runs") == 0
    assert f"{VECTORS.var(axis=0).mean() / 100:.5f}±" in capsys.readouterr().out


def test_items_without_words_are_ranked_among_themselves(capsys):
    data = dataset()
    train, dev = replace(data.train, words=None), replace(data.dev, words=None).take(range(12))
    test = replace(data.test, words=None, vectors=None)
    make_run("good", Dataset("en", "sgns", "CODWOE", train, dev, test, [], VECTORS[:0], None))
    assert command("--json") == 0
    out, err = capsys.readouterr()
    found = json.loads(out)[0]
    assert (found["acc@1"], found["candidates"]) == (1, 12) and found["table"].startswith("dev glosses")
    assert "graph, bm25 can't run" in err and len(json.loads(out)) == 3


def test_a_run_that_may_have_seen_the_glosses_is_refused(capsys):
    folder = make_run("good", dataset())
    assert "may have seen" in refusal(capsys, "--systems runs --dictionary words.tsv")
    assert "--queries" in refusal(capsys, "--systems runs hybrid")
    replace(dataset(), test=pairs("train")).save(folder / "data" / "en")
    assert "may have seen" in refusal(capsys, "--systems runs")


def test_on_descriptions_a_run_limits_the_candidates_to_words_with_a_vector(capsys):
    make_run("good", dataset())
    Path("words.tsv").write_text("word\tdefinition\nworda\tfirst thing\nwordb\tsecond thing\ncat\ta pet\n")
    Path("new.tsv").write_text("word\tdescription\nwordb\tnew clue1\ncat\tpet clue0\n")
    Path("seen.tsv").write_text("word\tdescription\nwordb\tTrain, clue1\n")
    line = "--systems runs bm25 --dictionary words.tsv --queries"
    table = rows(capsys, f"{line} new.tsv")
    assert [row["system"] for row in table] == ["good-sgns-en", "bm25", "mean-vector", "chance"]
    assert {(row["candidates"], row["coverage"], row["mse"]) for row in table} == {(2, 0.5, None)}
    assert [(row["acc@1"], row["target"]) for row in table[:2]] == [(0.5, "sgns"), (0, None)]
    assert "has seen 1 of the 1" in refusal(capsys, f"{line} seen.tsv")
