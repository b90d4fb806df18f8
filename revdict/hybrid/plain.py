"""`embedding`: plain embedding search with the index's encoder, which is what `hybrid` starts from."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from revdict.hybrid.searcher import CHUNK, Encoded
from revdict.preprocessing.arrays import Array, Ragged
from revdict.preprocessing.query import Query
from revdict.preprocessing.ranking import Allowed


class PlainEmbedding(Encoded):
    """A word scores the cosine of its nearest sense. Synonyms come in the dictionary's order."""

    def scores(self, queries: Sequence[Query], allowed: Allowed | None = None) -> Iterator[Array]:
        tables = self._tables
        senses = np.arange(len(tables.glosses)) if allowed is None else np.flatnonzero(allowed.senses)
        entries, lengths = tables.sense_words.spans(senses)
        rows = Ragged.joined([senses])
        later = 1e-9 * (entries - np.repeat(tables.sense_words.starts[senses], lengths))
        chunks = ([query.text for query in queries[i : i + CHUNK]] for i in range(0, len(queries), CHUNK))
        for vector in chain.from_iterable(map(self._retriever.encoder.encode, chunks)):
            scores = np.full(len(tables.words), -np.inf)
            cosines = np.repeat(self._retriever.senses.cosines(vector[None], rows), lengths)
            np.maximum.at(scores, tables.entry_word[entries], cosines - later)
            yield scores
