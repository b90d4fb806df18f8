"""Builds the parts of an index that `hybrid` reads. Imported only when one is missing."""

from pathlib import Path

import numpy as np

from revdict.hybrid.encoder import Encoder
from revdict.hybrid.export import export_encoder
from revdict.hybrid.senses import encode_all, encode_senses
from revdict.hybrid.vectors import pack_vectors
from revdict.hybrid.weights import Weights
from revdict.preprocessing.arrays import Array
from revdict.preprocessing.pretrained import DownloadError, load_checkpoint
from revdict.preprocessing.tables import Tables


def encoder_part(weights: Weights) -> dict[str, Array]:
    try:
        return export_encoder(load_checkpoint(weights.base), weights.deltas())
    except DownloadError as error:
        raise DownloadError(f"{error} Until then use --method graph, which needs no encoder.") from error


def vectors_part(
    tables: Tables, weights: Weights, encoder: Encoder, scratch: Path | None
) -> dict[str, Array]:
    """Two views: a vector for each sense, and one for each likelier word, learned or from its spelling."""
    if learned := weights.word_vectors():
        places = tables.words.find_all(learned[0])
        words, vectors = places[places >= 0], learned[1][places >= 0]
    else:
        words = np.flatnonzero(tables.word_zipf > 0)
        vectors = encode_all(
            encoder, lambda rows: [tables.words[words[i]] for i in rows], len(words), "words", scratch
        )
    word_row = np.full(len(tables.words), -1, np.int32)
    word_row[words] = np.arange(len(words))
    return {
        **pack_vectors("senses", encode_senses(encoder, tables, scratch)),
        **pack_vectors("words", vectors),
        "row_word": words,
        "word_row": word_row,
    }
