"""`revdict build`, `list` and `remove`, and what they promise when things go wrong."""

import json
import signal
import subprocess
import sys

import pytest

from revdict import shelf
from revdict.cli import main

# Manx has the smallest tables to load; what is tested here doesn't depend on the language.
OPTIONS = ["--lang", "gv", "--method", "bm25"]
OLD = """word,definition
kite,toy flown outdoors
tea,hot brown drink
oar,pole for rowing
inn,small hotel
ewe,female sheep
"""
NEW = OLD.replace("kite,", "glider,")


@pytest.fixture
def revdict(home, tmp_path, capsys, monkeypatch):
    """Runs the command beside old.csv and new.csv, with the index `mine` built from the first."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.csv").write_text(OLD)
    (tmp_path / "new.csv").write_text(NEW)

    def run(*arguments, status=0):
        assert main(arguments) == status
        out, err = capsys.readouterr()
        return err.splitlines()[-1] if status else out

    run("build", "mine", "old.csv", *OPTIONS)
    return run


def best(revdict):
    found = revdict("toy flown", "--index", "mine", "--method", "bm25", "--json")
    return json.loads(found)["matches"][0]["word"]


def replace_in_a_process(sabotage):
    arguments = ["build", "mine", "new.csv", "--replace", *OPTIONS]
    code = f"import os, sys\n{sabotage}\nfrom revdict.cli import main\nsys.exit(main({arguments}))"
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_five_rows_build_answer_list_and_go(revdict):
    assert best(revdict) == "kite"
    assert "mine  (gv)  5 words, 5 definitions" in revdict("list")
    assert json.loads(revdict("list", "--json"))["sources"] == [{"name": "old", "licence": ""}]
    revdict("remove", "mine")
    assert revdict("list") == ""
    assert "There is no index 'mine'" in revdict("remove", "mine", status=2)


def test_building_over_a_name_needs_replace(revdict, home):
    assert "--replace" in revdict("build", "mine", "new.csv", *OPTIONS, status=2)
    assert best(revdict) == "kite"
    revdict("build", "mine", "new.csv", "--replace", *OPTIONS)
    assert best(revdict) == "glider"
    assert len(list((home / "indexes" / "mine").glob("data-*"))) == 1


def test_a_failed_build_leaves_the_earlier_index(revdict, tmp_path):
    (tmp_path / "new.csv").write_text(NEW + 'fir,"a tr')
    assert "new.csv, line 7" in revdict("build", "mine", "new.csv", "--replace", *OPTIONS, status=2)
    revdict("build", "other", "new.csv", *OPTIONS, status=2)
    assert (best(revdict), shelf.names()) == ("kite", ["mine"])


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.parametrize("moment", ["glosses", "bm25", "manifest.new"])
def test_a_killed_build_leaves_the_earlier_index_and_can_be_run_again(revdict, home, moment):
    hook = f"lambda event, args: event == 'open' and str(args[0]).startswith({str(home)!r})"
    hook += f" and {moment!r} in str(args[0]).removeprefix({str(home)!r}) and os.kill(os.getpid(), 9)"
    assert replace_in_a_process(f"sys.addaudithook({hook})").returncode == -signal.SIGKILL
    assert best(revdict) == "kite"
    revdict("build", "mine", "new.csv", "--replace", *OPTIONS)
    assert best(revdict) == "glider"


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_full_disk_leaves_the_earlier_index(revdict):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))"
    result = replace_in_a_process(f"sys.dont_write_bytecode = True; {limit}")
    assert result.returncode == 2
    assert "free space" in result.stderr
    assert "Traceback" not in result.stderr
    assert best(revdict) == "kite"


@pytest.mark.parametrize("name", ["..", "../out", "a/b", "a\\b", ".hidden", "", "x" * 65, "mine\n"])
def test_a_name_never_points_outside_the_data_folder(revdict, tmp_path, name):
    before = set(tmp_path.rglob("*"))
    assert "can't name an index" in revdict("build", name, "old.csv", *OPTIONS, status=2)
    assert "can't name an index" in revdict("remove", name, status=2)
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("harm", ["manifest", "newer", "cut array", "lost array"])
def test_a_damaged_or_newer_index_says_how_to_rebuild_it(revdict, home, harm):
    manifest = home / "indexes" / "mine" / "manifest.json"
    array = next(manifest.parent.glob("*/tables/sense_labels.npy"))
    if harm == "manifest":
        manifest.write_text("{")
    elif harm == "newer":
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": shelf.FORMAT + 1}))
    elif harm == "cut array":
        array.write_bytes(array.read_bytes()[:-4])
    else:
        array.unlink()
    assert "revdict build mine SOURCE" in revdict("toy", "--index", "mine", "--method", "bm25", status=2)
    assert "mine" in revdict("list")
    revdict("build", "mine", "old.csv", "--replace", *OPTIONS)
    assert best(revdict) == "kite"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "required: --lang"),
        (["--lang", "xx"], "no lemmatizer for the language 'xx'"),
        (["--lang", "gv", "--method", "magic"], "'magic' is not a method"),
        ([*OPTIONS, "--encoding", "klingon"], "'klingon' is not an encoding"),
    ],
)
def test_a_wrong_option_gets_one_line(revdict, options, message):
    assert message in revdict("build", "other", "old.csv", *options, status=2)
