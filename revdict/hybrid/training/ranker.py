"""Fits the ranker on descriptions that neither the encoder nor the word vectors have seen."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from revdict.hybrid.features import COLUMNS, GROUPS
from revdict.hybrid.retrieval import Retriever
from revdict.hybrid.searcher import rank_entries, rank_words
from revdict.hybrid.variants import Families, word_families
from revdict.models.ranker import fit_ranker
from revdict.preprocessing.arrays import Array, Arrays, Ragged
from revdict.preprocessing.errors import DescriptionError
from revdict.preprocessing.query import parse_query
from revdict.preprocessing.ranking import Allowed
from revdict.preprocessing.readers.queries import Description
from revdict.preprocessing.tables import Tables
from revdict.preprocessing.text import normalize


class Example(NamedTuple):
    features: Array
    right: Array
    words: Array
    families: Families  # of the whole index


def examples(
    retriever: Retriever, descriptions: Sequence[Description], *, narrow: bool = False
) -> list[Example]:
    """With `narrow`, few words are allowed, as by a filter or a small glossary, so most are far off."""
    tables, queries, answers = retriever.tables, [], []
    for word, text in descriptions:
        try:
            queries.append(parse_query(tables, text))
        except DescriptionError:
            continue
        answers.append(tables.words.find(normalize(word)))
    families, found, random = word_families(tables), [], np.random.default_rng(0)
    vectors = retriever.encoder.encode([query.text for query in queries])
    for start in range(0, len(queries), retriever.group):
        group = slice(start, start + retriever.group)
        masks = retriever.masks(_few(tables, answers[group], random)) if narrow else None
        (starts, entries), features, _ = retriever.candidates(queries[group], vectors[group], masks=masks)
        for (first, last), answer in zip(pairwise(starts), answers[group], strict=True):
            words = tables.entry_word[entries[first:last]]
            found.append(Example(features[first:last].astype(np.float16), words == answer, words, families))
    return found


def _few(tables: Tables, answers: Sequence[int], random: np.random.Generator) -> Allowed:
    words = random.random(len(tables.words)) < 10 ** random.uniform(-5, -2)
    words[list(answers)] = True
    return Allowed(words, np.ones(len(tables.glosses), bool))


def train_ranker(train: Sequence[Example], without: str = "", again: int = 0) -> Arrays:
    """The ranker's arrays. `without` names a group of features that it does not get.

    An example whose word has no vector is used `again` more times.
    """
    train = [example for example in train if example.right.any()]
    train += [e for e in train if not e.features[e.right, COLUMNS.index("vector_kind")].any()] * again
    kept = ~np.isin(COLUMNS, GROUPS.get(without, ()))
    # All the candidates: if far ones were left out unless right, it would learn that far ones are right.
    features = [example.features * kept if without else example.features for example in train]
    arrays = fit_ranker(features, [example.right for example in train]).arrays()
    return arrays | {name: arrays[name] * kept[:, None] for name in ("first.kernel", "direct.kernel")}


def ranks(ranker: Arrays, dev: Sequence[Example]) -> Array:
    """Where each example's word comes, from 1; infinity if it is not shown."""
    found = np.full(len(dev), np.inf)
    for i, (features, right, words, families) in enumerate(dev):
        (_, places), _ = rank_words(Ragged.joined([words]), rank_entries(ranker, features), families)
        found[i] = min(np.flatnonzero(right[places]) + 1, default=np.inf)
    return found
