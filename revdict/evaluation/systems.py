"""What is asked (a Task), who answers (a System), and what came of each query (a Result).

task = Task(descriptions, answers, candidates=list(index.tables.words), lang="en")
ranks = Ranker("bm25", index).run(task).ranks
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from revdict.evaluation import metrics
from revdict.index import Index
from revdict.methods import make_searcher
from revdict.preprocessing.arrays import Array, best_first
from revdict.preprocessing.errors import DescriptionError, RevdictError
from revdict.preprocessing.progress import progress_bar
from revdict.preprocessing.query import Query, parse_query
from revdict.preprocessing.ranking import Allowed, Searcher
from revdict.training.runs import Run

CUTOFFS = (1, 10, 100)
CHANCE, MEAN_VECTOR = "chance", "mean-vector"
_TOP_WORDS = 10  # that make a ranker's vector


class Truth(NamedTuple):
    """The vectors of a task that is scored by MSE, cosine and rank too."""

    vectors: Array  # one a query
    candidates: Array  # one a candidate
    mean: Array  # of the training targets


@dataclass(frozen=True)
class Task:
    descriptions: Sequence[str]
    answers: Sequence[Sequence[str]]  # for each description, the normalized words that count as right
    candidates: Sequence[str]  # distinct normalized words, which every system ranks
    lang: str | None
    title: str = ""
    target: str | None = None
    target_source: str | None = None
    truth: Truth | None = None

    @cached_property
    def places(self) -> list[list[int]]:
        """For each query, where its answers are among the candidates."""
        place = {word: i for i, word in enumerate(self.candidates)}
        return [sorted({place[word] for word in words if word in place}) for words in self.answers]

    @property
    def coverage(self) -> float:
        """The share of the queries that have an answer among the candidates."""
        return sum(map(bool, self.places)) / len(self.places)


class Result(NamedTuple):
    """One system on one task. Each array has a value for each query."""

    system: str
    ranks: Array  # metrics.MISS for a miss
    values: dict[str, Array]  # by measure: acc@k and mrr, and with vectors mse, cosine and rank
    target: tuple[str, str] | None = None  # the system's own target and its source, if the task has none

    @classmethod
    def of(cls, system: str, task: Task, ranks: Sequence[float], predicted: Array | None = None) -> "Result":
        ranked = np.array(ranks, np.float64)
        values = {}
        if task.truth is not None and predicted is not None:
            values["mse"] = metrics.squared_errors(predicted, task.truth.vectors)
            values["cosine"] = metrics.cosines(predicted, task.truth.vectors)
            values["rank"] = metrics.cosine_ranks(predicted, task.truth.vectors)
        values |= {f"acc@{k}": (ranked <= k).astype(np.float64) for k in CUTOFFS}
        return cls(system, ranked, values | {"mrr": 1 / ranked})


class System(Protocol):
    def run(self, task: Task) -> Result: ...


class Ranker(NamedTuple):
    """A search method over an index. Without a `searcher`, `name` is the method's."""

    name: str
    over: Index
    searcher: Searcher | None = None

    def run(self, task: Task) -> Result:
        ranks = [metrics.MISS] * len(task.descriptions)
        truth = task.truth
        predicted = None if truth is None else np.tile(truth.mean, (len(ranks), 1))  # stays if unanswered
        with progress_bar(self.name, len(ranks), "queries") as bar:
            for i, scores in self._scores(task):
                ranks[i] = metrics.target_rank(scores, task.places[i])
                if truth is not None and predicted is not None and len(top := best_first(scores, _TOP_WORDS)):
                    predicted[i] = np.average(truth.candidates[top], 0, 1 / np.arange(1, len(top) + 1))
                bar.update()
        return Result.of(self.name, task, ranks, predicted)

    def _scores(self, task: Task) -> Iterator[tuple[int, Array]]:
        """The number of each query that the method answers, and its score for each candidate."""
        tables = self.over.tables
        searcher = self.searcher or make_searcher(self.over, self.name)
        queries: dict[int, Query] = {}
        for i, description in enumerate(task.descriptions):
            try:
                query = parse_query(tables, description)
                searcher.check(query)
            except DescriptionError:
                continue
            queries[i] = query
        words = tables.words.find_all(task.candidates)
        allowed = Allowed(np.zeros(len(tables.words), bool), np.zeros(len(tables.glosses), bool))
        allowed.words[words[words >= 0]] = True
        allowed.senses[tables.entry_sense[allowed.words[tables.entry_word]]] = True
        rows = searcher.scores(list(queries.values()), None if allowed.words.all() else allowed)
        absent = np.flatnonzero(words < 0)
        for i, row in zip(queries, rows if queries else (), strict=True):
            scores = row[words]
            scores[absent] = -np.inf
            yield i, scores


class Predictor(NamedTuple):
    """A model that turns text into a vector. It ranks the candidates by cosine to that."""

    name: str
    predict: Callable[[Sequence[str]], Array]
    vectors: Array  # one a candidate
    target: tuple[str, str] | None = None

    @classmethod
    def of_run(cls, name: str, folder: Path, lang: str, vectors: Array) -> "Predictor":
        """The model is loaded to predict and then let go, so that a grid's models don't add up in memory."""
        return cls(name, lambda texts: Run.open(folder).predict(texts, lang), vectors)

    @classmethod
    def constant(cls, name: str, vector: Array, vectors: Array) -> "Predictor":
        return cls(name, lambda texts: np.tile(vector, (len(texts), 1)), vectors)

    @classmethod
    def given(cls, name: str, predicted: Array, vectors: Array) -> "Predictor":
        return cls(name, lambda texts: predicted, vectors)

    def run(self, task: Task) -> Result:
        predicted = np.asarray(self.predict(task.descriptions))
        if not np.isfinite(predicted).all():
            raise RevdictError(f"{self.name} predicts NaN or infinite values. Train it again.")
        rows = metrics.cosine_rows(predicted, self.vectors)
        ranks = [metrics.target_rank(row, places) for row, places in zip(rows, task.places, strict=True)]
        return Result.of(self.name, task, ranks, predicted)._replace(target=self.target)


class Chance:
    """What a random order of the candidates scores on average. It is worked out, not drawn."""

    def run(self, task: Task) -> Result:
        size, counts = len(task.candidates), [len(places) for places in task.places]
        ranks = np.arange(1, size + 1)
        medians, reciprocals, within = {}, {}, {}
        for count in set(counts):
            found = self.found_within(size, count)
            medians[count] = float(np.argmax(found >= 0.5 - 1e-9) + 1) if count else metrics.MISS
            reciprocals[count] = np.diff(found, prepend=0) @ (1 / ranks)
            within[count] = found[np.minimum(CUTOFFS, size) - 1]
        values = {} if task.truth is None else {"rank": np.full(len(counts), 0.5)}
        values |= {f"acc@{k}": np.array([within[n][i] for n in counts]) for i, k in enumerate(CUTOFFS)}
        values["mrr"] = np.array([reciprocals[count] for count in counts])
        return Result(CHANCE, np.array([medians[count] for count in counts]), values)

    @staticmethod
    def found_within(size: int, answers: int) -> Array:
        """For k from 1, the odds that one of `answers` is among the first k of `size` shuffled words."""
        return 1 - np.cumprod(np.maximum(1 - answers / np.arange(size, 0, -1), 0))
