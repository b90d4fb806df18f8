"""Repeats the analysis of Thorat and Choudhari's graph paper with open dictionaries, beside its figures."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from revdict.commands import Parser, run
from revdict.evaluation.leaks import is_near_copy
from revdict.evaluation.metrics import accuracy
from revdict.evaluation.systems import CUTOFFS, Ranker, Task
from revdict.graph.matrices import matrix_of, well_connected
from revdict.graph.statistics import search_depths
from revdict.index import Index
from revdict.methods import GRAPHS
from revdict.preprocessing.arrays import Array
from revdict.preprocessing.errors import RevdictError, require_extra
from revdict.preprocessing.lemmatizers import Simplemma
from revdict.preprocessing.lexicon import Lexicon
from revdict.preprocessing.query import MAX_DESCRIPTION
from revdict.preprocessing.readers.queries import read_queries, read_word_list
from revdict.preprocessing.sources import read_sources
from revdict.preprocessing.text import normalize

_HUB = 500  # links
_NONE = "–"
# As published: acc@1/10/100, median and σ on Macmillan's definitions, then on the users' descriptions.
_TABLE_1 = {
    "Onelook": (".19/.41/.65, 5, 24", ".04/.21/.40, 10, 26"),
    "Onelook, corr": (".20/.46/.68, 3, 20", ".07/.26/.52, 13, 30"),
    "W2V": (".01/.06/.20, 23, 30", ".01/.05/.18, 34, 28"),
    "W2V, corr": (".02/.11/.29, 21, 26", ".01/.08/.26, 21, 29"),
    "Chance, 3k": (".00/.00/.03, 50, 29", ".00/.00/.03, 50, 29"),
    "Fusion, FLM": (".02/.10/.21, 12, 28", ".01/.07/.22, 16, 21"),
    "Fusion, mBLM": (".25/.55/.84, 4, 22", ".10/.23/.53, 14, 26"),
    "OLD, mBLM": (".26/.52/.78, 4, 23", ".04/.17/.43, 14, 25"),
    "WN, BLM": (".08/.27/.54, 11, 26", ".06/.18/.41, 14, 26"),
    "MW, mBLM": (".17/.39/.63, 5, 20", ".05/.20/.43, 15, 25"),
    "WL": (".03/.15/.36, 18, 26", ".05/.11/.24, 14, 25"),
    "WL, corr": (".07/.26/.52, 10, 25", ".07/.18/.35, 10, 23"),
}
_TABLE_3 = {1: ".08/.25/.55", 2: ".07/.22/.52", 3: ".10/.23/.53", 10: ".10/.23/.53"}
_SECTION_3 = {
    "WN, BLM": "depth 9; mean 18.10, σ 36.14, max 615",
    "OLD, BLM": "depth 11",
    "MW, BLM": "depth 11",
    "Fusion, BLM": "depth 9; 190 poorly connected",
    "Fusion, mBLM": "depth 9; none poorly connected",
    "WL, BLM": "depth 19; mean 7.81, σ 62.86, max 6,163; 53,711 of 82,603 words unused; 163 hubs",
}


class Lexicons(NamedTuple):
    """Under the paper's names. All but the WL ones are cut to the word list."""

    wl: Index
    wl_single_words: Index
    wn: Index
    old: Index
    mw: Index | None  # None where its definitions are the queries
    fusion: Index


def main(arguments: Sequence[str]) -> None:
    parser = Parser(prog="python -m revdict.evaluation.paper", description=__doc__)
    parser.add_argument("--queries", type=Path, required=True, metavar="FILE", help="words and descriptions")
    parser.add_argument("--words", type=Path, required=True, metavar="FILE", help="the small lexicon's words")
    parser.add_argument(
        "--dictionaries",
        nargs=3,
        required=True,
        metavar=("WN", "OLD", "MW"),
        help="sources that stand for the paper's three; the last also supplies the held-out definitions",
    )
    parser.add_argument(
        "--vectors", type=Path, metavar="FILE", help="a word2vec file (default: skip-gram on WN)"
    )
    parser.add_argument("--lang", default="en", help="default: %(default)s")
    parser.add_argument(
        "--out", type=Path, default=Path("runs/paper"), help="for the plots (default: %(default)s)"
    )
    options = parser.parse_args(arguments)
    require_extra("train", "The paper's analysis", "matplotlib", "gensim")
    from revdict.evaluation.paper_plots import plot_depths, plot_links

    queries = [(normalize(word), text) for word, text in read_queries(options.queries)]
    words = list(dict.fromkeys(map(normalize, read_word_list(options.words))))
    options.out.mkdir(parents=True, exist_ok=True)
    whole = read_sources(options.dictionaries[:1], options.lang)
    wn, old, mw = (
        whole.restrict(words),
        *(read_sources([source], options.lang).restrict(words) for source in options.dictionaries[1:]),
    )
    single = whole.restrict(word for word in whole.words if " " not in word)
    lexicons = Lexicons(*map(Index.of, (whole, single, wn, old, mw, _pooled(wn, old, mw))))
    kept_out = lexicons._replace(mw=None, fusion=Index.of(_pooled(wn, old)))
    definitions = held_out_definitions([word for word, _ in queries], mw, _pooled(wn, old))
    vectors = f"word-vectors:{options.vectors}" if options.vectors else "word-vectors"

    columns = _table_1(kept_out, definitions, words, vectors), _table_1(lexicons, queries, words, vectors)
    print_table(
        "Table 1: acc@1/10/100, then the median and σ of the ranks under 100",
        [
            "system",
            "definitions: paper",
            f"ours ({len(definitions)})",
            "descriptions: paper",
            f"ours ({len(queries)})",
        ],
        (
            [name, published[0], columns[0].get(name, _NONE), published[1], columns[1].get(name, _NONE)]
            for name, published in (
                _TABLE_1 | {n: _TABLE_1.get(n, (_NONE, _NONE)) for n in columns[1]}
            ).items()
        ),
    )
    print_table(
        "Table 3: acc@1/10/100 of the Fusion mBLM by depth",
        ["depth", "paper", "ours"],
        (
            [depth, published, accuracies(_ranks(f"graph-mblm:{depth}", lexicons.fusion, queries, words))]
            for depth, published in _TABLE_3.items()
        ),
    )
    depths, degrees = _section_3(lexicons)
    plot_depths(
        {name: depths[name] for name in ("Fusion, BLM", "Fusion, mBLM")}, options.out / "graph-depths.png"
    )
    plot_links({name: degrees[name] for name in ("WN, BLM", "WL, BLM")}, options.out / "graph-links.png")


def held_out_definitions(words: Sequence[str], source: Lexicon, linked: Lexicon) -> list[tuple[str, str]]:
    """For each word, its first unlabelled definition in `source` that neither uses it nor copies `linked`."""
    lemmatizer, found = Simplemma(source.lang), []
    source, linked = source.restrict(words), linked.restrict(words)
    for word in dict.fromkeys(words):
        known = [sense.gloss for sense in linked.restrict([word]).senses]
        for sense in source.restrict([word]).senses:
            gloss = sense.gloss
            if sense.labels or len(gloss) > MAX_DESCRIPTION or word in lemmatizer.lemmatize([gloss])[0]:
                continue
            if not any(is_near_copy(gloss, other) for other in known):
                found.append((word, gloss))
                break
    if not found:
        raise RevdictError(
            "The third dictionary has no definition of its own for any query's word. Use another."
        )
    return found


def accuracies(ranks: Array) -> str:
    return "/".join(f"{accuracy(ranks, k):.2f}".removeprefix("0") for k in CUTOFFS)


def summary(ranks: Array) -> str:
    """A cell of Table 1. As in the paper, the median and σ leave out the ranks of 100 and more."""
    near = ranks[ranks < 100]
    return f"{accuracies(ranks)}, {np.median(near):.0f}, {near.std():.0f}" if len(near) else accuracies(ranks)


def _pooled(*lexicons: Lexicon) -> Lexicon:
    return replace(lexicons[0], senses=[sense for lexicon in lexicons for sense in lexicon.senses])


def _ranks(
    method: str, index: Index, queries: Sequence[tuple[str, str]], words: Sequence[str] | None
) -> Array:
    candidates = list(index.tables.words) if words is None else words
    task = Task([text for _, text in queries], [[word] for word, _ in queries], candidates, index.tables.lang)
    return Ranker(method, index).run(task).ranks


def _table_1(
    lexicons: Lexicons, queries: Sequence[tuple[str, str]], words: Sequence[str], vectors: str
) -> dict[str, str]:
    """One test's cells. The depths are the paper's, and "corr" ranks only the word list."""
    systems = {
        "W2V": (vectors, lexicons.wl, None),
        "W2V, corr": (vectors, lexicons.wl, words),
        "Fusion, FLM": ("graph-flm:11", lexicons.fusion, words),
        "Fusion, mBLM": ("graph-mblm:11", lexicons.fusion, words),
        "OLD, mBLM": ("graph-mblm:11", lexicons.old, words),
        "WN, BLM": ("graph:11", lexicons.wn, words),
        "MW, mBLM": ("graph-mblm:11", lexicons.mw, words),
        "WL": ("graph:19", lexicons.wl, None),
        "WL, corr": ("graph:19", lexicons.wl, words),
        "Fusion, BLM": ("graph:11", lexicons.fusion, words),
        "WL, mBLM": ("graph-mblm:19", lexicons.wl, None),
        "WL without phrases": ("graph:19", lexicons.wl_single_words, None),
        "WL, weighted": ("graph-weighted", lexicons.wl, None),
        "WL, weighted, corr": ("graph-weighted", lexicons.wl, words),
    }
    cells = {"Chance, 3k": summary(np.arange(1, len(words) + 1))}
    for name, (method, index, candidates) in systems.items():
        if index is not None:
            cells[name] = summary(_ranks(method, index, queries, candidates))
    return cells


def _section_3(lexicons: Lexicons) -> tuple[dict[str, Array], dict[str, Array]]:
    """Prints the graphs' statistics, and returns what Figures 3 and 4 show of each."""
    assert lexicons.mw is not None
    graphs = {
        "WN, BLM": GRAPHS["graph"](lexicons.wn),
        "OLD, BLM": GRAPHS["graph"](lexicons.old),
        "MW, BLM": GRAPHS["graph"](lexicons.mw),
        "Fusion, BLM": GRAPHS["graph"](lexicons.fusion),
        "Fusion, mBLM": GRAPHS["graph-mblm"](lexicons.fusion),
        "WL, BLM": GRAPHS["graph"](lexicons.wl),
        "WL without phrases, BLM": GRAPHS["graph"](lexicons.wl_single_words),
    }
    rows, depths, degrees = [], {}, {}
    for name, links in graphs.items():
        needed, connected = search_depths(links), well_connected(matrix_of(links))
        depths[name], degrees[name] = needed * connected, links.outgoing.lengths()
        out = degrees[name]
        counts = (out.max(), np.sum(out == 0), np.sum(out > _HUB), np.sum(~connected))
        ours = [
            f"{len(out):,}",
            needed.max(),
            f"{out.mean():.2f}",
            f"{out.std():.2f}",
            *(f"{n:,}" for n in counts),
        ]
        rows.append([name, *ours, _SECTION_3.get(name, _NONE)])
    print_table(
        f"Graphs: maximum non-redundant depth, and links out of a word (a hub has over {_HUB})",
        ["graph", "words", "depth", "mean", "σ", "max", "unused", "hubs", "poorly connected", "paper"],
        rows,
    )
    return depths, degrees


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()


if __name__ == "__main__":
    sys.exit(run(main, sys.argv[1:]))
