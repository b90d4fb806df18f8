"""A table: several systems on one task, as per-query results and as rows of measures."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from revdict.evaluation import metrics
from revdict.evaluation.systems import CHANCE, MEAN_VECTOR, Chance, Predictor, Result, System, Task
from revdict.preprocessing.arrays import Array

MEASURES = ("mse", "cosine", "rank", "acc@1", "acc@10", "acc@100", "median_rank", "mrr")
Row = dict[str, Any]


class Table(NamedTuple):
    task: Task
    results: list[Result]
    rows: list[Row]  # beside `results`, as `evaluate.py --json` prints them

    def comparisons(self, measures: Iterable[str]) -> Iterator[tuple[str, str, str, metrics.Comparison]]:
        """The paired test of every two systems but chance, on each of the measures that they have."""
        measures = list(measures)
        for first, second in combinations([result for result in self.results if result.system != CHANCE], 2):
            for measure in measures:
                if measure in first.values:
                    test = metrics.paired_test(first.values[measure], second.values[measure])
                    yield first.system, second.system, measure, test


def evaluate(task: Task, systems: Iterable[System]) -> Table:
    """Runs the systems, and adds chance and, where the task has vectors, the mean vector."""
    results = [system.run(task) for system in systems]
    if task.truth is not None:
        results.append(Predictor.constant(MEAN_VECTOR, task.truth.mean, task.truth.candidates).run(task))
    results.append(Chance().run(task))
    return Table(task, results, [row(task, result) for result in results])


def row(task: Task, result: Result) -> Row:
    """A system's measures, None where one doesn't apply, and their 95% intervals."""
    ranks = np.minimum(result.ranks, len(task.candidates) + 1)  # a miss comes last, and JSON has no infinity
    series: dict[str, tuple[Array, Any]] = {name: (values, np.mean) for name, values in result.values.items()}
    series["median_rank"] = (ranks, np.median)
    measured = {name: series[name] for name in MEASURES if name in series}
    target, source = result.target or (task.target, task.target_source)
    return {
        "system": result.system,
        "lang": task.lang,
        "target": target,
        "target_source": source,
        **dict.fromkeys(MEASURES),
        **{name: float(statistic(values)) for name, (values, statistic) in measured.items()},
        "n": len(ranks),
        "candidates": len(task.candidates),
        "coverage": task.coverage,
        "table": task.title,
        "intervals": {name: list(metrics.interval(*pair)) for name, pair in measured.items()},
    }
