"""evaluate.py on descriptions and on submissions."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from revdict.commands import run
from revdict.evaluate import main
from revdict.evaluation import descriptions
from revdict.preprocessing.codwoe import read_codwoe, write_submission
from revdict.preprocessing.lexicon import Lexicon, Sense

KEYS = """system lang target target_source mse cosine rank acc@1 acc@10 acc@100 median_rank mrr n candidates
    coverage""".split()  # noqa: SIM905
DICTIONARY = """word\tdefinition
bee\ta small striped insect that makes honey
bee\ta meeting where people work together
hive\tthe home of a bee
honey\ta sweet sticky food
cake\ta sweet baked food with eggs
"""
SMALL = "--systems bm25 --dictionary words.tsv --queries"


def command(line):
    return run(main, line.split())


def rows(capsys, line):
    assert command(f"{line} --json") == 0, capsys.readouterr().err
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


def refusal(capsys, line):
    assert command(line) == 2
    out, err = capsys.readouterr()
    assert not out
    return err.splitlines()[-1]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("words.tsv").write_text(DICTIONARY)
    Path("asked.tsv").write_text("word\tdescription\nBee\t=striped flying thing\njam\tsweet red spread\n")
    glosses = {
        "bee": "( Zoology ) A small , striped insect that makes honey .",
        "hive": "The home of a bee .",
    }
    items = [{"id": word, "word": word, "gloss": gloss} for word, gloss in glosses.items()]
    Path("glosses.json").write_text(json.dumps(items))
    vectors = np.random.default_rng(0).normal(size=(20, 256)).astype(np.float32)
    vectors[1] = vectors[0]  # two senses of a word
    ids = [f"fr.revdict.{i}" for i in range(1, 21)]
    write_submission(Path("true.json"), ids, {"sgns": vectors, "char": vectors})
    write_submission(Path("shuffled.json"), ids[::-1], {"sgns": vectors[::-1]})
    write_submission(Path("short.json"), ids[1:], {"sgns": vectors[1:]})
    write_submission(Path("electra.json"), ids, {"electra": vectors})


def test_descriptions_as_json_csv_and_text(capsys):
    found, chance = rows(capsys, f"{SMALL} asked.tsv --csv out/rows.csv")
    assert list(found)[: len(KEYS)] == KEYS
    assert [found[key] for key in KEYS] == ["bm25", "en", *[None] * 5, 0.5, 0.5, 0.5, 3, 0.5, 2, 4, 0.5]
    assert (found["intervals"]["acc@1"], chance["acc@1"]) == ([0, 1], 0.125)
    written = next(csv.DictReader(Path("out/rows.csv").read_text().splitlines()))
    assert (written["acc@1"], written["acc@1_high"], written["mse"]) == ("0.5", "1.0", "")
    assert command(f"{SMALL} asked.tsv") == 0
    out = capsys.readouterr().out
    assert "2 queries, 4 candidates, coverage 0.500" in out and "0.500±.500" in out


def test_every_system_ranks_the_word_list(capsys):
    Path("list.txt").write_text("Bee\nhoney\nunheard\n")
    table = rows(capsys, f"{SMALL} asked.tsv --systems graph --candidates list.txt")
    assert [(row["system"], row["candidates"]) for row in table] == [("bm25", 2), ("graph", 2), ("chance", 2)]


def test_glosses_of_the_index_are_refused_unless_held_out(capsys):
    assert "--hold-out" in refusal(capsys, f"{SMALL} glosses.json")
    found = rows(capsys, f"{SMALL} glosses.json --hold-out")[0]
    assert (found["coverage"], found["candidates"], found["acc@100"]) == (0.5, 3, 0)


def test_holding_out_does_not_let_hybrid_answer_what_it_was_tuned_on(capsys, monkeypatch):
    wordnet = Lexicon("en", [Sense(("hive",), "the home of a bee")])
    monkeypatch.setattr(descriptions, "embedded_wordnet", lambda: wordnet)
    assert "hybrid has seen" in refusal(capsys, f"{SMALL} glosses.json --hold-out --systems hybrid")
    monkeypatch.setattr(descriptions, "embedded_wordnet", lambda: Lexicon("en", []))
    assert "Wiktionary" in refusal(capsys, f"{SMALL} glosses.json --hold-out --systems embedding")


def test_a_submission_is_matched_by_id(capsys):
    found, mean, chance = rows(capsys, "--predictions shuffled.json --reference true.json")
    assert (found["lang"], found["target"], found["n"], found["candidates"]) == ("fr", "sgns", 20, 19)
    assert [found[key] for key in ("mse", "cosine", "rank", "acc@1")] == pytest.approx([0, 1, 22 / 400, 1])
    assert (mean["system"], chance["rank"]) == ("mean-vector", 0.5)


def test_submissions_score_as_the_organisers_do(shared, capsys):
    reference = shared / "codwoe" / "ru.trial.complete.json"
    true = read_codwoe(reference)
    mixed = {name: 0.1 * vectors + 0.9 * np.roll(vectors, -1, 0) for name, vectors in true.vectors.items()}
    write_submission(Path("mixed.json"), true.ids, mixed)
    Path("trial.json").symlink_to(reference)
    table = rows(capsys, "--predictions mixed.json --reference trial.json")
    scores = {row["target"]: row for row in table if row["system"] == "mixed.json"}
    for target, official in json.loads((shared / "codwoe" / "official-scores.json").read_text())[
        "ru"
    ].items():
        assert {name: scores[target][name] for name in official} == pytest.approx(official, abs=1e-4)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--frobnicate", "--help"),
        ("--sample -3", "whole number"),
        ("--systems runs/nothing", "neither a method nor a run folder"),
        ("--systems .", "no manifest.json"),
        ("--systems hybrid", "--queries"),
        ("--systems bm25 --lang fr", "--dictionary"),
        ("--index en", "no use without --queries"),
        ("--queries asked.tsv --seed 0", "no use with --queries"),
        (f"{SMALL} asked.tsv --index en", "not both"),
        (f"{SMALL} asked.tsv --csv asked.tsv", "overwrite"),
        (f"{SMALL} asked.tsv --report .", "not a report's"),
        (f"{SMALL} asked.tsv --candidates true.json", "No word is left"),
        (f"{SMALL} nothing.tsv", "nothing.tsv"),
        ("--predictions true.json", "--reference"),
        ("--predictions short.json --reference true.json", "no item 'fr.revdict.1'"),
        ("--predictions true.json --reference short.json", "no 'char' vectors"),
        ("--predictions shuffled.json --reference short.json", "'fr.revdict.1' is not in"),
        ("--predictions electra.json --reference true.json", "no 'electra' vectors"),
        ("--predictions glosses.json --reference true.json", "has no vectors"),
    ],
)
def test_bad_input_takes_one_line(capsys, line, cause):
    assert cause in refusal(capsys, line)


def test_a_report_keeps_text_as_text_and_replaces_only_itself(capsys):
    for _ in range(2):
        rows(capsys, f"{SMALL} asked.tsv --report report")
    first = next(csv.DictReader(Path("report/queries-1.csv").read_text().splitlines()))
    assert (first["description"], first["answer_rank"]) == ("'=striped flying thing", "1.0")
    Path("report/notes.txt").write_text("mine")
    assert "notes.txt" in refusal(capsys, f"{SMALL} asked.tsv --report report")
    assert Path("report/notes.txt").read_text() == "mine"


def test_a_missing_extra_gives_the_install_line(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    assert "pip install" in refusal(capsys, f"{SMALL} asked.tsv")


def test_help_imports_nothing_heavy():
    script = Path(__file__).parents[1] / "evaluate.py"
    done = subprocess.run(
        [sys.executable, "-X", "importtime", script, "--help"], capture_output=True, text=True
    )
    assert done.returncode == 0 and "--predictions" in done.stdout
    assert not [name for name in ("tensorflow", "pandas") if name in done.stderr]
