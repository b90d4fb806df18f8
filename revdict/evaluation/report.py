"""A report folder: the tables in Markdown, paired tests, per-query results and plots."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from revdict.evaluation import metrics
from revdict.evaluation.output import caption, decimals, flat_rows, heading, shown, write_csv
from revdict.evaluation.plots import plot_accuracy, plot_learning
from revdict.evaluation.systems import CHANCE, MEAN_VECTOR
from revdict.evaluation.table import Table
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.storage import whole_folder

FORMAT = 1
Manifests = Mapping[str, Mapping[str, Any]]  # of the runs, by their names in the tables
_CONTENTS = "report.json"
_VECTOR_MEASURES = {"mse": -1, "cosine": 1, "rank": -1}  # and which way is better
_PAIRED = {**_VECTOR_MEASURES, "acc@10": 1, "mrr": 1}
_SIGNIFICANT = 0.05


def check_folder(folder: Path) -> None:
    """A report replaces its folder, so that must be new, empty, or an earlier report and nothing else."""
    if not folder.exists():
        return
    ours: set[str] = set()
    with suppress(OSError, ValueError, LookupError, TypeError):
        ours = {_CONTENTS, *json.loads((folder / _CONTENTS).read_bytes())["files"]}
    if others := sorted({path.name for path in folder.iterdir()} - ours):
        raise RevdictError(
            f"{folder} holds {others[0]}, which is not a report's. Give --report a new folder."
        )
    if folder.resolve() == Path.cwd():
        raise RevdictError("A report can't replace the current folder. Give --report a new folder.")


def write_report(folder: Path, tables: Sequence[Table], manifests: Manifests) -> None:
    check_folder(folder)
    with whole_folder(folder.resolve()) as new:
        parts = [
            "# Evaluation report",
            *_scores(tables, manifests),
            *_multilingual(tables, manifests),
            *_vocabularies(manifests),
        ]
        tests = []
        for number, table in enumerate(tables, 1):
            tests.append(_paired(table).assign(table=number))
            parts += _section(number, table, tests[-1], new)
        parts += _learning(manifests, new)
        (new / "report.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")
        write_csv(flat_rows(tables), new / "scores.csv")
        write_csv(pd.concat(tests), new / "paired-tests.csv")
        contents = {"format": FORMAT, "files": sorted(path.name for path in new.iterdir())}
        (new / _CONTENTS).write_text(json.dumps(contents, indent=2), encoding="utf-8")


def markdown(frame: pd.DataFrame) -> str:
    """A frame's columns as a Markdown table."""
    rows = [frame.columns, *frame.fillna("").to_numpy()]
    lines = ["| " + " | ".join(_text(value) for value in row) + " |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * frame.shape[1], *lines[1:]])


def _text(value: object) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"[\\`*|<>\[\]&$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(str(value).split()))


def _scores(tables: Sequence[Table], manifests: Manifests) -> Iterator[str]:
    """The blog's tables: for each target, models against languages."""
    by_target: dict[str, dict[str, dict[str, str]]] = {}
    sources: dict[str, list[str]] = {}
    for number, table in enumerate(tables, 1):
        task = table.task
        if task.truth is None or task.target is None:
            continue
        column = f"{task.lang or ''} (table {number})"
        cells = by_target.setdefault(task.target, {}).setdefault(column, {})
        sources.setdefault(task.target, []).append(f"- {column}: {_text(task.target_source)}")
        floor = next(result for result in table.results if result.system == MEAN_VECTOR)
        models = [_model(result.system, manifests) for result in table.results]
        for model, result in zip(models, table.results, strict=True):
            if result.system != CHANCE:
                cells[model if models.count(model) == 1 else result.system] = " / ".join(
                    f"{result.values[name].mean():.{decimals(table, name)}f}"
                    + "†"
                    * (result is not floor and not _beats(result.values[name], floor.values[name], name))
                    for name in _VECTOR_MEASURES
                )
    if by_target:
        yield "## Scores by model, language and target"
        yield "MSE / cosine / rank. † marks a score no better than the mean vector's, by the paired test."
    for target, columns in by_target.items():
        yield f"### {_text(target)}"
        yield markdown(pd.DataFrame(columns).reset_index(names="system"))
        yield "The vectors:\n\n" + "\n".join(sources[target])


def _model(system: str, manifests: Manifests) -> str:
    if system not in manifests:
        return system
    return manifests[system]["model"] + (", multi" if manifests[system]["lang"] == "multi" else "")


def _beats(first: Any, second: Any, measure: str) -> bool:
    test = metrics.paired_test(first, second)
    return test.p < _SIGNIFICANT and test.difference * _PAIRED[measure] > 0


def _multilingual(tables: Sequence[Table], manifests: Manifests) -> Iterator[str]:
    rows = []
    for table in tables:
        runs = [(_model(r.system, manifests), r) for r in table.results if r.system in manifests]
        for model, one in runs:
            for many in (r for other, r in runs if other == f"{model}, multi" and "mse" in r.values):
                row = {"model": model, "target": table.task.target, "language": table.task.lang}
                for name in _VECTOR_MEASURES:
                    first, second = one.values[name], many.values[name]
                    p, places = metrics.paired_test(first, second).p, decimals(table, name)
                    row[name] = f"{first.mean():.{places}f} / {second.mean():.{places}f} ({_p(p)})"
                rows.append(row)
    if rows:
        yield "## Monolingual against multilingual"
        yield "Monolingual / multilingual, on the same glosses, with the paired test."
        yield markdown(pd.DataFrame(rows))


def _vocabularies(manifests: Manifests) -> Iterator[str]:
    sizes: dict[str, dict[str, list[str]]] = {}
    for manifest in manifests.values():
        row = sizes.setdefault(f"{manifest['model']}, {manifest['target']}", {})
        row.setdefault(manifest["lang"], []).append(f"{manifest['vocabulary_size']:,}")
    if sizes:
        frame = pd.DataFrame.from_dict(sizes, orient="index").map("; ".join, na_action="ignore")
        yield "## Vocabulary sizes"
        yield markdown(
            frame[sorted(frame, key=lambda lang: (lang == "multi", lang))].reset_index(names="model")
        )


def _paired(table: Table) -> pd.DataFrame:
    rows = [(*names, *test) for *names, test in table.comparisons(_PAIRED)]
    return pd.DataFrame(rows, columns=["first", "second", "measure", *metrics.Comparison._fields])


def _p(p: float) -> str:
    return f"p {p:.3f}" if p >= 0.001 else f"p {p:.4f}"


def _section(number: int, table: Table, tests: pd.DataFrame, folder: Path) -> Iterator[str]:
    """One table in full. Its plot and its per-query results go in `folder`."""
    plot, queries = f"accuracy-{number}.png", f"queries-{number}.csv"
    plot_accuracy(table, folder / plot)
    write_csv(_per_query(table), folder / queries)
    yield f"## Table {number}. {_text(heading(table))}"
    yield f"{caption(table)}. Each query's results: [{queries}]({queries})."
    yield markdown(shown(table).reset_index())
    yield f"![accuracy@k of each system]({plot})"
    pairs: dict[tuple[str, str], dict[str, str]] = {}
    for first, second, measure, difference, _, _, p, _ in tests.to_numpy():
        row = pairs.setdefault((first, second), {"first": first, "second": second})
        row[measure] = f"{difference:+.{decimals(table, measure)}f} ({_p(p)})"
    if pairs:
        yield "Paired tests, first minus second. Lower is better for MSE and rank."
        yield markdown(pd.DataFrame(pairs.values()))


def _per_query(table: Table) -> pd.DataFrame:
    task = table.task
    asked = {
        "query": np.arange(1, len(task.answers) + 1),
        "description": task.descriptions,
        "answers": ["; ".join(words) for words in task.answers],
    }
    return pd.concat(
        pd.DataFrame(
            {
                "system": result.system,
                **asked,
                "answer_rank": np.where(result.ranks < metrics.MISS, result.ranks, np.nan),
            }
            | {name: result.values[name] for name in _VECTOR_MEASURES if name in result.values}
        )
        for result in table.results
        if result.system != CHANCE
    )


def _learning(manifests: Manifests, folder: Path) -> Iterator[str]:
    cells: dict[tuple[str, str], dict[str, Any]] = {}
    for name, manifest in manifests.items():
        cells.setdefault((manifest["target"], manifest["lang"]), {})[name] = manifest["history"]
    if cells:
        yield "## Learning curves"
    for number, (cell, histories) in enumerate(sorted(cells.items()), 1):
        plot_learning(histories, folder / f"learning-{number}.png")
        yield f"### {_text(', '.join(cell))}\n\n![MSE and cosine by epoch](learning-{number}.png)"
