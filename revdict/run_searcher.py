"""Searches with a trained model: a word scores the cosine between its target vector and the prediction."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from revdict.index import Index
from revdict.preprocessing.arrays import Array, unit
from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.query import Query
from revdict.preprocessing.ranking import Allowed, Searcher
from revdict.training.runs import Run


class RunSearcher(Searcher):
    """Only those of the index's words that have a vector in the run can be found."""

    def __init__(self, index: Index, folder: Path) -> None:
        self._run, self._tables = Run.open(folder), index.tables
        if self._tables.lang not in self._run.langs:
            raise RevdictError(
                f"The run {folder} is for {', '.join(self._run.langs)}, but the index is in "
                f"{self._tables.lang}. Choose an index in the run's language with --index."
            )
        data = self._run.dataset(self._tables.lang)
        if not data.candidates:
            raise RevdictError(
                f"The run {folder} can't name words: its CODWOE files have none. Train one with --dictionary."
            )
        places = self._tables.words.find_all(data.candidates)
        if (places < 0).all():
            raise RevdictError(f"The index has none of the words of {folder}. Choose another with --index.")
        self._words, self._vectors = places[places >= 0], unit(data.candidate_vectors[places >= 0])

    def scores(self, queries: Sequence[Query], allowed: Allowed | None = None) -> Iterator[Array]:
        raw = self._run.manifest["input"] == "characters"
        texts = [query.description if raw else query.text for query in queries]
        for predicted in unit(self._run.predict(texts, self._tables.lang)):
            scores = np.full(len(self._tables.words), -np.inf, np.float32)
            scores[self._words] = self._vectors @ predicted
            yield scores
