"""Fits the ranker on descriptions that neither the encoder nor the word vectors have seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from revdict.hybrid.features import COLUMNS, GROUPS
from revdict.hybrid.retrieval import Retriever
from revdict.hybrid.searcher import rank_entries, rank_words
from revdict.hybrid.variants import word_families
from revdict.models.ranker import fit_ranker
from revdict.preprocessing.arrays import Array, Arrays
from revdict.preprocessing.errors import DescriptionError
from revdict.preprocessing.query import parse_query
from revdict.preprocessing.readers.queries import Description
from revdict.preprocessing.text import normalize

_WIDTH = 192  # candidates of a query in training: its right ones, and the nearest of the rest


class Example(NamedTuple):
    vector: Array
    features: Array
    right: Array
    words: Array
    families: Array  # of the whole index


def examples(retriever: Retriever, descriptions: Sequence[Description]) -> list[Example]:
    tables, queries, answers = retriever.tables, [], []
    for word, text in descriptions:
        try:
            queries.append(parse_query(tables, text))
        except DescriptionError:
            continue
        answers.append(tables.words.find(normalize(word)))
    families, found = word_families(tables), []
    vectors = retriever.encoder.encode([query.text for query in queries])
    for query, vector, answer in zip(queries, vectors, answers, strict=True):
        entries, features = retriever.candidates(query, vector)
        words = tables.entry_word[entries]
        found.append(Example(vector, features.astype(np.float16), words == answer, words, families))
    return found


def train_ranker(train: Sequence[Example], *, context: bool, epochs: int = 8, without: str = "") -> Arrays:
    """The ranker's arrays. `without` names a group of features that it does not get."""
    train = [example for example in train if example.right.any()]
    kept = ~np.isin(COLUMNS, GROUPS.get(without, ()))
    features = np.zeros((len(train), _WIDTH, len(COLUMNS)), np.float32)
    present, right = np.zeros((2, len(train), _WIDTH), np.float32)
    sense, word, has_vector, zipf = (
        COLUMNS.index(c) for c in ("sense_gap", "word_gap", "has_vector", "zipf")
    )
    for i, example in enumerate(train):
        f = example.features
        nearness = np.maximum(f[:, sense], np.where(f[:, has_vector], f[:, word], -9)) + f[:, zipf] / 3
        rows = np.argsort(-nearness - 100 * example.right)[:_WIDTH]
        features[i, : len(rows)], right[i, : len(rows)] = f[rows] * kept, example.right[rows]
        present[i, : len(rows)] = 1
    inputs = {"features": features, "present": present, "vector": np.stack([e.vector for e in train])}
    arrays = fit_ranker(inputs, right, context=context, epochs=epochs).arrays()
    return arrays | {name: arrays[name] * kept[:, None] for name in ("first.kernel", "direct.kernel")}


def ranks(ranker: Arrays, dev: Sequence[Example]) -> Array:
    """Where each example's word comes, from 1; infinity if it is not shown."""
    found = np.full(len(dev), np.inf)
    for i, (vector, features, right, words, families) in enumerate(dev):
        places, _ = rank_words(words, rank_entries(ranker, features.astype(np.float32), vector), families)
        found[i] = min(np.flatnonzero(right[places]) + 1, default=np.inf)
    return found
