import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

from revdict.commands import run
from revdict.evaluation import paper, paper_weights
from revdict.graph.matrices import matrix_of
from revdict.graph.statistics import search_depths
from revdict.graph.weighted import load_weights
from revdict.methods import GRAPHS, make_searcher
from revdict.preprocessing.errors import DescriptionError, RevdictError
from revdict.preprocessing.lexicon import Lexicon, Sense
from revdict.preprocessing.query import parse_query
from revdict.shelf import build_index
from tests.test_graph import SEEDS, index_of, random_rows, random_text, scores_by_word


def write_table(path, header, rows):
    path.write_text("\n".join(map("\t".join, [header, *rows])))
    return str(path)


@settings(max_examples=15)
@given(SEEDS, st.sampled_from([1, 10, 200]), st.sampled_from(list(GRAPHS)))
def test_search_depths_are_the_longest_shortest_paths(seed, size, name):
    links = GRAPHS[name](index_of(random_rows(np.random.default_rng(seed), size)))
    distances = shortest_path(matrix_of(links).T.tocsr(), unweighted=True)
    assert search_depths(links).tolist() == np.nan_to_num(distances, posinf=0).max(axis=1).tolist()


def test_the_median_and_deviation_count_only_ranks_under_100():
    assert paper.summary(np.array([1, 7, 13, 100, np.inf])) == ".20/.40/.80, 7, 5"
    assert paper.summary(np.array([np.inf])) == ".00/.00/.00"


def test_a_held_out_definition_is_neither_a_copy_nor_circular():
    glosses = ["A pot for boiling water.", "What kettles are.", "A vessel with a spout.", "A drum."]
    source = Lexicon("en", [Sense(("kettle",), gloss) for gloss in glosses])
    linked = Lexicon("en", [Sense(("kettle",), "a metal pot for boiling water")])
    assert paper.held_out_definitions(["kettle", "urn"], source, linked) == [("kettle", glosses[2])]


def test_averaged_vectors_rank_by_cosine_and_follow_their_file(home, tmp_path):
    index = build_index("made-up", index_of([(f"w{i}", "w9") for i in range(1, 6)]).tables.lexicon)
    path = tmp_path / "vectors.txt"
    path.write_text("4 2\nw1 3 0\nw2 0 4\nw3 6 8\nw4 -1 0\n")
    method = f"word-vectors:{path}"
    assert scores_by_word(index, method, "w1 w2") == pytest.approx({"w3": 1, "w4": -0.6})
    with pytest.raises(DescriptionError, match="has a vector"):
        make_searcher(index, method).check(parse_query(index.tables, "w5"))
    path.write_text("2 2\nw1 3 0\nw5 1 0\n")
    assert scores_by_word(index, method, "w1 w2") == pytest.approx({"w5": 1})


def test_a_dictionary_too_small_for_skip_gram_says_what_to_do():
    with pytest.raises(RevdictError, match="word-vectors:FILE"):
        make_searcher(index_of([("w1", "w2")]), "word-vectors")


def test_one_command_prints_the_tables_and_draws_the_figures(tmp_path, capsys):
    rng = np.random.default_rng(0)
    books = [[(f"w{i}", f"{random_text(rng, 60, 6)} x{i} y{n}") for i in range(60)] for n in range(3)]
    files = [write_table(tmp_path / f"{n}.tsv", ("word", "definition"), rows) for n, rows in enumerate(books)]
    queries = write_table(tmp_path / "queries.tsv", ("word", "description"), books[0][20:40])
    (tmp_path / "words.txt").write_text("\n".join(f"w{i}" for i in range(40)))
    arguments = ["--queries", queries, "--words", str(tmp_path / "words.txt"), "--dictionaries", *files]
    assert run(paper.main, [*arguments, "--lang", "gv", "--out", str(tmp_path / "plots")]) == 0

    table_1, table_3, graphs = (
        {cells[0]: cells[1:] for line in table.splitlines() if (cells := line.strip("| ").split(" | "))}
        for table in capsys.readouterr().out.split("###")[1:]
    )
    assert table_1["Chance, 3k"][3] == ".03/.25/1.00, 20, 12"
    assert table_1["WL, weighted"][3].startswith(("1.00", ".9", ".8"))
    assert table_1["MW, mBLM"][1] == "–" != table_1["MW, mBLM"][3]  # it can't be asked its own definitions
    assert table_3["10"][1] == table_1["Fusion, mBLM"][3].partition(",")[0]
    assert (graphs["WN, BLM"][0], graphs["WL, BLM"][0], graphs["Fusion, mBLM"][7]) == ("40", "60", "0")
    assert sorted(path.name for path in (tmp_path / "plots").iterdir()) == [
        "graph-depths.png",
        "graph-links.png",
    ]


def test_one_command_fits_and_scores_the_weights(home, tmp_path, capsys):
    rows = random_rows(np.random.default_rng(0), 60)
    build_index("en", index_of(rows).tables.lexicon)
    queries, out = (
        write_table(tmp_path / "queries.tsv", ("word", "description"), rows),
        tmp_path / "weights.json",
    )
    assert run(paper_weights.main, ["--train", queries, "--out", str(out), "--dev", queries]) == 0
    assert all(f'"{name}"' in out.read_text() for name in load_weights())
    assert "| without relations |" in capsys.readouterr().out
    assert run(paper_weights.main, ["--train", queries]) == 2


def test_a_kernel_runs_where_it_cannot_be_cached():
    code = "from revdict.graph.kernels import kernel; print(kernel(lambda x: x + 1)(1))"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "2\n"
