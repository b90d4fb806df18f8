"""Compare reverse dictionaries in one table: trained models, the graph, BM25 and the hybrid ranker."""

import argparse
import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from revdict.commands import Parser, run
from revdict.preprocessing.errors import RevdictError, require_extra
from revdict.preprocessing.progress import say

if TYPE_CHECKING:
    from revdict.evaluation.choosing import Chosen
    from revdict.evaluation.table import Table

RUNS = Path("runs")
EXAMPLES = """examples:
  python evaluate.py    # the runs under runs/, graph and bm25, on held-out glosses
  python evaluate.py --systems runs graph --report report
  python evaluate.py --systems hybrid graph bm25 --queries data/descriptions/en-test-rare.tsv
  python evaluate.py --predictions submission.json --reference en.dev.json
"""
# The options that each kind of table has no use for.
UNUSED = {
    "with --predictions": "systems queries index dictionary lang candidates hold_out split sample seed",
    "with --queries": "split sample seed",
    "without --queries": "index hold_out",
}


def main(arguments: Sequence[str]) -> None:
    options = parse(arguments)
    require_extra("train", "Evaluation", "pandas", *["matplotlib"] * bool(options.report))
    from revdict.evaluation import output
    from revdict.training.runs import Run

    if options.report:
        from revdict.evaluation import report

        report.check_folder(options.report)

    systems = [] if options.predictions else chosen_systems(options)
    tables: list[Table] = []
    for table in score(options, systems):
        if not options.json:
            print("\n" * bool(tables) + output.as_text(table), flush=True)
        tables.append(table)

    if options.json:
        print(json.dumps([row for table in tables for row in table.rows], ensure_ascii=False, indent=1))
    if options.report:
        scored = {row["system"] for table in tables for row in table.rows}
        manifests = {name: Run.open(folder).manifest for name, folder in systems if folder and name in scored}
        report.write_report(options.report, tables, manifests)
        say(f"Wrote {options.report / 'report.md'}")
    if options.csv:
        options.csv.parent.mkdir(parents=True, exist_ok=True)
        output.write_csv(output.flat_rows(tables), options.csv)


def chosen_systems(options: argparse.Namespace) -> "list[Chosen]":
    from revdict.evaluation.choosing import choose, runs_under

    if options.systems:
        names = options.systems
    elif options.queries:
        names = ["hybrid", "graph", "bm25"]
    elif options.dictionary:
        names = ["graph", "bm25"]
    else:
        names = [*map(str, runs_under(RUNS)), "graph", "bm25"]
        if len(names) == 2:
            say(f"There is no model under {RUNS}/, so none is scored. 'revdict train' makes some.")
    systems = choose(names)
    if any(system.folder for system in systems):
        require_extra("train", "Scoring a trained model", "tensorflow", "keras")
    return systems


def score(options: argparse.Namespace, systems: "Sequence[Chosen]") -> "Iterable[Table]":
    """The tables of a submission, of descriptions, or of held-out glosses."""
    from revdict.evaluation import descriptions, glosses, submissions
    from revdict.index import Index
    from revdict.preprocessing.readers.queries import read_word_list
    from revdict.preprocessing.sources import read_sources
    from revdict.shelf import DEFAULT, open_index

    if options.predictions:
        return submissions.submission_tables(options.predictions, options.reference)

    lang = options.lang or "en"
    word_list = read_word_list(options.candidates) if options.candidates else None
    if options.queries:
        queries = descriptions.Queries.read(options.queries)
        if options.dictionary:
            index = Index.of(read_sources(options.dictionary, lang))
        else:
            index = open_index(options.index or DEFAULT)
        if options.lang not in (None, index.tables.lang):
            raise RevdictError(
                f"The index {index.name!r} is not in {lang}. Give another --index, or --dictionary."
            )
        return [descriptions.description_table(queries, index, systems, word_list, bool(options.hold_out))]

    asking = glosses.Asking(options.split or "test", options.sample or 0, options.seed or 0, word_list)
    if any(system.folder for system in systems):
        if options.dictionary:
            raise RevdictError(
                "A run may have seen the test glosses of any data set but its own, which its folder holds. "
                "Leave out --dictionary."
            )
        return glosses.run_tables(systems, asking, options.lang)

    from revdict.training.preparing import default_dataset, dictionary_dataset

    glosses.refuse_tuned(systems, lang)
    if lang != "en" and not options.dictionary:
        raise RevdictError(
            f"The embedded dictionary is English. For {lang}, give --dictionary or run folders."
        )
    data = dictionary_dataset(options.dictionary, lang) if options.dictionary else default_dataset()
    return [glosses.gloss_table(data, systems, asking)]


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser(
        "revdict evaluate",
        description=__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "--systems",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="graph, bm25, hybrid, run folders, or a folder of runs",
    )
    add("--candidates", type=Path, metavar="WORDLIST", help="rank only these words, one a line")
    add(
        "--dictionary",
        nargs="+",
        action="extend",
        metavar="SOURCE",
        help="files or named sources, instead of WordNet",
    )
    add(
        "--lang",
        type=str.lower,
        metavar="XX",
        help="the dictionary's language; with runs, the only one to score",
    )
    add = parser.add_argument_group("held-out glosses (the default)").add_argument
    add("--split", choices=["test", "dev"], help="default: test; use dev to choose settings")
    add("--sample", type=count, metavar="N", help="score only N glosses (default: all)")
    add("--seed", type=count, metavar="N", help="which sample (default: 0)")
    add = parser.add_argument_group("descriptions").add_argument
    add(
        "--queries",
        type=Path,
        metavar="FILE",
        help="a table of word and description, or a CODWOE file with words",
    )
    add("--index", metavar="NAME", help="the index to search (default: en)")
    add(
        "--hold-out",
        action="store_true",
        default=None,
        help="keep near-copies of the queries out of the index",
    )
    add = parser.add_argument_group("a CODWOE submission").add_argument
    add("--predictions", type=Path, metavar="FILE", help="the submission")
    add("--reference", type=Path, metavar="FILE", help="the file with the true vectors")
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print a JSON list of rows instead of tables")
    add("--csv", type=Path, metavar="FILE", help="also write the rows to FILE")
    add(
        "--report",
        type=Path,
        metavar="FOLDER",
        help="also write Markdown, paired tests, per-query results and plots",
    )
    options = parser.parse_args(arguments)

    if bool(options.predictions) != bool(options.reference):
        parser.error("--predictions and --reference go together: give both")
    if options.index and options.dictionary:
        parser.error("give --index or --dictionary, not both")
    kind = "with --queries" if options.queries else "without --queries"
    if options.predictions:
        kind = "with --predictions"
    for name in UNUSED[kind].split():
        if getattr(options, name) is not None:
            parser.error(f"--{name.replace('_', '-')} has no use {kind}: leave it out")
    inputs = [
        options.queries,
        options.candidates,
        options.predictions,
        options.reference,
        *(options.dictionary or ()),
    ]
    if options.csv and options.csv.is_dir():
        parser.error(f"{options.csv} is a folder: give --csv a file's name")
    if options.csv and options.csv.resolve() in {Path(path).resolve() for path in inputs if path}:
        parser.error(f"--csv would overwrite the input {options.csv}: give another name")
    return options


def count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0")
    return int(text)


if __name__ == "__main__":
    sys.exit(run(main, sys.argv[1:]))
